import type { GpuSample } from '../../device/sampler.js';
import { areaChart } from '../charts.js';
import { valueText } from '../device/values.js';
import { style } from '../style.js';
import { fitText, width } from '../text.js';
import type { Point } from './state.js';

const LEAST_CELLS = 19;
const TOP_OF_SCALE_C = 110;

interface Graph {
  key: keyof Point;
  title: string;
  /** A field with the same unit. */
  like: string;
  top(gpu: GpuSample): number | null;
  paint(text: string): string;
}

const GRAPHS: Graph[] = [
  { key: 'activity', title: 'Busy', like: 'gfx_activity_percent', top: () => 100, paint: style.green },
  {
    key: 'vram',
    title: 'VRAM',
    like: 'vram_used_bytes',
    top: ({ metrics }) => metrics.vram_total_bytes,
    paint: style.cyan,
  },
  { key: 'power', title: 'Power', like: 'power_w', top: ({ metrics }) => metrics.power_cap_w, paint: style.yellow },
  { key: 'temperature', title: 'Temp', like: 'temperature_edge_c', top: () => TOP_OF_SCALE_C, paint: style.magenta },
];

function box(graph: Graph, gpu: GpuSample, history: readonly Point[], cells: number, rows: number): string[] {
  const inner = cells - 2;
  const values = history.slice(-inner * 2).map((point) => point[graph.key]);
  const top = graph.top(gpu) || Math.max(1, ...values.map((value) => value ?? 0));
  const latest = values.at(-1) ?? null;
  const title = ` ${graph.title} ${latest === null ? '-' : valueText(graph.like, Math.round(latest))} `;
  const shown = fitText(title, Math.min(inner, width(title)));
  const chart = areaChart(
    values.map((value) => value && value / top),
    inner,
    rows - 2,
  );
  return [
    style.dim('╭') + shown + style.dim(`${'─'.repeat(inner - width(shown))}╮`),
    ...chart.map((line) => style.dim('│') + graph.paint(line) + style.dim('│')),
    style.dim(`╰${` 0 to ${valueText(graph.like, Math.round(top))} `.padStart(inner, '─')}╯`),
  ];
}

/** One GPU's history: as many graphs side by side as fit. */
export function graphLines(gpu: GpuSample, history: readonly Point[], limit: number, rows: number): string[] {
  const graphs = GRAPHS.filter(({ key }) => history.some((point) => point[key] !== null)).slice(
    0,
    Math.floor(limit / LEAST_CELLS),
  );
  if (graphs.length === 0) return [];
  const boxes = graphs.map((graph) => box(graph, gpu, history, Math.floor(limit / graphs.length), rows));
  return Array.from({ length: rows }, (_, row) => boxes.map((lines) => lines[row]).join(''));
}
