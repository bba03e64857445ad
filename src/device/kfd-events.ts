import { Missing, mapReading, type Reading } from '../core/reading.js';
import { KFD_EVENTS, SMI_EVENTS_REQUEST } from '../hardware/kfd-events.js';
import type { Host } from '../host/host.js';
import type { Partition } from './gpu.js';

/** Asks for other processes' events too. The driver heeds it only from root. */
const ALL_PROCESSES = 1n << 63n;

export interface KfdEvent {
  name: string;
  message: string;
}

export interface KfdEvents {
  /** Those that have come since the last call. */
  take(): Reading<KfdEvent[]>;
  close(): void;
}

/** Listens to one compute node. It opens `/dev/kfd`, and so makes this process one that uses the GPU. */
export function listenToKfd(host: Host, partition: Partition | undefined): Reading<KfdEvents> {
  if (!partition?.kfd_id) return new Missing('the GPU has no KFD node');
  const argument = Buffer.alloc(8);
  argument.writeUInt32LE(partition.kfd_id);
  const selection = Buffer.alloc(8);
  selection.writeBigUInt64LE(ALL_PROCESSES | BigInt(2 ** KFD_EVENTS.length - 1));
  const call = { request: SMI_EVENTS_REQUEST, argument, descriptorOffset: 4, selection };
  return mapReading(host.subscribe('/dev/kfd', call), (stream) => {
    let rest = '';
    const parse = (bytes: Buffer): KfdEvent[] => {
      const lines = (rest + bytes.toString()).split('\n');
      rest = lines.pop() ?? '';
      return lines.flatMap((line) => {
        const [, number = '', message = ''] = /^([\da-f]+) (.*)/.exec(line) ?? [];
        const name = KFD_EVENTS[Number.parseInt(number, 16) - 1];
        return name ? [{ name, message }] : [];
      });
    };
    return { take: () => mapReading(stream.read(), parse), close: () => stream.close() };
  });
}
