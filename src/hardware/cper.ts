// Common Platform Error Records as amdgpu writes them, from Linux, drivers/gpu/drm/amd/include/amd_cper.h.

export const CPER_HEADER = {
  size: 128,
  revision: 4,
  signatureEnd: 6,
  sections: 10,
  severity: 12,
  length: 20,
  time: 24,
  platform: 32,
  creator: 64,
  notification: 80,
  id: 96,
  flags: 104,
  persistence: 108,
};

export const CPER_DESCRIPTOR = { size: 72, offset: 0, length: 4, flags: 12, type: 16 };
export const OVER_THRESHOLD_FLAG = 8;

export const CPER_SEVERITIES = ['non_fatal_uncorrected', 'fatal', 'non_fatal_corrected'] as const;

/** GUIDs, as their bytes lie in a record. */
export const CPER_NOTIFICATIONS = {
  MCE: 'fe6ff5e89c91c54cba8865abe14913bb',
  CMC: 'b18bce2dd7bd0e45b9ad9cf4ebd4f890',
  BOOT: '66a4613d40ab9a40a698f362d464b38f',
};

/** The kinds of section, with the places of the machine-check bank's registers in each. */
export const CPER_SECTIONS = {
  runtime: { guid: '780cac322326f64881a2ac691780551d', size: 272, status: 152, ipid: 184 },
  crash: { guid: '780cac322326f648b0d07365725fd6ae', size: 176, status: 144, ipid: 160 },
};
