import { isMissing } from '../../core/reading.js';
import { DEVICE_INFO, VRAM_TYPES } from '../../hardware/drm-info.js';
import { readKfdEntries } from '../kfd.js';
import { absent } from '../reader.js';
import { deviceInfo } from './drm-info.js';
import { FIXED, field, member, numberFile, refine, type Source, STEADY, textFile, unlessZero } from './field.js';

const GIGA = 1e9;

const size = (name: string): Source<number> => numberFile(`mem_info_${name}`);

// Partitions divide the memory among them. On an APU, KFD's bank is system memory and not the carve-out.
const kfdBanks: Source<number> = {
  from: 'KFD memory bank',
  read({ host, gpu }) {
    const banks = gpu.integrated
      ? []
      : gpu.partitions.flatMap(({ kfd_node }) => readKfdEntries(host, kfd_node, 'mem_banks'));
    return banks.reduce((sum, bank) => sum + (bank.get('size_in_bytes') ?? 0), 0) || absent(this.from);
  },
};

const total = size('vram_total');
const free = refine(size('vram_used'), (used, reader) => {
  const all = total.read(reader);
  return isMissing(all) ? all : Math.max(0, all - used);
});

export const MEMORY_FIELDS = {
  vram_used_bytes: field('Video memory in use', [size('vram_used')]),
  vram_free_bytes: field('Video memory not in use', [free]),
  vram_total_bytes: field('Video memory, or the carve-out of an APU', [total, kfdBanks], FIXED),
  visible_vram_used_bytes: field('Video memory in use that the CPU can address', [size('vis_vram_used')]),
  visible_vram_total_bytes: field('Video memory that the CPU can address', [size('vis_vram_total')], FIXED),
  gtt_used_bytes: field('System memory that the GPU has mapped', [size('gtt_used')]),
  gtt_total_bytes: field('System memory that the GPU may map', [size('gtt_total')], FIXED),
  vram_vendor: field('Maker of the video memory', [textFile('mem_info_vram_vendor')], FIXED),
  vram_bandwidth_bytes_per_s: field(
    'Peak bandwidth of the video memory',
    [refine(unlessZero(member('mem_max_bandwidth')), (gigabytes) => gigabytes * GIGA)],
    STEADY,
  ),
  vram_type: field(
    'Kind of video memory',
    [refine(deviceInfo(DEVICE_INFO.vramType), (type) => (type > 0 ? VRAM_TYPES[type] : undefined))],
    { pace: 'ioctl' },
  ),
  vram_width_bits: field('Width of the memory bus', [unlessZero(deviceInfo(DEVICE_INFO.vramWidth))], { pace: 'ioctl' }),
};
