/** Milliseconds on a clock that never steps. `performance.now` would load another module at start-up. */
export const monotonicMs = (): number => process.uptime() * 1000;

/** As `monotonicMs`, from an origin that all of a machine's processes share. */
export const sharedClockMs = (): number => Number(process.hrtime.bigint()) / 1e6;

/** Blocks this thread. */
export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
