import { InputError } from '../../core/errors.js';
import type { VoltagePoint } from '../../device/control/clocks.js';
import type { Reset, Settings } from '../../device/control/settings.js';
import { choice, type Flag, type Given, integer, keyOf } from '../argparse.js';
import type { Device } from '../device.js';
import { fanPercent, levelNamed, profileNamed } from '../names.js';

interface Change extends Flag {
  title: string;
  /** Whether rocm-smi asks before it. */
  asks?: true;
  does: Reset | ((values: string[]) => Settings | Reset);
}

const levels = (clock: string): Change => ({
  help: `hold ${clock} to these levels`,
  takes: 'LEVEL ...',
  title: `Set ${clock} Frequency`,
  does: (values) => ({ clock_levels: { [clock]: values.map(integer) } }),
});
const range = (clock: string): Change => ({
  help: `limit ${clock}, in MHz`,
  takes: 'MIN MAX',
  title: `Set Valid ${clock} Range`,
  asks: true,
  does: ([min, max]) => ({ clock_limits: { [clock]: { min_mhz: integer(min), max_mhz: integer(max) } } }),
});
const point = (table: VoltagePoint['table']): Change => ({
  help: `set a point of the ${table === 'curve' ? 'voltage curve' : `${table} table`}`,
  takes: 'POINT MHZ MV',
  title: 'Set Voltage Point',
  asks: true,
  does: ([at, mhz, mv]) => ({ voltage_point: { table, point: integer(at), mhz: integer(mhz), mv: integer(mv) } }),
});
const overdrive = (clock: string): Change => ({
  help: `raise the top of ${clock}`,
  takes: '%',
  title: 'Set Clock OverDrive (Range: 0% to 20%)',
  asks: true,
  does: ([percent]) => ({ overdrive_percent: { [clock]: integer(percent?.replace(/%$/, '')) } }),
});
const ras = (action: 'enable' | 'disable' | 'inject'): Change => ({
  help: `${action} errors of a block: ue or ce`,
  takes: 'BLOCK [ERRTYPE]',
  title: 'Set RAS',
  asks: action === 'inject' || undefined,
  does: ([block = '', type = 'ue']) => ({
    ras: { action, block, type: choice(type, { ue: 'ue', ce: 'ce' } as const) },
  }),
});

/** In the order in which rocm-smi makes them. */
export const CHANGES: Record<string, Change> = {
  '--gpureset': { help: 'reset the GPU that -d names', title: 'Reset GPU', does: 'gpu' },
  '-r --resetclocks': { help: 'restore the clocks', title: 'Reset Clocks', does: 'clocks' },
  '--setclock': {
    help: 'hold a clock to a level',
    takes: 'TYPE LEVEL',
    title: 'Set Clock Frequency',
    does: ([clock = '', level]) => ({ clock_levels: { [clock]: [integer(level)] } }),
  },
  '--setsclk': levels('sclk'),
  '--setmclk': levels('mclk'),
  '--setpcie': levels('pcie'),
  '--setslevel': point('sclk'),
  '--setmlevel': point('mclk'),
  '--resetfans': { help: 'return the fan to automatic control', title: 'Reset GPU Fan Speed', does: 'fan' },
  '--setfan': {
    help: 'fix the fan at 0 to 255, or at a percentage',
    takes: 'LEVEL',
    title: 'Set GPU Fan Speed',
    does: ([word = '']) => ({ fan_percent: fanPercent(word, integer(word.replace(/%$/, ''))) }),
  },
  '--setperflevel': {
    help: 'set the performance level',
    takes: 'LEVEL',
    title: 'Set Performance Level',
    does: ([level]) => ({ performance_level: levelNamed(level) }),
  },
  '--setoverdrive': overdrive('sclk'),
  '--setmemoverdrive': overdrive('mclk'),
  '--setpoweroverdrive': {
    help: 'set the power cap; 0 restores it',
    takes: 'WATTS',
    title: 'Set GPU Power OverDrive',
    asks: true,
    does: ([watts]) => (integer(watts) === 0 ? 'power_cap' : { power_cap_w: integer(watts) }),
  },
  '--resetpoweroverdrive': { help: 'restore the power cap', title: 'Reset GPU Power OverDrive', does: 'power_cap' },
  '--setprofile': {
    help: 'set the power profile, by number or name',
    takes: 'PROFILE',
    title: 'Set Power Profile',
    does: ([profile]) => ({ power_profile: profileNamed(profile) }),
  },
  '--setvc': point('curve'),
  '--setextremum': {
    help: 'set one limit of a clock',
    takes: 'min|max sclk|mclk MHZ',
    title: 'Set Valid Extremum',
    asks: true,
    does: ([end, clock = '', mhz]) => ({
      clock_limits: { [clock]: { [choice(end, { min: 'min_mhz', max: 'max_mhz' })]: integer(mhz) } },
    }),
  },
  '--setsrange': range('sclk'),
  '--setmrange': range('mclk'),
  '--setperfdeterminism': {
    help: 'hold the graphics clock steady',
    takes: 'MHZ',
    title: 'Set Performance Determinism',
    does: ([mhz]) => ({ determinism_mhz: integer(mhz) }),
  },
  '--setcomputepartition': {
    help: 'set the compute partition',
    takes: 'MODE',
    title: 'Set compute partition',
    does: ([mode]) => ({ compute_partition: mode }),
  },
  '--setmemorypartition': {
    help: 'set the memory partition',
    takes: 'MODE',
    title: 'Set memory partition',
    asks: true,
    does: ([mode]) => ({ memory_partition: mode }),
  },
  '--resetprofile': { help: 'restore the power profile', title: 'Reset Profile', does: 'power_profile' },
  '--resetxgmierr': { help: 'clear the XGMI error count', title: 'Reset XGMI Error Status', does: 'xgmi_errors' },
  '--resetperfdeterminism': { help: 'end determinism', title: 'Disable Performance Determinism', does: 'determinism' },
  '--rasenable': ras('enable'),
  '--rasdisable': ras('disable'),
  '--rasinject': ras('inject'),
};

/** One change to some devices. */
export interface Order {
  title: string;
  asks?: boolean;
  what: Settings | Reset;
  devices: Device[];
}

export function ordersIn(given: Given, devices: Device[]): Order[] {
  if (given.has('gpureset') && given.get('device')?.length !== 1)
    throw new InputError('--gpureset needs -d with one device');
  return Object.entries(CHANGES).flatMap(([names, { title, asks, does }]) => {
    const values = given.get(keyOf(names));
    return values ? [{ title, asks, devices, what: typeof does === 'string' ? does : does(values) }] : [];
  });
}
