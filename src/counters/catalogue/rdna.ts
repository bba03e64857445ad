import { LAUNCH } from './front-end.js';
import { ROOFLINE } from './overview.js';

const hitRate = (cache: string): string => `100 * ${cache}_HITS / (${cache}_HITS + ${cache}_MISSES)`;

/** Plain counts: for each metric's name, its counter and its meaning. */
const counts = (unit: string, rows: Record<string, [counter: string, meaning: string]>): string =>
  Object.entries(rows)
    .map(([name, [counter, meaning]]) => `${name} [${unit}] = ${counter} / norm\n  ${meaning}.\n`)
    .join('');

/** Shares of one counter of cycles: for each metric's name, its counter and what happened in those cycles. */
const shares = (whole: string, rows: Record<string, [counter: string, when: string]>): string =>
  Object.entries(rows)
    .map(
      ([name, [counter, when]]) => `${name} [%] = 100 * ${counter} / ${whole}\n  Share of cycles in which ${when}.\n`,
    )
    .join('');

const scalarCache = (name: string, cache: string, fills: string, what: string): string => `
${counts('requests', { [`${name} Requests`]: [`${cache}_REQ`, `Requests for ${what}`] })}
${shares('SQ_BUSY_CYCLES', {
  [`${name} Utilization`]: [`${cache}_BUSY_CYCLES`, `the cache of ${what} worked`],
  [`${name} Request Stall Rate`]: [`${cache}_INPUT_VALID_READYB`, 'it could take no request'],
})}
${name} Hit Rate [%] = ${hitRate(cache)}
  Share of those requests that hit.
${name}-GL1 Read Bandwidth [GB/s] = 128 * ${fills} / ns
  What the cache read from the GL1.`;

const dram = (kind: string, side: string): string => `
${counts('requests', {
  [`DRAM ${kind} Requests`]: [`GCEA_${side}_REQ_PER_CLIGRP`, `${kind}s sent to system memory`],
  [`DRAM ${kind} Chained Requests`]: [
    `GCEA_${side}_CHAINED_REQ_PER_CLIGRP`,
    'Of those, the ones that follow on from the last',
  ],
  [`DRAM ${kind} Banks Active`]: [
    `GCEA_${side}_NUM_BANKS_VLD`,
    'Banks with a request waiting, added up over the cycles',
  ],
})}
DRAM ${kind} Bandwidth [GB/s] = 32 * GCEA_${side}_SIZE_REQ / ns ; peak memory_peak
  ${kind} traffic at the memory controller.`;

/** RDNA 3.5 has three levels of vector cache: GL0 in each CU, GL1 in each shader array, and GL2. */
export const RDNA = `
[2.1] Speed of light
VALU FLOPs [GFLOP/s] = vector_fp32 / ns ; peak vector_peak
  Vector instructions of every type, each counted as one operation on a whole wave.
VALU FLOPs (F64) [GFLOP/s] = vector_fp64 / ns ; peak 4 * cus * ghz
  Of those, the ones on 64-bit floats.
IPC [instructions per cycle] = (SQ_INSTS_ALL - SQ_INSTS_INTERNAL) / SQ_BUSY_CYCLES ; peak 5
  Instructions that a busy workgroup processor issues in a cycle.
Wavefront Occupancy [waves] = resident_waves ; peak max_waves_per_cu * cus
  Waves resident on the whole GPU, averaged over the kernel.
GL2 Cache Hit Rate [%] = l2_hit_rate ; peak 100
  Share of GL2 lookups that hit.
GL2-Fabric Read BW [GB/s] = fabric_read_bytes / ns ; peak memory_peak
  What the GL2 read from beyond itself.
GL2-Fabric Write BW [GB/s] = fabric_write_bytes / ns ; peak memory_peak
  What the GL2 wrote out.
LDS Bank Conflicts [cycles] = lds_conflict_cycles
  Time lost to lanes that wanted different addresses in one bank.
${shares('SQ_WAVE_CYCLES', {
  'Wave Dependency Wait': ['SQ_WAIT_ANY', 'a wave waited for memory or a barrier'],
  'Wave Issue Wait': ['SQ_WAIT_INST_ANY', 'a wave was ready but waited for its turn'],
})}
GL0 Cache Hit Rate (TCP Cache) [%] = l1_hit_rate ; peak 100
  Share of GL0 requests that hit.
GL0 Cache BW (TCP Cache) [GB/s] = l1_bytes / ns
  Requests to the GL0, at 64 bytes each.
GL1 Cache Hit Rate [%] = 100 - 100 * GL1C_REQ_MISS / GL1C_REQ ; peak 100
  Share of GL1 requests that hit.
GL1 Cache Read BW [GB/s] = gl1_read_bytes / ns
  What the GL1 read from the GL2.
GL2 Cache BW [GB/s] = l2_read_bytes / ns
  What all clients read from the GL2.
Scalar Data Cache Hit Rate [%] = ${hitRate('SQC_DCACHE')} ; peak 100
  Share of scalar loads that hit.
Scalar Data Cache BW [GB/s] = 128 * SQC_TC_DATA_READ_REQ / ns
  What the scalar caches read from the GL1.
Instruction Cache Hit Rate [%] = ${hitRate('SQC_ICACHE')} ; peak 100
  Share of instruction fetches that hit.
Instruction Cache BW [GB/s] = 128 * SQC_TC_INST_REQ / ns
  What the instruction caches read from the GL1.

[3.1] Memory chart: instruction cache
${scalarCache('ICache', 'SQC_ICACHE', 'SQC_TC_INST_REQ', 'instructions')}
[3.2] Memory chart: scalar cache
${scalarCache('Dcache', 'SQC_DCACHE', 'SQC_TC_DATA_READ_REQ', 'scalar data')}
[3.4] Memory chart: LDS
${counts('cycles', {
  'LDS Atomic Cycles': ['SQ_LDS_ATOMIC_RETURN', 'Time on LDS atomics that return a value'],
  'LDS Instruction Cycles': ['SQ_INST_CYCLES_LDS', 'Time spent issuing LDS instructions'],
  'LDS Wait Cycles': ['SQ_WAIT_INST_LDS', 'Time that waves waited to issue one'],
})}
LDS Bank Conflict Rate [%] = (100 * lds_conflict_cycles / lds_cycles) ?? LDSBankConflict
  Share of the LDS's working cycles lost to bank conflicts.
LDS Estimated Bandwidth [GB/s] = lds_bytes / ns ; peak lds_peak
  What the LDS moved if every bank served each conflict-free cycle.
${ROOFLINE}
[5.1] Command processor: use
${shares('CPC_ALWAYS_COUNT', {
  'CPC Busy': ['CPC_STAT_BUSY', 'the packet processor worked'],
  'CPC Idle': ['CPC_STAT_IDLE', 'it had nothing to do'],
  'CPC Stalled': ['CPC_STAT_STALL', 'it was held up'],
})}
[5.2] Command processor: links
${shares('CPC_ALWAYS_COUNT', {
  'TCIU Busy': ['CPC_TCIU_BUSY', 'its link to the GL2 worked'],
  'UTCL2 Busy': ['CPC_UTCL2IU_BUSY', 'its link to address translation worked'],
  'GCRIU Busy': ['CPC_GCRIU_BUSY', 'its link for flushing caches worked'],
})}
[5.3] Command processor: stalls
${counts('cycles', {
  'ME1 Stall on RCIU Ready': ['CPC_ME1_STALL_WAIT_ON_RCIU_READY', 'Time waiting for the register interface'],
  'ME1 Stall on Memory Read': ['CPC_ME1_STALL_WAIT_ON_MEM_READ', 'Time waiting for a read'],
  'ME1 Stall on Memory Write': ['CPC_ME1_STALL_WAIT_ON_MEM_WRITE', 'Time waiting for a write'],
  'ME1 Stall on ROQ Data': ['CPC_ME1_STALL_ON_DATA_FROM_ROQ', 'Time waiting for the next packet'],
})}
[5.4] Command processor: requests
${counts('requests', {
  'TCIU Read Requests': ['CPC_TCIU_READ_REQUEST_SENT', 'Reads through the GL2'],
  'TCIU Write Requests': ['CPC_TCIU_WRITE_REQUEST_SENT', 'Writes through the GL2'],
  'GUS Read Requests': ['CPC_GUS_READ_REQUEST_SENT', 'Reads through the GUS path'],
  'GUS Write Requests': ['CPC_GUS_WRITE_REQUEST_SENT', 'Writes through the GUS path'],
})}
[5.5] Command processor: microcode cache
Instruction Cache Hit Rate [%] = 100 * CPC_MEC_INSTR_CACHE_HIT / (CPC_MEC_INSTR_CACHE_HIT + CPC_MEC_INSTR_CACHE_MISS)
  Share of the packet processor's own fetches that hit.

[6.1] Workgroup manager: use
${shares('GRBM_GUI_ACTIVE', { 'SPI Busy': ['GRBM_SPI_BUSY', 'a workgroup manager worked'] })}
[6.2] Workgroup manager: dispatch
Wave Dispatch Rate [waves per cycle] = waves / cycles
  Waves launched in each cycle.

[7.2] Workgroup processor: launch
${LAUNCH}
[7.4] Workgroup processor: wave life
Wave Life [cycles] = SQ_WAVE_CYCLES / SQ_WAVES
  How long a wave stays resident.
Kernel Time [ns] = ns
  From the dispatch's start to its end.
[7.5] Workgroup processor: instruction mix
${counts('instructions', {
  'Total Instructions': ['SQ_INSTS_ALL', 'Instructions of all kinds'],
  'Instructions - Internal': ['SQ_INSTS_INTERNAL', 'Waits, barriers and others that use no pipeline'],
  'Instructions - VALU': ['SQ_INSTS_VALU', 'Vector arithmetic'],
  'Instructions - SALU': ['SQ_INSTS_SALU', 'Scalar arithmetic'],
  'Instructions - SMEM': ['SQ_INSTS_SMEM', 'Scalar loads'],
  'Instructions - Transcendental': ['SQ_INSTS_VALU_TRANS', 'Vector roots, logarithms and the like'],
  'Instructions - VMEM': ['SQ_INSTS_TEX', 'Buffer and image accesses'],
  'Instructions - LDS': ['SQ_INSTS_LDS', 'LDS accesses and lane shuffles'],
})}
[7.6] Workgroup processor: vector memory instructions
${counts('instructions', {
  'Instructions - VMEM Flat': ['SQ_INSTS_FLAT', 'Global and flat accesses'],
  'Instructions - TEX Load': ['SQ_INSTS_TEX_LOAD', 'Buffer and image loads'],
  'Instructions - TEX Store': ['SQ_INSTS_TEX_STORE', 'Buffer and image stores'],
  'Instructions - Flat Load': ['SQ_INSTS_FLAT_LOAD', 'Global and flat loads'],
  'Instructions - Flat Store': ['SQ_INSTS_FLAT_STORE', 'Global and flat stores'],
})}
[7.7] Workgroup processor: LDS instructions
${counts('instructions', {
  'LDS Direct Load Instructions': ['SQ_INSTS_LDS_DIRECT_LOAD', 'Loads that give one LDS word to every lane'],
  'LDS Parameter Load Instructions': ['SQ_INSTS_LDS_PARAM_LOAD', 'Loads of interpolation parameters'],
})}
[7.9] Workgroup processor: waits
${shares('SQ_WAVE_CYCLES', {
  'Wait for Any': ['SQ_WAIT_ANY', 'a wave waited for any reason'],
  'Wait for Instruction Fetch': ['SQ_WAIT_IFETCH', 'a wave waited for its next instruction'],
  'Wait for Barrier': ['SQ_WAIT_BARRIER', 'a wave waited at a barrier'],
  'Wait for Counter': ['SQ_WAIT_CNT_ANY', 'a wave waited for a memory access to return'],
})}

[8.1] GL0 cache
${counts('requests', {
  'TCP Total Requests': ['TCP_REQ', 'Requests of all kinds'],
  'TCP Read Requests': ['TCP_REQ_READ', 'Reads'],
  'TCP Write Requests': ['TCP_REQ_WRITE', 'Writes'],
  'TCP Miss Requests': ['TCP_REQ_MISS', 'Requests that missed'],
  'TCP-GL1 Read Requests': ['TCP_GL1_REQ_READ', 'Reads sent to the GL1'],
  'TCP-GL1 Write Requests': ['TCP_GL1_REQ_WRITE', 'Writes sent to the GL1'],
})}
TCP Hit Rate [%] = l1_hit_rate
  Share of requests that hit.

[11.1] GL1 cache
${counts('requests', {
  'GL1C Total Requests': ['GL1C_REQ', 'Requests of all kinds'],
  'GL1C Read Requests': ['GL1C_REQ_READ', 'Reads'],
  'GL1C Write Requests': ['GL1C_REQ_WRITE', 'Writes'],
  'GL1C Miss Requests': ['GL1C_REQ_MISS', 'Requests that missed'],
})}
GL1C Hit Rate [%] = 100 - 100 * GL1C_REQ_MISS / GL1C_REQ
  Share of requests that hit.
${shares('GL1C_CYCLE', {
  'GL1C Utilization': ['GL1C_BUSY', 'the GL1 had a request'],
  'GL1C Starve Rate': ['GL1C_STARVE', 'it waited for one'],
})}
${shares('GL1C_BUSY', {
  'GL1C Stall GL2 Backpressure': ['GL1C_STALL_GL2_GL1', 'the busy GL1 could send nothing to the GL2'],
  'GL1C Stall LFIFO Full': ['GL1C_STALL_LFIFO_FULL', "the busy GL1's queue of misses was full"],
})}
[11.2] GL1 cache: link to the GL2
GL1-GL2 Read Bandwidth [GB/s] = gl1_read_bytes / ns
  What the GL1 read from the GL2.
GL1-GL2 Write Bandwidth [GB/s] = gl1_write_bytes / ns
  What the GL1 wrote to the GL2.
GL1-GL2 Read Latency [cycles] = GL1C_GL2_REQ_READ_LATENCY / GL1C_GL2_REQ_READ
  How long the GL1 waits for a read.
GL1-GL2 Write Latency [cycles] = GL1C_GL2_REQ_WRITE_LATENCY / GL1C_GL2_REQ_WRITE
  How long the GL1 waits for a write to be acknowledged.

[13.1] GL2 cache
GL2C Hit Rate [%] = l2_hit_rate
  Share of lookups that hit.
${counts('requests', { 'GL2C Hits': ['GL2C_HIT', 'Lookups that hit'], 'GL2C Misses': ['GL2C_MISS', 'Lookups that missed'] })}
${shares('GL2C_CYCLE', { 'GL2C Utilization': ['GL2C_BUSY', 'a GL2 channel had a request'] })}
[13.2] GL2 cache: requests
${counts('requests', {
  'Total Requests': ['GL2C_REQ', 'Requests of all kinds'],
  'Read Requests': ['GL2C_READ', 'Reads'],
  'Write Requests': ['GL2C_WRITE', 'Writes'],
  'Atomic Requests': ['GL2C_ATOMIC', 'Atomics'],
  'EA Read Requests (DRAM)': ['GL2C_EA_RDREQ_DRAM', 'Reads sent on to memory'],
  'EA Write Requests (DRAM)': ['GL2C_EA_WRREQ_DRAM', 'Writes sent on to memory'],
})}
[13.3] GL2 cache: bandwidth
GL2C Read BW [GB/s] = l2_read_bytes / ns
  What all clients read from the GL2.
GL2C Write BW [GB/s] = 64 * GL2C_WRITE / ns
  What they wrote to it, at 64 bytes a request.

[15.1] Memory arbiter: reads
${dram('Read', 'RDRAM')}
[15.2] Memory arbiter: writes
${dram('Write', 'WDRAM')}
[15.4] Memory arbiter: use
${shares('GCEA_ALWAYS_COUNT', {
  'SARB Busy': ['GCEA_SARB_BUSY', 'the arbiter had a request'],
  'SARB Stalled': ['GCEA_SARB_STALLED', 'memory could not take its request'],
  'SARB Starving': ['GCEA_SARB_STARVING', 'memory was ready and it had none'],
})}
${counts('requests', {
  'SARB Total Requests': ['GCEA_SARB_REQ_PER_VC', 'Requests through the arbiter'],
  'SARB DRAM Requests': ['GCEA_SARB_DRAM_REQ_PER_VC', 'Of those, the ones for system memory'],
})}
[15.5] Memory arbiter: returns
${counts('requests', {
  'Read Returns': ['GCEA_RRET_VLD', 'Data that came back'],
  'Write Returns': ['GCEA_WRET_VLD', 'Writes that were acknowledged'],
  'Probe Requests': ['GCEA_PRB_REQ', 'Coherence probes from the CPU'],
})}

[17.1] Whole GPU
${shares('GRBM_COUNT', { 'GPU Busy': ['GRBM_GUI_ACTIVE', 'any part of the GPU worked'] })}
${shares('GRBM_GUI_ACTIVE', {
  'CP Busy': ['GRBM_CP_BUSY', 'the command processor worked'],
  'GL2C Busy': ['GRBM_GL2C_BUSY', 'any GL2 channel worked'],
})}
[17.2] Whole GPU: shader engines
${shares('GRBM_GUI_ACTIVE', { 'TA Busy': ['GRBM_TA_BUSY', 'any address unit worked'] })}
`;
