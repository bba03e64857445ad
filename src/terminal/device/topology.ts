import type { Column, Table } from '../../core/report.js';
import { formatByteRate, plural } from '../../core/units.js';
import type { Link, TopologyRow } from '../../device/topology.js';
import { style } from '../style.js';
import { tableLines } from '../table.js';

const label = ({ type, hops }: Link): string => (type === 'xgmi' ? 'XGMI' : `PCIe${hops ? `:${hops}` : ''}`);

function meaning(link: Link): string {
  const way =
    link.hops === null ? 'by an unknown way' : ['direct', 'through one CPU', 'through two CPUs'][link.hops - 1];
  return [
    link.hops === null ? way : `${plural(link.hops, 'hop')}, ${way}`,
    link.bandwidth_bytes_per_s && formatByteRate(link.bandwidth_bytes_per_s),
    link.weight !== null && `weight ${link.weight}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function topologyHeadline(rows: readonly TopologyRow[]): string {
  const links = rows.flatMap((row) => row.links).filter((link) => link !== null);
  const xgmi = links.filter(({ type }) => type === 'xgmi').length;
  const how =
    xgmi === links.length ? 'all linked directly by XGMI' : xgmi ? 'some linked by XGMI' : 'linked by PCIe only';
  return plural(rows.length, 'GPU') + (links.length > 0 ? `, ${how}` : '');
}

/** The matrix, and what each kind of entry in it means. */
export function topologyLines(rows: readonly TopologyRow[]): string[] {
  const columns: Column<TopologyRow>[] = [
    { key: 'index', title: 'GPU', value: ({ index }) => index },
    ...rows.map(({ index }, at): Column<TopologyRow> => {
      const value = ({ links }: TopologyRow): string => (links[at] ? label(links[at]) : 'self');
      const paint = (text: string): string =>
        text === 'XGMI' ? style.green(text) : text === 'self' ? style.dim(text) : text;
      return { key: `to_${index}`, title: String(index), value, text: (row) => paint(value(row)) };
    }),
    { key: 'numa', title: 'NUMA', value: ({ numa_node }) => numa_node },
    { key: 'cpus', title: 'CPUs', value: ({ cpu_affinity }) => cpu_affinity, dropRank: 1 },
    { key: 'bdf', title: 'PCI address', value: ({ bdf }) => bdf, dropRank: 2 },
  ];
  const legend = rows.flatMap(({ links }) =>
    links.flatMap((link) => (link ? `${label(link).padEnd(7)} ${meaning(link)}` : [])),
  );
  return [...tableLines({ columns, rows }), ...(legend.length > 0 ? ['', ...[...new Set(legend)].sort()] : [])];
}

type Pair = { from: TopologyRow; to: TopologyRow; link: Link };

/** A row for each ordered pair of GPUs. */
export function topologyPairs(rows: readonly TopologyRow[]): Table<Pair> {
  const column = (key: string, value: Column<Pair>['value']): Column<Pair> => ({ key, title: key, value });
  return {
    columns: [
      column('from', ({ from }) => from.index),
      column('to', ({ to }) => to.index),
      ...(['type', 'hops', 'weight', 'bandwidth_bytes_per_s'] as const).map((key) =>
        column(key, ({ link }) => link[key]),
      ),
      column('from_numa_node', ({ from }) => from.numa_node),
      column('to_numa_node', ({ to }) => to.numa_node),
    ],
    rows: rows.flatMap((from) =>
      rows.flatMap((to, at) => (from.links[at] ? [{ from, to, link: from.links[at] }] : [])),
    ),
  };
}
