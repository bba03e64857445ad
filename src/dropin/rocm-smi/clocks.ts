import { type Level, type PcieLevel, parsePcieLevels } from '../../device/parse/levels.js';
import { clockLimits } from '../../device/parse/overdrive.js';
import type { Device } from '../device.js';
import { PROFILES, performanceLevel } from '../names.js';
import type { Line, Section } from './log.js';
import { known } from './sensors.js';

/** Each clock, and the field that has it where its file marks no level. */
export const CLOCKS = {
  dcefclk: undefined,
  fclk: 'fabric_clock_mhz',
  mclk: 'memory_clock_mhz',
  sclk: 'gfx_clock_mhz',
  socclk: 'soc_clock_mhz',
} as const;
type Clock = keyof typeof CLOCKS;

export function currentClock(device: Device, clock: Clock): { level: string | undefined; mhz: number } | undefined {
  const row = device.levels(clock)?.find(({ current }) => current);
  if (row) return { level: String(row.index ?? 'S'), mhz: row.mhz };
  const field = CLOCKS[clock];
  const mhz = field && device.field(field);
  return mhz === undefined ? undefined : { level: undefined, mhz: Math.round(mhz) };
}

const pcieLevels = (device: Device): PcieLevel[] => device.parsed('pp_dpm_pcie', parsePcieLevels) ?? [];
const pcieText = ({ speed_gt_per_s, lanes }: Omit<PcieLevel, keyof Level>): string =>
  `${speed_gt_per_s.toFixed(1)}GT/s x${lanes}`;

function currentLines(device: Device, _: string[], isText: boolean): Line[] {
  const clocks = (Object.keys(CLOCKS) as Clock[]).flatMap((clock): Line[] => {
    const now = currentClock(device, clock);
    if (!now) return [];
    if (isText) return [[`${clock} clock level: ${now.level ?? 'N/A'}`, `(${now.mhz}Mhz)`]];
    return [
      [`${clock} clock speed:`, `(${now.mhz}Mhz)`],
      [`${clock} clock level:`, now.level],
    ];
  });
  const pcie = pcieLevels(device).find(({ current }) => current) ?? {
    index: 'N/A',
    speed_gt_per_s: device.field('pcie_speed_gt_per_s') ?? 0,
    lanes: device.field('pcie_width_lanes') ?? 0,
  };
  return pcie.lanes > 0 ? [...clocks, ['pcie clock level', `${pcie.index} (${pcieText(pcie)})`]] : clocks;
}

function supportedLines(device: Device): Line[] {
  const table = (name: string, rows: { index: number | null; current: boolean; text: string }[]): Line[] =>
    rows.length === 0
      ? []
      : [
          `Supported ${name} frequencies on GPU${device.id}`,
          ...rows.map(({ index, current, text }): Line => [String(index ?? 'S'), `${text}${current ? ' *' : ''}`]),
          '',
        ];
  return [
    ...Object.keys(CLOCKS).flatMap((clock) =>
      table(clock, device.levels(clock)?.map((row) => ({ ...row, text: `${row.mhz}Mhz` })) ?? []),
    ),
    ...table(
      'PCIe',
      pcieLevels(device).map((row) => ({ ...row, text: pcieText(row) })),
    ),
  ];
}

function profileLines(device: Device): Line[] | undefined {
  const offered = device.field('power_profiles');
  return (
    offered &&
    PROFILES.filter((name) => offered.includes(name)).map((name, at) => {
      const star = name === device.field('power_profile') ? '*' : '';
      return `${at + 1}. Available power profile (#${PROFILES.indexOf(name) + 1} of 7): ${name.replaceAll('_', ' ')}${star}`;
    })
  );
}

function tableLines({ overdrive }: Device): Line[] | undefined {
  if (!overdrive) return undefined;
  const limits = ['sclk', 'mclk'].flatMap((clock) => {
    const ends = Object.values(clockLimits(overdrive, clock));
    const rows = ends.flatMap((mhz, at) => (mhz === undefined ? [] : `${at}: ${mhz}Mhz`));
    return rows.length > 0 ? [`OD_${clock.toUpperCase()}:`, ...rows] : [];
  });
  const ranges = ['SCLK', 'MCLK'].flatMap((clock) => {
    const range = overdrive.ranges.get(clock);
    return range ? `${clock}:     ${range[0]}Mhz        ${range[1]}Mhz` : [];
  });
  return ranges.length > 0 ? [...limits, 'OD_RANGE:', ...ranges] : limits;
}

const range = (clock: string): Section => ({
  help: `the limits of ${clock}`,
  title: `Show Valid ${clock} Range`,
  inAll: true,
  each({ overdrive }) {
    const { min, max } = overdrive ? clockLimits(overdrive, clock) : {};
    return min === undefined ? undefined : [[`Valid ${clock} range`, `${min}Mhz - ${max}Mhz`]];
  },
});

const overdriveLevel = (clock: string, name: string): Section => ({
  help: `the overdrive of ${clock}`,
  title: 'OverDrive Level',
  inAll: true,
  each: (device) => known([`${name} OverDrive value (%)`, device.number(`pp_${clock}_od`)]),
});

const curve = (device: Device) => device.overdrive?.tables.get('OD_VDDC_CURVE');

export const CLOCK_SECTIONS = {
  current: { help: 'the clocks now', title: 'Current clock frequencies', inAll: true, each: currentLines },
  graphics: {
    help: 'the graphics clock now',
    title: 'Current clock frequencies',
    each(device) {
      const now = currentClock(device, 'sclk');
      return now && [['sclk clock level', `${now.level ?? 'N/A'} (${now.mhz}Mhz)`]];
    },
  },
  level: {
    help: 'the performance level',
    title: 'Show Performance Level',
    inAll: true,
    each: (device) => [['Performance Level', performanceLevel(device) ?? 'n/a']],
  },
  overdrive: overdriveLevel('sclk', 'GPU'),
  memoryOverdrive: overdriveLevel('mclk', 'GPU Memory'),
  profiles: { help: 'the power profiles', title: 'Show Power Profiles', inAll: 'text', each: profileLines },
  supported: {
    help: 'the levels of each clock',
    title: 'Supported clock frequencies',
    inAll: 'text',
    each: supportedLines,
  },
  table: {
    help: 'the overdrive table',
    title: 'GPU Memory clock frequencies and voltages',
    inAll: 'text',
    each: tableLines,
  },
  graphicsRange: range('sclk'),
  memoryRange: range('mclk'),
  voltageRange: {
    help: 'the limits of the voltage curve',
    title: 'Show Valid voltage Range',
    inAll: true,
    each: (device) =>
      curve(device)?.map(({ index }) => {
        const volts = device.overdrive?.ranges.get(`VDDC_CURVE_VOLT[${index}]`);
        return `Region ${index}: Valid voltage range: ${volts ? `${volts[0]}mV - ${volts[1]}mV` : 'N/A'}`;
      }),
  },
  voltageCurve: {
    help: 'the voltage curve',
    title: 'Voltage Curve Points',
    inAll: true,
    each: (device) =>
      curve(device)?.map(({ index, values: [mhz, mv] }) => [`Voltage point ${index}`, `${mhz}Mhz ${mv}mV`]),
  },
} satisfies Record<string, Section>;
