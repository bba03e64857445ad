/** How much of the others' time a GPU may take, in samples that are all late, before it is set aside. */
const PATIENCE_MS = 800;
/** One late sample may be the scheduler's doing. */
const LEAST_LATE_SAMPLES = 3;

/** Finds the GPU whose reads do return, but too slowly for the interval. */
export class SlowGpus {
  private readonly late = new Map<number, { samples: number; ms: number }>();
  private reading: number | undefined;
  private sinceMs = 0;

  constructor(
    private readonly limitMs: number,
    private readonly onSlow: (index: number) => void,
  ) {}

  /** The read of one GPU has ended, and that of `next` starts. */
  turnTo(next: number | undefined, nowMs: number): void {
    const { reading: index, late } = this;
    const tookMs = nowMs - this.sinceMs;
    this.reading = next;
    this.sinceMs = nowMs;
    if (index === undefined) return;
    if (tookMs <= this.limitMs) return void late.delete(index);
    const { samples, ms } = late.get(index) ?? { samples: 0, ms: 0 };
    late.set(index, { samples: samples + 1, ms: ms + tookMs });
    if (samples + 1 < LEAST_LATE_SAMPLES || ms + tookMs < PATIENCE_MS) return;
    late.delete(index);
    this.onSlow(index);
  }
}
