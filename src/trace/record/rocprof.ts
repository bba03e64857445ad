import { spawnSync } from 'node:child_process';
import { chownSync, statSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { findRocmProgram } from '../../io/find-program.js';
import { type TemporaryFolder, temporaryFolder } from '../../io/temporary.js';
import { loadParts } from '../load.js';
import type { Part } from '../part.js';
import { type RecordConfig, ROCM_FLAGS } from './config.js';
import { Helper } from './helper.js';

const HELP_MS = 30_000;
const DETACH_MS = 120_000;

/**
 * ROCm's events, through `rocprofv3`. Its files hold the program's environment, so they go to a private folder
 * that is removed once their events are in the recording.
 */
export class Rocprof {
  readonly folder: TemporaryFolder = temporaryFolder();
  private failure: string | undefined;
  private attached: Helper | undefined;

  private constructor(
    private readonly program: string,
    private readonly help: string,
    private readonly flags: string[],
    private readonly warn: (text: string) => void,
  ) {}

  /** Asks the installed version what it can do. */
  static find({ rocm, counters }: RecordConfig, warn: (text: string) => void): Rocprof | undefined {
    if (rocm.length === 0) return undefined;
    const missing = (domains: string[], why: string) =>
      void warn(`not recorded: ROCm events (${domains.join(', ')}), as ${why}`);
    const program = findRocmProgram('rocprofv3');
    if (!program) return missing(rocm, 'rocprofv3 is not on the PATH or in ROCM_PATH');
    const {
      status,
      stdout: help,
      stderr,
    } = spawnSync(program, ['--help'], { encoding: 'utf8', timeout: HELP_MS, stdio: ['ignore', 'pipe', 'pipe'] });
    if (status !== 0)
      return missing(rocm, `${program} does not run: ${stderr?.trim().split('\n').at(-1) || 'it gave no reason'}`);
    const lacking = rocm.filter((domain) => !help.includes(ROCM_FLAGS[domain]));
    if (lacking.length > 0) missing(lacking, 'this rocprofv3 cannot trace them');
    if (lacking.length === rocm.length) return undefined;
    const flags: string[] = rocm.filter((domain) => !lacking.includes(domain)).map((domain) => ROCM_FLAGS[domain]);
    return new Rocprof(program, help, counters.length > 0 ? [...flags, '--pmc', ...counters] : flags, warn);
  }

  private arguments(): string[] {
    return [...this.flags, '--output-format', this.help.includes('rocpd') ? 'rocpd' : 'json', '-d', this.folder.path];
  }

  /** rocprofv3 replaces itself with the program, so signals and the exit status are the program's own. */
  wrap(command: string[]): { command: string[]; env: Record<string, string> } {
    return {
      command: [this.program, ...this.arguments(), '--', ...command],
      env: { ROCPROF_TMPDIR: this.folder.path },
    };
  }

  attach(pid: number): void {
    if (!this.help.includes('--attach')) {
      this.failure = 'this rocprofv3 cannot attach to a running process';
      return;
    }
    // It is the target that writes the files.
    const { uid, gid } = statSync(`/proc/${pid}`);
    if (process.getuid?.() === 0) chownSync(this.folder.path, uid, gid);
    const sync = this.help.includes('--attach-sync-output') ? ['--attach-sync-output'] : [];
    const env = { ...process.env, ROCPROF_TMPDIR: this.folder.path };
    this.attached = new Helper(
      this.program,
      ['--pid', String(pid), ...sync, ...this.arguments()],
      ['pipe', 'ignore', 'pipe'],
      env,
    );
  }

  /** Detaches if it is attached, and reads what was written. `killed` is for a program that had no time to write. */
  async collect(killed: boolean): Promise<Part[]> {
    this.attached?.child.stdin?.end('\n');
    await this.attached?.finish(DETACH_MS);
    try {
      return await loadParts([this.folder.path]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const empty = error.message.startsWith('found no trace');
      const failed = this.attached?.child.exitCode
        ? `rocprofv3 could not attach: ${this.attached.complaint()}`
        : this.failure;
      const silent = killed
        ? 'the program was killed before rocprofv3 wrote them'
        : 'rocprofv3 wrote none: the program may have used no GPU';
      this.warn(`not recorded: ROCm events, as ${failed ?? (empty ? silent : error.message)}`);
      return [];
    } finally {
      this.folder.remove();
    }
  }
}
