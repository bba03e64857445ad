import { printable } from '../../core/printable.js';
import { formatNanoseconds } from '../../core/units.js';
import type { GpuProcess } from '../../device/processes/tracker.js';
import { detailLines, pairLines } from '../device/details.js';
import { usefulProcessColumns } from '../device/processes.js';
import { headline, titled } from '../device/status.js';
import { valueText } from '../device/values.js';
import { style } from '../style.js';
import { tableLines } from '../table.js';
import { fitText, width } from '../text.js';
import { FLAG_HELP, gpuTable } from './gpu-table.js';
import { graphLines } from './graphs.js';
import { KEY_HELP } from './keys.js';
import type { Size } from './screen.js';
import type { TopState } from './state.js';

const GRAPH_ROWS = { least: 5, most: 14 };
const LEAST_PROCESS_ROWS = 4;

/** The `count` items around the one at `at`. */
function around<T>(items: readonly T[], at: number, count: number): T[] {
  const first = Math.max(0, Math.min(items.length - count, at - (count >> 1)));
  return items.slice(first, first + count);
}

function header(state: TopState, columns: number): string {
  const { frame } = state;
  if (!frame) return style.dim('Reading the GPUs...');
  const title = titled(headline(frame.gpus), frame.simulated);
  const graphed =
    frame.gpus.length > 1 && state.pane === 'main' ? `graphs: GPU ${state.gpus[state.gpuAt]?.index}  ` : '';
  const right = graphed + new Date(frame.time_ms).toTimeString().slice(0, 8);
  const room = columns - width(title);
  return room > right.length ? title + style.dim(right.padStart(room)) : title;
}

function footer(state: TopState, hidden: number): string {
  const { pending, filter, message } = state;
  if (pending) {
    const { pid, name } = pending.target;
    return style.inverse(` Send ${pending.signal} to ${pid} (${printable(name ?? 'unknown')})? y/N `);
  }
  if (state.isTypingFilter) return `Filter: ${printable(filter)}${style.inverse(' ')}`;
  if (message) return style.yellow(printable(message));
  if (state.pane !== 'main') return style.dim('↑↓ scroll  Esc back  q quit');
  const notes = [filter && `filter: ${printable(filter)}  `, hidden > 0 && `${hidden} more  `].filter(Boolean).join('');
  return style.yellow(notes) + style.dim('↑↓ select  Enter details  s sort  / filter  T terminate  ? help  q quit');
}

function processTable(state: TopState, all: GpuProcess[], columns: number, count: number): string[] {
  if (all.length === 0) {
    const empty = state.filter ? 'No process matches the filter.' : 'No process is using a GPU.';
    return state.frame ? [style.dim(state.frame.processes ? empty : 'The processes could not be read.')] : [];
  }
  const selected = state.selectedProcess(all);
  const rows = around(all, selected ? all.indexOf(selected) : 0, count);
  const { key, descending } = state.sort;
  const marked = usefulProcessColumns(all).map((column) =>
    column.key === key ? { ...column, title: column.title + (descending ? '↓' : '↑') } : column,
  );
  return tableLines({ columns: marked, rows }, columns - 1).map((line, at) =>
    selected && rows[at - 1] === selected ? style.inverse(fitText(`>${line}`, columns)) : ` ${line}`,
  );
}

function mainPane(state: TopState, { columns, rows }: Size): { lines: string[]; hidden: number } {
  const processes = state.processes();
  const gpu = state.gpus[state.gpuAt];
  if (!gpu) return { lines: [], hidden: 0 };
  const [titles = '', ...gpuLines] = gpuTable(state.gpus, columns, state.focus === 'gpus' ? gpu : undefined);
  const gpus = around(gpuLines, state.gpuAt, Math.max(1, rows - 1 - LEAST_PROCESS_ROWS));
  const left = rows - 1 - gpus.length;
  const wanted = Math.max(
    GRAPH_ROWS.least,
    Math.min(GRAPH_ROWS.most, Math.max(left * 0.4, left - processes.length - 2) | 0),
  );
  const graphs =
    left - wanted < LEAST_PROCESS_ROWS ? [] : graphLines(gpu, state.history.get(gpu.index) ?? [], columns, wanted);
  const room = Math.max(0, left - graphs.length - 1);
  return {
    lines: [titles, ...gpus, ...graphs, ...processTable(state, processes, columns, room)],
    hidden: Math.max(0, processes.length - room) + gpuLines.length - gpus.length,
  };
}

function processDetails(process: GpuProcess, columns: number): string[] {
  const { engine_ns, outside, start_ticks, ...facts } = process;
  const engines = Object.entries(engine_ns ?? {}).map(([name, ns]) =>
    pairLines(`${name} engine time`, formatNanoseconds(ns), columns),
  );
  const pairs = Object.entries(facts).map(([name, value]) =>
    value === null ? [] : pairLines(name, valueText(name, value), columns),
  );
  return [style.bold(`Process ${process.pid}`), ...pairs.flat(), ...engines.flat()];
}

function sidePane(state: TopState, columns: number): string[] {
  const explained = (pairs: [string, string][]): string[] =>
    pairs.map(([what, meaning]) => `  ${what.padEnd(13)}${meaning}`);
  if (state.pane === 'help')
    return [style.bold('Keys'), ...explained(KEY_HELP), '', style.bold('Flags'), ...explained(FLAG_HELP)];
  const gpu = state.gpus[state.gpuAt];
  if (state.focus === 'gpus') return gpu ? detailLines(gpu, columns, gpu.state !== 'active') : [];
  const process = state.selectedProcess();
  return process ? processDetails(process, columns) : ['The process has ended.'];
}

/** The screen's lines, top to bottom. */
export function renderTop(state: TopState, { columns, rows }: Size): string[] {
  const room = Math.max(0, rows - 2);
  let pane = { lines: [] as string[], hidden: 0 };
  if (state.pane === 'main') pane = mainPane(state, { columns, rows: room });
  else {
    const lines = sidePane(state, columns);
    state.scroll = Math.min(state.scroll, Math.max(0, lines.length - room));
    pane.lines = lines.slice(state.scroll);
  }
  const body = Array.from({ length: room }, (_, row) => pane.lines[row] ?? '');
  return [header(state, columns), ...body, footer(state, pane.hidden)];
}
