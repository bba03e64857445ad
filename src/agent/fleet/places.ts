import type { Prometheus, Series } from './prometheus.js';

/** Where a GPU is in the fleet. */
export interface Place {
  /** The agent's host name. */
  node: string;
  /** Prometheus's label for the agent. */
  instance: string;
  gpu: number | null;
  bdf: string | null;
}

export const keyOf = ({ instance, bdf }: Series['labels']): string => `${instance} ${bdf}`;

/** The series of each GPU. */
export function byGpu(all: readonly Series[]): Map<string, Series[]> {
  const groups = new Map<string, Series[]>();
  for (const series of all) {
    const key = keyOf(series.labels);
    groups.get(key)?.push(series) ?? groups.set(key, [series]);
  }
  return groups;
}

/** The agents that have reported lately. */
export class Nodes {
  readonly names: Map<string, string>;
  private readonly simulated: Set<string | undefined>;

  private constructor(agents: readonly Series[]) {
    this.names = new Map(agents.map(({ labels: { instance = '', hostname = instance } }) => [instance, hostname]));
    this.simulated = new Set(
      agents.filter(({ labels }) => labels.simulated === 'true').map(({ labels }) => labels.instance),
    );
  }

  static async seenIn(server: Prometheus, seconds: number): Promise<Nodes> {
    return new Nodes(await server.query(`last_over_time(${server.select('gfxkit_agent_info')}[${seconds}s])`));
  }

  anySimulated(instances: Iterable<string>): boolean {
    return [...instances].some((instance) => this.simulated.has(instance));
  }

  placeOf({ instance = '', gpu, bdf }: Series['labels']): Place {
    return {
      node: this.names.get(instance) ?? instance,
      instance,
      gpu: gpu === undefined ? null : Number(gpu),
      bdf: bdf ?? null,
    };
  }
}

const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(12, '0'));

/** node2 comes before node10. A collator would add 20 ms to the start. */
export function byPlace(a: Pick<Place, 'node'> & Partial<Place>, b: typeof a): number {
  if (a.node === b.node) return (a.gpu ?? 0) - (b.gpu ?? 0);
  return padded(a.node) < padded(b.node) ? -1 : 1;
}
