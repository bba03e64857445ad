import { valueOr } from '../../core/reading.js';
import { debugFile } from '../../device/debugfs.js';
import { readKfdEntries } from '../../device/kfd.js';
import { parseChoices } from '../../device/parse/choices.js';
import { RAS_BLOCKS } from '../../device/parse/ras.js';
import { readInteger, readText } from '../../host/text.js';
import { choice } from '../argparse.js';
import { type Device, VENDOR_NAME } from '../device.js';
import type { Context, Part, Subcommand } from './command.js';
import { CPU_FLAGS, CPU_STATIC, withCpus } from './cpu.js';
import { amount, megabytes, onOrOff, padded, type Tree, type Value } from './report.js';

const PCIE_SPEEDS = [2.5, 5, 8, 16, 32, 64];
const CACHE_KINDS = ['DATA_CACHE', 'INST_CACHE', 'CPU_CACHE', 'SIMD_CACHE'];
const SCHEMAS = ['parity', 'single_bit', 'double_bit', 'poison'];
const CLOCKS = {
  sys: 'sclk',
  mem: 'mclk',
  df: 'fclk',
  soc: 'socclk',
  dcef: 'dcefclk',
  vclk0: 'vclk',
  vclk1: 'vclk1',
  dclk0: 'dclk',
  dclk1: 'dclk1',
};

const asic = (device: Device): Tree => ({
  market_name: device.gpu.name,
  vendor_id: '0x1002',
  vendor_name: VENDOR_NAME,
  subvendor_id: device.field('subsystem_vendor_id'),
  device_id: device.gpu.device_id,
  subsystem_id: device.field('subsystem_device_id'),
  rev_id: device.field('revision'),
  asic_serial: device.gpu.unique_id && `0x${device.gpu.unique_id.toUpperCase()}`,
  oam_id: device.field('oam_id'),
  num_compute_units: device.field('compute_units'),
  target_graphics_version: device.gpu.gfx,
});

function bus(device: Device): Tree {
  const speed = device.field('pcie_speed_max_gt_per_s');
  const generation = PCIE_SPEEDS.indexOf(speed ?? 0) + 1;
  const slot = device.parsed('board_info', (text) => /type : (\w+)/.exec(text)?.[1]?.toUpperCase());
  return {
    bdf: device.bdf,
    max_pcie_width: device.field('pcie_width_max_lanes'),
    max_pcie_speed: amount(speed, 'GT/s', 1),
    pcie_interface_version: generation ? `Gen ${generation}` : undefined,
    slot_type: slot ?? (speed && 'PCIE'),
  };
}

function ifwi(device: Device): Value {
  const part_number = device.field('vbios_part_number');
  return (
    part_number && {
      name: device.field('vbios_name'),
      build_date: device.field('vbios_date'),
      part_number,
      version: device.field('vbios_version'),
    }
  );
}

function limit(device: Device): Tree {
  const limits: Tree = {
    max_power: amount(device.field('power_cap_max_w'), 'W'),
    min_power: amount(device.field('power_cap_min_w'), 'W'),
    socket_power: amount(device.field('power_cap_w'), 'W'),
  };
  for (const event of ['slowdown', 'shutdown'] as const) {
    for (const place of ['edge', 'hotspot', 'memory'] as const) {
      limits[`${event}_${place.replace('memory', 'vram')}_temperature`] = amount(
        device.field(`${event}_${place}_c`),
        'C',
      );
    }
  }
  const limiter = device.text('ptl/ptl_enable');
  if (!limiter) return limits;
  return {
    ...limits,
    ptl_state: limiter === 'enabled' ? 'Enabled' : 'Disabled',
    ptl_format: device.text('ptl/ptl_format'),
  };
}

function ras(device: Device): Tree {
  const lastHex = (file: string): string | undefined =>
    device.parsed(`ras/${file}`, (text) => /0x[\da-f]+/.exec(text)?.[0]);
  const schema = lastHex('schema');
  const threshold = readInteger(device.reader.host, debugFile(device.gpu, 'ras/bad_page_cnt_threshold'));
  const retired = device.field('pages_retired');
  return {
    eeprom_version: lastHex('version'),
    bad_page_threshold: threshold,
    bad_page_threshold_exceeded:
      threshold === undefined || retired === undefined ? undefined : retired > threshold ? 'True' : 'False',
    ...Object.fromEntries(
      SCHEMAS.map((name, bit) => [`${name}_schema`, schema && onOrOff(((Number(schema) >> bit) & 1) === 1)]),
    ),
    ecc_block_state:
      lastHex('features') &&
      Object.fromEntries(RAS_BLOCKS.map((block) => [block.toUpperCase(), onOrOff(device.hasEcc(block))])),
  };
}

function policy(device: Device, name: string, listKey: string): Value {
  const choices = device.parsed(`pm_policy/${name}`, parseChoices);
  return (
    choices && {
      num_supported: choices.length,
      current_id: choices.find(({ current }) => current)?.index,
      [listKey]: choices.map(({ index, name }) => ({ policy_id: index, policy_description: name })),
    }
  );
}

/** A list such as "0-23,96-119", in groups of 64 CPUs. */
function cpuMasks(list: string | undefined): Value {
  const ranges = [...(list ?? '').matchAll(/(\d{1,4})(?:-(\d{1,4}))?/g)].map(
    ([, first, last = first]) => [Number(first), Number(last)] as const,
  );
  if (ranges.length === 0) return undefined;
  const groups = padded(Math.floor(Math.max(...ranges.flat()) / 64) + 1, (group) => {
    const start = group * 64;
    const own = ranges
      .map(([first, last]) => [Math.max(first, start), Math.min(last, start + 63)] as const)
      .filter(([first, last]) => first <= last);
    const mask = own.reduce(
      (bits, [first, last]) => bits | (((1n << BigInt(last - first + 1)) - 1n) << BigInt(first - start)),
      0n,
    );
    const bitmask = mask.toString(16).toUpperCase().padStart(16, '0');
    return [
      `cpu_list_${group}`,
      { bitmask, cpu_cores_affinity: own.map((range) => [...new Set(range)].join('-')).join(',') || undefined },
    ];
  });
  return Object.fromEntries(groups);
}

function numa(device: Device): Tree {
  const near = device.field('cpu_affinity');
  const socket =
    near &&
    readText(device.reader.host, `/sys/devices/system/cpu/cpu${Number.parseInt(near, 10)}/topology/package_cpus_list`);
  return {
    node: device.field('numa_node'),
    affinity: device.number('numa_node'),
    cpu_affinity: cpuMasks(near),
    socket_affinity: cpuMasks(valueOr(socket, undefined)),
  };
}

function caches({ reader, partition }: Device, _: string[], { output }: Context): Value {
  const kinds = new Map<string, Tree & { num_cache_instance: number }>();
  for (const cache of partition ? readKfdEntries(reader.host, partition.kfd_node, 'caches') : []) {
    const properties = CACHE_KINDS.filter((_, bit) => ((cache.get('type') ?? 0) >> bit) & 1);
    const facts = {
      cache_properties: output.format === 'json' ? properties : properties.join(', '),
      cache_size: amount(cache.get('size'), 'KB'),
      cache_level: cache.get('level'),
      max_num_cu_shared: cache.siblings(),
    };
    const key = JSON.stringify(facts);
    kinds.set(key, { ...facts, num_cache_instance: (kinds.get(key)?.num_cache_instance ?? 0) + 1 });
  }
  const all = [...kinds.values()];
  if (all.length === 0) return undefined;
  return output.format === 'json'
    ? all.map((kind, cache) => ({ cache, ...kind }))
    : Object.fromEntries(all.map((kind, at) => [`cache_${at}`, kind]));
}

function clocks(device: Device, wanted: string[]): Tree {
  const names = wanted.length === 0 || wanted.some((name) => /^all$/i.test(name)) ? Object.keys(CLOCKS) : wanted;
  return Object.fromEntries(
    names.map((name) => {
      const rows = device.levels(choice(name, CLOCKS));
      // Levels of one speed are all marked. amd-smi takes the last for a video clock, and else the first.
      const current = rows?.[/clk/i.test(name) ? 'findLastIndex' : 'findIndex']((row) => row.current) ?? -1;
      const frequency_levels = Object.fromEntries(rows?.map(({ mhz }, at) => [`Level ${at}`, `${mhz} MHz`]) ?? []);
      return [name.toLowerCase(), rows && { 'current level': current < 0 ? undefined : current, frequency_levels }];
    }),
  );
}

function carveout(device: Device): Value {
  const options = device.parsed('uma/carveout_options', parseChoices);
  return (
    options && {
      current_index: device.number('uma/carveout'),
      options: options.map(({ index, name }) => ({ index, description: name })),
    }
  );
}

const PARTS: Record<string, Part> = {
  '-a --asic': { key: 'asic', help: 'the chip', read: asic },
  '-b --bus': { key: 'bus', help: 'the PCIe link', read: bus },
  '-I -V --ifwi --vbios': { key: 'ifwi', help: 'the video BIOS', read: ifwi },
  '-l --limit': { key: 'limit', help: 'limits of power and temperature', read: limit },
  '-d --driver': {
    key: 'driver',
    help: 'the driver',
    read: (device) => ({ name: device.gpu.driver, version: device.field('driver_version') }),
  },
  '-B --board': {
    key: 'board',
    help: 'the board',
    read: (device) => ({
      model_number: device.field('board_part_number'),
      product_serial: device.field('board_serial'),
      fru_id: device.text('fru_id'),
      product_name: device.field('board_name') ?? device.gpu.name,
      manufacturer_name: device.field('board_manufacturer') ?? VENDOR_NAME,
    }),
  },
  '-r --ras': { key: 'ras', help: 'error detection', read: ras },
  '-p --partition': {
    key: 'partition',
    help: 'the partition',
    optional: 'always',
    read: (device) => ({
      accelerator_partition: device.field('compute_partition'),
      memory_partition: device.field('memory_partition'),
      partition_id: device.partition?.id,
    }),
  },
  '-P --soc-pstate': {
    key: 'soc_pstate',
    help: 'the SoC P-state policies',
    read: (device) => policy(device, 'soc_pstate', 'policies'),
  },
  '-x --xgmi-plpd': {
    key: 'xgmi_plpd',
    help: 'the XGMI power-down policies',
    read: (device) => policy(device, 'xgmi_plpd', 'plpds'),
  },
  '-o --profile': {
    key: 'profile',
    help: 'the power profiles',
    optional: 'always',
    read(device) {
      const offered = device.field('power_profiles');
      return (
        offered && { available_profiles: offered, current: device.field('power_profile'), num_profiles: offered.length }
      );
    },
  },
  '-R --process-isolation': {
    key: 'process_isolation',
    help: 'whether processes are isolated',
    read(device) {
      const state = device.text('enforce_isolation')?.split(' ')[device.partition?.id ?? 0];
      return state && (state === '0' ? 'Disabled' : 'Enabled');
    },
  },
  '-u --numa': { key: 'numa', help: 'the nearest NUMA node and CPUs', read: numa },
  '-v --vram': {
    key: 'vram',
    help: 'the video memory',
    read: (device) => ({
      type: device.field('vram_type'),
      vendor: device.field('vram_vendor')?.toUpperCase(),
      size: amount(megabytes(device.memory('vram').total), 'MB'),
      bit_width: device.field('vram_width_bits'),
      max_bandwidth: amount(device.table?.value('mem_max_bandwidth'), 'GB/s'),
    }),
  },
  '-c --cache': { key: 'cache_info', help: 'the caches', read: caches },
  '-m --mem-carveout': {
    key: 'mem_carveout',
    help: "an APU's choices of carve-out",
    optional: 'if missing',
    read: carveout,
  },
  '-C --clock': {
    key: 'clock',
    help: `the levels of ${Object.keys(CLOCKS).join(', ')}`,
    takes: '[CLOCK ...]',
    read: clocks,
  },
};

export const staticFacts: Subcommand = {
  flags: { ...PARTS, ...CPU_STATIC, ...CPU_FLAGS },
  run: (context) => withCpus(context, PARTS, CPU_STATIC, {}),
};
