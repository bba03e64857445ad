import { type BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { Kind } from '../model.js';
import { type PartBuilder, parseLoosely } from '../part.js';
import { kindOfCategory } from '../vocabulary.js';
import { ByteTable, viewOf } from './byte-table.js';
import { Annotation, Interned, type Message, TrackEvent } from './perfetto-packet.js';

/** The annotations that count, under the names that rocprofv3, rocprof-sys, Omnitrace and our export give them. */
const ANNOTATIONS: Record<string, Meaning> = {
  corr_id: 'correlation',
  correlation: 'correlation',
  copy_bytes: 'bytes',
  bytes: 'bytes',
  sizeBytes: 'bytes',
  agent: 'device',
  node_id: 'device',
  device: 'device',
  dst_agent: 'device',
  src_agent: 'source',
  queue: 'queue',
  gfxkit_detail: 'detail',
};
type Meaning = 'correlation' | 'bytes' | 'device' | 'source' | 'queue' | 'detail' | 'none';
const meaningOf = (name: string): Meaning => (Object.hasOwn(ANNOTATIONS, name) && ANNOTATIONS[name]) || 'none';

interface Category {
  kind: Kind;
  /** Omnitrace has one category for all GPU work. */
  byName: boolean;
}
const categoryNamed = (text: string): Category => ({ kind: kindOfCategory(text), byName: text.startsWith('device_h') });
const NO_CATEGORY: Category = { kind: Kind.other, byName: false };

/** What one writer's packets have interned, and its clocks. */
export class Sequence {
  readonly categories = new Map<number, Category>();
  readonly names = new Map<number, number>();
  readonly meanings = new Map<number, Meaning>();
  readonly texts = new Map<number, string>();
  /** The clocks that count from their last reading. */
  readonly incremental = new Map<number, { now: bigint; unit: bigint }>();
  clock = 0;
  track = 0n;

  intern(data: Message, builder: PartBuilder): void {
    const fill = <Value>(field: number, table: Map<number, Value>, make: (text: string) => Value): void => {
      for (const entry of data.messages(field)) table.set(entry.number(1), make(entry.text(2) ?? ''));
    };
    fill(Interned.categories, this.categories, categoryNamed);
    fill(Interned.names, this.names, (text) => builder.intern(text));
    fill(Interned.annotationNames, this.meanings, meaningOf);
    fill(Interned.annotationTexts, this.texts, String);
  }
}

/** One TrackEvent. The same object is filled again for each. */
export class PerfettoEvent {
  type = 0;
  track = 0n;
  category = NO_CATEGORY;
  name = 0;
  value = 0;
  correlation = 0;
  flow = 0n;
  bytes = 0;
  detail = 0;
  device = '';
  source = '';
  queue = '';
  private buffer: Buffer = Buffer.alloc(0);
  private view = viewOf(this.buffer);
  private readonly categories = new ByteTable(categoryNamed);
  private readonly meanings = new ByteTable(meaningOf);
  private readonly names = new ByteTable((text) => this.builder.intern(text));
  private readonly details = new Map<string, number>();

  constructor(private readonly builder: PartBuilder) {}

  private lookUp<Value>(reader: BinaryReader, table: ByteTable<Value>): Value {
    const length = reader.uint32();
    reader.pos += length;
    return table.get(this.view, reader.pos - length, reader.pos);
  }

  read(reader: BinaryReader, buffer: Buffer, end: number, sequence: Sequence): void {
    if (buffer !== this.buffer) [this.buffer, this.view] = [buffer, viewOf(buffer)];
    this.type = this.name = this.value = this.correlation = this.bytes = this.detail = 0;
    this.device = this.source = this.queue = '';
    this.category = NO_CATEGORY;
    this.flow = 0n;
    this.track = sequence.track;
    while (reader.pos < end) {
      const tag = reader.uint32();
      const field = tag >>> 3;
      if (field === TrackEvent.annotation) this.readAnnotation(reader, sequence);
      else if (field === TrackEvent.type) this.type = reader.uint32();
      else if (field === TrackEvent.track) this.track = reader.uint64() as bigint;
      else if (field === TrackEvent.nameId) this.name = sequence.names.get(reader.uint32()) ?? 0;
      else if (field === TrackEvent.name) this.name = this.lookUp(reader, this.names);
      else if (field === TrackEvent.category) this.category = this.lookUp(reader, this.categories);
      else if (field === TrackEvent.flow && (tag & 7) === WireType.Bit64) this.flow = reader.fixed64() as bigint;
      else if (field === TrackEvent.integer) this.value = Number(reader.int64());
      else if (field === TrackEvent.double) this.value = reader.double();
      else if (field === TrackEvent.categoryId && (tag & 7) === WireType.Varint) {
        this.category = sequence.categories.get(reader.uint32()) ?? NO_CATEGORY;
      } else reader.skip(tag & 7);
    }
  }

  private readAnnotation(reader: BinaryReader, sequence: Sequence): void {
    const end = reader.uint32() + reader.pos;
    let meaning: Meaning | undefined;
    let value: string | number = '';
    while (reader.pos < end && meaning !== 'none') {
      const tag = reader.uint32();
      const field = tag >>> 3;
      if (field === Annotation.nameId) meaning = sequence.meanings.get(reader.uint32()) ?? 'none';
      else if (field === Annotation.name) meaning = this.lookUp(reader, this.meanings);
      else if (field === Annotation.unsigned || field === Annotation.signed) value = Number(reader.int64());
      else if (field === Annotation.text) value = reader.string();
      else if (field === Annotation.textId) value = sequence.texts.get(reader.uint32()) ?? '';
      else reader.skip(tag & 7);
    }
    reader.pos = end;
    if (meaning === 'correlation' || meaning === 'bytes') this[meaning] = Number(value);
    else if (meaning === 'device' || meaning === 'source' || meaning === 'queue') {
      // rocprofv3 calls one agent "Agent-2" on kernels and 2 on copies.
      this[meaning] = String(value).replace(/^Agent\W/, '');
    } else if (meaning === 'detail') {
      this.detail = this.details.get(String(value)) ?? this.builder.detail(parseLoosely(value));
      this.details.set(String(value), this.detail);
    }
  }
}
