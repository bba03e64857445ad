import Database from 'libsql';
import { schemaSql, tableName } from '../../../src/trace/write/rocpd-schema.js';

export const SECRET = 'hf_s3cr3tT0ken';
const GUID = '00000000-0000-7000-8000-000000000001';

const PMC_EVENTS = `CREATE VIEW pmc_events AS SELECT E.guid, K.pid, K.dispatch_id, K.start, I.name AS counter_name,
  E.value AS counter_value FROM rocpd_pmc_event E JOIN rocpd_info_pmc I ON I.id = E.pmc_id
  JOIN rocpd_kernel_dispatch K ON K.event_id = E.event_id`;

/** One of each record, filled in as rocprofiler-sdk's generateRocpd.cpp does it. `tables` maps a name to its table. */
export function fillRocpd(database, tables, { pid = 77, origin = 5_000_000_000n, rank = 2 } = {}) {
  const insert = (table, row) => {
    const columns = Object.keys(row).map((column) => `"${column}"`);
    return database
      .prepare(`INSERT INTO ${tables(table)} (${columns}) VALUES (${columns.map(() => '?')})`)
      .run(Object.values(row)).lastInsertRowid;
  };
  const strings = new Map();
  const string = (text) => strings.get(text) ?? strings.set(text, insert('string', { string: text })).get(text);
  const owned = { nid: 1, pid };
  const timed = (start, end) => ({ ...owned, tid: pid, start: origin + BigInt(start), end: origin + BigInt(end) });
  const event = (category, id, extdata = {}) =>
    insert('event', {
      category_id: string(category),
      stack_id: id,
      correlation_id: 0,
      extdata: JSON.stringify(extdata),
    });
  const region = (category, name, start, end, id, extdata) =>
    insert('region', { ...timed(start, end), name_id: string(name), event_id: event(category, id, extdata) });

  insert('info_node', { id: 1, hash: 1, machine_id: 'm' });
  const environment = JSON.stringify({ HF_TOKEN: SECRET, OMPI_COMM_WORLD_RANK: String(rank) });
  insert('info_process', { id: pid, ...owned, command: `/opt/app/solver --token ${SECRET}`, environment });
  insert('info_thread', { id: pid, ...owned, tid: pid });
  insert('info_agent', { id: 0, ...owned, type: 'CPU', absolute_index: 0, name: 'EPYC' });
  insert('info_agent', {
    id: 4,
    ...owned,
    type: 'GPU',
    absolute_index: 4,
    name: 'gfx942',
    product_name: 'AMD Instinct MI300A',
  });
  for (const table of ['info_queue', 'info_stream', 'info_code_object']) insert(table, { id: 1, ...owned });
  insert('info_kernel_symbol', { id: 9, ...owned, code_object_id: 1, display_name: 'jacobi(double*)' });
  insert('info_pmc', { id: 1, ...owned, name: 'SQ_WAVES', symbol: 'SQ_WAVES' });

  region('MARKER_CORE_RANGE_API', 'roctxThreadRangeA', 0, 9000, 1, { message: 'solve' });
  region('HIP_RUNTIME_API_EXT', 'hipMemcpy', 100, 1000, 2);
  region('HSA_AMD_EXT_API', 'hsa_amd_memory_async_copy', 150, 190, 3);
  const ends = { src_agent_id: 0, dst_agent_id: 4, size: 4096, queue_id: 1, stream_id: 1 };
  insert('memory_copy', {
    ...timed(200, 900),
    ...ends,
    name_id: string('MEMORY_COPY_HOST_TO_DEVICE'),
    event_id: event('MEMORY_COPY', 3),
  });
  region('HIP_RUNTIME_API_EXT', 'hipLaunchKernel', 1100, 1200, 4);
  const sizes = Object.fromEntries(
    ['workgroup', 'grid'].flatMap((what) => [...'xyz'].map((axis) => [`${what}_size_${axis}`, 1])),
  );
  const dispatch = event('KERNEL_DISPATCH', 4);
  insert('kernel_dispatch', {
    ...timed(5000, 8000),
    ...sizes,
    agent_id: 4,
    kernel_id: 9,
    dispatch_id: 1,
    queue_id: 1,
    stream_id: 1,
    region_name_id: string(''),
    event_id: dispatch,
  });
  for (const value of [10, 32]) insert('pmc_event', { event_id: dispatch, pmc_id: 1, value });
  region('KFD_PAGE_FAULT', 'PAGE_FAULT_READ_FAULT_MIGRATED', 1300, 4900, 0, { kfd: { agent_id: 4, address: 4096 } });
  region('KFD_PAGE_MIGRATE', 'PAGE_MIGRATE_PAGEFAULT_GPU', 1400, 4800, 0, {
    kfd: { kfd: { index: 5, data: { start_address: 4096, end_address: 12288 } } },
  });
  const track = insert('track', { ...owned, tid: pid, name_id: string('MARKER_CORE_RANGE_API') });
  insert('sample', {
    track_id: track,
    timestamp: origin + 8500n,
    event_id: event('MARKER_CORE_RANGE_API', 5, { message: 'converged' }),
  });
  insert('memory_allocate', {
    ...timed(20, 60),
    agent_id: 4,
    type: 'ALLOC',
    level: 'REAL',
    size: 1024,
    event_id: event('MEMORY_ALLOCATION', 6),
  });
}

export function writeRocpd(path, options) {
  const database = new Database(path);
  database.exec(`${schemaSql(GUID)}; ${PMC_EVENTS}; BEGIN`);
  fillRocpd(database, (table) => tableName(table, GUID), options);
  database.exec('COMMIT');
  database.close();
  return path;
}

export const ROCPD_DUMP = [
  'host/77 region solve 0+9000 #1',
  'host/77 allocation ALLOC 20+40 #6 1024B',
  'host/77 call hipMemcpy 100+900 #2',
  'host/77 call hsa_amd_memory_async_copy 150+40 #3',
  'host/77 call hipLaunchKernel 1100+100 #4',
  'host/77 region converged 8500+0 #5',
  'host/KFD page_fault PAGE_FAULT_READ_FAULT_MIGRATED 1300+3600',
  'host/KFD migration PAGE_MIGRATE_PAGEFAULT_GPU 1400+3400 8192B',
  'rank 2 GPU 4/1 kernel jacobi(double*) 5000+3000 #4',
  'rank 2 GPU 4/copies copy MEMORY_COPY_HOST_TO_DEVICE 200+700 #3 4096B',
];
