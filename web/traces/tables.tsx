import type { ComponentChild } from 'preact';
import { IDLE_CAUSES } from '../../src/trace/analyze/idle.js';
import type { Durations } from '../../src/trace/analyze/totals.js';
import { capitalised, formatBytes, formatNumber, formatTime, formatValue, titleOf } from '../format.js';
import { Card } from '../parts/basics.js';
import { Select } from '../parts/controls.js';
import { type Column, name, number, share, Table, text, time } from '../parts/table.js';
import { link, param } from '../route.js';
import { momentLink, type TraceProps } from './shared.js';

const UNSIZED = 'the trace does not state the sizes';
const NO_PEAK = 'the trace does not tell the chip or the precision';

export const durations = <Row extends Durations>(): Column<Row>[] => [
  number('Calls', (row) => row.calls),
  time('Total', (row) => row.total_ns),
  time('Mean', (row) => row.mean_ns),
  time('Longest', (row) => row.max_ns),
];

/** Each list of a summary that has rows. A row that has a place in time leads there. */
function tablesOf({ source, summary }: TraceProps): Record<string, ComponentChild> {
  const table = <Row,>(rows: Row[] = [], columns: (Column<NoInfer<Row>> | false)[], linkOf?: (row: Row) => string) =>
    rows.length > 0 && (
      <Table<Row>
        rows={rows}
        columns={() => columns}
        limit={15}
        onPick={linkOf && ((row) => location.assign(linkOf(row)))}
      />
    );
  const find = (q: string) => link(`traces/${source.id}/timeline`, { q: q.slice(0, 200) });
  const { kernels, idle, collectives } = summary;
  return {
    Kernels: table(
      kernels.top,
      [
        name(
          'Kernel',
          (row) => row.short_name,
          (row) => row.name,
        ),
        text('Kind', (row) => titleOf(row.category)),
        kernels.top.some(({ operator }) => operator) &&
          name(
            'Operator',
            (row) => row.operator ?? '',
            (row) => `${row.operator} ${row.shapes ?? ''}`,
          ),
        ...durations(),
        share('Share', (row) => row.percent),
      ],
      (row) => find(row.short_name),
    ),
    Operators: table(
      summary.operators,
      [
        name('Operator', (row) => row.name),
        number('Calls', (row) => row.calls),
        number('Kernels', (row) => row.kernels),
        time('GPU time', (row) => row.total_ns),
        share('Share', (row) => row.percent),
      ],
      (row) => find(row.name),
    ),
    Efficiency: table(summary.efficiency, [
      text('Operator', (row) => row.operator),
      name('Shapes', (row) => row.shapes ?? ''),
      text('Type', (row) => row.precision),
      time('Total', (row) => row.total_ns),
      number('TFLOP/s', (row) => row.tflops, formatNumber),
      share('Of peak rate', (row) => row.percent_of_peak_flops, NO_PEAK),
      share('Of peak bandwidth', (row) => row.percent_of_peak_bandwidth, NO_PEAK),
    ]),
    'Idle time': table(
      idle.causes,
      [
        name('Cause', (row) => capitalised(IDLE_CAUSES[row.cause])),
        number('Gaps', (row) => row.gaps),
        time('Total', (row) => row.total_ns),
        time('Longest', (row) => row.longest.idle_ns),
      ],
      (row) => momentLink(source, row.longest),
    ),
    Steps: table(
      summary.steps,
      [
        name('Step', (row) => row.name),
        text('Rank', (row) => row.rank),
        number('Kernels', (row) => row.kernels),
        time('Host', (row) => row.host_ns),
        time('GPU span', (row) => row.gpu_span_ns),
        time('GPU busy', (row) => row.gpu_busy_ns),
      ],
      ({ start_ns, host_ns }) => momentLink(source, { start_ns, end_ns: start_ns + host_ns, gpu: null }),
    ),
    Collectives: table(collectives.operations, [
      name('Collective', (row) => row.collective),
      collectives.operations.some(({ group }) => group !== null) && text('Group', (row) => row.group),
      number('Ranks', (row) => row.group_size, undefined, 'the trace does not state the group'),
      number('Size', (row) => row.size_bytes, formatBytes, UNSIZED),
      number('Calls', (row) => row.calls),
      time('Total', (row) => row.total_ns),
      time('Waiting', (row) => row.wait_ns, 'with one rank, waiting cannot be told from transfer'),
      number('Bus GB/s', (row) => row.bus_gb_per_s, formatNumber, UNSIZED),
    ]),
    Ranks: table(collectives.ranks, [
      name('GPU', (row) => row.gpu),
      time('Waited', (row) => row.wait_ns),
      number('Arrived last', (row) => row.arrived_last),
      time('Made others wait', (row) => row.caused_wait_ns),
    ]),
    'Critical path': table(summary.critical_path?.top, [
      text('Part', (row) => capitalised(row.part)),
      name('Name', (row) => row.name ?? ''),
      number('Count', (row) => row.count),
      time('Total', (row) => row.total_ns),
    ]),
    Launches: table(summary.launches, [
      name('GPU', (row) => row.gpu),
      number('Launches', (row) => row.launches),
      time('Median latency', (row) => row.median_latency_ns),
      time('95th percentile', (row) => row.p95_latency_ns),
      number('Mean queue depth', (row) => row.mean_queue_depth, formatNumber),
    ]),
    'Runtime calls': table(summary.calls, [name('Call', (row) => row.name), ...durations()], (row) => find(row.name)),
    Copies: table(summary.copies, [
      name('Direction', (row) => titleOf(row.direction)),
      ...durations(),
      number('Size', (row) => row.size_bytes, formatBytes, UNSIZED),
      number('GB/s', (row) => row.gb_per_s, formatNumber, UNSIZED),
    ]),
    Regions: table(
      summary.regions,
      [name('Region', (row) => row.name), ...durations(), time('GPU time', (row) => row.gpu_ns)],
      (row) => find(row.name),
    ),
    Memory: table(summary.memory, [
      name('Event', (row) => row.name),
      ...durations(),
      number('Size', (row) => row.size_bytes, formatBytes, UNSIZED),
    ]),
    'CPU functions': table(summary.functions, [
      name('Function', (row) => row.name),
      time('Self', (row) => row.self_ns),
      time('Total', (row) => row.total_ns),
      share('Self share', (row) => row.self_percent),
    ]),
    Counters: table(summary.counters, [
      name('Counter', (row) => row.name),
      text('Unit', (row) => row.unit),
      number('Least', (row) => row.min, formatValue),
      number('Mean', (row) => row.mean, formatValue),
      number('Most', (row) => row.max, formatValue),
    ]),
  };
}

/** What a table covers, where that is less than the whole trace. */
function noteOn(title: string, { critical_path: path }: TraceProps['summary']): string | undefined {
  if (title !== 'Critical path' || !path) return undefined;
  const what = path.step === null ? 'the whole trace' : `step ${path.step}`;
  return `of ${what}${path.rank === null ? '' : ` on rank ${path.rank}`}, which takes ${formatTime(path.length_ns)}`;
}

export function SummaryTables(props: TraceProps) {
  const tables = Object.entries(tablesOf(props)).filter(([, table]) => table);
  const [title, table] = tables.find(([each]) => each === param('table')) ?? tables[0] ?? [];
  if (!title) return null;
  return (
    <Card
      title={title}
      note={noteOn(title, props.summary)}
      actions={<Select label="Table" name="table" value={title} options={tables.map(([each]) => [each, each])} />}
      flush
    >
      <div key={title}>{table}</div>
    </Card>
  );
}
