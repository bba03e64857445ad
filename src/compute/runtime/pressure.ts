const LEAST_STEP = 2 ** 27;

/** Makes the collector run as arrays pile up. It sees only their small handles, and would otherwise find no reason to. */
export class Pressure {
  private limit = LEAST_STEP;

  constructor(private readonly memoryBytes: number) {}

  private limitAbove(usedBytes: number): number {
    return usedBytes + Math.max(LEAST_STEP, Math.min(usedBytes / 2, this.memoryBytes / 16));
  }

  grown(usedBytes: number): void {
    if (usedBytes <= this.limit) return;
    this.limit = this.limitAbove(usedBytes);
    // V8 answers this much outside memory with a full collection, which alone clears a WeakRef. No page is touched.
    new WeakRef(new ArrayBuffer(LEAST_STEP));
  }

  /** Only a collected array lowers the limit, so a program that frees its own is seldom disturbed. */
  collected(usedBytes: number): void {
    this.limit = Math.min(this.limit, this.limitAbove(usedBytes));
  }
}
