import { formatNanoseconds } from '../core/units.js';
import type { Facts } from './facts.js';
import type { Bound, KernelReport, Roofs } from './report.js';
import { computeRoofOf, LEVELS, rooflinePoints } from './roofline.js';

/** A unit this near its peak limits the kernel. */
const LIMITING_SHARE = 0.4;
/** Filling and draining the GPU takes about this long, and no unit can be busy meanwhile. */
const RAMP_NS = 8000;
/** A kernel this short is mostly its launch. */
const LAUNCH_NS = 10_000;

type Unit = keyof KernelReport['utilization_percent'];

/** Each unit's share of its nominal peak, from 0 to 1. NaN is unknown. */
export type Shares = Record<Unit, number>;

export function sharesOf(facts: Facts, nominal: Roofs): Shares {
  const memory = (level: keyof typeof LEVELS): number =>
    facts[LEVELS[level].rate] / (nominal.memory.find((roof) => roof.level === level)?.gb_per_s ?? Number.NaN);
  const matrixWork = rooflinePoints(facts, nominal).filter(({ pipeline }) => pipeline === 'matrix');
  const byWork = matrixWork.reduce(
    (share, point) => share + point.gops_per_s / (computeRoofOf(nominal, point)?.gops_per_s ?? Number.NaN),
    0,
  );
  const byVectorWork =
    (facts.vectorFp16 + facts.vectorFp32 + facts.vectorFp64 + facts.vectorInt) /
    (computeRoofOf(nominal, { type: 'int32', pipeline: 'vector' })?.gops_per_s ?? Number.NaN);
  return {
    vector: Number.isNaN(facts.vectorShare) ? byVectorWork : facts.vectorShare,
    matrix: facts.matrixShare > 0 ? facts.matrixShare : byWork || facts.matrixShare,
    lds: facts.ldsShare,
    l1: memory('l1'),
    l2: memory('l2'),
    // Reads alone are a floor on the traffic, and can show that memory is the limit.
    hbm: memory('hbm') || facts.readRate / (nominal.memory.at(-1)?.gb_per_s ?? Number.NaN),
  };
}

const RESOURCES: Record<Unit | 'memory', [kind: Bound['kind'], title: string]> = {
  vector: ['compute', 'vector units'],
  matrix: ['compute', 'matrix cores'],
  lds: ['lds', 'LDS'],
  l1: ['l1', 'L1'],
  l2: ['l2', 'L2'],
  hbm: ['hbm', 'HBM'],
  memory: ['memory', 'memory pipeline'],
};

/** What limits a kernel: the unit nearest its peak, or else its launch or its waiting. */
export function boundOf(shares: Shares, facts: Facts, typicalNs: number | null): Bound {
  const unknown = (reason: string): Bound => ({ kind: 'unknown', resource: null, percent_of_peak: null, reason });
  if (typicalNs === null) return unknown('no dispatch has a duration');
  const ranked = (Object.entries(shares) as [Unit | 'memory', number][])
    .filter(([, share]) => share >= 0)
    .sort((a, b) => b[1] - a[1]);
  // A busy address unit counts its stalls too, so it speaks only when no level does.
  if (!((ranked[0]?.[1] ?? 0) >= LIMITING_SHARE) && facts.memoryUnitShare >= LIMITING_SHARE)
    ranked.unshift(['memory', facts.memoryUnitShare]);
  const [unit, share = 0] = ranked[0] ?? [];
  const [kind, resource] = unit ? RESOURCES[unit] : [];
  const top = { resource: resource ?? null, percent_of_peak: unit ? 100 * share : null };
  const nearest = `the nearest to its peak is ${resource}`;

  const workingShare = 1 - Math.min(0.7, RAMP_NS / typicalNs);
  if (kind && share >= LIMITING_SHARE * workingShare && (share >= LIMITING_SHARE || typicalNs > 0.6 * LAUNCH_NS)) {
    return { kind, ...top, reason: share < LIMITING_SHARE ? `${nearest}, once the GPU has filled` : nearest };
  }
  if (typicalNs < LAUNCH_NS)
    return { kind: 'launch', ...top, reason: `a dispatch lasts only ${formatNanoseconds(typicalNs)}` };
  if (shares.vector >= 0 && shares.hbm >= 0) return { kind: 'latency', ...top, reason: 'no unit is near its peak' };
  return { ...unknown('too few counters were recorded to tell'), ...top };
}

const BOUND_NAMES: Partial<Record<Bound['kind'], string>> = { lds: 'LDS', l1: 'L1', l2: 'L2', hbm: 'HBM' };

export const boundName = ({ kind }: Bound): string => BOUND_NAMES[kind] ?? kind;
