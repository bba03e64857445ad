import { createInterface } from 'node:readline';
import type { Duplex, Readable } from 'node:stream';
import { plural } from '../../core/units.js';
import { findProgram } from '../../io/find-program.js';
import { Helper } from './helper.js';
import type { Journal } from './journal.js';
import { type PerfSample, PerfScriptParser, SCRIPT_FIELDS } from './perf-script.js';

const START_MS = 20_000;
const FINISH_MS = 120_000;
const MISSING = 'not recorded: CPU stacks';

export interface PerfOptions {
  pids: number[];
  hz: number;
  stacks: 'fp' | 'dwarf';
  onSample(sample: PerfSample): void;
}

/** `perf record` piped through `perf script`, so that samples reach the recording while the program runs. */
export class PerfSampler {
  private readonly recorder: Helper;
  private readonly script: Helper;
  private readonly control: Duplex;
  private readonly parser: PerfScriptParser;

  private constructor(
    perf: string,
    private readonly journal: Journal,
    { pids, hz, stacks, onSample }: PerfOptions,
  ) {
    // Symbols come from this machine alone.
    const env = { ...process.env, DEBUGINFOD_URLS: '', LC_ALL: 'C' };
    const scriptArgs = ['script', '-i', '-', '--ns', '--no-inline', '--show-lost-events', '-F', SCRIPT_FIELDS];
    this.script = new Helper(perf, scriptArgs, 'pipe', env);
    // Recent kernels refuse an ordinary user who asks for the kernel's frames too.
    const unwinding = ['--call-graph', stacks, '--user-callchains'];
    const sampling = ['-e', 'cpu-clock', '-F', String(hz), ...unwinding, '-k', 'CLOCK_BOOTTIME', '-p', pids.join()];
    // perf stops with its workload, and `cat` ends when we close its input or die.
    const args = [
      'record',
      ...sampling,
      '--no-bpf-event',
      '-N',
      '-B',
      '--delay=-1',
      '--control',
      'fd:3,3',
      '-o',
      '-',
      '--',
      'cat',
    ];
    this.recorder = new Helper(perf, args, ['pipe', this.script.child.stdin, 'pipe', 'pipe'], env);
    this.script.child.stdin?.destroy();
    this.control = this.recorder.child.stdio[3] as Duplex;
    this.parser = new PerfScriptParser(onSample);
    createInterface({ input: this.script.child.stdout as Readable }).on('line', (line) => this.parser.line(line));
  }

  /** Attaches, still paused. If that fails, the journal says why. */
  static async start(journal: Journal, options: PerfOptions): Promise<PerfSampler | undefined> {
    const perf = findProgram('perf');
    if (!perf)
      return void journal.warn(
        `${MISSING}, as perf is not installed (Debian: linux-perf; Ubuntu: linux-tools-generic)`,
      );
    const sampler = new PerfSampler(perf, journal, options);
    if (await sampler.tell('ping')) return sampler;
    sampler.recorder.child.stdin?.end();
    await Promise.all([sampler.recorder.finish(1000), sampler.script.finish(1000)]);
    const complaint = sampler.recorder.complaint();
    const denied = /paranoid|permi|limited/i.test(complaint)
      ? ' Allow it with `sysctl kernel.perf_event_paranoid=2` or CAP_PERFMON.'
      : '';
    return void journal.warn(`${MISSING}, as perf failed: ${complaint}${denied}`);
  }

  /** Sends a command, and says whether perf took it. A ping also makes perf hand over what it holds. */
  async tell(command: 'enable' | 'disable' | 'ping'): Promise<boolean> {
    if (!this.control.writable) return false;
    let taken = false;
    const answer = new Promise<void>((resolve) => {
      const settle = (data: unknown): void => {
        taken = Buffer.isBuffer(data);
        this.control.off('data', settle).off('close', settle);
        resolve();
      };
      this.control.on('data', settle).on('close', settle).write(`${command}\n`);
    });
    await Helper.within(START_MS, answer);
    return taken;
  }

  async stop(): Promise<void> {
    const { recorder, script, journal, parser } = this;
    recorder.child.stdin?.end();
    const whole = (await Promise.all([recorder.finish(FINISH_MS), script.finish(FINISH_MS)])).every(Boolean);
    parser.end();
    if (parser.lost > 0)
      journal.warn(`perf lost ${plural(parser.lost, 'CPU sample')}: lower --cpu, or use --stacks fp`);
    if (!whole) journal.warn('the last CPU stacks are missing, as perf did not finish in time');
    else if (script.child.exitCode !== 0)
      journal.warn(`some CPU stacks are missing, as perf script failed: ${script.complaint()}`);
  }
}
