import type Koffi from 'koffi';
import type { Ioctl } from './host.js';

// koffi is a native addon that takes milliseconds to load, so it waits until a call needs it.
function load(): { koffi: typeof Koffi; libc: ReturnType<typeof Koffi.load> } {
  const koffi: typeof Koffi = process.getBuiltinModule('node:module').createRequire(import.meta.url)('koffi');
  return { koffi, libc: koffi.load(null) };
}

let native: ReturnType<typeof load> | undefined;

/** Sends an ioctl, and returns its reply or the errno's name. */
export function nativeIoctl(descriptor: number, { request, argument, reply }: Ioctl): Buffer | string {
  native ??= load();
  const { koffi, libc } = native;
  const struct = Buffer.from(argument);
  // Built on an ArrayBuffer so that it lies outside the heap, where the collector cannot move it.
  const result = reply ? Buffer.from(new ArrayBuffer(reply.size)) : struct;
  if (reply) struct.writeBigUInt64LE(koffi.address(result), reply.pointerOffset);
  if (libc.func('int ioctl(int, unsigned long, void *)')(descriptor, request, struct) >= 0) return result;
  const errno = koffi.errno();
  return Object.entries(koffi.os.errno).find(([, number]) => number === errno)?.[0] ?? 'EIO';
}

/** Ends the process without waiting, as `process.exit` does, for a thread that a hung GPU has blocked. */
export function exitNow(status: number): void {
  load().libc.func('void _exit(int)')(status);
}
