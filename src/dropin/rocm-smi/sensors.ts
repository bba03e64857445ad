import { isMissing } from '../../core/reading.js';
import { readPcieTraffic } from '../../device/fields/links.js';
import { choice } from '../argparse.js';
import type { Device } from '../device.js';
import { float, type Line, type Section } from './log.js';

const MILLI = 1e3;
const MICRO = 1e6;
const MEMORIES = { VRAM: 'vram', VIS_VRAM: 'visible_vram', GTT: 'gtt' } as const;
const XGMI_ERRORS = ['No errors', 'Single error', 'Multiple errors'];

/** The lines whose values there are, or undefined if that leaves none. */
export function known(...lines: [key: string, value: string | number | undefined][]): Line[] | undefined {
  const present = lines.filter(([, value]) => value !== undefined);
  return present.length > 0 ? present : undefined;
}

export const temperatures = (device: Device): [name: string, degrees: number | undefined][] => [
  ['edge', device.sensor('hwmon/temp1_input', MILLI, 'temperature_edge_c')],
  ['junction', device.sensor('hwmon/temp2_input', MILLI, 'temperature_hotspot_c')],
  ['memory', device.sensor('hwmon/temp3_input', MILLI, 'temperature_memory_c')],
  ...(device.field('temperature_hbm_c') ?? []).map((degrees, at): [string, number | undefined] => [
    `HBM ${at}`,
    degrees ?? undefined,
  ]),
];

/** Newer chips measure the power of the moment, and older ones an average. */
export function powerOf(device: Device): { isCurrent: boolean; watts: number | undefined } {
  const { reader, table } = device;
  const isAveraged = reader.has('hwmon/power1_average') && device.text('hwmon/power1_label') !== 'PPT';
  const isCurrent = (reader.has('hwmon/power1_input') && !isAveraged) || Boolean(table?.has('curr_socket_power'));
  return { isCurrent, watts: device.sensor(`hwmon/power1_${isCurrent ? 'input' : 'average'}`, MICRO, 'power_w') };
}

export const busyPercent = (device: Device): number | undefined => {
  const percent = device.sensor('gpu_busy_percent', 1, 'gfx_activity_percent');
  return percent && Math.round(percent);
};

export function vramPercent(device: Device): number | undefined {
  const { total, used } = device.memory('vram');
  return total && used !== undefined ? Math.floor((100 * used) / total) : undefined;
}

export function fanOf(device: Device): { level: number | undefined; percent: number | undefined } {
  const level = device.number('hwmon/pwm1');
  return { level, percent: level && (100 * level) / (device.number('hwmon/pwm1_max') || 255) };
}

function fanLines(device: Device, _: string[], isText: boolean): Line[] | undefined {
  const { level, percent } = fanOf(device);
  const rounded = percent && Math.round(percent);
  const rpm = device.field('fan_speed_rpm');
  if (!isText) return known(['Fan speed (level)', level], ['Fan speed (%)', rounded], ['Fan RPM', rpm]);
  return known(['Fan Level', level === undefined ? undefined : `${level} (${rounded}%)`], ['Fan RPM', rpm]);
}

function memoryLines(device: Device, wanted: string[]): Line[] {
  const names = wanted.some((name) => name.toLowerCase() === 'all') ? Object.keys(MEMORIES) : wanted;
  return names.flatMap((name): Line[] => {
    const { total, used } = device.memory(choice(name, MEMORIES));
    return [
      [`${name.toUpperCase()} Total Memory (B)`, total],
      [`${name.toUpperCase()} Total Used Memory (B)`, used],
    ];
  });
}

const memoryUseLines = (device: Device): Line[] => [
  ['GPU Memory Allocated (VRAM%)', vramPercent(device)],
  ...(known(['GPU Memory Read/Write Activity (%)', device.sensor('mem_busy_percent', 1, 'memory_activity_percent')]) ??
    []),
  ['Memory Activity', device.table?.value('mem_activity_acc')],
  ...(known([
    'Avg. Memory Bandwidth',
    device.table?.format === 1 ? device.table.value('average_mm_activity') : undefined,
  ]) ?? []),
];

function energyLines(device: Device): Line[] | undefined {
  const joules = device.field('energy_j');
  if (joules === undefined) return undefined;
  return [
    ['Energy counter', String(device.table?.exact('energy_accumulator') || Math.round(joules * 2 ** 16))],
    ['Accumulated Energy (uJ)', float(Number((joules * MICRO).toFixed(2)))],
  ];
}

export const SENSORS = {
  temperature: {
    help: 'temperatures',
    title: 'Temperature',
    inAll: true,
    each: (device) =>
      known(
        ...temperatures(device).map(([name, degrees]): [string, string | undefined] => [
          `Temperature (Sensor ${name}) (C)`,
          float(degrees),
        ]),
      ),
  },
  fan: { help: 'the speed of the fan', title: 'Current Fan Metric', inAll: true, each: fanLines },
  powerCap: {
    help: 'the power cap',
    title: 'Power Cap',
    inAll: true,
    each: (device) => known(['Max Graphics Package Power (W)', float(device.field('power_cap_w'))]),
  },
  power: {
    help: 'the power drawn',
    title: 'Power Consumption',
    inAll: true,
    each(device) {
      const { isCurrent, watts } = powerOf(device);
      return known([`${isCurrent ? 'Current Socket' : 'Average'} Graphics Package Power (W)`, float(watts)]);
    },
  },
  use: {
    help: 'how busy the GPU is',
    title: '% time GPU is busy',
    inAll: true,
    each: (device) =>
      known(['GPU use (%)', busyPercent(device)], ['GFX Activity', device.table?.value('gfx_activity_acc')]),
  },
  memoryUse: {
    help: 'how full and how busy the memory is',
    title: 'Current Memory Use',
    inAll: true,
    each: memoryUseLines,
  },
  pcieTraffic: {
    help: 'PCIe traffic',
    title: 'Measured PCIe Bandwidth',
    each(device) {
      const traffic = readPcieTraffic(device.reader);
      const bytes = isMissing(traffic) ? device.field('pcie_traffic_bytes_per_s') : traffic.sent + traffic.received;
      return known([
        'Estimated maximum PCIe bandwidth over the last second (MB/s)',
        bytes === undefined ? bytes : (bytes / 2 ** 20).toFixed(3),
      ]);
    },
  },
  replays: {
    help: 'PCIe packets sent again',
    title: 'PCIe Replay Counter',
    inAll: true,
    each: (device) => known(['PCIe Replay Count', device.sensor('pcie_replay_count', 1, 'pcie_replays')]),
  },
  voltage: {
    help: 'the voltage',
    title: 'Current voltage',
    inAll: true,
    each: (device) => known(['Voltage (mV)', device.sensor('hwmon/in0_input', 1, 'gfx_voltage_mv')]),
  },
  memory: {
    help: 'the size and use of vram, vis_vram, gtt or all',
    takes: 'TYPE ...',
    title: 'Memory Usage (Bytes)',
    each: memoryLines,
  },
  xgmiErrors: {
    help: 'XGMI errors since the last look',
    title: 'XGMI Error status',
    each(device, _, isText) {
      const count = device.number('xgmi_error');
      return known([
        'XGMI Error count',
        isText && count !== undefined ? `${count} (${XGMI_ERRORS[count]} detected since last read)` : count,
      ]);
    },
  },
  energy: { help: 'the energy used', title: 'Consumed Energy', inAll: true, each: energyLines },
  computePartition: {
    help: 'the compute partition',
    title: 'Current Compute Partition',
    inAll: true,
    each: (device) => known(['Compute Partition', device.field('compute_partition')]),
  },
  memoryPartition: {
    help: 'the memory partition',
    title: 'Current Memory Partition',
    inAll: true,
    each: (device) => known(['Memory Partition', device.field('memory_partition')]),
  },
} satisfies Record<string, Section>;
