import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';

const KEPT_CHARACTERS = 4000;

/** A program that works for the recorder. It has its own session, so that Ctrl-C reaches only the recorded program. */
export class Helper {
  readonly child: ChildProcess;
  readonly closed: Promise<void>;
  private errors = '';

  constructor(program: string, args: string[], stdio: StdioOptions, env = process.env) {
    this.child = spawn(program, args, { stdio, env, detached: true });
    // A helper that has failed closes its pipes, and its own message says more than a write error.
    for (const stream of this.child.stdio) stream?.on('error', () => {});
    this.child.stderr?.on('data', (chunk) => {
      this.errors = (this.errors + chunk).slice(0, KEPT_CHARACTERS);
    });
    this.closed = new Promise((resolve) => {
      this.child.on('close', () => resolve());
      this.child.on('error', (error) => {
        this.errors += error.message;
        resolve();
      });
    });
  }

  /** The first line of its complaint that says something. */
  complaint(): string {
    const lines = this.errors.split('\n').map((line) => line.trim());
    return (
      lines.find((line) => !/^(|Error:|Warning:|Events (dis|en)abled|\[ perf record.*)$/i.test(line))?.slice(0, 300) ??
      'it gave no reason'
    );
  }

  /** Waits for `event`, and says whether it came in time. */
  static async within(ms: number, event: Promise<unknown>): Promise<boolean> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, ms, false);
    });
    const result = await Promise.race([event.then(() => true), late]);
    clearTimeout(timer);
    return result;
  }

  /** Waits for its end, and kills it if that takes too long. It says whether it ended by itself. */
  async finish(ms: number): Promise<boolean> {
    if (await Helper.within(ms, this.closed)) return true;
    this.child.kill('SIGKILL');
    for (const stream of this.child.stdio) stream?.destroy();
    return false;
  }
}
