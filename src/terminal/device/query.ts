import type { Column } from '../../core/report.js';
import { type FieldName, isFieldName } from '../../device/fields/catalogue.js';
import type { GpuSample } from '../../device/sampler.js';
import { valueCell, valueText } from './values.js';

/** A sample with what a row of a table needs beside it. */
export type QueryRow = GpuSample & { time: string; simulated: boolean };

/** What can be asked for beside the driver's fields. */
export const IDENTITY_FIELDS = {
  index: "The GPU's number, in PCI order",
  bdf: 'PCI address',
  name: 'Product name',
  gfx: "The compiler's target, such as gfx942",
  chip: "The chip's code name",
  device_id: 'PCI device id',
  uuid: 'UUID, as amd-smi prints it',
  hip_index: "The GPU's number in a HIP program, after the *_VISIBLE_DEVICES masks",
  render_node: 'Its device under /dev/dri',
  driver: 'The kernel driver that it is bound to',
  state: 'active, suspended, resetting, hung or gone',
  time: 'When the sample was taken, in UTC',
  simulated: 'Whether the values come from the simulator',
} satisfies Partial<Record<keyof QueryRow, string>>;

export type QueryField = FieldName | keyof typeof IDENTITY_FIELDS;

export function queryColumn(name: QueryField): Column<QueryRow> {
  if (!isFieldName(name)) return { key: name, title: name, value: (row) => row[name] };
  return {
    key: name,
    title: name,
    value: ({ metrics }) => valueCell(metrics[name]),
    text: ({ metrics }) => valueText(name, metrics[name] ?? ''),
  };
}

export const queryRows = (gpus: readonly GpuSample[], timeMs: number, simulated: boolean): QueryRow[] =>
  gpus.map((gpu) => ({ ...gpu, time: new Date(timeMs).toISOString(), simulated }));
