// Writes made-up counter workloads in each layout, for tests and benchmarks. The shapes are those of the real writers:
// rocprof-compute's merge, rocprofv3's CSV, and rocprofiler-sdk's rocpd_tables.sql and data_views.sql.
import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';

const ORIGIN = 13_386_742_234_691_895n;
const DEFAULTS = {
  gpu: 2,
  grid: 1_048_576,
  workgroup: 256,
  lds: 0,
  scratch: 0,
  vgprs: 8,
  agprs: 0,
  sgprs: 16,
  ns: 20_000,
};

/** A dispatch is `{ kernel, counters, ns, grid, ... }`. This fills in the rest, with timestamps past 2^53. */
function* complete(dispatches, firstId) {
  let id = firstId;
  for (const dispatch of dispatches) {
    const start = ORIGIN + BigInt(id) * 1_000_000_007n;
    const whole = { ...DEFAULTS, id: id++, start, ...dispatch };
    yield { ...whole, end: whole.start + BigInt(whole.ns), name: `"${whole.kernel.replaceAll('"', '""')}"` };
  }
}

export function* wideLines(dispatches) {
  let names;
  const rows = new Map();
  for (const { id, name, gpu, grid, workgroup, lds, scratch, vgprs, agprs, sgprs, counters, start, end } of complete(
    dispatches,
    0,
  )) {
    if (!names) {
      names = Object.keys(counters);
      const head =
        'Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Scratch_Per_Workitem,Arch_VGPR,Accum_VGPR,SGPR';
      yield `${[head, ...names, 'Start_Timestamp,End_Timestamp'].join()}\n`;
    }
    if (!rows.has(counters)) rows.set(counters, names.map((counter) => `${counters[counter] ?? ''},`).join(''));
    yield `${[id, name, gpu, grid, workgroup, lds, scratch, vgprs, agprs, sgprs].join()},${rows.get(counters)}${start},${end}\n`;
  }
}

export function* longLines(dispatches, pid = 4242) {
  const columns =
    'Correlation_Id Dispatch_Id Agent_Id Queue_Id Process_Id Thread_Id Grid_Size Kernel_Id Kernel_Name Workgroup_Size LDS_Block_Size Scratch_Size VGPR_Count Accum_VGPR_Count SGPR_Count Counter_Name Counter_Value Start_Timestamp End_Timestamp';
  yield `"${columns.replaceAll(' ', '","')}"\n`;
  for (const { id, name, gpu, grid, workgroup, lds, scratch, vgprs, agprs, sgprs, counters, start, end } of complete(
    dispatches,
    1,
  )) {
    const head = [
      id,
      id,
      `"Agent ${gpu}"`,
      1,
      pid,
      pid,
      grid,
      7,
      name,
      workgroup,
      lds,
      scratch,
      vgprs,
      agprs,
      sgprs,
    ].join();
    const tail = `${start},${end}\n`;
    yield Object.entries(counters)
      .map(([counter, value]) => `${head},"${counter}",${value.toFixed(6)},${tail}`)
      .join('');
  }
}

export function writeLines(path, lines) {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'w');
  for (const line of lines) writeSync(file, line);
  closeSync(file);
}

const MI300X_AGENT = {
  name: 'gfx942',
  device_id: 0x74a1,
  cu_count: 304,
  num_xcc: 8,
  num_shader_banks: 32,
  max_engine_clk_fcompute: 2100,
};

/** Each value is written as `instances` rows that add up to it, as a counter with dimensions is. */
export function writeRocpd(path, dispatches, { agent = MI300X_AGENT, instances = 1 } = {}) {
  mkdirSync(dirname(path), { recursive: true });
  const database = new Database(path);
  const sizes = ['grid', 'workgroup'].flatMap((what) => ['x', 'y', 'z'].map((axis) => `${what}_size_${axis}`)).join();
  const tables = {
    info_agent: 'type, name, product_name, extdata',
    info_pmc: 'name',
    info_kernel_symbol: 'display_name, arch_vgpr_count, accum_vgpr_count, sgpr_count',
    kernel_dispatch: `event_id, dispatch_id, agent_id, kernel_id, start, "end", group_segment_size, private_segment_size, ${sizes}`,
    pmc_event: 'event_id, pmc_id, value REAL',
  };
  database.exec('PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN');
  for (const [name, columns] of Object.entries(tables)) {
    database.exec(`CREATE TABLE rocpd_${name}_0a1b (id INTEGER PRIMARY KEY, guid TEXT DEFAULT '000091af-b0ff-70ff-8c82-65ab62678124', ${columns});
      CREATE VIEW rocpd_${name} AS SELECT * FROM rocpd_${name}_0a1b`);
  }
  const statements = new Map();
  const insert = (name, ...values) => {
    const sql = `INSERT INTO rocpd_${name}_0a1b (id, ${tables[name].replace(' REAL', '')}) VALUES (${values.map(() => '?')})`;
    if (!statements.has(name)) statements.set(name, database.prepare(sql));
    statements.get(name).run(values.map((value) => (Number.isInteger(value) ? BigInt(value) : value)));
  };
  const known = { info_pmc: new Map(), info_kernel_symbol: new Map() };
  const idOf = (table, name, ...rest) => {
    if (!known[table].has(name)) insert(table, known[table].set(name, known[table].size).get(name), name, ...rest);
    return known[table].get(name);
  };
  insert('info_agent', DEFAULTS.gpu, 'GPU', agent.name, 'AMD Radeon Graphics', JSON.stringify(agent));
  const events = database.prepare(
    'INSERT INTO rocpd_pmc_event_0a1b (event_id, pmc_id, value) SELECT ?, value ->> 0, value ->> 1 FROM json_each(?)',
  );
  for (const { id, kernel, gpu, grid, workgroup, lds, scratch, vgprs, agprs, sgprs, counters, start, end } of complete(
    dispatches,
    1,
  )) {
    const symbol = idOf('info_kernel_symbol', kernel, vgprs, agprs, sgprs);
    insert('kernel_dispatch', id, id + 100, id, gpu, symbol, start, end, lds, scratch, grid, 1, 1, workgroup, 1, 1);
    const rows = Object.entries(counters).map(([counter, value]) => [idOf('info_pmc', counter), value / instances]);
    events.run([BigInt(id + 100), JSON.stringify(Array.from({ length: instances }, () => rows).flat())]);
  }
  database.exec(`CREATE VIEW counters_collection AS
    SELECT k.guid, dispatch_id, agent_id, grid_size_x AS grid_size, workgroup_size_x AS workgroup_size, display_name AS kernel_name,
      group_segment_size AS lds_block_size, private_segment_size AS scratch_size, arch_vgpr_count AS vgpr_count, accum_vgpr_count,
      sgpr_count, p.name AS counter_name, SUM(value) AS value, start, "end"
    FROM rocpd_pmc_event e JOIN rocpd_info_pmc p ON p.id = pmc_id JOIN rocpd_kernel_dispatch k ON k.event_id = e.event_id
      JOIN rocpd_info_kernel_symbol s ON s.id = kernel_id GROUP BY dispatch_id, p.name; COMMIT`);
  database.close();
}
