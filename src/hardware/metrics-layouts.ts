// The driver's gpu_metrics tables, from Linux, drivers/gpu/drm/amd/include/kgd_pp_interface.h.

/** In the order of the type codes that self-describing tables use. */
export const SLOT_TYPES = ['u8', 's8', 'u16', 's16', 'u32', 's32', 'u64', 's64'] as const;
export type SlotType = (typeof SLOT_TYPES)[number];

/** Where one member of a table lies. */
export interface Slot {
  offset: number;
  bytes: 1 | 2 | 4 | 8;
  signed: boolean;
  count: number;
}

export interface Layout {
  size: number;
  slots: Map<string, Slot>;
}

export const HEADER_BYTES = 4;

// A layout is a list of words. A type applies to the members after it, and `name*8` is an array.
const each = (pattern: string, names: string): string => names.replace(/\S+/g, pattern);

const DGPU_SENSORS = `u16 ${each('temperature_$&', 'edge hotspot mem vrgfx vrsoc vrmem')}
  average_gfx_activity average_umc_activity average_mm_activity average_socket_power`;
const DGPU_CLOCK_NAMES = 'gfxclk socclk uclk vclk0 dclk0 vclk1 dclk1';
const DGPU_CLOCKS = `u16 ${each('average_$&_frequency', DGPU_CLOCK_NAMES)} ${each('current_$&', DGPU_CLOCK_NAMES)}
  u32 throttle_status u16 current_fan_speed`;
const V1_1 = `${DGPU_SENSORS} u64 energy_accumulator system_clock_counter ${DGPU_CLOCKS}
  pcie_link_width pcie_link_speed padding u32 gfx_activity_acc mem_activity_acc u16 temperature_hbm*4`;

const MI300_SENSORS = `u16 temperature_hotspot temperature_mem temperature_vrsoc curr_socket_power
  average_gfx_activity average_umc_activity`;
const MI300_COUNTERS = 'u64 energy_accumulator system_clock_counter';
const MI300_RESIDENCY = `u32 accumulation_counter ${each('$&_residency_acc', 'prochot ppt socket_thm vr_thm hbm_thm')}`;
const MI300_LINKS = `u32 gfxclk_lock_status u16 pcie_link_width pcie_link_speed xgmi_link_width xgmi_link_speed
  u32 gfx_activity_acc mem_activity_acc u64 pcie_bandwidth_acc pcie_bandwidth_inst pcie_l0_to_recov_count_acc
  pcie_replay_count_acc pcie_replay_rover_count_acc`;
const MI300_NAKS = 'u32 pcie_nak_sent_count_acc pcie_nak_rcvd_count_acc';
const MI300_XGMI = 'u64 xgmi_read_data_acc*8 xgmi_write_data_acc*8';
const MI300_CLOCKS = 'u16 current_gfxclk*8 current_socclk*4 current_vclk0*4 current_dclk0*4 current_uclk';
const MI300_TAIL = `u64 firmware_timestamp ${MI300_CLOCKS}`;
const MI300_SINCE_1_7 = `${MI300_SENSORS} u64 mem_max_bandwidth ${MI300_COUNTERS} ${MI300_RESIDENCY} ${MI300_LINKS}
  ${MI300_NAKS} ${MI300_XGMI} u16 xgmi_link_status*8 padding ${MI300_TAIL}`;

const partitionBusy = (jpegEngines: number): string =>
  `u32 gfx_busy_inst*8 u16 jpeg_busy*${jpegEngines} vcn_busy*4 u64 gfx_busy_acc*8`;
const PARTITION_STATS = `${partitionBusy(40)} gfx_below_host_limit_ppt_acc*8 gfx_below_host_limit_thm_acc*8
  gfx_low_utilization_acc*8 gfx_below_host_limit_total_acc*8`;

/** Eight nested structs, whose members are named `xcp0.gfx_busy_inst` and so on. Each is aligned as a u64. */
function partitionStructs(members: string): string {
  const structs = [0, 1, 2, 3, 4, 5, 6, 7].map((at) => `u64 padding*0 ${members.replace(/\w+\*/g, `xcp${at}.$&`)}`);
  return `u16 num_partition ${structs.join(' ')} u32 pcie_lc_perf_other_end_recovery`;
}

const APU_SENSORS = `u16 temperature_gfx temperature_soc temperature_core*8 temperature_l3*2
  average_gfx_activity average_mm_activity`;
const APU_CLOCK_NAMES = 'gfxclk socclk uclk fclk vclk dclk';
const APU_POWER_AND_CLOCKS = `u16 ${each('average_$&_power', 'socket cpu soc gfx')} average_core_power*8
  ${each('average_$&_frequency', APU_CLOCK_NAMES)} ${each('current_$&', APU_CLOCK_NAMES)}
  current_coreclk*8 current_l3clk*2 u32 throttle_status u16 fan_pwm`;
const V2_1 = `${APU_SENSORS} u64 system_clock_counter ${APU_POWER_AND_CLOCKS} padding*3`;
const V2_3 = `${V2_1} u64 indep_throttle_status u16 ${each('average_temperature_$&', 'gfx soc core*8 l3*2')}`;

const DECLARATIONS: Record<string, () => string> = {
  '1.0': () => `u64 system_clock_counter ${DGPU_SENSORS} u32 energy_accumulator ${DGPU_CLOCKS}
    u8 pcie_link_width pcie_link_speed`,
  '1.1': () => V1_1,
  '1.2': () => `${V1_1} u64 firmware_timestamp`,
  '1.3': () =>
    `${V1_1} u64 firmware_timestamp u16 voltage_soc voltage_gfx voltage_mem padding u64 indep_throttle_status`,
  '1.4': () => `${MI300_SENSORS} vcn_activity*4 ${MI300_COUNTERS} u32 throttle_status ${MI300_LINKS} ${MI300_XGMI}
    ${MI300_TAIL} padding`,
  '1.5': () => `${MI300_SENSORS} vcn_activity*4 jpeg_activity*32 ${MI300_COUNTERS} u32 throttle_status ${MI300_LINKS}
    ${MI300_NAKS} ${MI300_XGMI} ${MI300_TAIL} padding`,
  '1.6': () => `${MI300_SENSORS} ${MI300_COUNTERS} ${MI300_RESIDENCY} ${MI300_LINKS} ${MI300_NAKS} ${MI300_XGMI}
    ${MI300_TAIL} ${partitionStructs(partitionBusy(32))}`,
  '1.7': () => `${MI300_SINCE_1_7} ${partitionStructs(`${partitionBusy(32)} gfx_below_host_limit_acc*8`)}`,
  '1.8': () => `${MI300_SINCE_1_7} ${partitionStructs(PARTITION_STATS)}`,
  '2.0': () => `u64 system_clock_counter ${APU_SENSORS} ${APU_POWER_AND_CLOCKS} padding`,
  '2.1': () => V2_1,
  '2.2': () => `${V2_1} u64 indep_throttle_status`,
  '2.3': () => V2_3,
  '2.4': () => `${V2_3} ${each('average_$&_voltage', 'cpu soc gfx')} ${each('average_$&_current', 'cpu soc gfx')}`,
  '3.0': () => `u16 temperature_gfx temperature_soc temperature_core*16 temperature_skin
    average_gfx_activity average_vcn_activity average_ipu_activity*8 average_core_c0_activity*16
    average_dram_reads average_dram_writes average_ipu_reads average_ipu_writes u64 system_clock_counter
    u32 average_socket_power u16 average_ipu_power u32 ${each('average_$&_power', 'apu gfx dgpu all_core')}
    u16 average_core_power*16 average_sys_power stapm_power_limit current_stapm_power_limit
    ${each('average_$&_frequency', 'gfxclk socclk vpeclk ipuclk fclk vclk uclk mpipu')}
    current_coreclk*16 current_core_maxfreq current_gfx_maxfreq
    u32 ${each('throttle_residency_$&', 'prochot spl fppt sppt thm_core thm_gfx thm_soc')} time_filter_alphavalue`,
  'partition 1.0': () => `${MI300_CLOCKS} padding ${PARTITION_STATS}`,
};

export function slotAt(offset: number, type: SlotType, count: number): Slot {
  return { offset, bytes: (Number(type.slice(1)) / 8) as Slot['bytes'], signed: type[0] === 's', count };
}

const alignUp = (offset: number, to: number): number => Math.ceil(offset / to) * to;

/** Lays the members out as a C compiler does on x86-64. */
function compile(declaration: string): Layout {
  const slots = new Map<string, Slot>();
  let type = slotAt(0, 'u8', 1);
  let offset = HEADER_BYTES;
  for (const word of declaration.split(/\s+/)) {
    if (SLOT_TYPES.includes(word as SlotType)) {
      type = slotAt(0, word as SlotType, 1);
      continue;
    }
    const [name = '', count = '1'] = word.split('*');
    const slot = { offset: alignUp(offset, type.bytes), bytes: type.bytes, signed: type.signed, count: Number(count) };
    if (name !== 'padding') slots.set(name, slot);
    offset = slot.offset + slot.bytes * slot.count;
  }
  return { size: alignUp(offset, 8), slots };
}

const compiled = new Map<string, Layout>();

/** The layout of a version such as "1.3" or "partition 1.0", if it is a known one with fixed members. */
export function fixedLayout(version: string): Layout | undefined {
  const declaration = DECLARATIONS[version];
  if (declaration && !compiled.has(version)) compiled.set(version, compile(declaration()));
  return compiled.get(version);
}

/** These versions are a count and then tagged records. */
export const SELF_DESCRIBING = ['1.9', 'partition 1.1'];

/** The members of a self-describing table, by record id. */
export const RECORD_NAMES =
  `temperature_hotspot temperature_mem temperature_vrsoc curr_socket_power average_gfx_activity
  average_umc_activity mem_max_bandwidth energy_accumulator system_clock_counter accumulation_counter
  prochot_residency_acc ppt_residency_acc socket_thm_residency_acc vr_thm_residency_acc hbm_thm_residency_acc
  gfxclk_lock_status pcie_link_width pcie_link_speed xgmi_link_width xgmi_link_speed gfx_activity_acc mem_activity_acc
  pcie_bandwidth_acc pcie_bandwidth_inst pcie_l0_to_recov_count_acc pcie_replay_count_acc pcie_replay_rover_count_acc
  pcie_nak_sent_count_acc pcie_nak_rcvd_count_acc xgmi_read_data_acc xgmi_write_data_acc xgmi_link_status
  firmware_timestamp current_gfxclk current_socclk current_vclk0 current_dclk0 current_uclk num_partition
  pcie_lc_perf_other_end_recovery gfx_busy_inst jpeg_busy vcn_busy gfx_busy_acc gfx_below_host_limit_ppt_acc
  gfx_below_host_limit_thm_acc gfx_low_utilization_acc gfx_below_host_limit_total_acc
  temperature_hbm temperature_mid temperature_aid temperature_xcd`.split(/\s+/);
