import { createReadStream, statSync } from 'node:fs';
import { errorCause, errorCode, InputError } from '../core/errors.js';

const PLAIN_CHUNK_BYTES = 1 << 20;
// Deflate reaches 1,032 to 1 on one repeated byte. Real traces and counter files stay under 100 to 1.
const MAX_EXPANSION = 500;
const UNCHECKED_BYTES = 64 << 20;
const GZIP_SLICE_BYTES = 128 << 10;

export interface ByteStreamOptions {
  /** Called with each count of bytes taken from the disk. The counts add up to the file's size. */
  onProgress?(bytes: number): void;
  /** Called when a gzipped file is cut off or damaged. The chunks then end with what could be unpacked. */
  onDamage?(warning: string): void;
}

const startsGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

async function* fileChunks(path: string, chunkBytes: number): AsyncGenerator<Buffer> {
  try {
    if (statSync(path).isDirectory()) throw new Error('it is a folder');
    yield* createReadStream(path, { highWaterMark: chunkBytes });
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${errorCause(error)}`);
  }
}

/** Feeds zlib by hand, because a stream that fails throws away the output that it still holds. */
async function createInflater(outputBytes: number) {
  const gunzip = (await import('node:zlib')).createGunzip({ chunkSize: outputBytes });
  const output: Buffer[] = [];
  let settle: (error?: Error | null) => void = () => {};
  gunzip.on('data', (chunk: Buffer) => output.push(chunk)).on('error', (error) => settle(error));
  const feed = (slice: Buffer | null) =>
    new Promise<{ chunks: Buffer[]; error?: Error | null | undefined }>((resolve) => {
      settle = (error) => resolve({ chunks: output.splice(0), error });
      if (slice) gunzip.write(slice, settle);
      else if (gunzip.readableEnded) settle();
      else gunzip.once('end', settle).end();
    });
  return { feed, ended: () => gunzip.readableEnded, close: () => gunzip.destroy() };
}

async function* slices(first: Buffer, rest: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  for (let chunk: Buffer | undefined = first; chunk; chunk = (await rest.next()).value) {
    for (let at = 0; at < chunk.length; at += GZIP_SLICE_BYTES) yield chunk.subarray(at, at + GZIP_SLICE_BYTES);
  }
}

async function* inflate(path: string, input: AsyncGenerator<Buffer>, chunkBytes: number, options: ByteStreamOptions) {
  const inflater = await createInflater(chunkBytes * 4);
  let [packed, unpacked] = [0, 0];
  const step = async () => {
    const slice: Buffer | null = inflater.ended() ? null : ((await input.next()).value ?? null);
    packed += slice?.length ?? 0;
    options.onProgress?.(slice?.length ?? 0);
    return { last: slice === null, result: inflater.feed(slice) };
  };
  try {
    for (let running = await step(); ; ) {
      const { chunks, error } = await running.result;
      const done = running.last || error;
      for (const chunk of chunks) unpacked += chunk.length;
      if (unpacked > UNCHECKED_BYTES && unpacked > packed * MAX_EXPANSION) {
        throw new InputError(
          `${path} unpacks to over ${MAX_EXPANSION} times its size, which no real capture does`,
          'If you trust the file, unpack it with gunzip first.',
        );
      }
      // The next slice unpacks on another thread while the caller reads this one.
      if (!done) running = await step();
      yield* chunks;
      if (error) {
        const cause = errorCode(error) === 'Z_BUF_ERROR' ? 'is cut off' : `is damaged (${error.message})`;
        if (!options.onDamage) throw new InputError(`${path} ${cause}`);
        options.onDamage(`${path} ${cause}: read what it holds up to there`);
      }
      if (done) return;
    }
  } finally {
    inflater.close();
  }
}

/**
 * A file's content in chunks that the caller may keep, unpacked if it starts as gzip does.
 * Without `onDamage`, a cut-off or damaged gzip file is an InputError after its last good chunk.
 */
export async function* readChunks(
  path: string,
  options: ByteStreamOptions = {},
  chunkBytes = PLAIN_CHUNK_BYTES,
): AsyncGenerator<Buffer> {
  const chunks = fileChunks(path, chunkBytes);
  try {
    const first: Buffer | undefined = (await chunks.next()).value;
    if (first && startsGzip(first)) return yield* inflate(path, slices(first, chunks), chunkBytes, options);
    for (let chunk = first; chunk; chunk = (await chunks.next()).value) {
      options.onProgress?.(chunk.length);
      yield chunk;
    }
  } finally {
    await chunks.return(undefined);
  }
}

/** Up to `length` bytes from the start of a file's content, to tell its format by. */
export async function readHead(path: string, length = 4096): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of readChunks(path, { onDamage() {} }, Math.max(length, 4096))) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= length) break;
  }
  return head.subarray(0, length);
}

export async function isGzipped(path: string): Promise<boolean> {
  for await (const chunk of fileChunks(path, 16)) return startsGzip(chunk);
  return false;
}
