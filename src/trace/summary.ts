import { sum } from '../core/statistics.js';
import { plural } from '../core/units.js';
import { type CollectiveReport, collectiveReport } from './analyze/collectives.js';
import { type CriticalPath, criticalPath } from './analyze/critical-path.js';
import { type EfficiencyRow, efficiencyRows } from './analyze/efficiency.js';
import { type Finding, findings } from './analyze/findings.js';
import { type GpuTime, gpuTime } from './analyze/gpu-time.js';
import * as host from './analyze/host.js';
import { type IdleReport, idleReport, type LaunchRow, launchRows } from './analyze/idle.js';
import { type KernelReport, kernelReport, type OperatorRow, operatorRows } from './analyze/kernels.js';
import { Links } from './analyze/links.js';
import {
  findSteps,
  type RegionRow,
  RegionWork,
  regionRows,
  type Step,
  type StepRow,
  stepRow,
} from './analyze/regions.js';
import { Kind, processOf, rankOf, type Trace } from './model.js';

/** Plain data that JSON holds whole. Times are nanoseconds, and moments count from `origin_ns`. */
export interface Summary {
  sources: Trace['sources'];
  /** On the recording's own clock, in decimal, since it can pass 2^53. */
  origin_ns: string;
  events: number;
  findings: Finding[];
  gpus: GpuTime[];
  kernels: KernelReport;
  operators: OperatorRow[];
  efficiency: EfficiencyRow[];
  calls: host.CallRow[];
  copies: host.CopyRow[];
  regions: RegionRow[];
  steps: StepRow[];
  memory: host.MemoryRow[];
  idle: IdleReport;
  launches: LaunchRow[];
  critical_path: CriticalPath | null;
  collectives: CollectiveReport;
  functions: host.FunctionRow[];
  counters: host.CounterRow[];
  warnings: string[];
}

export interface SummaryOptions {
  /** How many rows each ranked list keeps. The default is 20. */
  top?: number;
}

function noKernels(links: Links): string {
  const launches = links.perName((name) => /Launch/.test(name));
  const causes = links.ofKind(Kind.call).some(launches)
    ? 'It has launch calls, so either kernel tracing was off (rocprofv3 --kernel-trace, or ProfilerActivity.CUDA in ' +
      'PyTorch), or the program ended before the profiler had flushed its records.'
    : 'Likely causes: kernel tracing was off (rocprofv3 --kernel-trace, or ProfilerActivity.CUDA in PyTorch); the ' +
      'program used no GPU, or used it in a child process that was not traced; it was killed before the profiler ' +
      "had written; or its ROCm differs from the profiler's.";
  return `the trace holds no kernels. ${causes}`;
}

function warningsAbout(links: Links, gpus: GpuTime[]): string[] {
  const overlapping = sum(gpus.map((gpu) => gpu.overlapping_kernels));
  const overlap = `${plural(overlapping, 'kernel overlaps', 'kernels overlap')} the one before on the same stream or queue`;
  return [
    ...links.trace.warnings,
    ...(links.ofKind(Kind.kernel).length === 0 ? [noKernels(links)] : []),
    ...(overlapping > 0 ? [`${overlap}; busy time counts each overlap once`] : []),
  ];
}

/** The step of median length, on the straggler if there is one. */
function typicalStep({ trace, events }: Links, steps: Step[], straggler: number | null): Step | undefined {
  const processOfStep = ({ region }: Step) => processOf(trace, region);
  const lead = steps.find((step) => rankOf(trace, processOfStep(step)) === straggler) ?? steps[0];
  const own = steps.filter((step) => lead && processOfStep(step) === processOfStep(lead));
  return own.sort((a, b) => events.duration(a.region) - events.duration(b.region))[own.length >> 1];
}

/** Where a trace's time went, and what to try. */
export function summarize(trace: Trace, { top = 20 }: SummaryOptions = {}): Summary {
  const links = new Links(trace);
  const used = trace.gpus.flatMap((_, gpu) => (links.workOfGpu[gpu]?.length ? [gpu] : []));
  const gpus = used.map((gpu) => gpuTime(links, gpu));
  const span = sum(gpus.map((gpu) => gpu.span_ns)) / Math.max(1, gpus.length);
  const [idle, collectives] = [idleReport(links, top), collectiveReport(links, span)];
  const [regionWork, steps] = [new RegionWork(links), findSteps(links)];
  const slowest = used.find((gpu) => trace.gpus[gpu]?.label === collectives.straggler?.gpu) ?? used[0];
  const step = typicalStep(links, steps, collectives.straggler_rank);
  const path = slowest === undefined ? null : criticalPath(links, regionWork, step, slowest);
  return {
    sources: trace.sources,
    origin_ns: String(trace.origin),
    events: trace.events.length,
    findings: findings({ links, gpus, idle, collectives }, span),
    gpus,
    kernels: kernelReport(links, top),
    operators: operatorRows(links).slice(0, top),
    efficiency: efficiencyRows(links).slice(0, top),
    calls: host.callRows(links, links.ofKind(Kind.call)).slice(0, top),
    copies: host.copyRows(links),
    regions: regionRows(links, regionWork, top),
    steps: steps.map((each) => stepRow(links, regionWork, each)),
    memory: host.memoryRows(links),
    idle,
    launches: launchRows(links),
    critical_path: path && { ...path, top: path.top.slice(0, top) },
    collectives: { ...collectives, operations: collectives.operations.slice(0, top) },
    functions: host.functionRows(links).slice(0, top),
    counters: host.counterRows(trace),
    warnings: warningsAbout(links, gpus),
  };
}
