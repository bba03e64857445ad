import { hex } from '../core/units.js';
import { AMDGPU_INFO_REQUEST, DEVICE_INFO, INFO_ARGUMENT, VBIOS_INFO } from '../hardware/drm-info.js';
import type { Ioctl } from '../host/host.js';
import type { Refusal } from '../host/tree-host.js';
import { type Driver, INVALID } from './driver.js';
import { addErrorRecords } from './error-records.js';
import type { SimulatedGpu } from './gpu.js';
import { addHsmp } from './hsmp.js';
import { addClockSettings, addFanCurve } from './overdrive.js';
import { addSettings } from './settings.js';
import { fanRpm, gfxMillivolts, gpuMetrics, partitionMetrics, times } from './tables.js';

export const RENDER_GROUP = 110;
export const DEVICE_NODE = { kind: 'device', mode: 0o660, gid: RENDER_GROUP } as const;
const FIRMWARE = { mec: 0xb1, rlc: 0x41, sdma: 0x18, smc: 0x557f00, sos: 0x360054, vcn: 0x911d001 };

const milli = (degrees: number): number => Math.round(degrees) * 1000;
const starred = (rows: string[], current: number): string =>
  rows.map((row, at) => `${at}: ${row}${at === current ? ' *' : ''}`).join('\n');

export const numaNodeOf = ({ index, model }: SimulatedGpu): number =>
  Math.floor(index / 4) * Number(model.kind === 'instinct');

function addIdentity({ tree, gpu, path }: Driver): void {
  const { model, bdf } = gpu;
  const isInstinct = model.kind === 'instinct';
  tree.putFiles(path, {
    uevent: `DRIVER=amdgpu\nPCI_ID=1002:${hex(model.deviceId, 4).toUpperCase()}\nPCI_SLOT_NAME=${bdf}`,
    vendor: '0x1002',
    device: `0x${hex(model.deviceId, 4)}`,
    revision: `0x${hex(model.revision, 2)}`,
    subsystem_vendor: '0x1002',
    subsystem_device: `0x${hex(model.deviceId, 4)}`,
    class: isInstinct ? '0x120000' : '0x030000',
    numa_node: isInstinct ? numaNodeOf(gpu) : -1,
    local_cpulist: isInstinct ? ['0-47', '48-95'][numaNodeOf(gpu)] : '0-31',
    max_link_speed: `${model.pcieGtPerS.toFixed(1)} GT/s PCIe`,
    max_link_width: 16,
    unique_id: model.kind === 'apu' ? undefined : gpu.serial,
    vbios_version: model.vbios,
    'power/runtime_status': gpu.has('suspend') ? 'suspended' : 'active',
    mem_info_vram_total: model.vramBytes,
    mem_info_vram_used: gpu.vramUsed(),
    mem_info_vis_vram_total: model.vramBytes,
    mem_info_vis_vram_used: gpu.vramUsed(),
    mem_info_gtt_total: model.gttBytes,
    mem_info_gtt_used: (20 + 64 * gpu.jobs.length) << 20,
    mem_info_vram_vendor: model.kind === 'apu' ? undefined : 'samsung',
    ...Object.fromEntries(
      Object.entries(FIRMWARE).map(([block, version]) => [`fw_version/${block}_fw_version`, `0x${hex(version, 8)}`]),
    ),
    ...(isInstinct && {
      serial_number: `SIMULATED${gpu.index}`,
      product_name: 'Simulated OAM',
      xgmi_physical_id: gpu.index,
      // Port n leads to the GPU n places on. The hive numbers its GPUs from 1.
      xgmi_port_num: times(
        7,
        (at) => `0${gpu.index + 1}:0${at + 1} ->  0${((gpu.index + at + 1) % 8) + 1}:0${7 - at}`,
      ).join('\n'),
    }),
  });
  tree.put(`${path}/driver`, { link: '/sys/bus/pci/drivers/amdgpu' });
  tree.put(`/sys/bus/pci/devices/${bdf}`, { link: path });
  tree.put(`/sys/bus/pci/drivers/amdgpu/${bdf}`, { link: path });
}

function addSensors({ gpu, path, sensors }: Driver, hwmon: string): void {
  const { model } = gpu;
  const mhz = (levels: number[]): string[] => levels.map((level) => `${level}Mhz`);
  sensors(path, {
    gpu_metrics: () => gpuMetrics(gpu),
    gpu_busy_percent: () => Math.round(100 * gpu.load()),
    pp_dpm_sclk: () => starred(mhz([model.gfxMhz[0], gpu.gfxMhz(), model.gfxMhz[1]]), 1),
    pp_dpm_mclk: () => starred(mhz(model.memoryMhz), model.memoryMhz.indexOf(gpu.memoryMhz())),
    current_link_speed: () => `${gpu.pcieLink().gtPerS.toFixed(1)} GT/s PCIe`,
    current_link_width: () => gpu.pcieLink().lanes,
  });
  const temperature = (number: number, label: string, read: () => number, critical?: number): void =>
    sensors(hwmon, {
      [`temp${number}_input`]: () => milli(read()),
      [`temp${number}_label`]: () => label,
      ...(critical && {
        [`temp${number}_crit`]: () => milli(critical),
        [`temp${number}_emergency`]: () => milli(critical + 10),
      }),
    });
  sensors(hwmon, {
    name: () => 'amdgpu',
    [model.kind === 'radeon' ? 'power1_average' : 'power1_input']: () => Math.round(gpu.powerW()) * 1e6,
    power1_label: () => 'PPT',
    freq1_input: () => gpu.gfxMhz() * 1e6,
    freq1_label: () => 'sclk',
  });
  if (model.kind !== 'instinct')
    temperature(1, 'edge', () => gpu.hotspotC() - 11, model.kind === 'radeon' ? 100 : undefined);
  if (model.kind === 'apu') return;
  temperature(2, 'junction', () => gpu.hotspotC(), 100);
  temperature(3, 'mem', () => gpu.memoryC(), 105);
  sensors(hwmon, { freq2_input: () => gpu.memoryMhz() * 1e6, freq2_label: () => 'mclk' });
  sensors(path, {
    mem_busy_percent: () => Math.round(55 * gpu.load()),
    pcie_replay_count: () => Math.round(gpu.counter('pcieReplays')),
  });
  if (model.kind !== 'radeon') return;
  sensors(hwmon, {
    in0_input: () => gfxMillivolts(gpu),
    in0_label: () => 'vddgfx',
    fan1_input: () => fanRpm(gpu),
    fan1_max: () => 3300,
    pwm1: () => Math.round((fanRpm(gpu) / 3300) * 255),
    pwm1_enable: () => 2,
  });
}

function addReliability({ gpu, path, sensors }: Driver): void {
  const uncorrectable = gpu.count('ecc-uncorrectable');
  const pages = times(Math.min(uncorrectable, 128), (at) => `0x${hex(0x2f1c00 + at, 8)} : 0x00001000 : P\n`);
  sensors(`${path}/ras`, {
    umc_err_count: () => `ue: ${uncorrectable}\nce: ${gpu.count('ecc')}\nde: 0`,
    gfx_err_count: () => 'ue: 0\nce: 0',
    sdma_err_count: () => 'ue: 0\nce: 0',
    mmhub_err_count: () => 'ue: 0\nce: 0',
    xgmi_wafl_err_count: () => `ue: ${gpu.count('xgmi')}\nce: 0`,
    gpu_vram_bad_pages: () => Buffer.from(pages.join('')),
  });
}

function answerInfo({ model }: SimulatedGpu, { request, argument, reply }: Ioctl): Buffer | Refusal {
  if (request !== AMDGPU_INFO_REQUEST || !reply) return INVALID;
  const query = argument.readUInt32LE(INFO_ARGUMENT.query);
  const bytes = Buffer.alloc(Math.max(DEVICE_INFO.size, VBIOS_INFO.size));
  if (query === DEVICE_INFO.query) {
    bytes.writeUInt32LE(model.computeUnits, DEVICE_INFO.computeUnits);
    bytes.writeUInt32LE(model.vram.type, DEVICE_INFO.vramType);
    bytes.writeUInt32LE(model.vram.width, DEVICE_INFO.vramWidth);
  } else if (query === VBIOS_INFO.query) {
    bytes.write('Simulated VBIOS', VBIOS_INFO.name[0]);
    bytes.write(model.vbios, VBIOS_INFO.partNumber[0]);
    bytes.write('022.040.003.043.000001', VBIOS_INFO.version[0]);
    bytes.write('2025/06/01 12:00', VBIOS_INFO.date[0]);
  } else return INVALID;
  return bytes.subarray(0, reply.size);
}

function addDrmNodes({ tree, gpu, path, sensors }: Driver): void {
  for (let partition = 0; partition < gpu.model.xcds; partition++) {
    const minor = gpu.renderMinor(partition);
    const device = partition === 0 ? path : `/sys/devices/platform/amdgpu_xcp_${minor - 129 - gpu.index}`;
    for (const name of [`card${minor - 128}`, `renderD${minor}`]) {
      tree.put(`${device}/drm/${name}/device`, { link: device });
      tree.put(`/sys/class/drm/${name}`, { link: `${device}/drm/${name}` });
      tree.put(`/dev/dri/${name}`, { facts: DEVICE_NODE, ioctl: (call) => answerInfo(gpu, call) });
    }
    if (gpu.model.kind === 'instinct' && partition < gpu.partitions) {
      sensors(`${device}/xcp`, { xcp_metrics: () => partitionMetrics(gpu, partition) });
    }
  }
}

/** One GPU's PCI folder, with its DRM and hwmon entries. `all` are the GPUs that share its baseboard. */
export function addDeviceFiles(driver: Driver, all: readonly SimulatedGpu[]): void {
  const { gpu, path } = driver;
  const hwmon = `${path}/hwmon/hwmon${gpu.index + 1}`;
  addIdentity(driver);
  addSensors(driver, hwmon);
  addSettings(driver, hwmon);
  addClockSettings(driver);
  if (gpu.model.kind === 'radeon') addFanCurve(driver);
  addDrmNodes(driver);
  if (gpu.model.kind === 'instinct') {
    addReliability(driver);
    addErrorRecords(driver);
    if (gpu.index === 0) addHsmp(driver);
  }
  if (gpu.model.table === '1.9' && gpu.index === 0) {
    driver.sensors(`${path}/board`, {
      baseboard_power: () => Math.round(all.reduce((sum, each) => sum + each.powerW(), 300)),
      baseboard_power_limit: () => 12_000,
    });
  }
}
