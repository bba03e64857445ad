import { percentOf, sum } from '../../core/statistics.js';
import { formatNanoseconds, plural } from '../../core/units.js';
import { Kind, trackOf } from '../model.js';
import { callRole, copyDirection } from './call-role.js';
import type { CollectiveReport, RankWait } from './collectives.js';
import type { GpuTime } from './gpu-time.js';
import type { IdleCause, IdleReport } from './idle.js';
import { type Links, NONE } from './links.js';
import { worstThrottling } from './throttling.js';
import { Group, groupEvents, type Moment } from './totals.js';

export interface Finding {
  id: keyof typeof RULES;
  title: string;
  evidence: string;
  /** The time at stake on an average GPU. Findings can overlap, so these do not add up. */
  time_ns: number;
  percent_of_span: number | null;
  advice: string;
  /** Its worst instance. */
  at: Moment;
}

interface Facts {
  links: Links;
  gpus: GpuTime[];
  idle: IdleReport;
  collectives: CollectiveReport;
}

interface Hit {
  title?: string;
  evidence: string;
  time: number;
  at: Moment;
  /** Worth saying, however little time it is known to cost. */
  always?: boolean;
}

interface Rule {
  title: string;
  advice: string;
  check(facts: Facts): Hit | undefined;
}

const MIN_PERCENT = 2;
const TINY_KERNEL_NS = 10_000;
const MIN_TINY_KERNELS = 20;
const MAX_NAMED = 8;
const SPENDING = { compute_ns: 'computes', exposed_copy_ns: 'copies', idle_ns: 'is idle' };

const perGpu = ({ gpus }: Facts, total: number): number => total / Math.max(1, gpus.length);

function momentOf({ trace, events }: Links, event: number): Moment {
  const gpu = trace.gpus[trackOf(trace, event).gpu ?? NONE]?.label ?? null;
  return { gpu, start_ns: events.start(event), end_ns: events.end(event) };
}

const matching = (links: Links, kind: Kind, test: (event: number) => boolean): Group =>
  groupEvents(links.events, links.ofKind(kind), (event) => test(event) || undefined)[0]?.[1] ?? new Group();

const idleFrom =
  (cause: IdleCause, what: string) =>
  (facts: Facts): Hit | undefined => {
    const row = facts.idle.causes.find((known) => known.cause === cause);
    if (!row) return undefined;
    const { gpu, start_ns, end_ns, idle_ns, during } = row.longest;
    const longest = `the longest is ${formatNanoseconds(idle_ns)}${during ? `, in ${during}` : ''}`;
    return {
      evidence: `${plural(row.gaps, 'gap')} ${what}; ${longest}`,
      time: perGpu(facts, row.total_ns),
      at: { gpu, start_ns, end_ns },
    };
  };

function tinyKernels(facts: Facts): Hit | undefined {
  const { links } = facts;
  const tiny = matching(links, Kind.kernel, (kernel) => links.events.duration(kernel) < TINY_KERNEL_NS);
  const share = tiny.count / links.ofKind(Kind.kernel).length;
  if (tiny.count < MIN_TINY_KERNELS || share < 1 / 3) return undefined;
  const dispatch = facts.idle.causes.find(({ cause }) => cause === 'dispatch')?.total_ns ?? 0;
  return {
    evidence: `${plural(tiny.count, 'kernel')}, ${Math.round(share * 100)}% of all, run for under 10 us`,
    time: perGpu(facts, tiny.total + dispatch * share),
    at: momentOf(links, tiny.longest),
  };
}

/** Copies between host and GPU, by what held the host in them. ROCm does not say which memory is pageable. */
function hostCopies(links: Links, wanted: 'pageable' | 'synchronous'): Group {
  const { events } = links;
  const crossesHost = links.perName((name) => copyDirection(name).includes('host'));
  const [saysPageable, roleOf] = [links.perName((name) => name.includes('Pageable')), links.perName(callRole)];
  const pins = links.perName((name) => name.startsWith('hsa_amd_memory_lock'));
  const pinning = new Set(
    links
      .ofKind(Kind.call)
      .filter(pins)
      .map((call) => links.parentOf(call)),
  );
  return matching(links, Kind.copy, (copy) => {
    const launch = links.launchOf(copy);
    const role = launch === NONE ? 'other' : roleOf(launch);
    // The runtime pins pageable memory for each copy, or stages it, and either holds even an asynchronous call.
    const held = role === 'async_copy' && events.end(launch) >= events.end(copy);
    const pageable = saysPageable(copy) || held || (launch !== NONE && pinning.has(launch));
    return crossesHost(copy) && (wanted === 'pageable' ? pageable : role === 'sync_copy');
  });
}

function synchronousCopies(facts: Facts): Hit | undefined {
  const copies = hostCopies(facts.links, 'synchronous');
  if (copies.count === 0) return undefined;
  const idle = facts.idle.causes.find(({ cause }) => cause === 'blocking_copy')?.total_ns ?? 0;
  const [moving, waiting] = [formatNanoseconds(copies.total), formatNanoseconds(idle)];
  return {
    evidence: `${plural(copies.count, 'blocking copy', 'blocking copies')} took ${moving}, with ${waiting} of idle time around`,
    time: perGpu(facts, copies.total + idle),
    at: momentOf(facts.links, copies.longest),
  };
}

function pageableCopies(facts: Facts): Hit | undefined {
  const copies = hostCopies(facts.links, 'pageable');
  if (copies.count === 0) return undefined;
  const evidence = `${plural(copies.count, 'copy', 'copies')} held the host as those of pageable memory do`;
  return { evidence, time: perGpu(facts, copies.total), at: momentOf(facts.links, copies.longest) };
}

function exposedCommunication(facts: Facts): Hit | undefined {
  const { links, gpus } = facts;
  const exposed = sum(gpus.map((gpu) => gpu.exposed_communication_ns));
  if (exposed === 0) return undefined;
  const share = Math.round((100 * exposed) / sum(gpus.map((gpu) => gpu.communication_ns)));
  const { longest } = matching(links, Kind.kernel, (kernel) => links.isCommunication(kernel));
  return {
    evidence: `no compute runs during ${share}% of it`,
    time: perGpu(facts, exposed),
    at: momentOf(links, longest),
  };
}

/** Where late GPUs spend the time in which the others wait, which tells a slow host from a slow or overloaded GPU. */
function excessOf(late: RankWait[], gpus: GpuTime[]): { doing: string; excess: number } | undefined {
  const isLate = ({ label }: GpuTime) => late.some(({ gpu }) => gpu === label);
  const [own, others] = [gpus.filter(isLate), gpus.filter((gpu) => !isLate(gpu))];
  const mean = (some: GpuTime[], part: keyof typeof SPENDING) => sum(some.map((gpu) => gpu[part])) / some.length;
  return (Object.keys(SPENDING) as (keyof typeof SPENDING)[])
    .map((part) => ({ doing: SPENDING[part], excess: mean(own, part) - mean(others, part) }))
    .filter(({ excess }) => excess > 0)
    .sort((a, b) => b.excess - a.excess)[0];
}

function straggler({ collectives: { straggler: found }, gpus }: Facts): Hit | undefined {
  if (!found) return undefined;
  const late = [found, ...found.late_with].sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  const alone = late.length === 1;
  const names = late.slice(0, MAX_NAMED).map(({ rank, gpu }) => rank ?? gpu);
  const more = late.length > MAX_NAMED ? ` and ${late.length - MAX_NAMED} more` : '';
  const who = `${found.rank === null ? '' : alone ? 'Rank ' : 'Ranks '}${names.join(', ')}${more}`;
  const arrivals = `${sum(late.map((rank) => rank.arrived_last))} of ${plural(found.collectives, 'collective')}`;
  const most = excessOf(late, gpus);
  const why = most
    ? `; ${alone ? 'it' : 'each'} ${most.doing} for ${formatNanoseconds(most.excess)} more than they do`
    : '';
  return {
    title: `${who} ${alone ? 'is a straggler' : 'are stragglers'}`,
    evidence: `${alone ? 'it' : 'one of them'} arrives last at ${arrivals}, and the others wait${why}`,
    time: sum(late.map((rank) => rank.caused_wait_ns)),
    at: found.at,
    always: true,
  };
}

function throttling({ links }: Facts): Hit | undefined {
  const found = worstThrottling(links.trace);
  if (!found) return undefined;
  const evidence = `${found.at.gpu} was throttled for ${formatNanoseconds(found.throttled_ns)}`;
  return { evidence, time: found.lost_ns || found.throttled_ns, at: found.at, always: true };
}

const RULES = {
  straggler: {
    title: 'One rank is a straggler',
    advice: "Look at that rank alone (--rank): its share of the data, its CPU binding and its GPU's clocks.",
    check: straggler,
  },
  launch_bound: {
    title: 'Launch-bound: the GPU waits for the host',
    advice: 'Launch less often: capture a HIP graph, use torch.compile, or raise the batch size.',
    check: idleFrom('host', 'before work that was launched late'),
  },
  tiny_kernels: {
    title: 'Many tiny kernels',
    advice: 'Fuse them (torch.compile, fused optimizers), or give each more work.',
    check: tinyKernels,
  },
  blocking_calls: {
    title: 'Blocking calls drain the GPU',
    advice: 'Synchronize less often, and queue the next work before you wait.',
    check: idleFrom('blocking_call', 'after the host waited for the GPU'),
  },
  synchronous_copies: {
    title: 'Synchronous copies stall the host',
    advice: 'Use hipMemcpyAsync or non_blocking=True, and keep .item() and .cpu() out of the loop.',
    check: synchronousCopies,
  },
  pageable_copies: {
    title: 'Copies use pageable memory',
    advice: 'Pin the host buffers: hipHostMalloc, or pin_memory=True.',
    check: pageableCopies,
  },
  exposed_communication: {
    title: 'Communication is not hidden behind compute',
    advice: 'Start collectives earlier (bucket size, prefetch), or send less (gradient accumulation, bf16).',
    check: exposedCommunication,
  },
  throttling: {
    title: 'A GPU throttled during the run',
    advice: 'Check its cooling and its power cap with `gfxkit status`.',
    check: throttling,
  },
  data_loading: {
    title: 'The GPU waits for input data',
    advice: 'Raise num_workers and prefetch_factor, or prepare the data ahead.',
    check: idleFrom('data_loading', 'while the host waited for a batch'),
  },
  allocations: {
    title: 'Memory allocation stalls the GPU',
    advice: 'Allocate once and reuse the buffers, or use a pool (hipMallocAsync).',
    check: idleFrom('allocation', 'while the host allocated or freed'),
  },
  slow_calls: {
    title: 'Slow runtime calls stall the GPU',
    advice: 'If this is start-up, leave it out with --from; otherwise move the call out of the loop.',
    check: idleFrom('runtime_call', 'while the host was in the runtime'),
  },
  page_faults: {
    title: 'Page faults and migrations stall the GPU',
    advice: 'Prefetch managed memory (hipMemPrefetchAsync), or allocate it on the GPU.',
    check: idleFrom('driver', 'while the driver moved pages'),
  },
  queued_waits: {
    title: 'Queued work waits',
    advice: 'Look for waits on events of other streams or GPUs, and for other processes on this GPU.',
    check: idleFrom('dependency', 'with work already launched'),
  },
  unexplained_idle: {
    title: 'The GPU is idle, and the trace cannot say why',
    advice: 'Record the HIP calls too: `gfxkit record`, or `rocprofv3 --runtime-trace`.',
    check: idleFrom('unknown', 'before work with no launch call'),
  },
} satisfies Record<string, Rule>;

/** What costs the most time first. */
export function findings(facts: Facts, span: number): Finding[] {
  const rules = Object.entries(RULES) as [Finding['id'], Rule][];
  return rules
    .flatMap(([id, { title, advice, check }]): Finding[] => {
      const hit = check(facts);
      const percent = percentOf(hit?.time ?? 0, span);
      if (!hit || !(hit.always || (percent ?? 0) >= MIN_PERCENT)) return [];
      const { evidence, at } = hit;
      return [
        {
          id,
          title: hit.title ?? title,
          evidence,
          time_ns: Math.round(hit.time),
          percent_of_span: percent,
          advice,
          at,
        },
      ];
    })
    .sort((a, b) => b.time_ns - a.time_ns);
}
