import { isMissing, type Reading } from '../../core/reading.js';
import { parseClockLevels } from '../parse/levels.js';
import { absent, type GpuReader } from '../reader.js';
import { field, member, members, numberFile, parsedFile, refine, type Source, STEADY, withoutZeros } from './field.js';

const MEGA = 1e6;

/** Our name for each clock, and the driver's in `pp_dpm_*`. */
const CLOCK_DOMAINS = {
  gfx: 'sclk',
  memory: 'mclk',
  soc: 'socclk',
  fabric: 'fclk',
  display: 'dcefclk',
  video: 'vclk',
  decoder: 'dclk',
} as const;

const levels = (clock: string) => parsedFile(`pp_dpm_${clock}`, parseClockLevels);
const starred = (clock: string) => refine(levels(clock), (all) => all.find(({ current }) => current)?.mhz);
const highest = (clock: string) => refine(levels(clock), (all) => Math.max(...all.map(({ mhz }) => mhz)) || undefined);

/** Table 3.0 has only averages. In the others an average differs from the current clock. */
const inTable = (name: string): Source<number>[] => [
  member(`current_${name}`),
  refine(member(`average_${name}_frequency`), (mhz, reader) => (reader.tableIfAny()?.format === 3 ? mhz : undefined)),
];

function allLevels(reader: GpuReader): Reading<Record<string, number[]>> {
  const found: Record<string, number[]> = {};
  let reason = absent('pp_dpm_* files');
  for (const [name, clock] of Object.entries(CLOCK_DOMAINS)) {
    const all = levels(clock).read(reader);
    if (!isMissing(all)) found[name] = all.filter(({ index }) => index !== null).map(({ mhz }) => mhz);
    else if (all.code !== 'ENOENT') reason = all;
  }
  return Object.keys(found).length > 0 ? found : reason;
}

/** Only the MI300 family has a clock for each die. */
const eachDie = (name: string) =>
  refine(members(name), (series, reader) => (reader.tableIfAny()?.has('curr_socket_power') ? series : undefined));

export const CLOCK_FIELDS = {
  gfx_clock_mhz: field('Clock of the graphics and compute cores, or of the first die', [
    ...inTable('gfxclk'),
    numberFile('hwmon/freq1_input', MEGA),
    starred('sclk'),
  ]),
  memory_clock_mhz: field('Clock of the memory', [
    ...inTable('uclk'),
    numberFile('hwmon/freq2_input', MEGA),
    starred('mclk'),
  ]),
  soc_clock_mhz: field('Clock of the rest of the chip', [...inTable('socclk'), starred('socclk')]),
  fabric_clock_mhz: field('Clock of the data fabric', [...inTable('fclk'), starred('fclk')]),
  video_clock_mhz: field('Clock of the video engine', [member('current_vclk0'), ...inTable('vclk'), starred('vclk')]),
  decoder_clock_mhz: field('Clock of the video decoder', [
    member('current_dclk0'),
    member('current_dclk'),
    starred('dclk'),
  ]),
  npu_clock_mhz: field("Clock of an APU's neural processor", [member('average_ipuclk_frequency')]),
  xcd_clock_mhz: field('Clock of each compute die', [eachDie('current_gfxclk')], { each: 'xcd' }),
  aid_clock_mhz: field('SoC clock of each interposer die', [eachDie('current_socclk')], { each: 'aid' }),
  cpu_core_clock_mhz: field('Clock of each CPU core of an APU', [members('current_coreclk')], { each: 'core' }),
  l3_clock_mhz: field('Clock of each L3 cache of an APU', [withoutZeros(members('current_l3clk'))], { each: 'cache' }),
  gfx_clock_max_mhz: field('The top level of the graphics clock', [highest('sclk')], STEADY),
  memory_clock_max_mhz: field('The top level of the memory clock', [highest('mclk')], STEADY),
  clock_levels_mhz: field(
    'The levels of each clock. Some chips show the current clock as a middle level',
    [{ from: 'pp_dpm_* files', read: allLevels }],
    { ...STEADY, each: 'clock' },
  ),
};
