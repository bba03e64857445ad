// The peak TOPS limiter of some Instinct GPUs, from Linux, Documentation/gpu/amdgpu/ptl.rst.
import { type Action, Refusal, requireOneOf } from './action.js';
import type { Target } from './target.js';

const STATE_FILE = 'ptl/ptl_enable';

export interface PeakTopsLimiter {
  enabled?: boolean;
  /** The two data formats that it favours, such as I8 and F32. */
  formats?: string[];
}

function setState(target: Target, on: boolean): Action {
  if (typeof on !== 'boolean') throw new Refusal('invalid', `the limiter's state must be true or false, not ${on}`);
  const state = on ? 'enabled' : 'disabled';
  return { summary: `set the peak TOPS limiter to ${state}`, ...target.store(STATE_FILE, state) };
}

function setFormats(target: Target, wanted: readonly string[]): Action {
  const offered = target.text('ptl/ptl_supported_formats').split(/,\s*/);
  const formats = wanted.map((format) => requireOneOf('a format', format, offered));
  if (formats.length !== 2 || formats[0] === formats[1])
    throw new Refusal('invalid', 'the limiter takes two different formats');
  return {
    summary: `set the peak TOPS limiter's formats to ${formats.join(' and ')}`,
    ...target.store('ptl/ptl_format', formats.join()),
  };
}

export function setLimiter(target: Target, { enabled, formats }: PeakTopsLimiter): Action {
  if (!formats) return setState(target, enabled as boolean);
  const choice = setFormats(target, formats);
  const before = target.text(STATE_FILE);
  if (!(enabled ?? before === 'enabled')) throw new Refusal('invalid', 'the limiter takes formats only while it is on');
  if (before === 'enabled') return choice;
  const on = setState(target, true);
  return { ...choice, steps: [...on.steps, ...choice.steps], undo: [target.write(STATE_FILE, before)] };
}
