import type { Tree } from '../host/tree-host.js';
import { DEVICE_NODE, numaNodeOf } from './device-files.js';
import type { SimulatedGpu } from './gpu.js';
import { times } from './tables.js';

export const KFD = '/sys/class/kfd/kfd';
const LINK = {
  pcie: { type: 2, weight: 20, min_bandwidth: 312, max_bandwidth: 64_000 },
  sockets: { type: 1, weight: 32, min_bandwidth: 0, max_bandwidth: 0 },
  xgmi: { type: 11, weight: 15, min_bandwidth: 64_000, max_bandwidth: 64_000 },
  sameGpu: { type: 11, weight: 13, min_bandwidth: 819_200, max_bandwidth: 819_200 },
};

/** One data cache of each of the first two levels. */
const CACHES = [
  'level 1\nsize 32\ncache_line_size 128\ntype 9\nsibling_map 1,0',
  'level 2\nsize 4096\ncache_line_size 128\ntype 9\nsibling_map 1,1',
];

type Properties = Record<string, number | bigint>;

const lines = (properties: Properties): string =>
  Object.entries(properties)
    .map(([name, value]) => `${name} ${value}`)
    .join('\n');

function gpuProperties(gpu: SimulatedGpu, partition: number): Properties {
  const { model } = gpu;
  const isCdna = model.kind === 'instinct';
  const simdsPerCu = isCdna ? 4 : 2;
  return {
    cpu_cores_count: 0,
    simd_count: (model.computeUnits / gpu.partitions) * simdsPerCu,
    max_waves_per_simd: isCdna ? 8 : 16,
    lds_size_in_kb: model.gfxVersion === 90500 ? 160 : 64,
    wave_front_size: isCdna ? 64 : 32,
    array_count: isCdna ? (4 * model.xcds) / gpu.partitions : model.computeUnits / 8,
    simd_arrays_per_engine: isCdna ? 1 : 2,
    simd_per_cu: simdsPerCu,
    gfx_target_version: model.gfxVersion,
    vendor_id: 0x1002,
    device_id: model.deviceId,
    location_id: ((model.buses[gpu.index] ?? 0) << 8) | partition,
    domain: 0,
    drm_render_minor: gpu.renderMinor(partition),
    hive_id: isCdna ? 0x51a7ed51a7ed0001n : 0,
    num_sdma_engines: 2,
    num_cp_queues: 24,
    // Four watch points, and on CDNA ECC in its registers.
    capability: 0x280 + (isCdna ? 1 << 26 : 0),
    max_engine_clk_fcompute: model.gfxMhz[1],
    unique_id: model.kind === 'apu' ? 0 : BigInt(`0x${gpu.serial}`),
    num_xcc: model.xcds / gpu.partitions,
  };
}

/** The KFD topology: a node for each CPU socket, then one for each partition, with their links. */
export function addKfdTopology(tree: Tree, gpus: readonly SimulatedGpu[], sockets: number): void {
  const members = gpus.flatMap((gpu) => times(gpu.partitions, (partition) => ({ gpu, partition })));
  const addNode = (
    node: number,
    gpuId: number,
    own: Properties,
    bank: Properties,
    links: [number, Properties][],
  ): void =>
    tree.putFiles(`${KFD}/topology/nodes/${node}`, {
      gpu_id: gpuId,
      name: gpuId ? 'ip discovery' : '',
      properties: lines({
        ...own,
        mem_banks_count: 1,
        caches_count: gpuId ? CACHES.length : 0,
        io_links_count: links.length,
      }),
      'mem_banks/0/properties': lines(bank),
      ...Object.fromEntries(CACHES.map((cache, at) => [`caches/${at}/properties`, gpuId ? cache : undefined])),
      ...Object.fromEntries(
        links.map(([to, link], at) => [
          `io_links/${at}/properties`,
          () => lines({ node_from: node, node_to: to, flags: 1, ...link }),
        ]),
      ),
    });

  for (let cpu = 0; cpu < sockets; cpu++) {
    const links = members.flatMap(({ gpu }, at): [number, Properties][] =>
      numaNodeOf(gpu) === cpu ? [[sockets + at, LINK.pcie]] : [],
    );
    if (sockets > 1) links.unshift([1 - cpu, LINK.sockets]);
    const own = { cpu_cores_count: sockets > 1 ? 48 : 32, simd_count: 0, max_engine_clk_ccompute: 3700 };
    addNode(cpu, 0, own, { heap_type: 0, size_in_bytes: gpus[0]?.model.gttBytes ?? 0, flags: 0, width: 64 }, links);
  }
  for (const [at, { gpu, partition }] of members.entries()) {
    const { vramBytes, vram, memoryMhz } = gpu.model;
    const peers = members.map((peer, to): [number, Properties] => [
      sockets + to,
      peer.gpu === gpu ? LINK.sameGpu : LINK.xgmi,
    ]);
    const bank = {
      heap_type: 1,
      size_in_bytes: vramBytes / gpu.partitions,
      flags: 0,
      width: vram.width,
      mem_clk_max: Math.max(...memoryMhz),
    };
    addNode(sockets + at, gpu.kfdId(partition), gpuProperties(gpu, partition), bank, [
      [numaNodeOf(gpu), LINK.pcie],
      ...peers.toSpliced(at, 1),
    ]);
  }
  tree.putFiles(`${KFD}/topology`, { generation_id: members.reduce((sum, { gpu }) => sum + gpu.index + 1, 1) });
  tree.put(`${KFD}/proc`, { children: new Set() });
  tree.put('/dev/kfd', { facts: DEVICE_NODE });
}
