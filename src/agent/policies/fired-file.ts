import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { writeAtomically } from '../../io/write-atomically.js';
import type { Faults } from '../faults.js';

const MAX_ENTRIES = 4096;
const STORED = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ version: v.literal(1), fired_ms: v.record(v.string(), v.number()) }),
);

/** When each policy last fired, on disk, so that an agent that keeps restarting does not keep resetting a GPU. */
export class FiredFile {
  private times: Map<string, number> | undefined;

  constructor(
    private readonly path: string,
    private readonly faults: Faults,
  ) {}

  private load(): Map<string, number> {
    try {
      this.times ??= new Map(Object.entries(v.parse(STORED, readFileSync(this.path, 'utf8')).fired_ms));
    } catch {
      this.times = new Map();
    }
    return this.times;
  }

  get(key: string): number | undefined {
    return this.load().get(key);
  }

  set(key: string, timeMs: number): void {
    const others = [...this.load()].filter(([each]) => each !== key).slice(-MAX_ENTRIES);
    this.times = new Map([...others, [key, timeMs]]);
    const text = `${JSON.stringify({ version: 1, fired_ms: Object.fromEntries(this.times) })}\n`;
    this.faults.attempt('cooldowns', () => writeAtomically(this.path, text));
  }
}
