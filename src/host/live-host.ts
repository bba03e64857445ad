import { constants, realpathSync } from 'node:fs';
import { errorCause } from '../core/errors.js';
import { Missing, type Reading } from '../core/reading.js';
import { DiskHost } from './disk-host.js';
import { failure, type Ioctl } from './host.js';
import { nativeIoctl } from './native.js';

/** This machine. It is the only host that sends a real ioctl or signal. */
export class LiveHost extends DiskHost {
  readonly kind = 'live';

  protected locate(path: string): string {
    return path;
  }

  realPath(path: string): Reading<string> {
    return this.attempt(path, () => realpathSync.native(path));
  }

  ioctl(path: string, call: Ioctl): Reading<Buffer> {
    return this.withOpen(path, constants.O_RDWR, (descriptor) => {
      try {
        const result = nativeIoctl(descriptor, call);
        return typeof result === 'string' ? failure(path, result) : result;
      } catch (error) {
        return new Missing(`koffi, which sends ioctls, did not load: ${errorCause(error).split('\n')[0]}`);
      }
    });
  }

  signal(pid: number, signal: NodeJS.Signals): Reading<true> {
    // Zero and negative ids name whole process groups.
    if (!(pid > 0)) return failure(`process ${pid}`, 'ESRCH');
    return this.attempt(`process ${pid}`, () => process.kill(pid, signal));
  }
}
