// Sources: ROCm's "GPU hardware specifications" (units, caches, register files), ROCm Compute Profiler's
// mi_gpu_spec.yaml and speed-of-light definitions (PCI ids, XCDs, operations a clock), the clocks that the driver
// reports on each product, and AMD's data sheets (peak clocks and memory bandwidth).

export type DataType = 'fp64' | 'fp32' | 'tf32' | 'fp16' | 'bf16' | 'fp8' | 'fp6' | 'fp4' | 'int32' | 'int8';
type OpsByType = Partial<Record<DataType, number>>;

/** What every product of one design shares. */
export interface Architecture {
  name: string;
  waveSize: number;
  simdsPerCu: number;
  maxWavesPerCu: number;
  /** 32-bit vector registers for each lane of a SIMD, shared among its waves. */
  vgprsPerSimd: number;
  ldsBytesPerCu: number;
  ldsBanks: number;
  l1Bytes: number;
  cacheLineBytes: number;
  l2ChannelsPerXcd: number;
  /** Dense operations a clock on one CU, an FMA counting two. Vector rates are for packed or dual-issued code. */
  vectorOps: OpsByType;
  matrixOps: OpsByType;
}

/** One device as the driver shows it, unpartitioned. An MI250 or MI250X card is two of them. */
export interface Chip {
  name: string;
  gfx: string;
  architecture: Architecture;
  /** PCI device ids, where they tell this product from its siblings. */
  deviceIds: readonly number[];
  computeUnits: number;
  xcds: number;
  clockMhz: number;
  memoryGib: number;
  memoryBytesPerSecond: number;
  l2Bytes: number;
}

const KIB = 1024;
const CDNA = {
  waveSize: 64,
  simdsPerCu: 4,
  maxWavesPerCu: 32,
  vgprsPerSimd: 512,
  ldsBytesPerCu: 64 * KIB,
  ldsBanks: 32,
};
const RDNA = { ...CDNA, waveSize: 32, simdsPerCu: 2, vgprsPerSimd: 1536, l1Bytes: 32 * KIB, cacheLineBytes: 128 };

const CDNA1: Architecture = {
  ...CDNA,
  name: 'CDNA',
  maxWavesPerCu: 40,
  vgprsPerSimd: 256,
  l1Bytes: 16 * KIB,
  cacheLineBytes: 64,
  l2ChannelsPerXcd: 32,
  vectorOps: { fp64: 64, fp32: 128, fp16: 256, int32: 128 },
  matrixOps: { fp32: 256, fp16: 1024, bf16: 512, int8: 1024 },
};
const CDNA2: Architecture = {
  ...CDNA,
  name: 'CDNA 2',
  l1Bytes: 16 * KIB,
  cacheLineBytes: 64,
  l2ChannelsPerXcd: 32,
  vectorOps: { fp64: 128, fp32: 256, fp16: 256, int32: 128 },
  matrixOps: { fp64: 256, fp32: 256, fp16: 1024, bf16: 1024, int8: 1024 },
};
const CDNA3: Architecture = {
  ...CDNA2,
  name: 'CDNA 3',
  l1Bytes: 32 * KIB,
  cacheLineBytes: 128,
  l2ChannelsPerXcd: 16,
  matrixOps: { fp64: 256, fp32: 256, tf32: 1024, fp16: 2048, bf16: 2048, fp8: 4096, int8: 4096 },
};
const CDNA4: Architecture = {
  ...CDNA3,
  name: 'CDNA 4',
  ldsBytesPerCu: 160 * KIB,
  ldsBanks: 64,
  matrixOps: { fp64: 128, fp32: 256, fp16: 4096, bf16: 4096, fp8: 8192, int8: 8192, fp6: 16384, fp4: 16384 },
};
const RDNA3: Architecture = {
  ...RDNA,
  name: 'RDNA 3',
  l2ChannelsPerXcd: 24,
  vectorOps: { fp64: 4, fp32: 256, fp16: 512, int32: 128 },
  matrixOps: { fp16: 512, bf16: 512, int8: 512 },
};
const RDNA3_5: Architecture = { ...RDNA3, name: 'RDNA 3.5', l2ChannelsPerXcd: 8 };
const RDNA4: Architecture = {
  ...RDNA3,
  name: 'RDNA 4',
  l2ChannelsPerXcd: 32,
  matrixOps: { fp16: 1024, bf16: 1024, fp8: 2048, int8: 2048 },
};

const ARCHITECTURES: Record<string, Architecture> = {
  gfx908: CDNA1,
  gfx90a: CDNA2,
  gfx940: CDNA3,
  gfx941: CDNA3,
  gfx942: CDNA3,
  gfx950: CDNA4,
  gfx1100: RDNA3,
  gfx1101: { ...RDNA3, l2ChannelsPerXcd: 16 },
  gfx1151: RDNA3_5,
  gfx1201: RDNA4,
};

type Row = [
  name: string,
  gfx: string,
  cus: number,
  xcds: number,
  mhz: number,
  gib: number,
  gbPerSecond: number,
  l2Mib: number,
  ...ids: number[],
];

// Where two products have the same target and CU count, the commoner comes first.
const PRODUCTS: Row[] = [
  ['MI100', 'gfx908', 120, 1, 1502, 32, 1228.8, 8, 0x738c],
  ['MI210', 'gfx90a', 104, 1, 1700, 64, 1638.4, 8, 0x740f],
  ['MI250', 'gfx90a', 104, 1, 1700, 64, 1638.4, 8],
  ['MI250X', 'gfx90a', 110, 1, 1700, 64, 1638.4, 8, 0x7408],
  ['MI300A', 'gfx942', 228, 6, 2100, 128, 5324.8, 24, 0x74a0, 0x74b4],
  ['MI300X', 'gfx942', 304, 8, 2100, 192, 5324.8, 32, 0x74a1, 0x74b5, 0x74a9, 0x74bd],
  ['MI325X', 'gfx942', 304, 8, 2100, 256, 6144, 32, 0x74a5, 0x74b9],
  ['MI355X', 'gfx950', 256, 8, 2400, 288, 8000, 32, 0x75a3, 0x75b3],
  ['MI350X', 'gfx950', 256, 8, 2200, 288, 8000, 32, 0x75a0, 0x75b0],
  ['MI350P', 'gfx950', 128, 4, 2200, 144, 4000, 16],
  ['RX 7900 XTX', 'gfx1100', 96, 1, 2500, 24, 960, 6],
  ['W7900', 'gfx1100', 96, 1, 2495, 48, 864, 6],
  ['RX 7900 XT', 'gfx1100', 84, 1, 2400, 20, 800, 6],
  ['RX 7800 XT', 'gfx1101', 60, 1, 2430, 16, 624, 4],
  ['RX 7700 XT', 'gfx1101', 54, 1, 2544, 12, 432, 4],
  ['8060S', 'gfx1151', 40, 1, 2900, 128, 256, 2],
  ['8050S', 'gfx1151', 32, 1, 2800, 128, 256, 2],
  ['RX 9070 XT', 'gfx1201', 64, 1, 2970, 16, 640, 8],
  ['R9700', 'gfx1201', 64, 1, 2920, 32, 640, 8],
];

/** "gfx90a:sramecc+:xnack-" as "gfx90a". */
const bareTarget = (gfx: string): string => gfx.trim().toLowerCase().replace(/:.*/, '');

export const architectureOf = (gfx: string): Architecture | undefined =>
  Object.hasOwn(ARCHITECTURES, bareTarget(gfx)) ? ARCHITECTURES[bareTarget(gfx)] : undefined;

export const CHIPS: readonly Chip[] = PRODUCTS.map(
  ([name, gfx, computeUnits, xcds, clockMhz, memoryGib, gb, l2, ...deviceIds]) => ({
    name,
    gfx,
    architecture: ARCHITECTURES[gfx] as Architecture,
    deviceIds,
    computeUnits,
    xcds,
    clockMhz,
    memoryGib,
    memoryBytesPerSecond: gb * 1e9,
    l2Bytes: l2 * KIB * KIB,
  }),
);

export interface ChipClues {
  deviceId?: number;
  /** Any text that holds the product's name, such as "AMD Instinct MI300X" or "MI300X_A1". */
  name?: string;
  gfx?: string;
  computeUnits?: number;
}

const words = (text: string): string => ` ${text.toUpperCase().replace(/[^A-Z0-9]+/g, ' ')} `;

/** The product that the strongest clue names: its PCI id, then its name, then its target and CU count. */
export function findChip({ deviceId, name = '', gfx, computeUnits }: ChipClues): Chip | undefined {
  const candidates = CHIPS.filter((chip) => !gfx || chip.architecture === architectureOf(gfx));
  return (
    candidates.find((chip) => deviceId !== undefined && chip.deviceIds.includes(deviceId)) ??
    candidates.find((chip) => words(name).includes(words(chip.name))) ??
    (gfx ? candidates.find((chip) => chip.computeUnits === computeUnits) : undefined)
  );
}

/** The dense peak in operations a second, on the faster of the matrix and vector units unless one is named. */
export function peakOpsPerSecond(
  { architecture, computeUnits, clockMhz }: Pick<Chip, 'architecture' | 'computeUnits' | 'clockMhz'>,
  type: DataType,
  unit?: 'vector' | 'matrix',
): number | undefined {
  const vector = unit === 'matrix' ? 0 : (architecture.vectorOps[type] ?? 0);
  const matrix = unit === 'vector' ? 0 : (architecture.matrixOps[type] ?? 0);
  return Math.max(vector, matrix) * computeUnits * clockMhz * 1e6 || undefined;
}
