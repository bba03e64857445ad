import type { Bound, KernelReport, MemoryLevel } from '../../src/counters/report.js';
import type { SourceInfo, Workload } from '../../src/server/ui/protocol.js';
import { boundName, capitalised } from '../format.js';

export interface ViewProps {
  source: SourceInfo;
  others: SourceInfo[];
  workload: Workload;
  kernel: KernelReport;
}

export const UNTIMED = 'no dispatch has a duration';
export const LEVEL_COLOURS: Record<MemoryLevel, string> = {
  lds: 'var(--series-4)',
  l1: 'var(--series-2)',
  l2: 'var(--series-0)',
  hbm: 'var(--series-1)',
};
const BOUND_COLOURS: Partial<Record<Bound['kind'], string>> = {
  ...LEVEL_COLOURS,
  compute: 'var(--series-5)',
  memory: LEVEL_COLOURS.hbm,
  latency: 'var(--series-3)',
};

export const BoundBadge = ({ bound }: { bound: Bound }) => (
  <span
    class="badge tinted"
    style={{ '--tint': BOUND_COLOURS[bound.kind] ?? 'var(--dim)' }}
    data-tip={capitalised(bound.reason)}
  >
    {capitalised(boundName(bound))}
  </span>
);
