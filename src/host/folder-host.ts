import { constants, existsSync, lstatSync, openSync, readlinkSync, realpathSync } from 'node:fs';
import { errorCode } from '../core/errors.js';
import { Missing, mapReading, type Reading } from '../core/reading.js';
import { DiskHost } from './disk-host.js';
import { failure } from './host.js';
import { resolvePath, splitPath } from './resolve-path.js';

const LINK_CACHE_MS = 1000;

/** A folder that stands for `/`. No link leads out of it, and it has no devices or processes to act on. */
export class FolderHost extends DiskHost {
  readonly kind = 'folder';
  private readonly links = new Map<string, string | undefined>();
  private readonly folders = new Map<string, string>();
  private cachedAt = 0;

  /** `root` is a real path, without a slash at its end. */
  constructor(private readonly root: string) {
    super();
  }

  private readonly linkAt = (path: string): string | undefined => {
    if (!this.links.has(path)) {
      const isLink = lstatSync(this.root + path, { throwIfNoEntry: false })?.isSymbolicLink();
      this.links.set(path, isLink ? readlinkSync(this.root + path) : undefined);
    }
    return this.links.get(path);
  };

  private follow(path: string): string {
    // Where the system's own answer stays inside the root, no step needs checking.
    const real = existsSync(this.root + path) ? realpathSync.native(this.root + path) : '';
    if (real.startsWith(`${this.root}/`)) return real.slice(this.root.length);
    const resolved = resolvePath(path, this.linkAt);
    if (resolved === undefined) throw Object.assign(new Error('too many links'), { code: 'ELOOP' });
    return resolved;
  }

  private resolve(path: string, followLast: boolean): string {
    if (this.now() - this.cachedAt > LINK_CACHE_MS) {
      this.cachedAt = this.now();
      this.links.clear();
      this.folders.clear();
    }
    const [folder, name] = splitPath(path);
    const realFolder = this.folders.get(folder) ?? this.follow(folder).replace(/^\/$/, '');
    this.folders.set(folder, realFolder);
    const candidate = `${realFolder}/${name}`;
    return name === '..' || (followLast && name !== '' && this.linkAt(candidate) !== undefined)
      ? this.follow(candidate)
      : candidate;
  }

  protected locate(path: string, followLast: boolean): string {
    return this.root + this.resolve(path, followLast);
  }

  protected override openDescriptor(path: string, flags: number): number {
    try {
      return openSync(this.locate(path, false), flags | constants.O_NOFOLLOW);
    } catch (error) {
      if (errorCode(error) !== 'ELOOP') throw error;
      return super.openDescriptor(path, flags);
    }
  }

  realPath(path: string): Reading<string> {
    return mapReading(
      this.attempt(path, () => this.follow(path)),
      (real) => (existsSync(this.root + real) ? real : failure(path, 'ENOENT')),
    );
  }

  ioctl(): Missing {
    return new Missing('it takes an ioctl, which a folder cannot answer', 'ENOTTY');
  }

  subscribe(): Missing {
    return this.ioctl();
  }

  signal(): Missing {
    return new Missing("a folder's processes cannot be signalled", 'EROFS');
  }
}
