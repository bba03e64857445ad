import { closeSync, constants, readSync, realpathSync, writeSync } from 'node:fs';
import { errorCause } from '../core/errors.js';
import { isMissing, Missing, mapReading, type Reading, valueOr } from '../core/reading.js';
import { DiskHost } from './disk-host.js';
import { failure, type Ioctl, type OpenFile, type Subscription } from './host.js';
import { nativeIoctl } from './native.js';

const EVENT_QUEUE_BYTES = 8192;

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
    return this.withOpen(path, call.readOnly ? constants.O_RDONLY : constants.O_RDWR, (descriptor) => {
      try {
        const result = nativeIoctl(descriptor, call);
        return typeof result === 'string' ? failure(path, result) : result;
      } catch (error) {
        return new Missing(`koffi, which sends ioctls, did not load: ${errorCause(error).split('\n')[0]}`);
      }
    });
  }

  subscribe(path: string, call: Subscription): Reading<OpenFile> {
    return mapReading(this.ioctl(path, call), (argument) =>
      this.attempt(path, () => {
        const descriptor = argument.readUInt32LE(call.descriptorOffset);
        writeSync(descriptor, call.selection);
        const bytes = Buffer.alloc(EVENT_QUEUE_BYTES);
        const read = (): Reading<Buffer> => {
          const count = this.attempt(path, () => readSync(descriptor, bytes));
          // KFD answers EAGAIN while it has nothing to tell.
          return isMissing(count) && count.code !== 'EAGAIN' ? count : bytes.subarray(0, valueOr(count, 0));
        };
        return { read, close: () => closeSync(descriptor) };
      }),
    );
  }

  signal(pid: number, signal: NodeJS.Signals): Reading<true> {
    // Zero and negative ids name whole process groups.
    if (!(pid > 0)) return failure(`process ${pid}`, 'ESRCH');
    return this.attempt(`process ${pid}`, () => process.kill(pid, signal));
  }
}
