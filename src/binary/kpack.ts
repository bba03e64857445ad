// ROCm's builds from 7.11 on can move device code out of a library into archives. Layout: ROCm/rocm-kpack.
import { decode } from '@msgpack/msgpack';
import * as v from 'valibot';
import type { CodeObject } from './bundle.js';
import { type Bytes, damaged, u64 } from './bytes.js';
import { zstd } from './decompress.js';

export const KPACK_MAGIC = 'KPAK';
const MAX_TABLE_BYTES = 256 << 20;

const Contents = v.object({
  toc: v.record(
    v.string(),
    v.record(v.string(), v.object({ ordinal: v.number(), original_size: v.optional(v.number(), 0) })),
  ),
  blobs: v.optional(v.array(v.object({ offset: v.number(), size: v.number() }))),
  zstd_offset: v.optional(v.number(), 0),
});

const Reference = v.object({ kernel_name: v.string(), kpack_search_paths: v.array(v.string()) });

/** Where a library's device code went. A path is relative to the library, with `@GFXARCH@` for the target. */
export type KpackReference = v.InferOutput<typeof Reference>;

function parse<Schema extends v.GenericSchema>(schema: Schema, bytes: Bytes, what: string): v.InferOutput<Schema> {
  const data = bytes.peek(0, MAX_TABLE_BYTES);
  try {
    return v.parse(schema, decode(data, { maxArrayLength: data.length, maxMapLength: data.length }));
  } catch {
    throw damaged(`${what} cannot be decoded`);
  }
}

export const readKpackReference = (section: Bytes): KpackReference => parse(Reference, section, 'the kpack reference');

/** A count, then each frame after its length. */
function zstdFrames(file: Bytes, start: number): Bytes[] {
  const frames: Bytes[] = [];
  const count = file.read(start, 4, 'the kpack data').readUInt32LE(0);
  for (let at = start + 4; frames.length < count; ) {
    const length = file.read(at, 4, 'a kpack frame').readUInt32LE(0);
    if (length === 0) throw damaged('a kpack frame is empty');
    frames.push(file.slice(at + 4, length, 'a kpack frame'));
    at += 4 + length;
  }
  return frames;
}

/** The archive's code objects; with `library`, only those taken out of it. */
export function* kpackCodeObjects(file: Bytes, library?: string): Generator<CodeObject> {
  const tableOffset = u64(file.read(0, 16, 'the kpack header'), 8);
  const table = file.slice(tableOffset, file.size - tableOffset, 'the kpack table');
  const { toc, blobs, zstd_offset } = parse(Contents, table, 'the kpack table');
  let frames: Bytes[] | undefined;
  const content = (ordinal: number, size: number): Bytes => {
    const blob = blobs?.[ordinal];
    if (blob) return file.slice(blob.offset, blob.size, 'a code object');
    frames ??= blobs ? [] : zstdFrames(file, zstd_offset);
    const frame = frames[ordinal];
    if (!frame) throw damaged('the kpack table names a missing code object');
    return zstd(frame, size).whole();
  };
  for (const [name, targets] of Object.entries(toc)) {
    if (library !== undefined && name.replace(/#\d+$/, '') !== library) continue;
    for (const [target, { ordinal, original_size }] of Object.entries(targets)) {
      yield { target, compressed: !blobs, content: () => content(ordinal, original_size) };
    }
  }
}
