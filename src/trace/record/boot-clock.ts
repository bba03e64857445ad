import { uptime } from 'node:os';

/** The uptime moves in steps of 10 ms. */
const STEP_NS = 10_000_000n;
const uptimeNs = (): bigint => BigInt(Math.round(uptime() * 100)) * STEP_NS;

/**
 * How far CLOCK_BOOTTIME, which rocprofv3 and our `perf` stamp their events with, is ahead of Node's monotonic
 * clock. That is the time that the machine has spent suspended.
 */
export function bootClockLead(): bigint {
  const first = uptimeNs();
  const rough = first - process.hrtime.bigint();
  if (rough > -3n * STEP_NS && rough <= 0n) return 0n;
  // At the moment when the uptime steps, it is exact.
  const deadline = process.hrtime.bigint() + 3n * STEP_NS;
  let now = first;
  while (now === first && process.hrtime.bigint() < deadline) now = uptimeNs();
  return now - process.hrtime.bigint();
}
