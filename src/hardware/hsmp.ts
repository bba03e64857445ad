// The mailbox of an EPYC socket's management processor, from Linux, arch/x86/include/uapi/asm/amd_hsmp.h.

export const HSMP_DEVICE = '/dev/hsmp';
export const HSMP_REQUEST = 0xc02cf800;

/** `struct hsmp_message`. The reply overwrites the arguments. */
export const HSMP_MESSAGE = { size: 44, id: 0, argumentCount: 4, replyCount: 6, words: 8, socket: 40 };

/** Turns a message that sets a value into one that asks for it. */
export const HSMP_ASK = 2 ** 31;

/** Each message's id, and how many words it takes and gives. */
export const HSMP_MESSAGES = {
  smu_version: [0x02, 0, 1],
  protocol_version: [0x03, 0, 1],
  power: [0x04, 0, 1],
  set_power_limit: [0x05, 1, 0],
  power_limit: [0x06, 0, 1],
  power_limit_max: [0x07, 0, 1],
  set_core_boost: [0x08, 1, 0],
  set_socket_boost: [0x09, 1, 0],
  core_boost: [0x0a, 1, 1],
  prochot: [0x0b, 0, 1],
  set_xgmi_width: [0x0c, 1, 0],
  set_fabric_pstate: [0x0d, 1, 0],
  set_fabric_auto: [0x0e, 0, 0],
  fabric_and_memory_clocks: [0x0f, 0, 2],
  core_clock_limit: [0x10, 0, 1],
  c0_percent: [0x11, 0, 1],
  set_nbio_levels: [0x12, 1, 0],
  nbio_levels: [0x13, 1, 1],
  ddr_bandwidth: [0x14, 0, 1],
  temperature: [0x15, 0, 1],
  dimm_temperature_range: [0x16, 1, 1],
  dimm_power: [0x17, 1, 1],
  dimm_temperature: [0x18, 1, 1],
  socket_clock_limit: [0x19, 0, 1],
  core_active_limit: [0x1a, 1, 1],
  rails_power: [0x1b, 0, 1],
  clock_range: [0x1c, 0, 1],
  io_bandwidth: [0x1d, 1, 1],
  xgmi_bandwidth: [0x1e, 1, 1],
  set_gmi3_width: [0x1f, 1, 0],
  set_pcie_rate: [0x20, 1, 1],
  power_mode: [0x21, 1, 1],
  set_fabric_pstate_range: [0x22, 1, 0],
  table_version: [0x23, 0, 1],
  xgmi_pstate_range: [0x26, 1, 0],
  rail_policy: [0x27, 1, 1],
  fabric_cstate: [0x28, 1, 1],
  pc6: [0x29, 1, 1],
  cc6: [0x2a, 1, 1],
  energy_units: [0x30, 0, 1],
  core_energy: [0x31, 1, 2],
  socket_energy: [0x32, 0, 2],
  dimm_register: [0x33, 1, 1],
  ccd_power: [0x34, 1, 1],
  tdelta: [0x35, 0, 1],
  regulator_temperature: [0x36, 1, 1],
  enabled_commands: [0x37, 1, 3],
  floor_limit: [0x38, 1, 1],
  set_dimm_register: [0x39, 1, 0],
  sdps_limit: [0x3a, 1, 1],
} as const;

export type HsmpMessage = keyof typeof HSMP_MESSAGES;

/**
 * `struct hsmp_metric_table`, which is packed to four bytes. A row is a size in bytes, the fraction bits of its fixed
 * point, a unit, and members. `name*4` is an array.
 */
export const HSMP_TABLE: [bytes: 4 | 8, fractionBits: number, unit: string, members: string][] = [
  [4, 0, '', 'accumulation_counter'],
  [4, 10, '°C', 'max_socket_temperature max_vr_temperature max_hbm_temperature'],
  [8, 10, '°C', 'max_socket_temperature_acc max_vr_temperature_acc max_hbm_temperature_acc'],
  [4, 10, 'W', 'socket_power_limit max_socket_power_limit socket_power'],
  [8, 0, '', 'timestamp_raw'],
  [8, 16, 'J', 'socket_energy_acc ccd_energy_acc xcd_energy_acc aid_energy_acc hbm_energy_acc'],
  [4, 10, 'GHz', 'cclk_frequency_limit'],
  [4, 10, 'MHz', 'gfxclk_frequency_limit fclk_frequency uclk_frequency'],
  [4, 10, 'MHz', 'socclk_frequency*4 vclk_frequency*4 dclk_frequency*4 lclk_frequency*4'],
  [8, 10, 'MHz', 'gfxclk_frequency_acc*8'],
  [8, 10, 'GHz', 'cclk_frequency_acc*96'],
  [4, 10, 'GHz', 'max_cclk_frequency min_cclk_frequency'],
  [4, 10, 'MHz', 'max_gfxclk_frequency min_gfxclk_frequency fclk_frequency_table*4 uclk_frequency_table*4'],
  [4, 10, 'MHz', 'socclk_frequency_table*4 vclk_frequency_table*4 dclk_frequency_table*4 lclk_frequency_table*4'],
  [4, 0, '', 'max_lclk_dpm_range min_lclk_dpm_range'],
  [4, 10, '', 'xgmi_width'],
  [4, 10, 'Gbps', 'xgmi_bitrate'],
  [8, 10, 'Gbps', 'xgmi_read_bandwidth_acc*8 xgmi_write_bandwidth_acc*8'],
  [4, 10, '%', 'socket_c0_residency socket_gfx_busy hbm_bandwidth_utilization'],
  [8, 10, '', 'socket_c0_residency_acc socket_gfx_busy_acc'],
  [8, 10, 'Gbps', 'hbm_bandwidth_acc'],
  [4, 10, 'Gbps', 'max_hbm_bandwidth'],
  [8, 10, '', 'dram_bandwidth_utilization_acc'],
  [8, 10, 'Gbps', 'pcie_bandwidth_acc*4'],
  [4, 0, '', 'prochot_residency_acc ppt_residency_acc socket_thm_residency_acc vr_thm_residency_acc'],
  [4, 0, '', 'hbm_thm_residency_acc spare'],
  [4, 10, 'MHz', 'gfxclk_frequency*8'],
];
