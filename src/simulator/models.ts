const GIB = 2 ** 30;

/** A process that the simulator runs on one GPU. */
export interface Job {
  pid: number;
  uid: number;
  command: string;
  gpu: number;
  /** Its share of the GPU's memory, and the activity that it causes on average. */
  memory: number;
  load: number;
  graphics?: boolean;
  container?: string;
}

export interface Model {
  summary: string;
  kind: 'instinct' | 'radeon' | 'apu';
  buses: number[];
  deviceId: number;
  revision: number;
  gfxVersion: number;
  table: '1.3' | '1.8' | '1.9' | '3.0';
  computeUnits: number;
  xcds: number;
  vramBytes: number;
  gttBytes: number;
  /** The driver's code for the memory's kind, its bus width and its peak in GB/s. */
  vram: { type: number; width: number; bandwidth: number };
  idleW: number;
  capW: { min: number; standard: number; max: number };
  gfxMhz: [low: number, high: number];
  memoryMhz: number[];
  pcieGtPerS: number;
  vbios: string;
  computePartition?: string;
  memoryPartition?: string;
  jobs: Job[];
}

export const USERS: Record<number, string> = { 0: 'root', 1000: 'alice', 1001: 'bob', 1002: 'carol' };

const TRAINER = '3f9c2a7be41d'.padEnd(64, '0123456789abcdef');
const NODE_JOBS: Job[] = [
  ...[0, 1, 2, 3].map((gpu) => {
    const command = `python3 train.py --config llama-70b.yaml --local-rank ${gpu}`;
    return { pid: 41_200 + gpu, uid: 1000, command, gpu, memory: 0.86, load: 0.88, container: TRAINER };
  }),
  ...[4, 5].map((gpu) => {
    const command = 'vllm serve qwen-72b --tensor-parallel-size 2';
    return { pid: 52_310, uid: 1001, command, gpu, memory: 0.9, load: 0.5 };
  }),
  { pid: 60_877, uid: 1002, command: 'python3 -m ipykernel_launcher', gpu: 6, memory: 0.12, load: 0 },
];

const desktop = (server: string): Job[] => [
  { pid: 2140, uid: 1000, command: '/usr/bin/gnome-shell', gpu: 0, memory: 0.02, load: 0.03, graphics: true },
  { pid: 3877, uid: 1000, command: '/usr/lib/firefox/firefox', gpu: 0, memory: 0.03, load: 0.06, graphics: true },
  { pid: 9120, uid: 1000, command: server, gpu: 0, memory: 0.6, load: 0.55 },
];

const MI300X: Model = {
  summary: 'a node of 8 Instinct MI300X',
  kind: 'instinct',
  buses: [0x05, 0x26, 0x46, 0x65, 0x85, 0xa6, 0xc6, 0xe5],
  deviceId: 0x74a1,
  revision: 0,
  gfxVersion: 90402,
  table: '1.8',
  computeUnits: 304,
  xcds: 8,
  vramBytes: 192 * GIB,
  gttBytes: 1024 * GIB,
  vram: { type: 6, width: 8192, bandwidth: 5325 },
  idleW: 135,
  capW: { min: 0, standard: 750, max: 750 },
  gfxMhz: [500, 2100],
  memoryMhz: [900, 1100, 1200, 1300],
  pcieGtPerS: 32,
  vbios: '113-M3000100-102',
  computePartition: 'SPX',
  memoryPartition: 'NPS1',
  jobs: NODE_JOBS,
};

export const MODELS = {
  mi300x: MI300X,
  'mi300x-cpx': {
    ...MI300X,
    summary: 'the same node in 64 partitions',
    computePartition: 'CPX',
    memoryPartition: 'NPS4',
  },
  mi355x: {
    ...MI300X,
    summary: 'a node of 8 Instinct MI355X',
    deviceId: 0x75a3,
    gfxVersion: 90500,
    table: '1.9',
    computeUnits: 256,
    vramBytes: 288 * GIB,
    vram: { type: 13, width: 8192, bandwidth: 8000 },
    idleW: 240,
    capW: { min: 0, standard: 1400, max: 1400 },
    gfxMhz: [500, 2400],
    memoryMhz: [1400, 1600, 1800, 2000],
    vbios: '113-M355-01-1K1-010',
  },
  radeon: {
    summary: 'a desktop with a Radeon RX 7900 XTX',
    kind: 'radeon',
    buses: [0x03],
    deviceId: 0x744c,
    revision: 0xc8,
    gfxVersion: 110000,
    table: '1.3',
    computeUnits: 96,
    xcds: 1,
    vramBytes: 24 * GIB,
    gttBytes: 32 * GIB,
    vram: { type: 9, width: 384, bandwidth: 960 },
    idleW: 18,
    capW: { min: 272, standard: 303, max: 350 },
    gfxMhz: [500, 2500],
    memoryMhz: [96, 456, 772, 1249],
    pcieGtPerS: 16,
    vbios: '113-D7020100-102',
    jobs: desktop('/usr/local/bin/ollama runner --model gemma-27b'),
  },
  'ryzen-ai': {
    summary: 'a Ryzen AI Max+ 395 APU',
    kind: 'apu',
    buses: [0xc5],
    deviceId: 0x1586,
    revision: 0xc1,
    gfxVersion: 110501,
    table: '3.0',
    computeUnits: 40,
    xcds: 1,
    vramBytes: 32 * GIB,
    gttBytes: 48 * GIB,
    vram: { type: 12, width: 256, bandwidth: 256 },
    idleW: 7,
    capW: { min: 0, standard: 120, max: 120 },
    gfxMhz: [600, 2900],
    memoryMhz: [400, 800, 1000],
    pcieGtPerS: 16,
    vbios: '113-STRXLGEN-001',
    jobs: desktop('llama-server -m qwen-30b.gguf -ngl 99'),
  },
} satisfies Record<string, Model>;

export type ModelName = keyof typeof MODELS;
export const DEFAULT_MODEL: ModelName = 'mi300x';

/** How many partitions each mode makes of eight dies. */
export const PARTITION_COUNTS: Record<string, number> = { SPX: 1, DPX: 2, QPX: 4, CPX: 8 };
