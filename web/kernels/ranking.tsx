import type { Advice, KernelReport } from '../../src/counters/report.js';
import { capitalised, formatPercent, formatTime, withMicro } from '../format.js';
import { Card, Facts, Finding, Meter, Prose, shown } from '../parts/basics.js';
import { Search, searched } from '../parts/controls.js';
import { Empty } from '../parts/states.js';
import { Table } from '../parts/table.js';
import { setParams } from '../route.js';
import { BoundBadge, LEVEL_COLOURS, UNTIMED, type ViewProps } from './shared.js';

const UNITS: [keyof KernelReport['utilization_percent'], string, string][] = [
  ['matrix', 'Matrix cores', 'var(--series-5)'],
  ['vector', 'Vector units', 'var(--series-5)'],
  ['lds', 'LDS', LEVEL_COLOURS.lds],
  ['l1', 'L1', LEVEL_COLOURS.l1],
  ['l2', 'L2', LEVEL_COLOURS.l2],
  ['hbm', 'HBM', LEVEL_COLOURS.hbm],
];

const AdviceItem = ({ title, evidence, change, max_gain_percent, max_gain_ns }: Advice) => (
  <Finding
    tone="accent"
    title={title}
    tag={`up to ${formatPercent(max_gain_percent)}${max_gain_ns ? `, ${formatTime(max_gain_ns)}` : ''}`}
  >
    <p>{capitalised(withMicro(evidence))}</p>
    <p class="dim">
      <Prose text={change} />
    </p>
  </Finding>
);

function Limits({ kernel }: { kernel: KernelReport }) {
  const { bound, utilization_percent: used, min_ns, median_ns, max_ns } = kernel;
  const lacking = median_ns === null ? UNTIMED : "its counters were not recorded, or the chip's peak is unknown";
  return (
    <Card title={<span class="cut">{kernel.short_name}</span>} actions={<BoundBadge bound={bound} />}>
      <p>{capitalised(withMicro(bound.reason))}.</p>
      <Facts
        pairs={[
          ...UNITS.map(([unit, title, colour]): [string, preact.ComponentChild] => [
            title,
            shown(
              used[unit],
              (percent) => (
                <Meter percent={percent} colour={colour}>
                  {formatPercent(percent)} of peak
                </Meter>
              ),
              lacking,
            ),
          ]),
          [
            'Duration',
            shown(
              median_ns,
              (ns) => `median ${formatTime(ns)}, from ${formatTime(min_ns ?? ns)} to ${formatTime(max_ns ?? ns)}`,
              UNTIMED,
            ),
          ],
          ['Full name', kernel.name !== kernel.short_name && <code class="long">{kernel.name}</code>],
        ]}
      />
    </Card>
  );
}

export function Ranking({ workload: { kernels, advice }, kernel }: ViewProps) {
  const matches = searched();
  const adviceFor = ({ index }: KernelReport) => advice.filter(({ kernel_index }) => kernel_index === index);
  return (
    <>
      <Card title="By total time" actions={<Search label="Search kernels" />} flush>
        <Table
          rows={kernels.filter(({ name, short_name }) => matches(name, short_name))}
          limit={10}
          empty="No kernel matches"
          onPick={({ index }) => setParams({ kernel: index })}
          isPicked={(row) => row === kernel}
          columns={({ name, number, share, text, time }) => [
            text('#', (row) => row.index),
            name(
              'Kernel',
              (row) => row.short_name,
              (row) => row.name,
            ),
            number('Calls', (row) => row.dispatches),
            time('Mean', (row) => row.mean_ns, UNTIMED),
            time('Total', (row) => row.total_ns, UNTIMED),
            share('Share', (row) => row.time_percent, UNTIMED),
            { title: 'Bound', value: (row) => row.bound.kind, cell: (row) => <BoundBadge bound={row.bound} /> },
            number(
              'Of peak',
              (row) => row.bound.percent_of_peak,
              formatPercent,
              (row) => row.bound.reason,
            ),
            name('Advice', (row) => adviceFor(row)[0]?.title ?? ''),
          ]}
        />
      </Card>
      <div class="columns">
        <Limits kernel={kernel} />
        <Card title="What to try" note="with the most that each could save" flush>
          {adviceFor(kernel).length === 0 && (
            <Empty title="No advice for this kernel" hint="No rule found a waste in the counters that were recorded." />
          )}
          {adviceFor(kernel).map((each) => (
            <AdviceItem key={each.rule} {...each} />
          ))}
        </Card>
      </div>
    </>
  );
}
