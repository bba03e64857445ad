import type { GpuAnswer } from '../../binary/answer.js';
import type { Inspection } from '../../binary/inspect.js';
import type { Kernel } from '../../binary/kernels.js';
import { shortKernelName } from '../../core/kernel-name.js';
import { printable } from '../../core/printable.js';
import type { Column, Table } from '../../core/report.js';
import { MISSING } from '../../core/report.js';
import { formatCount, plural } from '../../core/units.js';
import { style } from '../style.js';
import { tableLines } from '../table.js';

const FILES_SHOWN = 12;

const count = <Row>(key: string, title: string, value: (row: Row) => number | null): Column<Row> => ({
  key,
  title,
  value,
  text: (row) => formatCount(value(row) ?? 0),
  align: 'right',
});

export const targetTable = ({ by_target }: Inspection): Table<Inspection['by_target'][number]> => ({
  rows: by_target,
  columns: [
    { key: 'target', title: 'Target', value: (row) => row.target },
    count('code_objects', 'Code objects', (row) => row.code_objects),
    count('kernel_count', 'Kernels', (row) => row.kernel_count),
  ],
});

function answerLine({ gpu, coverage, targets, files_without }: GpuAnswer): string {
  const list = printable(targets.join(', '));
  if (coverage === 'none') {
    return `${style.red('No:')} no code for ${gpu}${list && `; there is only ${list}, whose features differ`}.`;
  }
  const how = {
    native: `has code for ${gpu}${list === gpu ? '' : ` (${list})`}`,
    generic: `has ${list} code, which runs on ${gpu}`,
    spirv: `has SPIR-V, which ROCm 6.4 and later compile for ${gpu} at load`,
  }[coverage];
  if (files_without.length === 0) return `${style.green('Yes:')} it ${how}.`;
  const without = printable(files_without.slice(0, 3).join(', ')) + (files_without.length > 3 ? ', ...' : '');
  return `${style.yellow('Partly:')} it ${how}, but not in ${plural(files_without.length, 'place')}: ${without}`;
}

function fileLines(files: Inspection['files']): string[] {
  const rows = files.toSorted((a, b) => b.code_objects - a.code_objects).slice(0, FILES_SHOWN);
  const lines = tableLines<(typeof files)[number]>({
    rows,
    columns: [
      { key: 'path', title: 'File', value: (row) => row.path, minWidth: 30 },
      count('kernel_count', 'Kernels', (row) => row.kernel_count),
      { key: 'targets', title: 'Targets', value: (row) => row.targets.join(' '), minWidth: 20 },
    ],
  });
  const more = files.length - rows.length;
  return ['', ...lines, ...(more > 0 ? [style.dim(`and ${plural(more, 'more file')}; --json lists them all`)] : [])];
}

export function inspectionLines(path: string, inspection: Inspection, answers: GpuAnswer[]): string[] {
  const { targets, code_objects, kernel_count, files } = inspection;
  const name = printable(path);
  if (code_objects === 0) return [`${name} holds no AMD GPU code.`];
  const kernels = kernel_count === null ? '' : ` with ${plural(kernel_count, 'kernel')}`;
  const packed = files.some((file) => file.compressed) ? ', compressed' : '';
  return [
    ...answers.map(answerLine),
    `${name}: ${plural(code_objects, 'code object')}${kernels} for ${plural(targets.length, 'target')}${packed}`,
    '',
    ...tableLines(targetTable(inspection)),
    ...(files.some((file) => file.path !== path) ? fileLines(files) : []),
  ];
}

// Kernels are printed as they are read, so the widths are fixed.
const KERNEL_FIGURES: [title: string, key: keyof Kernel][] = [
  ['VGPRs', 'vgprs'],
  ['AGPRs', 'agprs'],
  ['SGPRs', 'sgprs'],
  ['   LDS', 'lds_bytes'],
  ['Scratch', 'scratch_bytes'],
  ['V-spills', 'vgpr_spills'],
  ['S-spills', 'sgpr_spills'],
];

export const KERNEL_HEADER: string = style.bold(
  `${'Target'.padEnd(22)} ${KERNEL_FIGURES.map(([title]) => title).join(' ')} Waves ${'Limited by'.padEnd(14)} Kernel`,
);

export function kernelLine(kernel: Kernel): string {
  let line = printable(kernel.target).padEnd(22);
  for (const [title, key] of KERNEL_FIGURES) line += String(kernel[key] ?? MISSING).padStart(title.length + 1);
  const waves = kernel.waves_per_simd === null ? MISSING : `${kernel.waves_per_simd}/${kernel.max_waves_per_simd}`;
  return `${line} ${waves.padStart(5)} ${(kernel.limited_by ?? MISSING).padEnd(14)} ${printable(shortKernelName(kernel.name))}`;
}
