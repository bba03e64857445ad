import { VERSION } from '../../core/version.js';
import type { Agent } from '../agent.js';
import { type Collector, counter, type Family, gauge, Labels } from './sink.js';

const INFO = gauge('gfxkit_agent_info', 'The version of the agent, and whether its values are simulated. Always 1.');
const PART_UP = gauge('gfxkit_agent_part_up', 'Whether this part of the agent worked when it last ran.');
const FAILURES = counter('gfxkit_agent_failures_total', 'Times that this part of the agent failed.');

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const FIGURES: [Family, (agent: Agent) => number | undefined][] = [
  [gauge('gfxkit_agent_gpus', 'GPUs that the agent has seen since it started.'), ({ frame }) => frame.gpus.length],
  [gauge('gfxkit_agent_interval_seconds', 'The time between samples.'), ({ config }) => config.interval / 1000],
  [gauge('gfxkit_agent_sample_age_seconds', 'The age of the latest sample.'), (it) => Math.round(it.frameAgeMs) / 1000],
  [counter('gfxkit_agent_samples_total', 'Samples taken, each of all GPUs.'), ({ samples }) => samples],
  [
    counter('gfxkit_agent_samples_missed_total', 'Samples not taken within their interval.'),
    ({ watch }) => watch.missed,
  ],
  [counter('gfxkit_agent_sampler_restarts_total', 'Samplers that blocked or died.'), ({ watch }) => watch.restarts],
  [gauge('gfxkit_agent_jobs_running', 'Jobs that are being measured.'), ({ jobs }) => jobs.running.size],
  [gauge('gfxkit_agent_history_bytes', 'The size of the stored history.'), ({ history }) => history?.bytes],
  [gauge('process_start_time_seconds', 'When the agent started, since 1970.'), ({ startedMs }) => startedMs / 1000],
  [counter('process_cpu_seconds_total', 'CPU time of the agent, without its sampler.'), cpuSeconds],
  [
    gauge('process_resident_memory_bytes', 'Memory of the agent, without its sampler.'),
    () => process.memoryUsage.rss(),
  ],
];

/** The agent's own health. */
export function ownCollector(agent: Agent): Collector {
  const info = new Labels({ version: VERSION, hostname: agent.hostname, simulated: agent.frame.simulated });
  const { counts, current } = agent.faults;
  return (sink) => {
    sink.add(INFO, info, 1);
    for (const [family, read] of FIGURES) sink.add(family, Labels.none, read(agent));
    for (const part of counts.keys()) sink.add(PART_UP, Labels.none.with('part', part), current.has(part) ? 0 : 1);
    for (const [part, count] of counts) sink.add(FAILURES, Labels.none.with('part', part), count);
  };
}
