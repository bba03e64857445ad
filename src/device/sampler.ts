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

/** One GPU's part of a pulse. */
export interface GpuPulse {
  /** In the order of the fields asked for. True is 1. */
  values: (number | null)[];
  /** The activity of each partition, where there are several. */
  partitions?: (number | null)[];
}

const asNumber = (value: unknown): number | null =>
  typeof value === 'number' || typeof value === 'boolean' ? Number(value) : null;

/** The pulse that a whole sample holds. */
export const pulseIn = ({ metrics, partitions }: GpuSample, fields: readonly FieldName[]): GpuPulse => ({
  values: fields.map((name) => asNumber(metrics[name])),
  partitions: partitions.length < 2 ? undefined : partitions.map((each) => each.metrics.gfx_activity_percent),
});

const moves = ({ pace }: Field): boolean => pace === 'moving' || pace === 'slow';

const isSame = (a: unknown, b: unknown): boolean =>
  a === b || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((each, at) => each === b[at]));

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
  private readonly kept = new Map<Field, Value>();
  /** The fields that have had a value, or a reason other than that the driver lacks them. */
  private readonly offered = new Set<FieldName>();
  private readonly last = {
    fields: [] as readonly FieldName[],
    moving: [] as readonly FieldName[],
    allAtMs: 0,
    state: 'active' as GpuState,
    metrics: {} as Partial<Record<FieldName, Value | null>>,
    unavailable: {} as Partial<Record<FieldName, string>>,
  };
  /** V8 copies an object quickly only if the copy gains no keys, so samples are copies of this one. */
  private readonly blank: GpuSample<never>;

  constructor(host: Host, gpu: Gpu) {
    this.reader = new GpuReader(host, gpu);
    const metrics = { gfx_activity_percent: null, gfx_clock_mhz: null, vram_used_bytes: null };
    const partitions = gpu.partitions.map((partition) => ({ ...partition, metrics }));
    this.blank = { ...gpu, state: 'active', metrics: {}, unavailable: {}, partitions };
  }

  private read(field: Field): Reading<Value> {
    const { reader } = this;
    const { pace } = field;
    reader.keepOpen = pace === 'moving' || pace === 'steady';
    if (moves(field)) return this.setAside ? SET_ASIDE[this.setAside] : readField(reader, field);
    const kept = this.kept.get(field);
    if (kept !== undefined) return kept;
    if (this.setAside) return SET_ASIDE[this.setAside];
    const reading = frozen(readField(reader, field));
    if (pace !== 'steady' && !isMissing(reading)) this.kept.set(field, reading);
    return reading;
  }

  /** The fields worth reading now: for a while after a sample of all, only those that move and that this GPU has. */
  private due({ fields, steadyForMs }: SampleRequest<FieldName>): readonly FieldName[] {
    const { last, reader } = this;
    const state = this.setAside ?? reader.state;
    const atMs = reader.host.now();
    if (last.fields === fields && last.state === state && atMs - last.allAtMs < steadyForMs) return last.moving;
    last.allAtMs = steadyForMs > 0 ? atMs : Number.NEGATIVE_INFINITY;
    return fields;
  }

  sample<Name extends FieldName>(request: SampleRequest<Name>): GpuSample<Name> {
    const { reader, last, offered } = this;
    if (!this.setAside) reader.begin(request.wake);
    this.needsBaseline = false;
    const names = this.due(request);
    // Records that are reused are copied at the first change, so that earlier samples keep theirs.
    const reuses = last.fields === request.fields && request.steadyForMs > 0;
    let metrics = reuses ? last.metrics : {};
    let unavailable = reuses ? last.unavailable : {};
    for (const name of names) {
      const field = FIELDS[name];
      const reading = this.read(field);
      const [value, reason] = isMissing(reading) ? [null, reading.reason] : [reading, undefined];
      if (reading === NEEDS_BASELINE) this.needsBaseline = true;
      if (reading !== field.nowhere && !this.setAside) offered.add(name);
      if (!isSame(value, metrics[name])) {
        if (metrics === last.metrics) metrics = { ...metrics };
        metrics[name] = value;
      }
      if (reason === unavailable[name]) continue;
      if (unavailable === last.unavailable) unavailable = { ...unavailable };
      if (reason) unavailable[name] = reason;
      else delete unavailable[name];
    }
    if (names === request.fields && request.steadyForMs > 0)
      last.moving = names.filter((name) => moves(FIELDS[name]) && offered.has(name));
    const state = this.setAside ?? reader.state;
    last.fields = request.fields;
    last.metrics = metrics;
    last.unavailable = unavailable;
    last.state = state;
    const partitions = this.partitions(metrics as Partial<Metrics>, request);
    return { ...this.blank, state, metrics: metrics as Metrics, unavailable, partitions };
  }

  /** A few moving fields as bare numbers, which costs far less than a sample. */
  pulse(fields: readonly FieldName[], wake: boolean): GpuPulse {
    const { reader } = this;
    if (this.setAside) return { values: fields.map(() => null) };
    reader.begin(wake);
    const values = fields.map((name) => (this.offered.has(name) ? asNumber(this.read(FIELDS[name])) : null));
    const { partitions } = reader.gpu;
    if (partitions.length < 2) return { values };
    return { values, partitions: partitions.map((each) => partitionLoad(reader, each).gfx_activity_percent) };
  }

  /** A partition has a value for each of its fields that was asked of the GPU. */
  private partitions(whole: Partial<Metrics>, request: SampleRequest<FieldName>): PartitionSample[] {
    const { reader } = this;
    const { partitions } = this.blank;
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
      return {
        ...partition,
        metrics: {
          gfx_activity_percent: load.gfx_activity_percent,
          gfx_clock_mhz: load.gfx_clock_mhz,
          vram_used_bytes: used,
        },
      };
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
