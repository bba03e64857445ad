import { printable } from '../../core/printable.js';
import { unique } from '../../doctor/compat/question.js';
import type { InstallPlan } from '../../doctor/plan/plan.js';
import { style } from '../style.js';
import { wrap } from '../text.js';

/** The plan as a script: everything but the commands is a comment. */
export function planLines({ rocm, gpu, gfx, os, method, shell, reasons, steps }: InstallPlan): string[] {
  const comment = (text: string, paint = style.dim) =>
    wrap(printable(text), 100).map((line) => paint(`${shell === 'bat' ? 'REM' : '#'} ${line}`));
  return [
    ...(shell === 'bash' ? ['#!/usr/bin/env bash'] : []),
    ...comment(
      `ROCm ${rocm} by ${method} for ${gpu}${gpu === gfx ? '' : ` (${gfx})`} on ${os}. Run it step by step.`,
      style.bold,
    ),
    ...reasons.flatMap((reason) => comment(`Note: ${reason}.`, style.yellow)),
    ...steps.flatMap(({ title, note, commands }, index) => [
      '',
      ...comment(`${index + 1}. ${title}`, style.bold),
      ...(note ? comment(note) : []),
      ...commands,
    ]),
    '',
    ...unique(steps.map(({ source }) => source.url)).flatMap((url) => comment(`From ${url}`)),
  ];
}
