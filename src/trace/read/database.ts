import { InputError } from '../../core/errors.js';
import { type ByteStreamOptions, readHead } from '../../io/byte-stream.js';
import { openDatabase } from '../../io/sqlite.js';
import { Kind } from '../model.js';
import type { PartBuilder } from '../part.js';
import { COPY_TRACK, kindOfRoctracerWork } from '../vocabulary.js';
import { readRocpd } from './rocpd.js';
import { readRpd } from './rpd.js';
import { SqlSource } from './sql-source.js';

/** The tables of rocprof v1's `results.db`. `A` and `OPS` both hold the kernels, if both are there. */
const V1_TABLES: Record<string, Kind> = {
  OPS: Kind.kernel,
  A: Kind.kernel,
  HIP: Kind.call,
  HSA: Kind.call,
  rocTX: Kind.region,
};

function readRocprofV1(source: SqlSource): void {
  const { builder } = source;
  for (const [table, tableKind] of Object.entries(V1_TABLES)) {
    if (source.column(table, 'BeginNs') === 'NULL' || (table === 'A' && source.tables.has('OPS'))) continue;
    const column = (...names: string[]) => source.column(table, ...names);
    const columns = [
      source.time(table, 'BeginNs'),
      `coalesce(${column('EndNs')} - BeginNs, ${column('DurationNs')})`,
      column('KernelName', 'Name'),
      column('pid'),
      column('dev-id', 'gpu-id'),
      tableKind === Kind.kernel ? column('queue-id') : column('tid', '__lane'),
    ];
    const add = ([start, duration, name, pid, device, lane]: [number, number, string, number, number, number]) => {
      const kind = tableKind === Kind.kernel ? kindOfRoctracerWork(String(name)) : tableKind;
      const gpu = tableKind === Kind.kernel ? { device: String(device ?? 0) } : undefined;
      const track = builder.track(builder.owner(pid ?? ''), kind === Kind.copy ? COPY_TRACK : String(lane), gpu);
      builder.add(kind, track, builder.intern(String(name)), start, duration);
    };
    source.each(table, columns, add, 'rowid');
  }
}

const SCHEMAS: { format: string; marks: string[]; read(source: SqlSource): void }[] = [
  { format: 'rpd', marks: ['rocpd_op'], read: readRpd },
  { format: 'rocpd', marks: ['kernels', 'regions'], read: readRocpd },
  { format: 'rocprof v1 database', marks: ['OPS', 'A', 'HIP', 'HSA'], read: readRocprofV1 },
];

/** Whether a file has fewer pages than its header counts. */
async function isShort(path: string, source: SqlSource): Promise<boolean> {
  const [[pages = 0] = []] = source.all<[number]>([], 'PRAGMA page_count');
  return pages < (await readHead(path, 100)).readUInt32BE(28);
}

/** Any of the profilers' SQLite files, told apart by their tables. */
export async function readDatabase(builder: PartBuilder, options: ByteStreamOptions): Promise<void> {
  const database = await openDatabase(builder.path, options);
  try {
    // Despite its name, this writes nothing. It lets SQLite open a file that is shorter than its header says.
    database.script('PRAGMA writable_schema = ON; PRAGMA cache_size = -65536');
    const source = new SqlSource(database, builder);
    const schema = SCHEMAS.find(({ marks }) => marks.some((table) => source.tables.has(table)));
    if (!schema) {
      const counters = [...source.tables].some((table) => table.startsWith('compute_'));
      const hint = counters ? 'It holds hardware counters, which `gfxkit analyze` reads.' : undefined;
      throw new InputError(`${builder.path} is a SQLite database, but not a trace`, hint);
    }
    builder.format = schema.format;
    if (await isShort(builder.path, source)) source.warnOfDamage();
    schema.read(source);
  } finally {
    database.close();
  }
}
