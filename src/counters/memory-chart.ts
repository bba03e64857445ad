import type { FactName, Facts } from './facts.js';
import type { Figure, MemoryChart } from './report.js';

type Figures = Partial<Record<FactName, [label: string, unit: string]>>;

const NODES: Record<string, [title: string, figures: Figures]> = {
  waves: [
    'Waves',
    {
      waves: ['waves', ''],
      vectorInstructions: ['vector', ''],
      matrixInstructions: ['matrix', ''],
      scalarInstructions: ['scalar', ''],
    },
  ],
  lds: ['LDS', { ldsRate: ['moves', 'GB/s'], conflictCycles: ['conflicts', ''], ldsLatency: ['latency', 'cycles'] }],
  l1: ['Vector L1', { l1Rate: ['moves', 'GB/s'], l1HitRate: ['hits', '%'], gl1HitRate: ['GL1 hits', '%'] }],
  scalar: ['Scalar L1', { scalarHitRate: ['hits', '%'] }],
  instruction: ['Instruction L1', { fetchHitRate: ['hits', '%'] }],
  l2: ['L2', { l2HitRate: ['hits', '%'], l2Latency: ['latency', 'cycles'] }],
  hbm: ['Fabric and memory', { hbmRate: ['moves', 'GB/s'], fabricLatency: ['latency', 'cycles'] }],
};

const LINKS: [from: string, to: string, figures: Figures][] = [
  ['waves', 'lds', { ldsInstructions: ['', 'instr'] }],
  ['waves', 'l1', { memoryInstructions: ['', 'instr'] }],
  ['waves', 'scalar', { scalarRequests: ['', 'req'] }],
  ['waves', 'instruction', { fetches: ['', 'req'] }],
  ['l1', 'l2', { l2Rate: ['', 'GB/s'] }],
  ['scalar', 'l2', { scalarFills: ['', 'req'] }],
  ['instruction', 'l2', { fetchFills: ['', 'req'] }],
  ['l2', 'hbm', { readRate: ['read', 'GB/s'], writeRate: ['write', 'GB/s'] }],
];

/** Counts are for one dispatch. A figure that was not recorded is left out. */
export function memoryChartOf(facts: Facts): MemoryChart {
  const known = (figures: Figures): Figure[] =>
    Object.entries(figures)
      .map(([fact, [label, unit]]) => ({ label, value: facts[fact as FactName], unit }))
      .filter(({ value }) => !Number.isNaN(value));
  return {
    nodes: Object.entries(NODES).map(([id, [title, figures]]) => ({ id, title, figures: known(figures) })),
    links: LINKS.map(([from, to, figures]) => ({ from, to, figures: known(figures) })),
  };
}
