import { arithmeticRates } from './overview.js';
import { sumOf } from './terms.js';

const ARITHMETIC = {
  ADD: 'additions',
  MUL: 'multiplications',
  FMA: 'fused multiply-adds',
  Trans: 'roots, logarithms and the like',
};
const floatMix = [16, 32, 64].flatMap((bits) =>
  Object.entries(ARITHMETIC).map(
    ([kind, meaning]) => `
F${bits}-${kind} [instructions] = SQ_INSTS_VALU_${kind.toUpperCase()}_F${bits} / norm ; on gfx90a+
  Vector ${meaning} of ${bits}-bit floats.`,
  ),
);

const MATRIX_INPUTS = {
  I8: 'gfx90a+',
  F8: 'gfx942+',
  F16: 'gfx90a+',
  BF16: 'gfx90a+',
  F32: 'gfx90a+',
  F64: 'gfx90a+',
  F6F4: 'gfx950',
};
const matrixMix = Object.entries(MATRIX_INPUTS).map(
  ([type, on]) => `
MFMA-${type} [instructions] = SQ_INSTS_VALU_MFMA_${type} / norm ; on ${on}
  Matrix instructions on ${type} inputs.`,
);

export const INSTRUCTION_MIX = `
[10.1] Instruction mix
VALU [instructions] = (SQ_INSTS_VALU - SQ_INSTS_MFMA) / norm ; on gfx90a+
  Vector arithmetic, without matrix instructions.
VMEM [instructions] = (SQ_INSTS_VMEM - SQ_INSTS_FLAT_LDS_ONLY) / norm ; on gfx90a
  Vector loads, stores and atomics, without flat ones that touch only the LDS.
VMEM [instructions] = SQ_INSTS_VMEM / norm ; on gfx942+
  Vector loads, stores and atomics.
LDS [instructions] = SQ_INSTS_LDS / norm
  LDS accesses and lane shuffles.
MFMA [instructions] = SQ_INSTS_MFMA / norm ; on gfx90a+
  Matrix instructions.
SALU [instructions] = SQ_INSTS_SALU / norm
  Scalar arithmetic.
SMEM [instructions] = SQ_INSTS_SMEM / norm
  Scalar loads and stores.
Branch [instructions] = SQ_INSTS_BRANCH / norm
  Branches, taken or not.

[10.2] Instruction mix: vector arithmetic
INT32 [instructions] = SQ_INSTS_VALU_INT32 / norm ; on gfx90a+
  Vector arithmetic on 32-bit integers.
INT64 [instructions] = SQ_INSTS_VALU_INT64 / norm ; on gfx90a+
  Vector arithmetic on 64-bit integers, such as addresses.
${floatMix.join('')}
Conversion [instructions] = SQ_INSTS_VALU_CVT / norm ; on gfx90a+
  Conversions between types.

[10.3] Instruction mix: vector memory
Global/Generic Instr [instructions] = TA_FLAT_WAVEFRONTS / norm
  Global and flat accesses of all kinds.
Global/Generic Read [instructions] = TA_FLAT_READ_WAVEFRONTS / norm
  Global and flat loads.
Global/Generic Write [instructions] = TA_FLAT_WRITE_WAVEFRONTS / norm
  Global and flat stores.
Global/Generic Atomic [instructions] = TA_FLAT_ATOMIC_WAVEFRONTS / norm
  Global and flat atomics.
Spill/Stack Instr [instructions] = TA_BUFFER_WAVEFRONTS / norm
  Buffer accesses of all kinds: spills, and the loads of kernels that use buffer addressing.
Spill/Stack Coalesceable Instr [instructions] = TA_BUFFER_COALESCEABLE_WAVEFRONTS / norm ; on gfx950
  Buffer accesses whose lanes could be merged.
Spill/Stack Read [instructions] = TA_BUFFER_READ_WAVEFRONTS / norm
  Buffer loads.
Spill/Stack Write [instructions] = TA_BUFFER_WRITE_WAVEFRONTS / norm
  Buffer stores.
Spill/Stack Atomic [instructions] = TA_BUFFER_ATOMIC_WAVEFRONTS / norm
  Buffer atomics.

[10.4] Instruction mix: matrix
${matrixMix.join('')}
`;

const ISSUED = ['VALU', 'VMEM', 'SALU', 'SMEM', 'BRANCH', 'SENDMSG', 'VSKIPPED', 'LDS'];

export const PIPELINES = `
[11.1] Pipelines: speed of light
${arithmeticRates('gfx90a+', 'INT8')}

[11.2] Pipelines: use
IPC [instructions per cycle] = SQ_INSTS / SQ_BUSY_CU_CYCLES
  Instructions that a busy CU completes in a cycle.
IPC (Issued) [instructions per cycle] = (${sumOf('SQ_INSTS_#', ISSUED)}) / SQ_ACTIVE_INST_ANY
  Instructions sent to a pipeline for each cycle that the scheduler worked on one.
SALU Utilization [%] = 100 * SQ_ACTIVE_INST_SCA / cu_cycles
  Share of cycles in which the scalar unit was issued an instruction.
VALU Utilization [%] = (100 * SQ_ACTIVE_INST_VALU / cu_cycles) ?? VALUBusy
  Share of cycles in which the vector units worked.
VALU Co-Issue Efficiency [%] = 100 * SQ_ACTIVE_INST_VALU2 / (SQ_ACTIVE_INST_VALU - SQ_ACTIVE_INST_VALU2) ; on gfx950
  Share of the vector units' working cycles in which they took two instructions at once.
VMEM Utilization [%] = 100 * (SQ_ACTIVE_INST_FLAT + SQ_ACTIVE_INST_VMEM) / cu_cycles ; on gfx90a+
  Share of cycles spent issuing vector memory instructions.
Branch Utilization [%] = 100 * SQ_ACTIVE_INST_MISC / cu_cycles ; on gfx90a+
  Share of cycles spent issuing branches and messages.
VALU Active Threads [lanes] = active_lanes
  Lanes at work in the average vector instruction. Divergence and ragged edges lower it.
MFMA Utilization [%] = 100 * SQ_VALU_MFMA_BUSY_CYCLES / (4 * cu_cycles) ; on gfx90a+
  Share of cycles in which the matrix cores worked.
MFMA Instruction Cycles [cycles per instruction] = SQ_VALU_MFMA_BUSY_CYCLES / SQ_INSTS_MFMA ; on gfx90a+
  How long a matrix instruction holds its core.
VMEM Latency [cycles] = SQ_INST_LEVEL_VMEM_ACCUM / SQ_INSTS_VMEM ; on gfx90a+
  How long a vector memory instruction takes, from issue to return.
SMEM Latency [cycles] = SQ_INST_LEVEL_SMEM_ACCUM / SQ_INSTS_SMEM ; on gfx90a+
  How long a scalar memory instruction takes, from issue to return.

[11.3] Pipelines: operations
FLOPs (Total) [operations] = flops / norm ; on gfx90a+
  Floating-point work of the vector units and matrix cores. A fused multiply-add counts two.
IOPs (Total) [operations] = (vector_int + matrix_int8) / norm ; on gfx90a+
  Integer work of the vector units and matrix cores.
F8 OPs [operations] = matrix_fp8 / norm ; on gfx942+
  Work on 8-bit floats.
F16 OPs [operations] = (vector_fp16 + matrix_fp16) / norm ; on gfx90a+
  Work on 16-bit floats.
BF16 OPs [operations] = matrix_bf16 / norm ; on gfx90a+
  Matrix work on bfloat16.
F32 OPs [operations] = (vector_fp32 + matrix_fp32) / norm ; on gfx90a+
  Work on 32-bit floats.
F64 OPs [operations] = (vector_fp64 + matrix_fp64) / norm ; on gfx90a+
  Work on 64-bit floats.
F6F4 OPs [operations] = matrix_fp4 / norm ; on gfx950
  Work on 6- and 4-bit floats.
INT8 OPs [operations] = matrix_int8 / norm ; on gfx90a+
  Matrix work on 8-bit integers.
`;

const LDS_KINDS = ['LOAD', 'STORE', 'ATOMIC'];
const ldsCounts = LDS_KINDS.map(
  (kind) => `
LDS ${kind} [instructions] = SQ_INSTS_LDS_${kind} / norm ; on gfx950
  LDS ${kind.toLowerCase()}s.`,
);
const ldsRates = LDS_KINDS.map(
  (kind) => `
LDS ${kind} Bandwidth [GB/s] = 64 * SQ_INSTS_LDS_${kind}_BANDWIDTH / ns ; on gfx950
  What the active lanes of LDS ${kind.toLowerCase()}s moved.`,
);

export const LDS = `
[12.1] LDS: speed of light
Utilization [%] = 100 * lds_cycles / cu_cycles
  Share of cycles in which the LDS worked.
Access Rate [%] = 200 * SQ_ACTIVE_INST_LDS / cu_cycles
  Share of the possible LDS issue slots that were used.
Theoretical Bandwidth Utilization [%] = 100 * lds_bytes / ns / lds_peak
  The LDS's conflict-free cycles, as a share of what the clock allows.
Bank Conflict Rate [%] = 100 / 32 * lds_conflict_cycles / (lds_cycles - lds_conflict_cycles)
  Conflicts for each access, as a share of 32.

[12.2] LDS: accesses
LDS Instructions [instructions] = SQ_INSTS_LDS / norm
  LDS accesses and lane shuffles.
${ldsCounts.join('')}${ldsRates.join('')}
Theoretical Bandwidth [GB/s] = lds_bytes / ns
  What the LDS moved if every bank served each conflict-free cycle.
LDS Latency [cycles] = SQ_INST_LEVEL_LDS_ACCUM / SQ_INSTS_LDS
  How long an LDS instruction takes.
Bank Conflicts/Access [conflicts per access] = lds_conflict_cycles / (lds_cycles - lds_conflict_cycles)
  Extra LDS cycles for each useful one.
Index Accesses [cycles] = lds_cycles / norm
  Time that the LDS spent on indexed accesses.
Atomic Return Cycles [cycles] = SQ_LDS_ATOMIC_RETURN / norm
  Time spent on LDS atomics that return a value.
Bank Conflict [cycles] = lds_conflict_cycles / norm
  Time lost to lanes that wanted different addresses in one bank.
Addr Conflict [cycles] = SQ_LDS_ADDR_CONFLICT / norm
  Time lost to lanes that updated the same address.
Unaligned Stall [cycles] = SQ_LDS_UNALIGNED_STALL / norm
  Time lost to unaligned accesses.
Mem Violations [accesses] = SQ_LDS_MEM_VIOLATIONS / norm
  Accesses outside the workgroup's allocation. A correct kernel has none.
LDS Command FIFO Full Rate [cycles] = SQ_LDS_CMD_FIFO_FULL / norm ; on gfx950
  Time for which the LDS's command queue was full.
LDS Data FIFO Full Rate [cycles] = SQ_LDS_DATA_FIFO_FULL / norm ; on gfx950
  Time for which the LDS's data queue was full.
`;
