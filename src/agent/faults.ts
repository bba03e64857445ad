import { errorCause } from '../core/errors.js';

/** The parts of the agent that are failing now. Each is logged when it starts to fail and when it recovers. */
export class Faults {
  /** The cause, by part. */
  readonly current = new Map<string, string>();
  /** Failures so far, for every part that has been tried. */
  readonly counts = new Map<string, number>();

  constructor(private readonly log: (line: string) => void) {}

  failed(part: string, error: unknown): void {
    const cause = errorCause(error);
    if (!this.current.has(part)) this.log(`${part}: ${cause}`);
    this.current.set(part, cause);
    this.counts.set(part, (this.counts.get(part) ?? 0) + 1);
  }

  worked(part: string): void {
    if (!this.counts.has(part)) this.counts.set(part, 0);
    if (this.current.delete(part)) this.log(`${part}: works again`);
  }

  /** Runs one step of a part, which fails alone. */
  attempt(part: string, step: () => void): void {
    try {
      step();
      this.worked(part);
    } catch (error) {
      this.failed(part, error);
    }
  }
}
