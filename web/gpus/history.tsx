import type { JobSummary } from '../../src/agent/jobs/report.js';
import type { HistoryField } from '../../src/agent/pulse.js';
import { HISTORY_SPANS } from '../../src/server/ui/protocol.js';
import { useAnswer } from '../api.js';
import { formatSeconds } from '../format.js';
import { Card } from '../parts/basics.js';
import { Segments, Select } from '../parts/controls.js';
import { between } from '../parts/heat.js';
import { Loaded } from '../parts/states.js';
import { choiceParam, link, numberParam } from '../route.js';
import { CHART_MARGINS, Chart } from './chart.js';
import { type History, NodePage, sinceFirstSample } from './node.js';

const FIELDS: HistoryField[] = [
  'gfx_activity_percent',
  'power_w',
  'temperature_hotspot_c',
  'gfx_clock_mhz',
  'vram_used_bytes',
  'throttled',
];

export const jobLink = ({ id, started_ms }: JobSummary): string => link('jobs', { id, started: started_ms });

function JobStrip({ history: { jobs, from_ms, to_ms } }: { history: History }) {
  const percentAt = (ms: number) => 100 * Math.max(0, between(ms, from_ms, to_ms));
  const ends: number[] = [];
  const bars = jobs
    .toSorted((a, b) => a.started_ms - b.started_ms)
    .map((job) => {
      const left = Math.min(99, percentAt(job.started_ms));
      const right = Math.max(left + 1, percentAt(job.ended_ms ?? to_ms));
      const free = ends.findIndex((end) => end <= left);
      const row = free < 0 ? ends.length : free;
      ends[row] = right;
      const tip = `${job.id}\n${formatSeconds(job.duration_s)} on GPU ${job.gpus.join(', ')}`;
      return (
        <a
          key={jobLink(job)}
          href={jobLink(job)}
          data-tip={tip}
          style={{ left: `${left}%`, width: `${right - left}%`, top: `${26 * row}px` }}
        >
          {job.id}
        </a>
      );
    });
  return (
    <div
      class="job-strip"
      style={{ height: `${26 * ends.length}px`, margin: `0 ${CHART_MARGINS[1]}px 0 ${CHART_MARGINS[0]}px` }}
    >
      {bars}
    </div>
  );
}

export const onlyGpu = (history: History, index: number | undefined): History =>
  index === undefined
    ? history
    : {
        ...history,
        gpus: history.gpus.filter((gpu) => gpu.index === index),
        jobs: history.jobs.filter(({ gpus }) => gpus.includes(index)),
      };

export function HistoryPage() {
  const span = choiceParam('last', HISTORY_SPANS) ?? '5m';
  const gpu = numberParam('gpu');
  const answer = useAnswer<History>(
    `v1/history?last=${span}&points=400&fields=${FIELDS}`,
    span.endsWith('m') ? 3000 : 30_000,
  );
  const gpus = answer.data?.gpus.map(({ index }) => [index, `GPU ${index}`] as const) ?? [];
  const actions = (
    <>
      <Select label="Show" name="gpu" value={gpu ?? ''} options={[['', 'All GPUs'], ...gpus]} />
      <Segments label="Time" name="last" value={span} options={HISTORY_SPANS.map((each) => [each, each])} />
    </>
  );
  return (
    <NodePage title="History" actions={actions}>
      <Loaded answer={answer}>
        {(all) => {
          const history = onlyGpu(span === '5m' ? sinceFirstSample(all) : all, gpu);
          return (
            <>
              {history.jobs.length > 0 && (
                <Card title="Jobs" note="shaded in the charts">
                  <JobStrip history={history} />
                </Card>
              )}
              {FIELDS.map((field) => (
                <Chart key={field} history={history} field={field} />
              ))}
            </>
          );
        }}
      </Loaded>
    </NodePage>
  );
}
