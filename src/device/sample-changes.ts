import type { FieldName } from './fields/catalogue.js';
import type { PartitionMetrics } from './partition-sample.js';
import type { GpuSample } from './sampler.js';

/** A sample as it differs from the one before. Most of a GPU's fields stand still, and need not cross to the parent. */
export interface SampleChange {
  state: GpuSample['state'];
  metrics: Partial<GpuSample['metrics']> | undefined;
  unavailable: GpuSample['unavailable'] | undefined;
  partitions: PartitionMetrics[];
}

/** A sampler reuses each value, and each record, that has not changed. */
export function changeBetween(before: GpuSample, after: GpuSample): SampleChange {
  let metrics: Record<string, unknown> | undefined;
  if (after.metrics !== before.metrics) {
    metrics = {};
    for (const name in after.metrics) {
      const value = after.metrics[name as FieldName];
      if (value !== before.metrics[name as FieldName]) metrics[name] = value;
    }
  }
  return {
    state: after.state,
    metrics,
    unavailable: after.unavailable === before.unavailable ? undefined : after.unavailable,
    partitions: after.partitions.map((partition) => partition.metrics),
  };
}

export function applyChange(before: GpuSample, { state, metrics, unavailable, partitions }: SampleChange): GpuSample {
  return {
    ...before,
    state,
    metrics: metrics ? Object.assign({ ...before.metrics }, metrics) : before.metrics,
    unavailable: unavailable ?? before.unavailable,
    partitions: before.partitions.map((partition, at) => ({
      ...partition,
      metrics: partitions[at] ?? partition.metrics,
    })),
  };
}
