import { constants } from 'node:os';
import { emitKeypressEvents, type Interface, type Key } from 'node:readline';
import { print } from '../print.js';
import { truncate } from '../text.js';

// The alternate screen, with no cursor and no wrapping at the right edge.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[2J';
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
const ESCAPE_WAIT_MS = 50;
/** The process group. The shell waits for all of it, `npm start` or `npx` included. */
const WHOLE_JOB = 0;

export interface Size {
  columns: number;
  rows: number;
}

/** The whole terminal. It redraws only the lines that changed, and is given back however the process ends. */
export class Screen {
  private shown: string[] = [];
  private isOpen = false;

  constructor(
    private readonly render: (size: Size) => string[],
    onKey: (key: Key) => void,
  ) {
    const { stdin, stdout } = process;
    emitKeypressEvents(stdin, { escapeCodeTimeout: ESCAPE_WAIT_MS } as unknown as Interface);
    stdin.on('keypress', (_, key: Key) => {
      // Raw mode turns Ctrl-C and Ctrl-Z into plain keys.
      if (key.ctrl && key.name === 'c') process.kill(process.pid, 'SIGINT');
      else if (key.ctrl && key.name === 'z') this.suspend(WHOLE_JOB);
      else onKey(key);
    });
    stdin.on('error', () => process.exit(128 + constants.signals.SIGHUP));
    stdout.on('resize', () => this.isOpen && this.open());
    process.on('exit', () => this.close());
    for (const signal of ENDING_SIGNALS) process.on(signal, () => process.exit(128 + constants.signals[signal]));
    process.on('SIGTSTP', this.onStop);
    this.open();
  }

  private readonly onStop = (): void => this.suspend(process.pid);

  /** Unlike SIGSTOP, SIGTSTP does nothing where there is no shell to resume the job, as under `ssh -t`. */
  private suspend(target: number): void {
    this.close();
    process.off('SIGTSTP', this.onStop).kill(target, 'SIGTSTP');
    process.on('SIGTSTP', this.onStop);
    this.open();
  }

  private open(): void {
    this.isOpen = true;
    this.shown = [];
    process.stdin.setRawMode(true).resume();
    print(ENTER);
    this.draw();
  }

  draw(): void {
    if (!this.isOpen) return;
    const size = { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
    const lines = this.render(size);
    let changes = '';
    for (let row = 0; row < size.rows; row++) {
      const line = lines[row] ?? '';
      if (line !== this.shown[row]) changes += `\x1b[${row + 1}H\x1b[2K${truncate(line, size.columns)}`;
      this.shown[row] = line;
    }
    print(changes);
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    process.stdin.setRawMode(false).pause();
    // After a hang-up there is no terminal to write to, and the stream reports that as an event.
    process.stdout.on('error', () => {}).write(LEAVE);
  }
}
