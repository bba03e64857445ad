// The formulas in this folder are facts about the hardware, from ROCm Compute Profiler's analysis_configs (3.3.0, and
// later versions for gfx1151 and block 30) and rocprofiler-sdk's counter_defs.yaml.
import type { Family } from '../gpu.js';

const vectorOps = (type: string): string =>
  `64 * (SQ_INSTS_VALU_ADD_${type} + SQ_INSTS_VALU_MUL_${type} + SQ_INSTS_VALU_TRANS_${type} + 2 * SQ_INSTS_VALU_FMA_${type})`;
const matrixOps = (type: string): string => `512 * SQ_INSTS_VALU_MFMA_MOPS_${type}`;
export const sumOf = (pattern: string, parts: readonly (string | number)[]): string =>
  parts.map((part) => pattern.replaceAll('#', String(part))).join(' + ');

const CDNA = {
  cycles: 'GRBM_GUI_ACTIVE / xcds',
  cu_cycles: 'cycles * cus',
  spi_cycles: 'GRBM_SPI_BUSY / xcds * shader_engines',
  pipe_cycles: 'cycles * 4 * shader_engines',
  busy_simds: 'round(4 * SQ_BUSY_CU_CYCLES / cycles)',
  active_cus: 'floor(min(8 * busy_simds / max_waves_per_cu + min(busy_simds % max_waves_per_cu, 8), cus))',
  waves: 'SPI_CSN_WAVE',
  workgroups: 'SPI_CSN_NUM_THREADGROUPS',
  resident_waves: 'SQ_LEVEL_WAVES_ACCUM / cycles',

  vector_fp16: vectorOps('F16'),
  vector_fp32: vectorOps('F32'),
  vector_fp64: vectorOps('F64'),
  vector_int: '64 * (SQ_INSTS_VALU_INT32 + SQ_INSTS_VALU_INT64)',
  vector_flops: 'vector_fp16 + vector_fp32 + vector_fp64',
  vector_peak: '128 * cus * ghz',
  matrix_fp64: matrixOps('F64'),
  matrix_fp32: matrixOps('F32'),
  matrix_fp16: matrixOps('F16'),
  matrix_bf16: matrixOps('BF16'),
  matrix_fp8: matrixOps('F8'),
  matrix_fp4: matrixOps('F6F4'),
  matrix_int8: matrixOps('I8'),
  matrix_flops: 'matrix_fp64 + matrix_fp32 + matrix_fp16 + matrix_bf16',
  flops: 'vector_flops + matrix_flops',

  lds_cycles: 'SQ_LDS_IDX_ACTIVE',
  lds_conflict_cycles: 'SQ_LDS_BANK_CONFLICT',
  lds_bytes: '(lds_cycles - lds_conflict_cycles) * 4 * lds_banks',
  lds_peak: '4 * lds_banks * cus * ghz',
  l1_bytes: 'TCP_TOTAL_CACHE_ACCESSES * line_bytes',
  l1_peak: 'line_bytes * cus * ghz',
  l1_l2_atomics: 'TCP_TCC_ATOMIC_WITH_RET_REQ + TCP_TCC_ATOMIC_WITHOUT_RET_REQ',
  l1_misses: 'TCP_TCC_READ_REQ + TCP_TCC_WRITE_REQ + l1_l2_atomics',
  l1_hit_rate: '100 - 100 * l1_misses / TCP_TOTAL_CACHE_ACCESSES',
  // A read fills a whole line. Writes and atomics go 64 bytes at a time on every generation.
  l1_l2_bytes: 'line_bytes * TCP_TCC_READ_REQ + 64 * (TCP_TCC_WRITE_REQ + l1_l2_atomics)',
  l2_line_bytes: '128',
  l2_bytes: 'TCC_REQ * l2_line_bytes',
  l2_peak: 'l2_line_bytes * l2_channels * ghz',
  l2_hit_rate: '(100 * TCC_HIT / (TCC_HIT + TCC_MISS)) ?? L2CacheHit',
  fabric_reads_64b: 'TCC_EA_RDREQ - TCC_EA_RDREQ_32B',
  fabric_read_sizes: '32 * TCC_EA_RDREQ_32B + 64 * fabric_reads_64b',
  fabric_write_sizes: '64 * TCC_EA_WRREQ_64B + 32 * (TCC_EA_WRREQ - TCC_EA_WRREQ_64B)',
  fabric_read_bytes: 'fabric_read_sizes ?? 1024 * FETCH_SIZE',
  fabric_write_bytes: 'fabric_write_sizes ?? 1024 * WRITE_SIZE',
  memory_bytes: 'fabric_read_bytes + fabric_write_bytes',
  active_lanes: '(SQ_THREAD_CYCLES_VALU / SQ_ACTIVE_INST_VALU) ?? VALUUtilization * wave_size / 100',
};

const CDNA3 = {
  ...CDNA,
  matrix_flops: `${CDNA.matrix_flops} + matrix_fp8`,
  fabric_reads_128b: 'TCC_BUBBLE',
  fabric_reads_64b: 'TCC_EA_RDREQ - TCC_BUBBLE - TCC_EA_RDREQ_32B',
  fabric_read_sizes: `${CDNA.fabric_read_sizes} + 128 * fabric_reads_128b`,
};

const PIPES = [0, 1, 2, 3];
const CDNA4 = {
  ...CDNA3,
  waves: sumOf('SPI_CS#_WAVE', PIPES),
  workgroups: sumOf('SPI_CS#_NUM_THREADGROUPS', PIPES),
  matrix_flops: `${CDNA3.matrix_flops} + matrix_fp4`,
  fabric_reads_64b: 'TCC_EA_RDREQ_64B',
  fabric_reads_128b: 'TCC_EA_RDREQ_128B',
  // Early captures lack the counters by size, and their TCC_BUBBLE stays 0. Nearly every read fills a whole line.
  whole_line_estimate: '32 * TCC_EA_RDREQ_32B + 128 * (TCC_EA_RDREQ - TCC_EA_RDREQ_32B)',
  fabric_read_bytes: 'fabric_read_sizes ?? whole_line_estimate ?? 1024 * FETCH_SIZE',
};

const RDNA = {
  ...CDNA,
  waves: 'SQ_WAVES',
  resident_waves: '(SQ_WAVE_CYCLES / SQ_BUSY_CYCLES_avr) ?? OccupancyPercent * max_waves_per_cu * cus / 100',
  // These chips count vector instructions, and not their types.
  vector_fp32: 'wave_size * SQ_INSTS_VALU',
  vector_fp64: 'wave_size * SQ_INSTS_VALU_DP',
  flops: 'vector_fp32',
  lds_cycles: 'SQC_LDS_IDX_ACTIVE',
  lds_conflict_cycles: 'SQC_LDS_BANK_CONFLICT',
  l1_bytes: '64 * TCP_REQ',
  l1_hit_rate: '100 - 100 * TCP_REQ_MISS / TCP_REQ',
  gl1_read_bytes: sumOf('# * GL1C_GL2_REQ_READ_#B', [32, 64, 128]),
  gl1_write_bytes: sumOf('# * GL1C_GL2_REQ_WRITE_#B', [32, 64]),
  l1_l2_bytes: 'gl1_read_bytes + gl1_write_bytes',
  l2_read_bytes: `${sumOf('# * GL2C_READ_#_REQ', [32, 64, 128])} + 96 * GL2C_COMPRESSED_READ_96_REQ`,
  l2_hit_rate: '(100 * GL2C_HIT / (GL2C_HIT + GL2C_MISS)) ?? L2CacheHit',
  fabric_read_sizes: sumOf('# * GL2C_EA_RDREQ_#B', [32, 64, 96, 128]),
  fabric_write_sizes: '64 * GL2C_EA_WRREQ_64B + 32 * (GL2C_MC_WRREQ - GL2C_EA_WRREQ_64B)',
};

const TERMS = { gfx908: { ...CDNA, l2_line_bytes: '64' }, gfx90a: CDNA, gfx942: CDNA3, gfx950: CDNA4, gfx1151: RDNA };

/** The named parts that formulas share. Most differences between chips are here. */
export const termsOf = (family: Family): Record<string, string> => TERMS[family];

// What the catalogue asks for and a chip cannot count. The metric keeps its place, so that ids stay the same.
const UNCOUNTED: Partial<Record<Family, RegExp>> = {
  gfx908: /^(SQ_INSTS_(VALU_|MFMA)|SQ_VALU_MFMA|TD_SPI_STALL)/,
  gfx90a: /_(F8|F6F4)$/,
  gfx942: /^TCP_(TCP|TCC_(READ|WRITE)_REQ)_LATENCY$|_F6F4$/,
};

export const chipCounts = (family: Family, counter: string): boolean => !UNCOUNTED[family]?.test(counter);
