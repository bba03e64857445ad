import { Missing } from '../../core/reading.js';
import {
  DEGREES,
  FIXED,
  field,
  member,
  members,
  numberFile,
  plausible,
  refine,
  STEADY,
  unlessZero,
  withoutZeros,
} from './field.js';

const MILLI = 1000;
const POSSIBLE_C = [-200, 250] as const;
const PWM_FULL = 255;
const FAN_MODES = ['full speed', 'manual', 'auto'];

// The driver numbers its sensors alike on every chip: 1 edge, 2 junction, 3 memory.
const sensor = (number: number, suffix = 'input') =>
  plausible(numberFile(`hwmon/temp${number}_${suffix}`, MILLI, { signed: true }), ...POSSIBLE_C);
const degrees = (name: string) => unlessZero(member(`temperature_${name}`, DEGREES));
const limit = (meaning: string, number: number, suffix: string) =>
  field(meaning, [unlessZero(sensor(number, suffix))], FIXED);
const eachOf = (meaning: string, name: string, each: string) =>
  field(meaning, [withoutZeros(members(`temperature_${name}`, DEGREES))], { each });

const fanDuty = refine(numberFile('hwmon/pwm1'), (duty) =>
  duty > PWM_FULL ? new Missing('hwmon/pwm1 is out of range') : Math.round((duty / PWM_FULL) * 1000) / 10,
);

// A card without a fan leaves zero in the table, and has no fan in hwmon.
const tableFan = refine(member('current_fan_speed'), (rpm, reader) =>
  rpm > 0 || reader.has('hwmon/fan1_input') || reader.has('gpu_od') ? rpm : undefined,
);

export const THERMAL_FIELDS = {
  temperature_edge_c: field('Temperature at the edge of the die', [degrees('edge'), degrees('gfx'), sensor(1)]),
  temperature_hotspot_c: field('Temperature of the hottest point of the die', [degrees('hotspot'), sensor(2)]),
  temperature_memory_c: field('Temperature of the memory', [degrees('mem'), unlessZero(sensor(3))]),
  temperature_vr_gfx_c: field("Temperature of the graphics cores' voltage regulator", [degrees('vrgfx')]),
  temperature_vr_soc_c: field("Temperature of the SoC's voltage regulator", [degrees('vrsoc')]),
  temperature_vr_memory_c: field("Temperature of the memory's voltage regulator", [degrees('vrmem')]),
  temperature_soc_c: field('Temperature of the rest of an APU', [degrees('soc')]),
  temperature_skin_c: field("Temperature of a laptop's case, as its APU estimates it", [degrees('skin')]),
  temperature_hbm_c: eachOf('Temperature of each HBM stack', 'hbm', 'stack'),
  temperature_xcd_c: eachOf('Temperature of each compute die', 'xcd', 'xcd'),
  temperature_aid_c: eachOf('Temperature of each active interposer die', 'aid', 'aid'),
  temperature_mid_c: eachOf('Temperature of each media and I/O die', 'mid', 'mid'),
  temperature_cpu_core_c: eachOf('Temperature of each CPU core of an APU', 'core', 'core'),
  temperature_l3_c: eachOf('Temperature of each L3 cache of an APU', 'l3', 'cache'),
  slowdown_edge_c: limit('Edge temperature at which the GPU slows down', 1, 'crit'),
  slowdown_hotspot_c: limit('Hotspot temperature at which the GPU slows down', 2, 'crit'),
  slowdown_memory_c: limit('Memory temperature at which the GPU slows down', 3, 'crit'),
  shutdown_edge_c: limit('Edge temperature at which the GPU shuts down', 1, 'emergency'),
  shutdown_hotspot_c: limit('Hotspot temperature at which the GPU shuts down', 2, 'emergency'),
  shutdown_memory_c: limit('Memory temperature at which the GPU shuts down', 3, 'emergency'),
  fan_speed_rpm: field('Speed of the fan', [numberFile('hwmon/fan1_input'), tableFan]),
  fan_speed_max_rpm: field('Top speed of the fan', [unlessZero(numberFile('hwmon/fan1_max'))], FIXED),
  fan_percent: field('Duty of the fan', [fanDuty]),
  fan_mode: field(
    'Who sets the fan: auto, manual or full speed',
    [refine(numberFile('hwmon/pwm1_enable'), (mode) => FAN_MODES[mode])],
    STEADY,
  ),
};
