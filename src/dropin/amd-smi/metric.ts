import { valueOr } from '../../core/reading.js';
import { readBoardTemperatures } from '../../device/board-temperatures.js';
import type { FieldName } from '../../device/fields/catalogue.js';
import { readPcieTraffic } from '../../device/fields/links.js';
import { readErrorCounts } from '../../device/fields/reliability.js';
import { clockLimits } from '../../device/parse/overdrive.js';
import type { Device } from '../device.js';
import { performanceLevel } from '../names.js';
import { withApu } from './apu.js';
import { isAsked, type Part, type Subcommand, WATCH_FLAGS } from './command.js';
import { CORE_METRICS, CPU_FLAGS, CPU_METRICS, withCpus } from './cpu.js';
import { amount, megabytes, onOrOff, padded, type Tree, type Value } from './report.js';
import { settleShares, violations } from './violations.js';

const XGMI_STATES = ['NO_ERRORS', 'ERROR', 'MULTIPLE_ERRORS'];

const percent = (value: number | null | undefined): Value => amount(value, '%');

function byPartition(device: Device, member: string, length: number): Value {
  const lists = device.byPartition(member);
  return (
    lists &&
    Object.fromEntries(lists.map((list, at) => [`xcp_${at}`, padded(length, (engine) => percent(list[engine]))]))
  );
}

function usage(device: Device): Tree {
  const video = device.field('video_activity_percent');
  const engines = device.field('vcn_activity_percent') ?? [video];
  const jpeg = device.field('jpeg_activity_percent');
  return {
    gfx_activity: percent(device.field('gfx_activity_percent')),
    umc_activity: percent(device.field('memory_activity_percent')),
    mm_activity: percent(video),
    vcn_activity: padded(4, (at) => percent(engines[at])),
    jpeg_activity: padded(32, (at) => percent(jpeg?.[at])),
    gfx_busy_inst: byPartition(device, 'gfx_busy_inst', 8),
    jpeg_busy: byPartition(device, 'jpeg_busy', 40),
    vcn_busy: byPartition(device, 'vcn_busy', 4),
  };
}

function power(device: Device): Tree {
  const flags = device.table?.value('throttle_status');
  const isThrottled = flags === undefined ? device.field('throttled') : flags !== 0;
  const baseboard = device.field('baseboard_power_w');
  return {
    socket_power: amount(device.field('power_w'), 'W'),
    gfx_voltage: amount(device.field('gfx_voltage_mv'), 'mV'),
    soc_voltage: amount(device.field('soc_voltage_mv'), 'mV'),
    mem_voltage: amount(device.field('memory_voltage_mv'), 'mV'),
    throttle_status: isThrottled === undefined ? undefined : isThrottled ? 'THROTTLED' : 'UNTHROTTLED',
    power_management: onOrOff(device.parsed('pp_features', (text) => /\s(enabled|Y)\s*$/m.test(text))),
    ...(baseboard !== undefined && { ubb_power: amount(baseboard, 'W') }),
  };
}

/** Each clock: its key, how many amd-smi lists, its name in the driver, its field, and its member with a list. */
const CLOCKS: [string, number, string, FieldName, string?][] = [
  ['gfx', 8, 'sclk', 'gfx_clock_mhz', 'current_gfxclk'],
  ['mem', 1, 'mclk', 'memory_clock_mhz'],
  ['vclk', 4, 'vclk', 'video_clock_mhz', 'current_vclk0'],
  ['dclk', 4, 'dclk', 'decoder_clock_mhz', 'current_dclk0'],
  ['fclk', 1, 'fclk', 'fabric_clock_mhz'],
  ['socclk', 1, 'socclk', 'soc_clock_mhz'],
];

function clockRange(device: Device, clock: string): { min?: number; max?: number } {
  const set = device.overdrive ? clockLimits(device.overdrive, clock) : {};
  const levels = device.levels(clock)?.flatMap(({ index, mhz }) => (index === null ? [] : mhz));
  return { min: set.min ?? levels?.[0], max: set.max ?? (levels?.length ? Math.max(...levels) : undefined) };
}

function clocks(device: Device): Tree {
  const tree: Tree = {};
  const locks = device.table?.value('gfxclk_lock_status');
  const isPart = device.gpu.partitions.length > 1;
  for (const [key, count, clock, field, member] of CLOCKS) {
    const { min, max } = clockRange(device, clock);
    const own = key === 'gfx' && isPart ? device.byPartition('current_gfxclk')?.[device.partition?.id ?? 0] : undefined;
    const list = own ?? (member ? device.table?.values(member) : undefined);
    for (let at = 0; at < count; at++) {
      const mhz = (at === 0 ? (device.field(field) as number | undefined) : list?.[at]) ?? undefined;
      const exists = at === 0 || mhz !== undefined;
      tree[`${key}_${at}`] = {
        clk: amount(mhz, 'MHz'),
        min_clk: exists ? amount(min, 'MHz') : undefined,
        max_clk: exists ? amount(max, 'MHz') : undefined,
        clk_locked: key === 'gfx' && exists && locks !== undefined ? onOrOff(((locks >> at) & 1) === 1) : undefined,
        deep_sleep: mhz === undefined || min === undefined ? undefined : onOrOff(mhz < min),
      };
    }
  }
  return tree;
}

function temperature(device: Device): Tree {
  const tree: Tree = {
    edge: amount(device.sensor('hwmon/temp1_input', 1000, 'temperature_edge_c'), 'C'),
    hotspot: amount(device.sensor('hwmon/temp2_input', 1000, 'temperature_hotspot_c'), 'C'),
    mem: amount(device.sensor('hwmon/temp3_input', 1000, 'temperature_memory_c'), 'C'),
  };
  for (const part of ['hbm', 'mid', 'aid', 'xcd'] as const) {
    const each = device.field(`temperature_${part}_c`);
    if (each) tree[part === 'hbm' ? 'hbm_stacks' : part] = each.map((degrees) => amount(degrees, 'C'));
  }
  return tree;
}

export const pcieBandwidth = (device: Device): Value => amount(device.table?.value('pcie_bandwidth_inst'), 'Mb/s');

function pcie(device: Device): Tree {
  const traffic = valueOr(readPcieTraffic(device.reader), undefined);
  return {
    width: device.field('pcie_width_lanes'),
    speed: amount(device.field('pcie_speed_gt_per_s'), 'GT/s', 1),
    bandwidth: pcieBandwidth(device),
    replay_count: device.field('pcie_replays'),
    l0_to_recovery_count: device.field('pcie_recoveries'),
    replay_roll_over_count: device.field('pcie_replay_rollovers'),
    nak_sent_count: device.field('pcie_naks_sent'),
    nak_received_count: device.field('pcie_naks_received'),
    current_bandwidth_sent: amount(megabytes(traffic?.sent), 'Mb/s'),
    current_bandwidth_received: amount(megabytes(traffic?.received), 'Mb/s'),
    max_packet_size: amount(traffic?.packet, 'B'),
    lc_perf_other_end_recovery_count: device.table?.value('pcie_lc_perf_other_end_recovery'),
  };
}

/** A GPU without ECC has counted no errors, which amd-smi shows as 0. */
export const errorTotal = (device: Device, kind: 'correctable' | 'uncorrectable' | 'deferred'): number | undefined =>
  readErrorCounts(device.reader).size === 0 ? 0 : device.field(`ecc_${kind}`);

function errors(device: Device): Tree {
  const outsideMemory = (kind: 'correctable' | 'uncorrectable'): Value => {
    const [total, memory] = [device.field(`ecc_${kind}`), device.field(`ecc_${kind}_by_block`)?.umc];
    return total === undefined || memory === undefined ? undefined : total - memory;
  };
  return {
    total_correctable_count: errorTotal(device, 'correctable'),
    total_uncorrectable_count: errorTotal(device, 'uncorrectable'),
    total_deferred_count: errorTotal(device, 'deferred'),
    cache_correctable_count: outsideMemory('correctable'),
    cache_uncorrectable_count: outsideMemory('uncorrectable'),
  };
}

function errorsByBlock({ reader, isFirst }: Device): Value {
  const blocks = [...readErrorCounts(reader)].map(([block, reading]) => {
    const counts = valueOr(reading, undefined);
    return [
      block.toUpperCase(),
      {
        correctable_count: counts?.correctable,
        uncorrectable_count: counts?.uncorrectable,
        deferred_count: counts?.deferred,
      },
    ];
  });
  return blocks.length > 0 && isFirst ? Object.fromEntries(blocks) : undefined;
}

/** A fan that takes a curve is measured in percent, and the others up to 255. */
function fan(device: Device): Tree {
  const duty = device.number('hwmon/pwm1');
  const full = device.number('hwmon/pwm1_max') || 255;
  const max = device.reader.has('gpu_od') ? 100 : full;
  return {
    speed: duty && Math.round((duty * max) / full),
    max: duty === undefined && max === full ? undefined : max,
    rpm: device.field('fan_speed_rpm'),
    usage: amount(duty && (100 * duty) / full, '%', 2),
  };
}

function voltageCurve({ overdrive }: Device): Tree {
  const points = padded(3, (at) => {
    const [mhz, mv] = overdrive?.tables.get('OD_VDDC_CURVE')?.[at]?.values ?? [];
    return [
      [`point_${at}_frequency`, amount(mhz, 'Mhz')],
      [`point_${at}_voltage`, amount(mv, 'mV')],
    ];
  });
  return Object.fromEntries(points.flat());
}

function memory(device: Device): Tree {
  const tree: Tree = {};
  for (const kind of ['vram', 'visible_vram', 'gtt'] as const) {
    const [total, used] = Object.values(device.memory(kind)).map(megabytes);
    tree[`total_${kind}`] = amount(total, 'MB');
    tree[`used_${kind}`] = amount(used, 'MB');
    tree[`free_${kind}`] = total === undefined || used === undefined ? undefined : amount(total - used, 'MB');
  }
  return tree;
}

export function boardTemperatures({ reader }: Device, board: 'gpuboard' | 'baseboard'): Tree | undefined {
  const sensors = Object.entries(readBoardTemperatures(reader, board));
  return sensors.length > 0
    ? Object.fromEntries(sensors.map(([name, degrees]) => [name.toUpperCase(), amount(degrees, 'C')]))
    : undefined;
}

const board = (key: string, name: 'gpuboard' | 'baseboard'): Part => ({
  key,
  help: `the temperatures of the ${name}`,
  optional: 'if missing',
  read(device) {
    const temperature = boardTemperatures(device, name);
    return temperature && { temperature };
  },
});

const PARTS: Record<string, Part> = {
  '-u --usage': { key: 'usage', help: 'how busy each engine is', read: withApu('usage', usage) },
  '-p --power': { key: 'power', help: 'power and voltages', read: withApu('power', power) },
  '-c --clock': { key: 'clock', help: 'clocks and their limits', read: withApu('clock', clocks) },
  '-t --temperature': { key: 'temperature', help: 'temperatures', read: withApu('temperature', temperature) },
  '-G --gpu-board': board('gpu_board', 'gpuboard'),
  '-b --base-board': board('base_board', 'baseboard'),
  '-P --pcie': { key: 'pcie', help: 'the PCIe link', read: pcie },
  '-e --ecc': { key: 'ecc', help: 'error counts', read: errors },
  '-k --ecc-blocks': { key: 'ecc_blocks', help: 'error counts by block', read: errorsByBlock },
  '-f --fan': { key: 'fan', help: 'the fan', read: withApu('fan', fan) },
  '-C --voltage-curve': { key: 'voltage_curve', help: 'the voltage curve', read: voltageCurve },
  '-o --overdrive': {
    key: 'overdrive',
    help: 'the overdrive of the clocks',
    read: (device) => percent(device.number('pp_sclk_od')),
  },
  // A second entry, for the second key of the same flag.
  '--overdrive': { key: 'mem_overdrive', read: (device) => percent(device.number('pp_mclk_od')) },
  '-l --perf-level': {
    key: 'perf_level',
    help: 'the performance level',
    read: (device) => performanceLevel(device)?.toUpperCase().replace(/^/, 'AMDSMI_DEV_PERF_LEVEL_'),
  },
  '-x --xgmi-err': {
    key: 'xgmi_err',
    help: 'XGMI errors since the last look',
    read: (device) => XGMI_STATES[device.number('xgmi_error') ?? -1]?.replace(/^/, 'AMDSMI_XGMI_STATUS_'),
  },
  '-V --voltage': {
    key: 'voltage',
    help: "the board's voltage",
    read: withApu('voltage', (device) => ({ vddboard: amount(device.field('board_voltage_mv'), 'mV') })),
  },
  '-E --energy': {
    key: 'energy',
    help: 'the energy used',
    read: (device) =>
      device.field('energy_j') && { total_energy_consumption: amount(device.field('energy_j'), 'J', 3) },
  },
  '-m --mem-usage': { key: 'mem_usage', help: 'the use of each kind of memory', read: memory },
  '-v -T --violation --throttle': {
    key: 'throttle',
    help: 'how long each limiter has been active',
    read: withApu('throttle', violations),
  },
};

export const metric: Subcommand = {
  flags: { ...PARTS, ...CPU_METRICS, ...CORE_METRICS, ...CPU_FLAGS, ...WATCH_FLAGS },
  run(context) {
    const { given } = context;
    if (given.has('violation') || given.has('power') || !isAsked(PARTS, given)) settleShares(context);
    return withCpus(context, PARTS, CPU_METRICS, CORE_METRICS);
  },
};
