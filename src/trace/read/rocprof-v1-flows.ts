import { isGpuWork, Kind } from '../model.js';
import type { PartBuilder } from '../part.js';

export interface FlowEnd {
  id: number;
  time: number;
  /** The launching thread, or null at the GPU's end. */
  thread: string | null;
}

/**
 * rocprof v1's JSON has no correlation ids, only arrows in whole microseconds from the end of a call (or its
 * start, if the work began first) to the start of its work. This turns each arrow into an id.
 */
export function linkByFlows(builder: PartBuilder, flows: FlowEnd[]): void {
  const { kind, track, name, start, duration, correlation } = builder.columns;
  const key = (thread: string | null | undefined, time: number) => `${thread} ${Math.floor(time / 1000)}`;
  const ids = new Map(flows.map(({ id, time, thread }) => [key(thread, time), id + 1]));
  const launches = builder.strings.map((text) => /^hip.*(Launch|Memcpy|Memset)/.test(text));
  for (let event = 0; event < builder.length; event++) {
    const from = start[event] as number;
    if (isGpuWork(kind[event] as number)) correlation[event] = ids.get(key(null, from)) ?? 0;
    else if (kind[event] === Kind.call && launches[name[event] as number]) {
      const thread = builder.places[track[event] as number]?.id;
      correlation[event] = ids.get(key(thread, from + (duration[event] as number))) ?? ids.get(key(thread, from)) ?? 0;
    }
  }
}
