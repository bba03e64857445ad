import { type Overdrive, parseOverdrive } from '../parse/overdrive.js';
import { type Action, Refusal, requireWithin } from './action.js';
import type { Target } from './target.js';

const CURVE_FILE = 'gpu_od/fan_ctrl/fan_curve';
const PWM = 'hwmon/pwm1';
const PWM_MODE = 'hwmon/pwm1_enable';
const MODE = { manual: 1, auto: 2 };
const PWM_FULL = 255;
/** The firmware keeps whole percents, and many chips report the duty that the fan has reached so far. */
const PWM_SLACK = 5;
const SPIN_UP_MS = 3000;
const HAZARD = 'a fan that the driver does not control can let the card overheat';

export interface FanPoint {
  temperature_c: number;
  percent: number;
}

/** RDNA 3 and 4 take a curve, and their `pwm1` only reports. */
const hasCurve = (target: Target): boolean => target.reader.has(CURVE_FILE);
const curveOf = (overdrive: Overdrive | undefined): number[][] =>
  overdrive?.tables.get('OD_FAN_CURVE')?.map(({ values }) => values) ?? [];

function readCurve(target: Target) {
  const overdrive = target.parsed(CURVE_FILE, parseOverdrive);
  const degrees = overdrive.ranges.get('FAN_CURVE(hotspot temp)');
  const speeds = overdrive.ranges.get('FAN_CURVE(fan speed)');
  const size = curveOf(overdrive).length;
  if (!degrees || !speeds || size < 2) throw new Refusal('unsupported', `not supported: ${CURVE_FILE} has no curve`);
  return { degrees, speeds, size };
}

const restoreCurve = (target: Target) => [target.write(CURVE_FILE, 'r'), target.write(CURVE_FILE, 'c')];

export function setFanCurve(target: Target, points: readonly FanPoint[]): Action {
  const { degrees, speeds, size } = readCurve(target);
  requireWithin("the number of the curve's points", points.length, [1, size]);
  for (const [at, { temperature_c, percent }] of points.entries()) {
    requireWithin('a temperature of the curve', temperature_c, degrees, ' °C');
    requireWithin('the fan speed', percent, speeds, '%');
    const before = points[at - 1];
    if (before && (temperature_c < before.temperature_c || percent < before.percent)) {
      throw new Refusal('invalid', "the curve's temperatures and speeds must not fall from one point to the next");
    }
  }
  // The driver wants every point, so the last one repeats.
  const given = points.map(({ temperature_c, percent }) => `${temperature_c} ${percent}`);
  const rows = Array.from({ length: size }, (_, at) => given[at] ?? given.at(-1));
  return {
    summary: `set the fan curve to ${points.map((point) => `${point.percent}% at ${point.temperature_c} °C`).join(', ')}`,
    steps: [...rows.map((row, at) => target.write(CURVE_FILE, `${at} ${row}`)), target.write(CURVE_FILE, 'c')],
    undo: restoreCurve(target),
    hazard: HAZARD,
    differs() {
      const found = curveOf(target.shown(CURVE_FILE, parseOverdrive)).map((values) => values.join(' '));
      return found.join() === rows.join() ? undefined : `the curve "${found.join(', ')}"`;
    },
  };
}

export function setFan(target: Target, percent: number): Action {
  const whole = Math.round(percent);
  const summary = `set the fan to ${whole}%`;
  if (hasCurve(target)) {
    const [coolest, hottest] = readCurve(target).degrees;
    const flat = [coolest, hottest].map((temperature_c) => ({ temperature_c, percent: whole }));
    return { ...setFanCurve(target, flat), summary };
  }
  target.number(PWM);
  const full = target.shown(`${PWM}_max`, Number) || PWM_FULL;
  const least = Math.ceil((100 * (target.shown(`${PWM}_min`, Number) || 0)) / full);
  requireWithin('the fan speed', percent < least || percent > 100 ? percent : whole, [least, 100], '%');
  const duty = Math.round((percent / 100) * full);
  const manual = target.store(PWM_MODE, MODE.manual);
  return {
    summary,
    steps: [...manual.steps, target.write(PWM, duty)],
    undo: [target.write(PWM_MODE, MODE.auto)],
    hazard: HAZARD,
    settleMs: SPIN_UP_MS,
    differs() {
      const found = target.shown(PWM, Number) ?? Number.NaN;
      return (
        manual.differs?.() ?? (Math.abs(found - duty) <= PWM_SLACK ? undefined : `${found} in ${PWM}, not ${duty}`)
      );
    },
  };
}

export function resetFan(target: Target): Action {
  const summary = 'reset the fan to automatic control';
  if (!hasCurve(target)) return { summary, ...target.store(PWM_MODE, MODE.auto) };
  readCurve(target);
  // The curve that a card starts with differs between cards, so any curve will do.
  const differs = () => (curveOf(target.shown(CURVE_FILE, parseOverdrive)).length > 0 ? undefined : 'no curve');
  return { summary, steps: restoreCurve(target), differs };
}
