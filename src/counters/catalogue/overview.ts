/** The rates of arithmetic, which two tables show. They spell the last one's name differently. */
export const arithmeticRates = (on: string, int8: string): string => `
VALU FLOPs [GFLOP/s] = vector_flops / ns ; peak vector_peak ; on ${on}
  Floating-point work of the vector units in all precisions. An instruction counts 64 lanes, active or not.
VALU IOPs [GIOP/s] = vector_int / ns ; peak vector_peak ; on ${on}
  32- and 64-bit integer work of the vector units, address arithmetic included.
${[
  ['F8', 'fp8', 'gfx942+'],
  ['BF16', 'bf16', on],
  ['F16', 'fp16', on],
  ['F32', 'fp32', on],
  ['F64', 'fp64', on],
  ['F6F4', 'fp4', 'gfx950'],
]
  .map(
    ([name, type, chips]) => `
MFMA FLOPs (${name}) [GFLOP/s] = matrix_${type} / ns ; peak matrix_${type}_rate * cus * ghz ; on ${chips}
  ${name} work of the matrix cores.`,
  )
  .join('')}
MFMA IOPs (${int8}) [GIOP/s] = matrix_int8 / ns ; peak matrix_int8_rate * cus * ghz ; on ${on}
  8-bit integer work of the matrix cores.`;

export const SPEED_OF_LIGHT = `
[2.1] Speed of light
${arithmeticRates('gfx908+', 'Int8')}
Active CUs [CUs] = active_cus ; peak cus
  An estimate of how many CUs had work, from their busy cycles.
SALU Utilization [%] = 100 * SQ_ACTIVE_INST_SCA / cu_cycles ; peak 100
  Share of cycles in which the scalar unit was issued an instruction.
VALU Utilization [%] = (100 * SQ_ACTIVE_INST_VALU / cu_cycles) ?? VALUBusy ; peak 100
  Share of cycles in which the vector units worked.
MFMA Utilization [%] = 100 * SQ_VALU_MFMA_BUSY_CYCLES / (4 * cu_cycles) ; peak 100
  Share of cycles in which the matrix cores worked.
VMEM Utilization [%] = 100 * (SQ_ACTIVE_INST_FLAT + SQ_ACTIVE_INST_VMEM) / cu_cycles ; peak 100
  Share of cycles spent issuing vector memory instructions.
Branch Utilization [%] = 100 * SQ_ACTIVE_INST_MISC / cu_cycles ; peak 100
  Share of cycles spent issuing branches and messages.
VALU Active Threads [lanes] = active_lanes ; peak wave_size
  Lanes at work in the average vector instruction. Divergence and ragged edges lower it.
IPC [instructions per cycle] = SQ_INSTS / SQ_BUSY_CU_CYCLES ; peak 5
  Instructions that a busy CU completes in a cycle.
Wavefront Occupancy [waves] = resident_waves ; peak max_waves_per_cu * cus
  Waves resident on the whole GPU, averaged over the kernel.
Theoretical LDS Bandwidth [GB/s] = lds_bytes / ns ; peak lds_peak
  What the LDS moved if every bank served each conflict-free cycle.
LDS Bank Conflicts/Access [conflicts per access] = lds_conflict_cycles / (lds_cycles - lds_conflict_cycles) ; peak 32
  Extra LDS cycles for each useful one.
vL1D Cache Hit Rate [%] = l1_hit_rate ; peak 100
  Share of vector L1 lookups that sent nothing to the L2.
vL1D Cache BW [GB/s] = l1_bytes / ns ; peak l1_peak
  Lines looked up in the vector L1, each counted whole.
L2 Cache Hit Rate [%] = l2_hit_rate ; peak 100
  Share of L2 lookups that hit.
L2 Cache BW [GB/s] = l2_bytes / ns ; peak l2_peak
  Lines looked up in the L2, each counted whole.
L2-Fabric Read BW [GB/s] = fabric_read_bytes / ns ; peak memory_peak
  What the L2 read from beyond itself: Infinity Cache, HBM or another device.
L2-Fabric Write BW [GB/s] = fabric_write_bytes / ns ; peak memory_peak
  What the L2 wrote out, atomics included.
L2-Fabric Read Latency [cycles] = TCC_EA_RDREQ_LEVEL / TCC_EA_RDREQ
  How long the L2 waits for a read.
L2-Fabric Write Latency [cycles] = TCC_EA_WRREQ_LEVEL / TCC_EA_WRREQ
  How long the L2 waits for a write to be acknowledged.
sL1D Cache Hit Rate [%] = 100 * SQC_DCACHE_HITS / (SQC_DCACHE_HITS + SQC_DCACHE_MISSES) ; peak 100
  Share of scalar loads that hit, leaving out those that joined a miss in flight.
sL1D Cache BW [GB/s] = 64 * SQC_DCACHE_REQ / ns ; peak 64 * scalar_caches * ghz
  Lines looked up in the scalar data caches.
L1I Hit Rate [%] = 100 * SQC_ICACHE_HITS / (SQC_ICACHE_HITS + SQC_ICACHE_MISSES) ; peak 100
  Share of instruction fetches that hit, leaving out those that joined a miss in flight.
L1I BW [GB/s] = 64 * SQC_ICACHE_REQ / ns ; peak 64 * scalar_caches * ghz
  Lines looked up in the instruction caches.
L1I Fetch Latency [cycles] = SQ_IFETCH_LEVEL_ACCUM / SQ_IFETCH
  How long an instruction fetch takes.
`;

export const MEMORY_CHART = `
[3.1] Memory chart
Wavefront Occupancy [waves per CU] = resident_waves / active_cus
  Waves resident on each CU that had work.
Wave Life [cycles] = 4 * SQ_WAVE_CYCLES / SQ_WAVES
  How long a wave stays on its CU.
SALU [instructions] = SQ_INSTS_SALU / norm
  Scalar arithmetic.
SMEM [instructions] = SQ_INSTS_SMEM / norm
  Scalar loads and stores.
VALU [instructions] = SQ_INSTS_VALU / norm
  Vector arithmetic, matrix instructions included.
MFMA [instructions] = SQ_INSTS_MFMA / norm
  Matrix instructions.
VMEM [instructions] = SQ_INSTS_VMEM / norm
  Vector loads, stores and atomics.
LDS [instructions] = SQ_INSTS_LDS / norm
  LDS accesses and lane shuffles.
GWS [instructions] = SQ_INSTS_GDS / norm
  Global data share and global wave sync instructions.
BR [instructions] = SQ_INSTS_BRANCH / norm
  Branches.
Active CUs [CUs] = active_cus
  An estimate of how many CUs had work, from their busy cycles.
Num CUs [CUs] = cus
  The GPU's compute units.
VGPR [registers] = vgprs
  Vector registers given to each lane.
SGPR [registers] = sgprs
  Scalar registers given to each wave.
LDS Allocation [bytes] = lds_size
  LDS given to each workgroup.
Scratch Allocation [bytes] = scratch_size
  Private memory given to each work-item, for spills and stack.
Wavefronts [waves] = waves
  Waves launched.
Workgroups [workgroups] = workgroups
  Workgroups launched.
LDS Req [instructions] = SQ_INSTS_LDS / norm
  Instructions sent to the LDS.
LDS Util [%] = 100 * lds_cycles / cu_cycles
  Share of cycles in which the LDS worked.
LDS Latency [cycles] = SQ_INST_LEVEL_LDS_ACCUM / SQ_INSTS_LDS
  How long an LDS instruction takes.
VL1 Rd [requests] = TCP_TOTAL_READ / norm
  Lanes' reads that reach the vector L1.
VL1 Wr [requests] = TCP_TOTAL_WRITE / norm
  Lanes' writes that reach the vector L1.
VL1 Atomic [requests] = (TCP_TOTAL_ATOMIC_WITH_RET + TCP_TOTAL_ATOMIC_WITHOUT_RET) / norm
  Lanes' atomics that reach the vector L1.
VL1 Hit [%] = l1_hit_rate
  Share of vector L1 lookups that sent nothing to the L2.
VL1 Lat [cycles] = TCP_TCP_LATENCY / TCP_TA_TCP_STATE_READ
  How long a wave's access spends in the vector L1.
VL1 Coalesce [%] = 100 * 16 * TA_TOTAL_WAVEFRONTS / TCP_TOTAL_ACCESSES
  How well lanes were packed into requests: 25% is one lane a request, and 100% is four.
VL1 Stall [%] = 100 * TCP_TCR_TCP_STALL_CYCLES / TCP_GATE_EN1
  Share of cycles in which the vector L1 could not send a request to the L2.
VL1_L2 Rd [requests] = TCP_TCC_READ_REQ / norm
  Reads from the vector L1 to the L2.
VL1_L2 Wr [requests] = TCP_TCC_WRITE_REQ / norm
  Writes from the vector L1 to the L2.
VL1_L2 Atomic [requests] = l1_l2_atomics / norm
  Atomics from the vector L1 to the L2.
sL1D Rd [requests] = SQC_DCACHE_REQ / norm
  Requests to the scalar data cache.
sL1D Hit [%] = 100 * SQC_DCACHE_HITS / SQC_DCACHE_REQ
  Share of all scalar requests that hit.
sL1D Lat [cycles] = SQC_DCACHE_INFLIGHT_LEVEL_ACCUM / SQC_DCACHE_REQ
  How long a request spends in the scalar data cache.
sL1D_L2 Rd [requests] = SQC_TC_DATA_READ_REQ / norm
  Reads from the scalar data cache to the L2.
sL1D_L2 Wr [requests] = SQC_TC_DATA_WRITE_REQ / norm
  Writes from the scalar data cache to the L2.
sL1D_L2 Atomic [requests] = SQC_TC_DATA_ATOMIC_REQ / norm
  Atomics from the scalar data cache to the L2.
IL1 Fetch [requests] = SQC_ICACHE_REQ / norm
  Requests to the instruction cache.
IL1 Hit [%] = 100 * SQC_ICACHE_HITS / SQC_ICACHE_REQ
  Share of all instruction requests that hit.
IL1 Lat [cycles] = SQ_IFETCH_LEVEL_ACCUM / SQ_IFETCH
  How long an instruction fetch takes.
IL1_L2 Rd [requests] = SQC_TC_INST_REQ / norm
  Reads from the instruction cache to the L2.
L2 Rd [requests] = TCC_READ / norm
  Reads that reach the L2 from all its clients.
L2 Wr [requests] = TCC_WRITE / norm
  Writes that reach the L2.
L2 Atomic [requests] = TCC_ATOMIC / norm
  Atomics that reach the L2.
L2 Hit [%] = l2_hit_rate
  Share of L2 lookups that hit.
L2 Rd Lat [cycles] = TCP_TCC_READ_REQ_LATENCY / (TCP_TCC_READ_REQ + TCP_TCC_ATOMIC_WITH_RET_REQ)
  How long the vector L1 waits for data from the L2.
L2 Wr Lat [cycles] = TCP_TCC_WRITE_REQ_LATENCY / (TCP_TCC_WRITE_REQ + TCP_TCC_ATOMIC_WITHOUT_RET_REQ)
  How long the vector L1 waits for the L2 to acknowledge a write.
Fabric_L2 Rd [requests] = TCC_EA_RDREQ / norm
  Reads of any size from the L2 to the fabric.
Fabric_L2 Wr [requests] = TCC_EA_WRREQ / norm
  Writes and atomics of any size from the L2 to the fabric.
Fabric_L2 Atomic [requests] = TCC_EA_ATOMIC / norm
  Atomics that the L2 passes to the fabric.
Fabric Rd Lat [cycles] = TCC_EA_RDREQ_LEVEL / TCC_EA_RDREQ
  How long the L2 waits for a read.
Fabric Wr Lat [cycles] = TCC_EA_WRREQ_LEVEL / TCC_EA_WRREQ
  How long the L2 waits for a write to be acknowledged.
Fabric Atomic Lat [cycles] = TCC_EA_ATOMIC_LEVEL / TCC_EA_ATOMIC
  How long the L2 waits for an atomic.
HBM Rd [requests] = TCC_EA_RDREQ_DRAM / norm
  Fabric reads that go to this GPU's own memory.
HBM Wr [requests] = TCC_EA_WRREQ_DRAM / norm
  Fabric writes and atomics that go to this GPU's own memory.
`;

export const ROOFLINE = `
[4.1] Roofline
AI LDS [FLOP per byte] = flops / lds_bytes
  Floating-point work for each byte through the LDS.
AI L1 [FLOP per byte] = flops / l1_bytes
  Floating-point work for each byte looked up in the vector L1.
AI L2 [FLOP per byte] = flops / l1_l2_bytes
  Floating-point work for each byte between the L1 and the L2.
AI HBM [FLOP per byte] = flops / memory_bytes
  Floating-point work for each byte between the L2 and memory.
Performance [GFLOP/s] = flops / ns
  Floating-point work of the vector units and matrix cores together.
`;
