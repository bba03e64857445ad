import { fstatSync, writeSync } from 'node:fs';
import { printable } from '../core/printable.js';

const QUIET_MS = 400;
const REDRAW_MS = 100;
const BAR_CELLS = 24;
const CLEAR_LINE = '\r\x1b[K';

export interface ProgressBar {
  /** Shows that `fraction` (0 to 1) of the work is done, perhaps under a new label. */
  update(fraction: number, label?: string): void;
  /** Takes the bar off the screen. Call it before printing anything else. */
  clear(): void;
}

/** A bar on standard error, when that is a terminal and the work lasts long enough to need one. */
export function progressBar(firstLabel: string): ProgressBar {
  const visible = fstatSync(2).isCharacterDevice() && process.stderr.isTTY && process.env.TERM !== 'dumb';
  let nextDraw = performance.now() + QUIET_MS;
  let label = firstLabel;
  let drawn = false;
  return {
    update(fraction, newLabel = label) {
      label = newLabel;
      if (!visible || performance.now() < nextDraw) return;
      nextDraw = performance.now() + REDRAW_MS;
      const done = Math.min(1, Math.max(0, fraction || 0));
      const bar = '█'.repeat(Math.round(done * BAR_CELLS)).padEnd(BAR_CELLS, '░');
      const line = `${bar} ${(done * 100).toFixed(0).padStart(3)}%  ${printable(label)}`;
      writeSync(2, CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
      drawn = true;
    },
    clear() {
      if (drawn) writeSync(2, CLEAR_LINE);
      drawn = false;
    },
  };
}
