import { sumOf } from './catalogue/terms.js';

// Shares of a peak are over the kernel's duration at the nominal clock. The counted cycles would not do: they include
// the profiler's own work, which is ten times a short kernel's.
const CU_CLOCKS = '(ns * ghz * cus)';
const GROUPS = 'ceil(grid_size / workgroup_size)';
const each = (pattern: string): string => sumOf(pattern, ['F16', 'F32', 'F64']);

/** What the roofline needs. `profile --roof-only` records just these counters. */
export const ROOFLINE_FACTS = {
  vectorFp16: 'vector_fp16 / ns',
  vectorFp32: 'vector_fp32 / ns',
  vectorFp64: 'vector_fp64 / ns',
  vectorInt: 'vector_int / ns',
  matrixFp64: 'matrix_fp64 / ns',
  matrixFp32: 'matrix_fp32 / ns',
  matrixFp16: 'matrix_fp16 / ns',
  matrixBf16: 'matrix_bf16 / ns',
  matrixFp8: 'matrix_fp8 / ns',
  matrixFp4: 'matrix_fp4 / ns',
  matrixInt8: 'matrix_int8 / ns',
  ldsRate: 'lds_bytes / ns',
  l1Rate: 'l1_bytes / ns',
  l2Rate: 'l1_l2_bytes / ns',
  hbmRate: 'memory_bytes / ns',
};

/** What the bound, the advice and the memory chart are made from. They use no counter that the catalogue does not. */
export const FACTS = {
  ...ROOFLINE_FACTS,
  vectorShare: `(SQ_ACTIVE_INST_VALU / ${CU_CLOCKS}) ?? (VALUBusy / 100 * ns / ns) ?? (SQ_INSTS_VALU / ${CU_CLOCKS} * wave_size / 64)`,
  matrixShare: `SQ_VALU_MFMA_BUSY_CYCLES / 4 / ${CU_CLOCKS}`,
  ldsShare: `lds_cycles / ${CU_CLOCKS}`,
  memoryUnitShare: 'MemUnitBusy / 100 * ns / ns',
  readRate: 'fabric_read_bytes / ns',
  writeRate: 'fabric_write_bytes / ns',
  ghz: 'cycles / ns',

  groups: GROUPS,
  idleCuShare: `(ns - ns * min(${GROUPS} / cus / ceil(${GROUPS} / cus), 1)) / ns`,
  workgroupSize: 'workgroup_size',
  vgprs: 'vgprs',
  agprs: 'agprs',
  sgprs: 'sgprs',
  ldsSize: 'lds_size',
  scratchSize: 'scratch_size',
  waves: 'waves ?? SQ_WAVES ?? Wavefronts',
  activeLanes: 'active_lanes',
  waitShare: 'SQ_WAIT_ANY / SQ_WAVE_CYCLES',
  allocationStallShare: 'SPI_RA_RES_STALL_CSN / spi_cycles',

  vectorInstructions: 'SQ_INSTS_VALU',
  scalarInstructions: 'SQ_INSTS_SALU',
  memoryInstructions: 'SQ_INSTS_VMEM ?? SQ_INSTS_FLAT',
  ldsInstructions: 'SQ_INSTS_LDS',
  matrixInstructions: 'SQ_INSTS_MFMA',
  adds: each('SQ_INSTS_VALU_ADD_#'),
  multiplies: each('SQ_INSTS_VALU_MUL_#'),
  fusedMultiplyAdds: each('SQ_INSTS_VALU_FMA_#'),

  conflictCycles: 'lds_conflict_cycles',
  conflictShare: 'lds_conflict_cycles / lds_cycles',
  conflictTimeShare: `(lds_conflict_cycles / (ns * ghz * min(${GROUPS}, cus))) ?? LDSBankConflict / 100 * ns / ns`,
  linesPerAccess: 'TCP_TOTAL_CACHE_ACCESSES / TA_TOTAL_WAVEFRONTS',

  l1HitRate: 'l1_hit_rate',
  gl1HitRate: '100 - 100 * GL1C_REQ_MISS / GL1C_REQ',
  l2HitRate: 'l2_hit_rate',
  scalarRequests: 'SQC_DCACHE_REQ',
  scalarHitRate: '100 * SQC_DCACHE_HITS / (SQC_DCACHE_HITS + SQC_DCACHE_MISSES)',
  scalarFills: 'SQC_TC_DATA_READ_REQ',
  fetches: 'SQC_ICACHE_REQ',
  fetchHitRate: '100 * SQC_ICACHE_HITS / (SQC_ICACHE_HITS + SQC_ICACHE_MISSES)',
  fetchFills: 'SQC_TC_INST_REQ',
  ldsLatency: 'SQ_INST_LEVEL_LDS_ACCUM / SQ_INSTS_LDS',
  l2Latency: 'TCP_TCC_READ_REQ_LATENCY / (TCP_TCC_READ_REQ + TCP_TCC_ATOMIC_WITH_RET_REQ)',
  fabricLatency: 'TCC_EA_RDREQ_LEVEL / TCC_EA_RDREQ',
};

export type FactName = keyof typeof FACTS;

/** A kernel's average of each fact. One that its counters do not give is NaN, so that every test of it fails. */
export type Facts = Record<FactName, number>;
