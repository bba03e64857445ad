/** The blocks that count errors, in the order of the driver's `ras_block_string` (amdgpu_ras.c). */
export const RAS_BLOCKS = `umc sdma gfx mmhub athub pcie_bif hdp xgmi_wafl df smn sem mp0 mp1 fuse mca vcn jpeg ih
  mpio`.split(/\s+/);
