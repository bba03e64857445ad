import { InputError } from '../core/errors.js';
import type { Comparison, CounterReport, KernelChange, KernelReport, MetricChange, MetricValue } from './report.js';
import { bareName } from './selection.js';

function changePercent(before: number | null, after: number | null): number | null {
  if (before === null || after === null) return null;
  if (before === 0) return after === 0 ? 0 : null;
  return (100 * (after - before)) / Math.abs(before);
}

// Positions differ between chips, so metrics match by name.
const metricKey = ({ table_id, metric, series, unit }: MetricValue): string =>
  [table_id, metric, series, unit].join('\0');

function compareMetrics(before: KernelReport, after: KernelReport): MetricChange[] {
  const earlier = new Map(before.metrics.map((metric) => [metricKey(metric), metric.avg]));
  return after.metrics.map((value) => {
    const { id, table_id, metric, series, unit, avg } = value;
    const baseline = earlier.get(metricKey(value)) ?? null;
    return { id, table_id, metric, series, unit, baseline, current: avg, change_percent: changePercent(baseline, avg) };
  });
}

function compareKernel(named: KernelReport, before?: KernelReport, after?: KernelReport, limit?: number): KernelChange {
  const change_percent = changePercent(before?.mean_ns ?? null, after?.mean_ns ?? null);
  return {
    name: named.name,
    short_name: named.short_name,
    status: before ? (after ? 'matched' : 'removed') : 'added',
    baseline_dispatches: before?.dispatches ?? 0,
    dispatches: after?.dispatches ?? 0,
    baseline_mean_ns: before?.mean_ns ?? null,
    mean_ns: after?.mean_ns ?? null,
    change_percent,
    baseline_bound: before?.bound ?? null,
    bound: after?.bound ?? null,
    regressed: limit !== undefined && change_percent !== null && change_percent > limit + 1e-9,
    metrics: before && after ? compareMetrics(before, after) : [],
  };
}

/** Matches kernels by name, or by short name where that is unambiguous, as after a change of arguments. */
export function compareKernels(before: CounterReport, after: CounterReport, failOverPercent?: number): Comparison {
  const pairs = new Map<KernelReport, KernelReport>();
  const unmatched = new Set(before.kernels);
  for (const keyOf of [({ name }: KernelReport) => bareName(name), ({ short_name }: KernelReport) => short_name]) {
    const unique = (kernels: Iterable<KernelReport>): Map<string, KernelReport | undefined> => {
      const found = new Map<string, KernelReport | undefined>();
      for (const kernel of kernels) found.set(keyOf(kernel), found.has(keyOf(kernel)) ? undefined : kernel);
      return found;
    };
    const earlier = unique(unmatched);
    for (const [key, kernel] of unique(after.kernels.filter((later) => !pairs.has(later)))) {
      const match = earlier.get(key);
      if (kernel && match && unmatched.delete(match)) pairs.set(kernel, match);
    }
  }
  const kernels = [
    ...after.kernels.map((kernel) => compareKernel(kernel, pairs.get(kernel), kernel, failOverPercent)),
    ...[...unmatched].map((kernel) => compareKernel(kernel, kernel)),
  ];
  // A gate that could compare nothing has not passed.
  if (failOverPercent !== undefined && kernels.every(({ change_percent }) => change_percent === null)) {
    throw new InputError(
      `no kernel has a duration in both ${before.path} and ${after.path}, so --fail-over can judge nothing`,
    );
  }
  const regressions = kernels.filter(({ regressed }) => regressed).length;
  return { path: before.path, fail_over_percent: failOverPercent ?? null, regressions, kernels };
}
