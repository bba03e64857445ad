import { type Flag, keyOf } from '../argparse.js';
import type { Device } from '../device.js';
import { type Way, waysOn } from '../links.js';
import { isAsked, type Subcommand } from './command.js';
import { amount, cellText, onOrOff, Quantity, size, type Tree, type Value } from './report.js';

/** The flags of a KFD link, from Linux, amdkfd/kfd_crat.h. */
const LINK = { notCoherent: 2, no32BitAtomics: 4, no64BitAtomics: 8, noDma: 16 };

interface Aspect extends Flag {
  key: string;
  /** Its name in CSV's columns. */
  column: string;
  title: string;
  own: Value;
  of(way: Way, back: Way): Value;
}

const byFlags =
  (show: (has: (flag: number) => boolean) => Value) =>
  ({ flags }: Way): Value =>
    flags === undefined ? undefined : show((flag) => (flags & flag) !== 0);

const aspect = (key: string, column: string, title: string, own: Value, of: Aspect['of']): Aspect => ({
  key,
  column,
  title: `${title} TABLE:`,
  help: `the ${title.toLowerCase()} table`,
  own,
  of,
});

const ASPECTS: Record<string, Aspect> = {
  '-a --access': aspect('link_status', 'link_accessibility', 'ACCESS', 'ENABLED', (way) => onOrOff(way.accessible)),
  '-w --weight': aspect('weight', 'weight', 'WEIGHT', 0, (way) => way.weight),
  '-o --hops': aspect('num_hops', 'hops', 'HOPS', 0, (way) => way.hops),
  '-t --link-type': aspect('link_type', 'link_type', 'LINK TYPE', 'SELF', (way) => way.type),
  '-b --numa-bw': aspect('bandwidth', 'numa_bandwidth', 'NUMA BW', undefined, (way) => way.bandwidth),
  '-c --coherent': aspect(
    'coherent',
    'coherent',
    'CACHE COHERANCY',
    'SELF',
    byFlags((has) => (has(LINK.notCoherent) ? 'NC' : 'C')),
  ),
  '-n --atomics': aspect(
    'atomics',
    'atomics',
    'ATOMICS',
    'SELF',
    byFlags(
      (has) => [!has(LINK.no64BitAtomics) && 64, !has(LINK.no32BitAtomics) && 32].filter(Boolean).join() || undefined,
    ),
  ),
  '-d --dma': aspect(
    'dma',
    'dma',
    'DMA',
    'SELF',
    byFlags((has) => (has(LINK.noDma) ? 'F' : 'T')),
  ),
  '-z --bi-dir': aspect('bi_dir', 'bi_dir', 'BI-DIRECTIONAL', 'SELF', (way, back) =>
    way.flags === undefined ? undefined : back.accessible ? 'T' : 'F',
  ),
};

const LEGEND = [
  'Legend:',
  '  SELF = the same GPU',
  '  ENABLED / DISABLED = whether one can address the memory of the other',
  '  T / F = true or false',
  '  C / NC = coherent or not',
  '  64,32 = the sizes of atomic operations',
  '  <BW from>-<BW to> = the least and greatest bandwidth, in MB/s',
];

const line = (cells: Value[], widths: number[] = []): string =>
  cells
    .map((cell, at) => `${cellText(cell)} `.padEnd(widths[at] ?? 13))
    .join('')
    .trimEnd();

export const topology: Subcommand = {
  flags: ASPECTS,
  run({ given, devices, monitor }) {
    const aspects = Object.entries(ASPECTS).flatMap(([names, each]) =>
      given.has(keyOf(names)) || !isAsked(ASPECTS, given) ? each : [],
    );
    const between = waysOn(monitor.host);
    const matrix = devices.map((from) => ({
      gpu: from.id,
      bdf: from.bdf,
      links: devices.map((to): Tree => {
        const [way, back] = [between(from, to), between(to, from)];
        return {
          gpu: to.id,
          bdf: to.bdf,
          ...Object.fromEntries(aspects.map(({ key, own, of }) => [key, from === to ? own : of(way, back)])),
        };
      }),
    }));
    const table = ({ key, title }: Aspect): string[] => [
      title,
      line(['', ...devices.map(({ bdf }) => bdf)]),
      ...matrix.map(({ bdf, links }) => line([bdf, ...links.map((link) => link[key])])),
      '',
    ];
    const columns = (links: Tree[]) =>
      aspects.flatMap(({ key, column }) => links.map((link) => [`${column}_gpu_${link.gpu}`, link[key]]));
    return {
      json: matrix,
      text: () => [...aspects.flatMap(table), ...LEGEND],
      rows: () => matrix.map(({ gpu, bdf, links }) => ({ gpu, bdf, ...Object.fromEntries(columns(links)) })),
    };
  },
};

/** The port of each of a GPU's links, by the hive's number for the GPU at its end: "01:05 ->  02:05". */
function portsOf(device: Device): { node: number; ports: Map<number, number> } | undefined {
  return device.parsed('xgmi_port_num', (text) => {
    const links = [...text.matchAll(/^(\w+):(\w+) +-> +(\w+):/gm)].map((match) =>
      match.slice(1).map((part) => Number.parseInt(part, 16)),
    );
    const node = links[0]?.[0];
    return node === undefined
      ? undefined
      : { node, ports: new Map(links.map(([, port = 0, peer = 0]) => [peer, port])) };
  });
}

function linkMetrics(from: Device, devices: Device[], between: ReturnType<typeof waysOn>) {
  const links = devices.map((to) => {
    const port = portsOf(from)?.ports.get(portsOf(to)?.node ?? -1) ?? -1;
    const traffic = (direction: string): Value => {
      const kilobytes = port < 0 ? undefined : from.table?.value(`xgmi_${direction}_data_acc`, port);
      return kilobytes === undefined ? undefined : new Quantity(kilobytes, 'KB', String(size(kilobytes * 1024)));
    };
    return { gpu: to.id, bdf: to.bdf, read: traffic('read'), write: traffic('write') };
  });
  const types = devices.filter((to) => to !== from).map((to) => between(from, to).type);
  const [rate, lanes] = [from.field('xgmi_speed_gbit_per_s'), from.field('xgmi_width_lanes')];
  return {
    bit_rate: amount(rate, 'Gb/s'),
    max_bandwidth: amount(rate && lanes && rate * lanes, 'Gb/s'),
    link_type: types.includes('XGMI') ? 'XGMI' : types[0],
    links,
  };
}

export const xgmi: Subcommand = {
  flags: {
    '-m --metric': { help: 'the speed and traffic of each link' },
    '-l --link-status': { help: 'whether each link is up' },
    '-s --source-status': { help: 'the same, by port' },
  },
  run({ given, devices, monitor }) {
    const wantsStatus = given.has('link-status') || given.has('source-status');
    const between = waysOn(monitor.host);
    const metrics = (given.has('metric') || !wantsStatus ? devices : []).map((device) => ({
      gpu: device.id,
      bdf: device.bdf,
      link_metrics: linkMetrics(device, devices, between),
    }));
    const states = (wantsStatus || !given.has('metric') ? devices : []).map((device) => ({
      gpu: device.id,
      bdf: device.bdf,
      link_status: device.table?.has('xgmi_link_status')
        ? device.table.values('xgmi_link_status').map((up) => (up === null ? 'X' : up ? 'U' : 'D'))
        : undefined,
    }));
    const widths = [7, 14, 10, 15, 11];
    const metricLines = metrics.flatMap(({ gpu, bdf, link_metrics: { bit_rate, max_bandwidth, link_type, links } }) => [
      line([`GPU${gpu}`, bdf, bit_rate, max_bandwidth, link_type], widths),
      line([' Read', '', '', '', '', ...links.map(({ read }) => read)], widths),
      line([' Write', '', '', '', '', ...links.map(({ write }) => write)], widths),
    ]);
    const header = line(
      ['', 'bdf', 'bit_rate', 'max_bandwidth', 'link_type', ...devices.map(({ bdf }) => bdf)],
      widths,
    );
    const stateLines = states.map(({ gpu, bdf, link_status }) =>
      line([`GPU${gpu}`, bdf, link_status?.join('  ')], widths),
    );
    return {
      json: {
        ...(metrics.length > 0 && { xgmi_metric: [metrics] }),
        ...(states.length > 0 && { link_status: states }),
      },
      text: () => [
        ...(metrics.length > 0 ? ['LINK METRIC TABLE:', header, ...metricLines, ''] : []),
        ...(states.length > 0
          ? [
              'XGMI LINK STATUS:',
              line(['', 'bdf', 'link_status'], widths),
              ...stateLines,
              '',
              '* U:Up D:Down X:Disabled',
            ]
          : []),
      ],
      rows: () =>
        devices.map((_, at) => {
          const { links = [], ...speeds } = metrics[at]?.link_metrics ?? {};
          const traffic = links.flatMap(({ gpu, read, write }) => [
            [`read_gpu_${gpu}`, read],
            [`write_gpu_${gpu}`, write],
          ]);
          return {
            gpu: devices[at]?.id,
            bdf: devices[at]?.bdf,
            ...speeds,
            ...Object.fromEntries(traffic),
            ...states[at],
          };
        }),
    };
  },
};
