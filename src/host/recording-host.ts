import { isUtf8 } from 'node:buffer';
import { isMissing, Missing, mapReading, type Reading, valueOr } from '../core/reading.js';
import { VERSION } from '../core/version.js';
import { type FileFacts, type Host, type Ioctl, KERNEL_LOG, type KernelLog, type OpenFile } from './host.js';
import { resolvePath, splitPath } from './resolve-path.js';
import {
  ioctlKey,
  SNAPSHOT_VERSION,
  type Snapshot,
  type SnapshotContent,
  type SnapshotEntry,
} from './snapshot-format.js';

function encode(bytes: Reading<Buffer>): SnapshotContent {
  if (isMissing(bytes)) return { error: bytes.code ?? 'EIO' };
  return isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
}

const isAbsent = (result: unknown): boolean => isMissing(result) && result.code === 'ENOENT';

/** Passes reads on to another host and keeps each answer, so a snapshot holds just what its readers need. */
export class RecordingHost implements Host {
  readonly kind: Host['kind'];
  readonly simulated: boolean;
  readonly env: Host['env'];
  private readonly paths: Record<string, SnapshotEntry> = {};
  private readonly variables: Record<string, string> = {};
  private readonly links = new Map<string, string | undefined>();
  private readonly takenAt: number;
  private windowMs = 0;

  constructor(private readonly inner: Host) {
    this.kind = inner.kind;
    this.simulated = inner.simulated;
    this.takenAt = inner.wallTime();
    const get = (_: object, name: string): string | undefined => {
      const value = inner.env[name];
      if (value !== undefined) this.variables[name] = value;
      return value;
    };
    this.env = new Proxy({}, { get });
  }

  private at(real: string): SnapshotEntry {
    this.paths[real] ??= {};
    return this.paths[real];
  }

  private follow(path: string): string {
    const linkAt = (step: string): string | undefined => {
      if (!this.links.has(step)) this.links.set(step, valueOr(this.inner.readLink(step), undefined));
      const link = this.links.get(step);
      if (link !== undefined) this.at(step).link = link;
      return link;
    };
    return resolvePath(path, linkAt) ?? path;
  }

  /** Notes an answer under the file's real path, unless there is no such file. */
  private keep<T>(path: string, result: T, note: (entry: SnapshotEntry) => void): T {
    if (!isAbsent(result)) note(this.at(this.follow(path)));
    return result;
  }

  read(path: string): Reading<Buffer> {
    const bytes = this.inner.read(path);
    return this.keep(path, bytes, (entry) => {
      const content = encode(bytes);
      entry.content ??= content;
      if (this.windowMs > 0 && JSON.stringify(content) !== JSON.stringify(entry.content)) entry.later = content;
    });
  }

  open(path: string): OpenFile {
    return { read: () => this.read(path), close() {} };
  }

  openKernelLog(): KernelLog {
    const log = this.inner.openKernelLog();
    let all: string[] = [];
    const read = (): Reading<string[]> => {
      const lines = log.read();
      all = all.concat(valueOr(lines, []));
      return this.keep(KERNEL_LOG, lines, (entry) => {
        entry.content = encode(mapReading(lines, () => Buffer.from(all.join('\n'))));
      });
    };
    return { read, close: () => log.close() };
  }

  list(path: string): Reading<string[]> {
    const names = this.inner.list(path);
    return this.keep(path, names, (entry) =>
      Object.assign(entry, isMissing(names) ? { denied: names.code } : { names }),
    );
  }

  readLink(path: string): Reading<string> {
    const link = this.inner.readLink(path);
    const [folder, name] = splitPath(path);
    if (!isMissing(link)) this.at(`${this.follow(folder).replace(/^\/$/, '')}/${name}`).link = link;
    return link;
  }

  realPath(path: string): Reading<string> {
    return this.keep(path, this.inner.realPath(path), () => {});
  }

  stat(path: string): Reading<FileFacts> {
    const facts = this.inner.stat(path);
    return this.keep(path, facts, (entry) => Object.assign(entry, { facts: valueOr(facts, undefined) }));
  }

  mayUse(path: string): Reading<true> {
    const allowed = this.inner.mayUse(path);
    return this.keep(path, allowed, (entry) => Object.assign(entry, isMissing(allowed) && { denied: allowed.code }));
  }

  async probe(path: string): Promise<void> {
    const entry = this.at(this.follow(path));
    entry.hung = true;
    await this.inner.probe(path);
    entry.hung = undefined;
  }

  ioctl(path: string, call: Ioctl): Reading<Buffer> {
    const reply = this.inner.ioctl(path, call);
    if (this.kind === 'folder') return reply;
    return this.keep(path, reply, (entry) => {
      entry.ioctls = { ...entry.ioctls, [ioctlKey(call)]: encode(reply) };
    });
  }

  write(): Missing {
    return new Missing('taking a snapshot changes nothing', 'EROFS');
  }

  replace(): Missing {
    return this.write();
  }

  subscribe(): Missing {
    return this.write();
  }

  signal(): Missing {
    return this.write();
  }

  now(): number {
    return this.inner.now();
  }

  wallTime(): number {
    return this.inner.wallTime();
  }

  sleep(ms: number): void {
    this.inner.sleep(ms);
    this.windowMs ||= Math.max(1, this.inner.wallTime() - this.takenAt);
  }

  /** Everything read so far. It still holds names and serial numbers. */
  recorded(): Snapshot {
    return {
      format: 'gfxkit-snapshot',
      version: SNAPSHOT_VERSION,
      gfxkit: VERSION,
      taken_at: new Date(this.takenAt).toISOString(),
      simulated: this.simulated,
      window_ms: this.windowMs,
      env: this.variables,
      paths: this.paths,
    };
  }
}
