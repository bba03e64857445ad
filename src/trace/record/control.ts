import {
  appendFileSync,
  closeSync,
  constants,
  existsSync,
  type FSWatcher,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  watch,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';

const SUFFIX = '.control';

/**
 * A file beside a running recording, to which anyone appends lines: `pause`, `resume`, `begin NAME` and `end`.
 * Unlike a signal or a pipe, it works from another node, and never blocks the program that writes.
 */
export class ControlFile {
  readonly path: string;
  private readonly descriptor: number;
  private readonly watcher: FSWatcher | undefined;
  private rest = '';
  private closed = false;

  constructor(
    recording: string,
    private readonly onLine: (verb: string, name: string) => void,
  ) {
    this.path = resolve(recording) + SUFFIX;
    rmSync(this.path, { force: true });
    this.descriptor = openSync(this.path, 'wx+', 0o600);
    try {
      this.watcher = watch(this.path, () => this.poll()).on('error', () => {});
    } catch {
      // Without inotify, the recorder's regular polls still find each line.
    }
  }

  poll(): void {
    const lines = (this.rest + readFileSync(this.descriptor, 'utf8')).split('\n');
    this.rest = lines.pop() ?? '';
    for (const line of lines) {
      const [, verb = '', name = ''] = /^\s*(\S*)\s*(.*)/.exec(line) ?? [];
      this.onLine(verb, name.trim());
    }
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.watcher?.close();
    this.poll();
    closeSync(this.descriptor);
    rmSync(this.path, { force: true });
  }
}

/** Tells the recording at a path, or each one in a folder, to pause or resume. It returns how many it told. */
export function tellRecordings(path: string, verb: 'pause' | 'resume'): number {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const candidates = isFolder ? readdirSync(path).map((name) => join(path, name)) : [path + SUFFIX];
  const files = candidates.filter((file) => file.endsWith(SUFFIX) && existsSync(file));
  if (files.length === 0) throw new InputError(`nothing is recording to ${path}`);
  for (const file of files) {
    const descriptor = openSync(file, constants.O_WRONLY | constants.O_APPEND);
    appendFileSync(descriptor, `${verb}\n`);
    closeSync(descriptor);
  }
  return files.length;
}
