import { isMissing, Missing, type Reading } from '../core/reading.js';
import type { Host } from '../host/host.js';
import { FIELDS, type FieldName, type Metrics } from './fields/catalogue.js';
import { type Field, readField, type Value } from './fields/field.js';
import type { Gpu, GpuState } from './gpu.js';
import { type PartitionSample, partitionLoad } from './partition-sample.js';
import { GpuReader, NEEDS_BASELINE } from './reader.js';

/** One GPU at one moment. Later samples do not change it. */
export interface GpuSample<Name extends FieldName = FieldName> extends Gpu {
  state: GpuState;
  /** Null where there is no value. */
  metrics: Pick<Metrics, Name>;
  /** The reason for each null. */
  unavailable: Partial<Record<Name, string>>;
  partitions: PartitionSample[];
}

export interface SampleRequest<Name extends FieldName> {
  fields: readonly Name[];
  wake: boolean;
  steadyForMs: number;
  /** Memory that compute processes hold on a node, by its KFD id. */
  vramOfNode(kfdId: number | null): number | null;
}

const SET_ASIDE = {
  hung: new Missing('the GPU does not answer'),
  gone: new Missing('the GPU is gone'),
};

function frozen<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/** Takes one GPU's samples, and remembers the fields that need not be read each time. */
export class GpuSampler {
  readonly reader: GpuReader;
  /** While set, the GPU's files are left alone. */
  setAside: keyof typeof SET_ASIDE | undefined;
  /** Whether the last sample had a rate with nothing to compare against. */
  needsBaseline = false;
  private readonly kept = new Map<Field, { atMs: number; reading: Reading<Value> }>();

  constructor(host: Host, gpu: Gpu) {
    this.reader = new GpuReader(host, gpu);
  }

  private read(field: Field, steadyForMs: number): Reading<Value> {
    const { reader } = this;
    const { pace } = field;
    reader.keepOpen = pace === 'moving' || pace === 'steady';
    if (pace === 'moving' || pace === 'slow')
      return this.setAside ? SET_ASIDE[this.setAside] : readField(reader, field);
    const kept = this.kept.get(field);
    const atMs = reader.host.now();
    const isFixed = pace !== 'steady' && !isMissing(kept?.reading);
    if (kept && (isFixed || (!this.setAside && atMs - kept.atMs < steadyForMs))) return kept.reading;
    if (this.setAside) return SET_ASIDE[this.setAside];
    const reading = frozen(readField(reader, field));
    // What a sleeping or resetting GPU withholds is asked for again.
    if (!isMissing(reading) || reader.state === 'active') this.kept.set(field, { atMs, reading });
    return reading;
  }

  sample<Name extends FieldName>(request: SampleRequest<Name>): GpuSample<Name> {
    const { reader } = this;
    if (!this.setAside) reader.begin(request.wake);
    this.needsBaseline = false;
    const metrics: Partial<Record<FieldName, Value | null>> = {};
    const unavailable: Partial<Record<Name, string>> = {};
    for (const name of request.fields) {
      const reading = this.read(FIELDS[name], request.steadyForMs);
      metrics[name] = isMissing(reading) ? null : reading;
      if (isMissing(reading)) unavailable[name] = reading.reason;
      if (reading === NEEDS_BASELINE) this.needsBaseline = true;
    }
    const partitions = this.partitions(metrics as Partial<Metrics>, request);
    const state = this.setAside ?? reader.state;
    return { ...reader.gpu, state, metrics: metrics as Metrics, unavailable, partitions };
  }

  /** A partition has a value for each of its fields that was asked of the GPU. */
  private partitions(whole: Partial<Metrics>, request: SampleRequest<FieldName>): PartitionSample[] {
    const { reader } = this;
    const { partitions } = reader.gpu;
    const { gfx_activity_percent = null, gfx_clock_mhz = null, vram_used_bytes = null } = whole;
    const [only] = partitions;
    if (this.setAside || (partitions.length === 1 && only?.id === 0)) {
      return partitions.map((partition) => ({
        ...partition,
        metrics: { gfx_activity_percent, gfx_clock_mhz, vram_used_bytes },
      }));
    }
    reader.keepOpen = true;
    const wantsLoad = 'gfx_activity_percent' in whole || 'gfx_clock_mhz' in whole;
    return partitions.map((partition) => {
      const load = wantsLoad ? partitionLoad(reader, partition) : { gfx_activity_percent, gfx_clock_mhz };
      const used = 'vram_used_bytes' in whole ? request.vramOfNode(partition.kfd_id) : null;
      return { ...partition, metrics: { ...load, vram_used_bytes: used } };
    });
  }

  /** Settles once the GPU answers. It reads the files of `fields`, or else one that needs the GPU's firmware. */
  async probe(fields?: readonly FieldName[]): Promise<void> {
    const { reader } = this;
    reader.begin();
    if (reader.state !== 'active') return;
    const named = fields?.flatMap((name) => FIELDS[name].sources.flatMap(({ file }) => file ?? []));
    const files = [...new Set(['gpu_metrics', 'hwmon/temp1_input', ...(named ?? [])])].filter((file) =>
      reader.has(file),
    );
    for (const file of fields ? files : files.slice(0, 1)) await reader.host.probe(reader.path(file));
  }
}
