import { type Driver, INVALID } from './driver.js';
import { times } from './tables.js';

const CURVE_POINTS = 5;
const FAN = { degrees: [25, 100], percent: [15, 100] } as const;
const RADEON_RANGES = { sclk: [500, 3000], mclk: [96, 1500] } as const;
const CLOCKS = ['sclk', 'mclk'] as const;

const within = (value: number, [min, max]: readonly [number, number]): boolean => value >= min && value <= max;

/** A file that gathers edits until "c" commits them, while "r" restores the defaults. */
function addStagedFile(
  { tree, gpu, path, sensors, set }: Driver,
  file: string,
  names: string[],
  show: () => string,
  edit: (words: string[]) => [name: string, value: string] | undefined,
  isOpen = true,
): void {
  sensors(path, { [file]: show });
  tree.put(`${path}/${file}`, {
    write(text) {
      if (!isOpen) return INVALID;
      const words = text.trim().split(/\s+/);
      if (words[0] !== 'c' && words[0] !== 'r') {
        const change = edit(words);
        return change ? set(`staged_${change[0]}`, change[1]) : INVALID;
      }
      for (const name of names) {
        set(name, words[0] === 'r' ? undefined : (gpu.setting(`staged_${name}`) ?? gpu.setting(name)));
        set(`staged_${name}`, undefined);
      }
      return undefined;
    },
  });
}

/** The settings that the performance level `auto` drops. */
export const FORCED_CLOCKS = CLOCKS.map((clock) => `${clock}_levels`);
export const CLOCK_LIMITS = CLOCKS.flatMap((clock) => [`${clock}_limit_0`, `${clock}_limit_1`]);

/** Clock levels and limits. Only a Radeon may pass its own range, and takes limits at any performance level. */
export function addClockSettings(driver: Driver): void {
  const { tree, gpu, path, set } = driver;
  const { kind, gfxMhz, memoryMhz } = gpu.model;
  const level = gpu.setting('performance_level');
  for (const [clock, rows] of [
    ['sclk', 3],
    ['mclk', memoryMhz.length],
  ] as const) {
    tree.put(`${path}/pp_dpm_${clock}`, {
      write(text) {
        const isValid = /^\d( \d)*$/.test(text.trim()) && text.split(' ').every((row) => Number(row) < rows);
        return isValid && level === 'manual' ? set(`${clock}_levels`, text.trim()) : INVALID;
      },
    });
  }
  const ranges =
    kind === 'radeon'
      ? RADEON_RANGES
      : { sclk: gfxMhz, mclk: [Math.min(...memoryMhz), Math.max(...memoryMhz)] as const };
  const clocks = kind === 'apu' ? CLOCKS.slice(0, 1) : CLOCKS;
  const show = (): string =>
    [
      ...clocks.flatMap((clock) => [
        `OD_${clock.toUpperCase()}:`,
        ...gpu.clockLimits(clock).map((mhz, at) => `${at}: ${mhz}Mhz`),
      ]),
      ...(kind === 'instinct'
        ? []
        : ['OD_RANGE:', ...clocks.map((clock) => `${clock.toUpperCase()}: ${ranges[clock].join('Mhz ')}Mhz`)]),
    ].join('\n');
  const edit = ([command, end = '', mhz = '']: string[]): [string, string] | undefined => {
    const clock = clocks.find((name) => name[0] === command);
    return clock && /^[01]$/.test(end) && within(Number(mhz), ranges[clock])
      ? [`${clock}_limit_${end}`, mhz]
      : undefined;
  };
  const isOpen = kind === 'radeon' || level === 'manual' || level === 'perf_determinism';
  addStagedFile(driver, 'pp_od_clk_voltage', CLOCK_LIMITS, show, edit, isOpen);
}

/** The fan curve of RDNA 3. Its points are zero until one is set. */
export function addFanCurve(driver: Driver): void {
  const names = times(CURVE_POINTS, (at) => `fan_point_${at}`);
  const show = (): string =>
    [
      'OD_FAN_CURVE:',
      ...names.map((name, at) => `${at}: ${(driver.gpu.setting(name) ?? '0 0').replace(' ', 'C ')}%`),
      'OD_RANGE:',
      `FAN_CURVE(hotspot temp): ${FAN.degrees.join('C ')}C`,
      `FAN_CURVE(fan speed): ${FAN.percent.join('% ')}%`,
    ].join('\n');
  addStagedFile(driver, 'gpu_od/fan_ctrl/fan_curve', names, show, ([point, degrees, percent]) => {
    const name = names[Number(point)];
    const isValid = within(Number(degrees), FAN.degrees) && within(Number(percent), FAN.percent);
    return name && isValid ? [name, `${degrees} ${percent}`] : undefined;
  });
}
