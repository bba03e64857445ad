import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../core/errors.js';
import type { ClockLimit } from '../device/control/clocks.js';
import type { FanPoint } from '../device/control/fans.js';
import { type Settings, setGpus } from '../device/control/settings.js';
import { PERFORMANCE_LEVELS } from '../device/parse/levels.js';
import { addExamples } from './output.js';
import { addChangeOptions, type ChangeOptions, changeGpus } from './set-shared.js';

interface Options extends ChangeOptions {
  powerCap?: number;
  perfLevel?: string;
  determinism?: number;
  profile?: string;
  clockLevel?: Settings['clock_levels'];
  clockLimit?: Settings['clock_limits'];
  clockOffset?: number;
  fan?: number;
  fanCurve?: FanPoint[];
  computePartition?: string;
  memoryPartition?: string;
  processIsolation?: boolean;
  carveout?: number;
  gtt?: number;
}

function match(pattern: RegExp, text: string, example: string): (string | undefined)[] {
  const parts = pattern.exec(text.trim().toLowerCase());
  if (!parts) throw new InvalidArgumentError(`Write it as ${example}.`);
  return parts.slice(1);
}

const amount = (unit: string, example: string) => (text: string) =>
  Number(match(new RegExp(`^([-+]?\\d+\\.?\\d*) ?(?:${unit})?$`), text, example)[0]);

function parseSize(text: string): number {
  const [size, unit = ''] = match(/^(\d+\.?\d*) ?([mgt])i?b?$/, text, '512M or 96G');
  return Number(size) * 1024 ** ('mgt'.indexOf(unit) + 2);
}

function parseLevels(text: string, earlier = {}): Record<string, number[]> {
  const [clock = '', levels = ''] = match(/^(\w+)=(\d+(?:,\d+)*)$/, text, 'sclk=1,2');
  return { ...earlier, [clock]: levels.split(',').map(Number) };
}

function parseLimit(text: string, earlier: Record<string, ClockLimit> = {}): Record<string, ClockLimit> {
  const [clock = '', min, max] = match(
    /^(\w+)=(?=.*\d)(?:(\d+)?-)?(\d+)?$/,
    text,
    'sclk=500-1800, sclk=1800 or sclk=500-',
  );
  const mhz = (value: string | undefined): number | undefined => (value === undefined ? undefined : Number(value));
  return {
    ...earlier,
    [clock]: { min_mhz: mhz(min) ?? earlier[clock]?.min_mhz, max_mhz: mhz(max) ?? earlier[clock]?.max_mhz },
  };
}

const parseCurve = (text: string): FanPoint[] =>
  text.split(',').map((point) => {
    const [degrees, percent] = match(/^(\d+)c?:(\d+)%?$/, point, '40:30,60:50,85:100');
    return { temperature_c: Number(degrees), percent: Number(percent) };
  });

const parseSwitch = (text: string): boolean => match(/^(?:(on|1)|off|0)$/, text, 'on or off')[0] !== undefined;

function settingsOf(options: Options): Settings {
  const settings: Settings = {
    power_cap_w: options.powerCap,
    performance_level: options.perfLevel,
    determinism_mhz: options.determinism,
    power_profile: options.profile,
    clock_levels: options.clockLevel,
    clock_limits: options.clockLimit,
    clock_offset_mhz: options.clockOffset,
    fan_percent: options.fan,
    fan_curve: options.fanCurve,
    compute_partition: options.computePartition,
    memory_partition: options.memoryPartition,
    process_isolation: options.processIsolation,
    carveout: options.carveout === undefined ? undefined : { bytes: options.carveout },
    gtt_bytes: options.gtt,
  };
  if (Object.values(settings).every((value) => value === undefined)) {
    throw new InputError('nothing to set', '`gfxkit set --help` lists the settings.');
  }
  return settings;
}

export function define(command: Command): void {
  command
    .description('Change settings. All are checked on every chosen GPU before any is written, and read back after.')
    .optionsGroup('Settings:')
    .option('--power-cap <watts>', 'the power limit', amount('w', '300 or 300W'))
    .option('--perf-level <level>', `how clocks are chosen: ${PERFORMANCE_LEVELS.join(', ')}`)
    .option('--determinism <mhz>', 'hold the graphics clock steady, at most at this speed', amount('mhz', '1900'))
    .option('--profile <name>', 'the power profile, such as compute')
    .option('--clock-level <clock=levels>', 'hold a clock to some of its levels; repeat for others', parseLevels)
    .option('--clock-limit <clock=min-max>', "a clock's range in MHz; one number is the upper limit", parseLimit)
    .option('--clock-offset <mhz>', 'move the top of the graphics clock, on RDNA 4', amount('mhz', '-200'))
    .option('--fan <percent>', 'a fixed fan speed', amount('%', '60 or 60%'))
    .option('--fan-curve <°C:percent,...>', 'fan speeds by hotspot temperature, on RDNA 3 and 4', parseCurve)
    .option('--compute-partition <mode>', 'SPX, DPX, TPX, QPX or CPX')
    .option('--memory-partition <mode>', 'NPS1, NPS2, NPS4 or NPS8')
    .option('--process-isolation <on|off>', 'run one process at a time, and wipe its local data after', parseSwitch)
    .option('--carveout <size>', "an APU's dedicated video memory, from the next boot", parseSize)
    .option('--gtt <size>', 'the system memory that GPUs may map, from the next boot', parseSize);
  addChangeOptions(command).action((options: Options) => {
    const settings = settingsOf(options);
    return changeGpus(command, options, (monitor, control) => setGpus(monitor, settings, control));
  });
  addExamples(command, {
    'set --power-cap 500 -g 0 1': 'cap two GPUs',
    'set --clock-limit sclk=500-1800 --dry-run': 'see the writes that a clock range takes',
    'set --fan-curve 40:30,60:50,85:100 --yes': 'a fan curve, without the question',
  });
}
