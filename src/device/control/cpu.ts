import { isMissing, type Reading, valueOr } from '../../core/reading.js';
import { HSMP_ASK, HSMP_DEVICE, type HsmpMessage } from '../../hardware/hsmp.js';
import { bitsOf, type Cpus } from '../hsmp.js';
import { type Action, Refusal, requireWithin } from './action.js';
import { type Outcome, type RunOptions, runChanges } from './run.js';

/** A socket, or one of its cores. */
interface Place {
  cpus: Cpus;
  socket: number;
  apicId: number;
}

/** One number of a setting: its name, its range, and the bit at which it goes in the message. */
type Part = [name: string, min: number, max: number | ((place: Place) => Reading<number>), shift: number];

interface CpuSetting {
  what: string;
  message: HsmpMessage;
  parts: Part[];
  /** How many of the parts must be given. By default, all. */
  required?: number;
  /** Two parts, of which the first must not pass the second. */
  ordered?: [number, number];
  /** Bits that the message has besides. */
  base?(place: Place): number;
  /** Whether the firmware now shows these values. Without it, the mailbox has no way to ask. */
  readBack?(place: Place, values: number[]): Reading<boolean>;
  hazard?: string;
}

const asks =
  (
    message: HsmpMessage,
    question: (place: Place, values: number[]) => number,
    holds: (word: number, values: number[]) => boolean,
  ) =>
  (place: Place, values: number[]): Reading<boolean> => {
    const word = place.cpus.ask(place.socket, message, question(place, values));
    return isMissing(word) ? word : holds(word, values);
  };
const lowBits =
  (high: number) =>
  (word: number, [value]: number[]) =>
    bitsOf(word, high, 0) === value;
const apic = ({ apicId }: Place): number => apicId;
const topMhz = ({ cpus, socket }: Place): number =>
  bitsOf(valueOr(cpus.ask(socket, 'clock_range'), 0), 31, 16) || 0xffff;

const onOff = (what: string, message: HsmpMessage): CpuSetting => ({
  what,
  message,
  parts: [['the value', 0, 1, 0]],
  readBack: asks(message, () => HSMP_ASK, lowBits(0)),
});
const widths = (what: string, message: HsmpMessage): CpuSetting => ({
  what,
  message,
  parts: [
    ['the least width', 0, 2, 8],
    ['the greatest width', 0, 2, 0],
  ],
  ordered: [0, 1],
});
const boost = (message: HsmpMessage, base?: CpuSetting['base']): CpuSetting => ({
  what: 'the boost limit',
  message,
  parts: [['the limit in MHz', 1, topMhz, 0]],
  base,
  readBack: asks('core_boost', apic, lowBits(15)),
});
const floor = (base: CpuSetting['base']): CpuSetting => ({
  what: 'the lowest clock',
  message: 'floor_limit',
  parts: [['the limit in MHz', 0, topMhz, 0]],
  base,
  readBack: asks('floor_limit', ({ apicId }) => HSMP_ASK + apicId * 2 ** 16, lowBits(15)),
});

const SETTINGS = {
  power_limit_mw: {
    what: 'the power limit in milliwatts',
    message: 'set_power_limit',
    parts: [['the limit in milliwatts', 1, ({ cpus, socket }) => cpus.milliwatts(socket, 'power_limit_max'), 0]],
    readBack: asks('power_limit', () => 0, lowBits(31)),
  },
  sdps_limit_mw: {
    what: 'the SDPS limit in milliwatts',
    message: 'sdps_limit',
    parts: [['the limit in milliwatts', 1, HSMP_ASK - 1, 0]],
    readBack: asks('sdps_limit', () => HSMP_ASK, lowBits(30)),
  },
  socket_boost_mhz: boost('set_socket_boost'),
  core_boost_mhz: boost('set_core_boost', ({ apicId }) => apicId * 2 ** 16),
  socket_floor_mhz: floor(() => 2 ** 30),
  core_floor_mhz: floor(({ apicId }) => apicId * 2 ** 16),
  xgmi_width: widths('the width of the XGMI links', 'set_xgmi_width'),
  gmi3_width: widths('the width of the GMI3 links', 'set_gmi3_width'),
  nbio_levels: {
    what: 'the LCLK levels',
    message: 'set_nbio_levels',
    parts: [
      ['the NBIO', 0, 3, 16],
      ['the lowest level', 0, 3, 0],
      ['the highest level', 0, 3, 8],
    ],
    ordered: [1, 2],
    readBack: asks(
      'nbio_levels',
      (_, [nbio = 0]) => nbio << 16,
      (word, [, low, high]) => bitsOf(word, 7, 0) === low && bitsOf(word, 15, 8) === high,
    ),
  },
  power_mode: {
    what: 'the power efficiency mode',
    message: 'power_mode',
    parts: [
      ['the mode', 0, 5, 0],
      ['the utilisation', 0, 100, 24],
      ['the limit in watts', 0, 4095, 5],
    ],
    required: 1,
    readBack: asks('power_mode', () => HSMP_ASK, lowBits(2)),
  },
  pcie_rate: { what: 'the PCIe link rate', message: 'set_pcie_rate', parts: [['the rate', 0, 2, 0]] },
  // P-state 0 is the fastest.
  fabric_pstate_range: {
    what: "the data fabric's P-states",
    message: 'set_fabric_pstate_range',
    parts: [
      ['the fastest P-state', 0, 4, 0],
      ['the slowest P-state', 0, 4, 8],
    ],
    ordered: [0, 1],
  },
  xgmi_pstate_range: {
    what: 'the XGMI P-states',
    message: 'xgmi_pstate_range',
    parts: [
      ['the slowest P-state', 0, 1, 8],
      ['the fastest P-state', 0, 1, 0],
    ],
    ordered: [1, 0],
  },
  fabric_pstate: { what: "the data fabric's P-state", message: 'set_fabric_pstate', parts: [['the P-state', 0, 4, 0]] },
  fabric_auto: { what: "the data fabric's P-state to automatic", message: 'set_fabric_auto', parts: [] },
  rail_policy: onOff('independent control of the rails', 'rail_policy'),
  fabric_cstate: onOff("the data fabric's C-state", 'fabric_cstate'),
  pc6: onOff('PC6', 'pc6'),
  cc6: onOff('CC6', 'cc6'),
  dimm_register: {
    what: "a DIMM's sideband register",
    message: 'set_dimm_register',
    parts: [
      ['the DIMM', 0, 255, 0],
      ['the device', 0, 15, 8],
      ['the register', 0, 2047, 12],
      ['the space', 0, 1, 23],
      ['the value', 0, 255, 24],
    ],
    hazard: "a wrong value in a DIMM's registers can harm it",
  },
} satisfies Record<string, CpuSetting>;

export type CpuSettingName = keyof typeof SETTINGS;

function plan(place: Place, setting: CpuSetting, values: number[]): Action {
  const { what, message, parts, required = parts.length, ordered, base, readBack, hazard } = setting;
  requireWithin('the number of values', values.length, [required, parts.length]);
  let word = base?.(place) ?? 0;
  for (const [at, [name, min, top, shift]] of parts.slice(0, values.length).entries()) {
    const max = typeof top === 'number' ? top : top(place);
    if (isMissing(max)) throw new Refusal('unsupported', `not supported: ${max.reason}`);
    requireWithin(name, values[at] ?? 0, [min, max]);
    word += (values[at] ?? 0) * 2 ** shift;
  }
  if (ordered && (values[ordered[0]] ?? 0) > (values[ordered[1]] ?? 0)) {
    throw new Refusal(
      'invalid',
      `${parts[ordered[0]]?.[0]} must not be a greater number than ${parts[ordered[1]]?.[0]}`,
    );
  }
  const send = () => place.cpus.send(place.socket, message, word, true);
  return {
    summary: `set ${what}${values.length > 0 ? ` to ${values.join(' ')}` : ''}`,
    steps: [{ verb: 'ioctl', path: HSMP_DEVICE, text: `${message} 0x${word.toString(16)}`, send }],
    hazard,
    // Older firmware takes some settings and cannot be asked for them.
    differs: () => (readBack?.(place, values) === false ? 'another value' : undefined),
  };
}

/** Changes EPYC sockets, or with `core_` settings their cores, with the checks and outcomes of `setGpus`. */
export function setCpus(
  cpus: Cpus,
  indices: readonly number[],
  settings: Partial<Record<CpuSettingName, number[]>>,
  options?: RunOptions,
): Outcome[] {
  const changes = indices.flatMap((index) =>
    Object.entries(settings).map(([setting, values]) => {
      const isCore = setting.startsWith('core_');
      const core = isCore ? cpus.cores[index] : cpus.cores.find(({ socket }) => socket === index);
      const place = { cpus, socket: core?.socket ?? index, apicId: core?.apicId ?? 0 };
      const target = `${isCore ? 'core' : 'CPU'} ${index}`;
      return { target, gpu: null, setting, plan: () => plan(place, SETTINGS[setting as CpuSettingName], values) };
    }),
  );
  return runChanges(cpus.host, changes, options);
}
