import { InputError } from '../core/errors.js';
import { shortKernelName } from '../core/kernel-name.js';
import type { Cell } from '../core/report.js';
import { createDatabase, type Database, type SqlValue } from '../io/sqlite.js';
import { gpuTime } from './analyze/gpu-time.js';
import { kernelCategory } from './analyze/kernel-category.js';
import { shapesOf } from './analyze/kernels.js';
import { Links, NONE } from './analyze/links.js';
import { isGpuWork, KIND_NAMES, Kind, parseDetail, type Trace } from './model.js';
import { Inserter } from './write/sql-rows.js';

const COMMON = 'id, name, start_ns, end_ns, duration_ns, rank, pid';
const ON_GPU = `${COMMON}, device, track AS stream, launch_id, operator_id`;
const ON_THREAD = `${COMMON}, track AS thread, parent_id`;

/** The tables of events, and the kinds that each holds. */
const EVENT_VIEWS: Record<string, { kinds: Kind[]; columns: string }> = {
  kernels: { kinds: [Kind.kernel], columns: `${ON_GPU}, short_name, category` },
  copies: { kinds: [Kind.copy, Kind.fill], columns: `${ON_GPU}, kind, bytes` },
  calls: { kinds: [Kind.call], columns: ON_THREAD },
  operators: { kinds: [Kind.operator], columns: `${ON_THREAD}, shapes` },
  regions: { kinds: [Kind.region], columns: ON_THREAD },
  events: {
    kinds: Object.values(Kind),
    columns: `${COMMON}, kind, device, track, correlation, bytes, parent_id, launch_id`,
  },
};
const GPU_COLUMNS = [
  'rank',
  'device',
  'name',
  'span_ns',
  'busy_ns',
  'compute_ns',
  'exposed_communication_ns',
  'exposed_copy_ns',
  'idle_ns',
] as const;
const COUNTER_COLUMNS = 'name, unit, rank, pid, time_ns, value';

/** Each table's columns. They are the same for every format. */
export const QUERY_TABLES: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(EVENT_VIEWS).map(([name, { columns }]) => [name, columns.replaceAll('track AS ', '')]),
  ),
  gpus: GPU_COLUMNS.join(', '),
  counters: COUNTER_COLUMNS,
};

const SCHEMA = `
  CREATE TABLE _events (id INTEGER PRIMARY KEY, kind, track, name, start_ns INTEGER, duration_ns INTEGER, correlation, bytes, detail, above, operator_id);
  CREATE TABLE _tracks (id INTEGER PRIMARY KEY, rank INTEGER, pid INTEGER, device TEXT, track TEXT);
  CREATE TABLE _strings (id INTEGER PRIMARY KEY, text TEXT, short_name TEXT, category TEXT);
  CREATE TABLE gpus (${GPU_COLUMNS.join().replace('device', 'device TEXT')});
  CREATE TABLE counters (${COUNTER_COLUMNS});
  CREATE VIEW _all AS SELECT E.id, S.text AS name, S.short_name, S.category, E.kind AS kind_id, start_ns,
    CASE E.kind ${KIND_NAMES.map((name, kind) => `WHEN ${kind} THEN '${name}'`).join(' ')} END AS kind,
    start_ns + duration_ns AS end_ns, duration_ns, T.rank, T.pid, T.device, T.track, correlation, bytes, operator_id,
    iif(E.kind <= ${Kind.fill}, above, NULL) AS launch_id, iif(E.kind > ${Kind.fill}, above, NULL) AS parent_id,
    (SELECT text FROM _strings WHERE id = E.detail) AS shapes
    FROM _events E LEFT JOIN _strings S ON S.id = E.name LEFT JOIN _tracks T ON T.id = E.track;
  ${Object.entries(EVENT_VIEWS)
    .map(
      ([name, { kinds, columns }]) => `CREATE VIEW ${name} AS SELECT ${columns} FROM _all WHERE kind_id IN (${kinds});`,
    )
    .join('\n')}`;

const SQL_TEXT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;

function requireOneSelect(sql: string): void {
  const bare = sql.replace(SQL_TEXT, (text) => (/^[-/]/.test(text) ? ' ' : '?')).trim();
  if (!/^(select|with|values)\b/i.test(bare) || /;\s*[^\s;]/.test(bare)) {
    throw new InputError('a query is one SELECT statement', `The tables are ${Object.keys(QUERY_TABLES).join(', ')}.`);
  }
}

function fillEvents(database: Database, links: Links, kinds: Set<Kind>): void {
  const { trace, events } = links;
  const [rows, strings] = [new Inserter(database, '_events'), new Inserter(database, '_strings')];
  const [names, kernelNames, details] = [new Set<number>(), new Set<number>(), new Set<number>()];
  const id = (event: number) => (event === NONE ? 'NULL' : event);
  for (let event = 0; event < events.length; event++) {
    const kind = events.kind(event);
    if (!kinds.has(kind)) continue;
    (kind === Kind.kernel ? kernelNames : names).add(events.name(event));
    const detail = kind === Kind.operator && events.detail(event);
    if (detail) details.add(detail);
    const bytes = isGpuWork(kind) ? links.bytesOf(event) : events.bytes(event);
    const cause = isGpuWork(kind)
      ? `${id(links.launchOf(event))},${id(links.around(Kind.operator, event))}`
      : `${id(links.parentOf(event))},NULL`;
    const place = `${event},${kind},${events.track(event)},${events.name(event)},${events.start(event)},${events.duration(event)}`;
    rows.addSql(
      `${place},${events.correlation(event) || 'NULL'},${Math.round(bytes) || 'NULL'},${detail || 'NULL'},${cause}`,
    );
  }
  trace.strings.forEach((text, at) => {
    if (kernelNames.has(at)) strings.add(at, text, shortKernelName(text), kernelCategory(text));
    else if (names.has(at)) strings.add(at, text, null, null);
    else if (details.has(at)) strings.add(at, shapesOf(parseDetail(trace, at)), null, null);
  });
  rows.flush();
  strings.flush();
}

/** Fills the tables that a query names, and leaves the others empty. */
function fill(database: Database, trace: Trace, sql: string): void {
  const links = new Links(trace);
  const named = (table: string) => new RegExp(`\\b${table}\\b`, 'i').test(sql);
  const [tracks, gpus, counters] = ['_tracks', 'gpus', 'counters'].map((table) => new Inserter(database, table)) as [
    Inserter,
    Inserter,
    Inserter,
  ];
  trace.tracks.forEach(({ process, gpu, id }, index) => {
    tracks.add(
      index,
      trace.processes[process]?.rank,
      trace.processes[process]?.pid,
      trace.gpus[gpu ?? NONE]?.device,
      id,
    );
  });
  for (const [gpu, work] of named('gpus') ? links.workOfGpu.entries() : []) {
    const time = gpuTime(links, gpu);
    if (work.length > 0) gpus.add(...GPU_COLUMNS.map((column) => time[column]));
  }
  for (const { name, unit, process, times, values } of named('counters') ? trace.counters : []) {
    const { rank, pid } = trace.processes[process] ?? {};
    for (const [at, time] of times.entries()) counters.add(name, unit, rank, pid, time, values[at]);
  }
  for (const table of [tracks, gpus, counters]) table.flush();
  fillEvents(
    database,
    links,
    new Set(Object.entries(EVENT_VIEWS).flatMap(([name, { kinds }]) => (named(name) ? kinds : []))),
  );
}

export interface QueryResult {
  columns: string[];
  rows: Cell[][];
}

const MAX_RESULT_ROWS = 5_000_000;

function toCell(value: SqlValue): Cell {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return value === null || typeof value !== 'object' ? value : Buffer.from(value).toString('hex');
}

/** Runs one SELECT over a scratch database that is filled from the trace. Times count from the trace's origin. */
export async function queryTrace(trace: Trace, sql: string): Promise<QueryResult> {
  requireOneSelect(sql);
  const database = await createDatabase();
  try {
    database.script(SCHEMA);
    const columns = database.columnsOf(sql);
    database.script('BEGIN');
    fill(database, trace, sql);
    database.script('COMMIT; PRAGMA query_only = ON');
    const rows: Cell[][] = [];
    for (const row of database.rows(sql, { bigints: true })) {
      if (rows.push(row.map(toCell)) > MAX_RESULT_ROWS)
        throw new InputError('the result has over 5,000,000 rows', 'Add a LIMIT, or convert the trace to CSV.');
    }
    return { columns, rows };
  } finally {
    database.close();
  }
}
