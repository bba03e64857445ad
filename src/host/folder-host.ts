import fs from 'node:fs';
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

  constructor(private readonly root: string) {
    super();
  }

  private readonly linkAt = (path: string): string | undefined => {
    if (!this.links.has(path)) {
      const isLink = fs.lstatSync(this.root + path, { throwIfNoEntry: false })?.isSymbolicLink();
      this.links.set(path, isLink ? fs.readlinkSync(this.root + path) : undefined);
    }
    return this.links.get(path);
  };

  private follow(path: string): string {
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
    return name === '..' || (followLast && this.linkAt(candidate) !== undefined) ? this.follow(candidate) : candidate;
  }

  protected locate(path: string, followLast: boolean): string {
    return this.root + this.resolve(path, followLast);
  }

  realPath(path: string): Reading<string> {
    return mapReading(
      this.attempt(path, () => this.resolve(path, true)),
      (real) => (fs.existsSync(this.root + real) ? real : failure(path, 'ENOENT')),
    );
  }

  ioctl(): Missing {
    return new Missing('it takes an ioctl, which a folder cannot answer', 'ENOTTY');
  }

  signal(): Missing {
    return new Missing("a folder's processes cannot be signalled", 'EROFS');
  }
}
