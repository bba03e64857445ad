import { sumOf } from './terms.js';

const eachPipe = (pattern: string): string => sumOf(pattern, [0, 1, 2, 3]);
const busyShare = (unit: string): string => `100 * ${unit}_BUSY / (${unit}_BUSY + ${unit}_IDLE)`;

export const COMMAND_PROCESSOR = `
[5.1] Command processor: fetcher
CPF Utilization [%] = ${busyShare('CPF_CPF_STAT')}
  Share of cycles in which the fetcher read commands.
CPF Stall [%] = 100 * CPF_CPF_STAT_STALL / CPF_CPF_STAT_BUSY
  Share of the fetcher's busy cycles lost to any stall.
CPF-L2 Utilization [%] = ${busyShare('CPF_CPF_TCIU')}
  Share of cycles in which the fetcher's link to the L2 worked.
CPF-L2 Stall [%] = 100 * CPF_CPF_TCIU_STALL / CPF_CPF_TCIU_BUSY
  Share of that link's busy cycles lost to stalls.
CPF-UTCL1 Stall [%] = 100 * CPF_CMP_UTCL1_STALL_ON_TRANSLATION / CPF_CPF_STAT_BUSY
  Share of the fetcher's busy cycles lost to address translation.

[5.2] Command processor: packet processor
CPC SYNC FIFO Full Rate [%] = 100 * CPC_SYNC_FIFO_FULL / CPC_SYNC_WRREQ_FIFO_BUSY ; on gfx950
  Share of its busy cycles in which the queue of synchronisation requests was full.
CPC CANE Stall Rate [%] = 100 * CPC_CANE_STALL / CPC_CANE_BUSY ; on gfx950
  Share of its busy cycles in which the CANE bus stalled.
CPC ADC Utilization [%] = 100 * CPC_TG_SEND / CPC_GD_BUSY ; on gfx950
  Share of the dispatch controller's busy cycles in which it sent a workgroup.
CPC Utilization [%] = ${busyShare('CPC_CPC_STAT')}
  Share of cycles in which the packet processor worked.
CPC Stall Rate [%] = 100 * CPC_CPC_STAT_STALL / CPC_CPC_STAT_BUSY
  Share of the packet processor's busy cycles lost to any stall.
CPC Packet Decoding Utilization [%] = 100 * CPC_ME1_BUSY_FOR_PACKET_DECODE / CPC_CPC_STAT_BUSY
  Share of its busy cycles spent decoding packets.
CPC-Workgroup Manager Utilization [%] = 100 * CPC_ME1_DC0_SPI_BUSY / CPC_CPC_STAT_BUSY
  Share of its busy cycles spent handing workgroups on.
CPC-L2 Utilization [%] = ${busyShare('CPC_CPC_TCIU')}
  Share of cycles in which the packet processor's link to the L2 worked.
CPC-UTCL1 Stall [%] = 100 * CPC_UTCL1_STALL_ON_TRANSLATION / CPC_CPC_STAT_BUSY
  Share of its busy cycles lost to address translation.
CPC-UTCL2 Utilization [%] = ${busyShare('CPC_CPC_UTCL2IU')}
  Share of cycles in which its link to the second-level translation cache worked.
`;

export const WORKGROUP_MANAGER = `
[6.1] Workgroup manager: use
Schedule-Pipe Wave Occupancy [waves] = ${eachPipe('SPI_CSQ_P#_OCCUPANCY')} ; on gfx950
  Waves held by the four scheduler pipes, added up over the cycles.
Accelerator Utilization [%] = (100 * GRBM_GUI_ACTIVE / GRBM_COUNT) ?? GPUBusy
  Share of cycles in which any part of the GPU worked.
Scheduler-Pipe Utilization [%] = 100 * (${eachPipe('SPI_CS#_BUSY')}) / pipe_cycles ; on gfx950
  Share of cycles in which the scheduler pipes worked. One queue uses one pipe of four.
Scheduler-Pipe Utilization [%] = 100 * SPI_CSN_BUSY / pipe_cycles ; on gfx908 gfx90a gfx942
  Share of cycles in which the scheduler pipes worked. One queue uses one pipe of four.
Scheduler-Pipe Wave Utilization [%] = 100 * SPI_CSC_WAVE_CNT_BUSY / pipe_cycles ; on gfx950
  Share of cycles in which the scheduler pipes had waves in flight.
Workgroup Manager Utilization [%] = 100 * GRBM_SPI_BUSY / GRBM_GUI_ACTIVE
  Share of cycles in which a workgroup manager worked.
Shader Engine Utilization [%] = 100 * SQ_BUSY_CYCLES / (cycles * shader_engines)
  Share of cycles in which a shader engine had a wave.
SIMD Utilization [%] = 100 * SQ_BUSY_CU_CYCLES / cu_cycles
  Share of cycles in which a CU had a wave. A small grid or a long tail lowers it.
Dispatched Workgroups [workgroups] = workgroups
  Workgroups launched.
Dispatched Wavefronts [waves] = waves
  Waves launched.
VGPR Writes [cycles per wave] = (SPI_VWC0_VDATA_VALID_WR + SPI_VWC1_VDATA_VALID_WR) / waves ; on gfx950
  Time to set up a wave's vector registers.
VGPR Writes [cycles per wave] = 4 * SPI_VWC_CSC_WR / waves ; on gfx908 gfx90a gfx942
  Time to set up a wave's vector registers.
SGPR Writes [cycles per wave] = SPI_SWC_CSC_WR / waves
  Time to set up a wave's scalar registers.

[6.2] Workgroup manager: resources
Not-scheduled Rate (Workgroup Manager) [%] = 100 * SPI_RA_REQ_NO_ALLOC_CSN / spi_cycles
  Share of cycles in which a workgroup waited on the manager itself.
Not-scheduled Rate (Scheduler-Pipe) [%] = 100 * SPI_RA_REQ_NO_ALLOC / spi_cycles
  Share of cycles in which a workgroup waited on the scheduler pipes.
Scheduler-Pipe FIFO Full Rate [%] = 100 * (${eachPipe('SPI_CS#_CRAWLER_STALL')}) / spi_cycles ; on gfx950
  Share of cycles in which a pipe's queue of events and waves was full.
Scheduler-Pipe Stall Rate [%] = 100 * SPI_RA_RES_STALL_CSN / spi_cycles
  Share of cycles in which no CU had room for the next workgroup.
Scratch Stall Rate [%] = 100 * SPI_RA_TMP_STALL_CSN / spi_cycles
  Share of cycles in which a workgroup waited for scratch memory.
Insufficient SIMD Waveslots [%] = 100 * SPI_RA_WAVE_SIMD_FULL_CSN / cu_cycles
  How often a SIMD refused a wave because all its slots were taken.
Insufficient SIMD VGPRs [%] = 100 * SPI_RA_VGPR_SIMD_FULL_CSN / cu_cycles
  How often a SIMD refused a wave for lack of vector registers.
Insufficient SIMD SGPRs [%] = 100 * SPI_RA_SGPR_SIMD_FULL_CSN / cu_cycles
  How often a SIMD refused a wave for lack of scalar registers.
Insufficient CU LDS [%] = 400 * SPI_RA_LDS_CU_FULL_CSN / cu_cycles
  How often a CU refused a workgroup for lack of LDS.
Insufficient CU Barriers [%] = 400 * SPI_RA_BAR_CU_FULL_CSN / cu_cycles
  How often a CU refused a workgroup for lack of barriers.
Reached CU Workgroup Limit [%] = 400 * SPI_RA_TGLIM_CU_FULL_CSN / cu_cycles
  How often a CU already had as many workgroups as it may.
Reached CU Wavefront Limit [%] = 400 * SPI_RA_WVLIM_STALL_CSN / cu_cycles
  How often a CU already had as many waves as it may.
`;

export const LAUNCH = `
Grid Size [work-items] = grid_size
  Work-items in the whole launch.
Workgroup Size [work-items] = workgroup_size
  Work-items in each workgroup.
Total Wavefronts [waves] = waves ?? SQ_WAVES ?? Wavefronts
  Waves launched.
Saved Wavefronts [waves] = SQ_WAVES_SAVED ; on gfx908+
  Waves that a context switch put aside.
Restored Wavefronts [waves] = SQ_WAVES_RESTORED ; on gfx908+
  Waves brought back after a context switch.
VGPRs [registers] = vgprs
  Vector registers given to each lane.
AGPRs [registers] = agprs ; on gfx908+
  Accumulation registers given to each lane.
SGPRs [registers] = sgprs
  Scalar registers given to each wave.
LDS Allocation [bytes] = lds_size
  LDS given to each workgroup.
Scratch Allocation [bytes per work-item] = scratch_size
  Private memory for spills and stack.
`;

export const WAVEFRONTS = `
[7.1] Wavefronts: launch
${LAUNCH}
[7.2] Wavefronts: run time
Kernel Time [ns] = ns
  From the dispatch's start to its end.
Kernel Time (Cycles) [cycles] = cycles
  Cycles for which the GPU was active. They include the profiler's own work, which swamps a short kernel.
Instructions per wavefront [instructions per wave] = SQ_INSTS / SQ_WAVES
  Instructions of all kinds that a wave runs.
Wave Cycles [cycles] = 4 * SQ_WAVE_CYCLES / norm
  Time that waves were resident, added up over the waves.
Dependency Wait Cycles [cycles] = 4 * SQ_WAIT_ANY / norm
  Of that, time spent waiting for memory or a barrier.
Issue Wait Cycles [cycles] = 4 * SQ_WAIT_INST_ANY / norm
  Of that, time spent ready but waiting for a turn to issue.
Active Cycles [cycles] = 4 * SQ_ACTIVE_INST_ANY / norm
  Of that, time spent running instructions.
Wavefront Occupancy [waves] = resident_waves
  Waves resident on the whole GPU, averaged over the kernel.
`;
