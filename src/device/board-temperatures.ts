// The tables under board/, from Linux, drivers/gpu/drm/amd/include/kgd_pp_interface.h.
import { valueOr } from '../core/reading.js';
import type { GpuReader } from './reader.js';

const HEADER_BYTES = 16;

/** Each run of a table: how many entries it has, and its sensors by id. */
const TABLES = {
  baseboard: [
    [
      32,
      `ubb_fpga ubb_front ubb_back ubb_oam7 ubb_ibc ubb_ufpga ubb_oam1 oam_0_1_hsc oam_2_3_hsc oam_4_5_hsc oam_6_7_hsc
      ubb_fpga_0v72_vr ubb_fpga_3v3_vr retimer_0_1_2_3_1v2_vr retimer_4_5_6_7_1v2_vr retimer_0_1_0v9_vr
      retimer_4_5_0v9_vr retimer_2_3_0v9_vr retimer_6_7_0v9_vr oam_0_1_2_3_3v3_vr oam_4_5_6_7_3v3_vr ibc_hsc ibc`,
    ],
  ],
  gpuboard: [
    [
      12,
      'node_retimer_x node_oam_x_ibc node_oam_x_ibc_2 node_oam_x_vdd18_vr node_oam_x_04_hbm_b_vr node_oam_x_04_hbm_d_vr',
    ],
    [
      13,
      `vddcr_vdd0 vddcr_vdd1 vddcr_vdd2 vddcr_vdd3 vddcr_soc_a vddcr_soc_c vddcr_socio_a vddcr_socio_c vdd_085_hbm
      vddcr_11_hbm_b vddcr_11_hbm_d vdd_usr vddio_11_e32`,
    ],
  ],
} as const;

/** Degrees by sensor. An entry has its sensor's id in the top byte, and an unused one is all ones or zero. */
export function readBoardTemperatures(reader: GpuReader, board: keyof typeof TABLES): Record<string, number> {
  const bytes = valueOr(reader.bytes(`board/${board}_temp`), Buffer.alloc(0));
  const degrees: Record<string, number> = {};
  let offset = HEADER_BYTES;
  for (const [entries, sensors] of TABLES[board]) {
    const names = sensors.split(/\s+/);
    for (let at = 0; at < entries && offset + 4 <= bytes.length; at++, offset += 4) {
      const name = names[bytes.readUInt8(offset + 3)];
      if (name && bytes.readUInt32LE(offset) !== 0) degrees[name] = bytes.readIntLE(offset, 3);
    }
  }
  return degrees;
}
