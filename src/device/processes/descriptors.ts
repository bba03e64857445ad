import { valueOr } from '../../core/reading.js';
import type { Host } from '../../host/host.js';
import { namesIn, numbersIn, textOf } from '../../host/text.js';

/** Every process is looked at again within this time. */
const ROUND_MS = 25_000;

/** They open a GPU for the desktop, hand it over, and keep a copy of the descriptor. */
const SEAT_MANAGER = /^(systemd|systemd-logind|elogind(-daemon)?|seatd)$/;

export interface GpuDescriptors {
  /** Descriptors on /dev/dri. */
  drm: string[];
  hasKfd: boolean;
  isSeatManager: boolean;
}

function descriptorsOf(host: Host, pid: number): GpuDescriptors | undefined {
  const found = { drm: [] as string[], hasKfd: false };
  for (const descriptor of namesIn(host, `/proc/${pid}/fd`)) {
    const target = valueOr(host.readLink(`/proc/${pid}/fd/${descriptor}`), '');
    if (target.startsWith('/dev/dri/')) found.drm.push(descriptor);
    found.hasKfd ||= target === '/dev/kfd';
  }
  if (found.drm.length === 0 && !found.hasKfd) return undefined;
  return { ...found, isSeatManager: SEAT_MANAGER.test(textOf(host, `/proc/${pid}/comm`)) };
}

/**
 * Finds the processes that hold a GPU open. Reading every descriptor of every process each second would cost several
 * percent of a core, so after the first scan only new ones and a share of the rest are read.
 */
export class DescriptorScan {
  private readonly holders = new Map<number, GpuDescriptors>();
  private seen = new Set<number>();
  private waiting: number[] = [];
  private lastMs: number | undefined;

  constructor(private readonly host: Host) {}

  private due(): number[] {
    const now = this.host.now();
    const share = this.lastMs === undefined ? 1 : (now - this.lastMs) / ROUND_MS;
    this.lastMs = now;
    const pids = numbersIn(this.host, '/proc');
    const born = pids.filter((pid) => !this.seen.has(pid));
    this.seen = new Set(pids);
    for (const pid of this.holders.keys()) if (!this.seen.has(pid)) this.holders.delete(pid);
    const older = this.waiting.splice(0, Math.ceil(this.waiting.length * share));
    this.waiting = this.waiting.concat(
      older.filter((pid) => this.seen.has(pid)),
      born,
    );
    return [...born, ...older];
  }

  /** `urgent` are processes that KFD has just listed. With `onlyThose`, no other is looked at. */
  scan(urgent: readonly number[], onlyThose = false): ReadonlyMap<number, GpuDescriptors> {
    for (const pid of new Set([...urgent, ...(onlyThose ? [] : this.due())])) {
      const found = descriptorsOf(this.host, pid);
      if (found) this.holders.set(pid, found);
      else this.holders.delete(pid);
    }
    return this.holders;
  }
}
