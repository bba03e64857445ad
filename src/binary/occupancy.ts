// The compiler's model of each target, from LLVM's AMDGPUBaseInfo.cpp and AMDGPUSubtarget.cpp. It covers every target
// that clang builds for, where hardware/chips.ts describes products.
import { processorOf } from './target-id.js';

export interface KernelResources {
  /** With the accumulation registers, on targets that keep both in one file. */
  vgprs: number;
  sgprs: number;
  ldsBytes: number;
  waveSize: number;
  /** The most threads in a workgroup. */
  workgroupSize: number;
  /** The kernel is launched with exactly that many. Otherwise smaller ones count where they fit better, as in clang's figure. */
  exactWorkgroupSize?: boolean;
  /** RDNA: a workgroup keeps to one compute unit, not to a pair. */
  cuMode?: boolean;
}

export interface Occupancy {
  wavesPerSimd: number;
  maxWavesPerSimd: number;
  /** What holds it below the maximum. */
  limitedBy: 'vgprs' | 'sgprs' | 'lds' | 'workgroup_size' | null;
}

interface Limits {
  maxWaves: number;
  /** Both for 64-lane waves; 32-lane waves get twice as many. */
  vgprs: number;
  vgprGranule: number;
  /** The most scalar registers that allow 10 waves, 9, and so on. */
  sgprSteps?: number[];
  ldsKib: number;
  pairedUnits?: boolean;
}

const GCN: Limits = { maxWaves: 10, vgprs: 256, vgprGranule: 4, sgprSteps: [80, 88, 100], ldsKib: 64 };
const CDNA2: Limits = { ...GCN, maxWaves: 8, vgprs: 512, vgprGranule: 8 };
const RDNA2: Limits = { maxWaves: 16, vgprs: 512, vgprGranule: 8, ldsKib: 64, pairedUnits: true };
const EARLY_SGPR_STEPS = [48, 56, 64, 72, 80];

const LIMITS: [RegExp, Limits][] = [
  [/^gfx6\w\w$/, { ...GCN, sgprSteps: EARLY_SGPR_STEPS, ldsKib: 32 }],
  [/^gfx7\w\w$/, { ...GCN, sgprSteps: EARLY_SGPR_STEPS }],
  [/^gfx950$/, { ...CDNA2, ldsKib: 160 }],
  [/^gfx9(0a|4\w|-4-generic)$/, CDNA2],
  [/^gfx(8\w\w|90\w|9-generic)$/, GCN],
  [/^gfx10(1\w|-1-generic)$/, { ...RDNA2, maxWaves: 20, vgprGranule: 4 }],
  [/^gfx(110[01]|1151|120[01]|12-generic)$/, { ...RDNA2, vgprs: 768, vgprGranule: 12 }],
  [/^gfx(103\w|10-3-generic|11[05][0-3]|11-generic)$/, RDNA2],
];

function wavesByWorkgroups(limits: Limits, kernel: KernelResources, ldsBytes: number): number {
  const paired = limits.pairedUnits && !kernel.cuMode;
  const simds = limits.pairedUnits && kernel.cuMode ? 2 : 4;
  const slots = limits.maxWaves * simds;
  const barriers = paired ? 32 : 16;
  const groupsByLds = Math.floor((limits.ldsKib * (paired ? 2048 : 1024)) / Math.max(ldsBytes, 1));
  const largest = Math.min(Math.ceil(kernel.workgroupSize / kernel.waveSize), slots);
  // A workgroup of one wave takes no barrier.
  const groups = (waves: number) => Math.min(groupsByLds, Math.floor(slots / waves), waves === 1 ? slots : barriers);
  let waves = groups(largest) * largest;
  if (!kernel.exactWorkgroupSize && groups(1) > waves)
    waves = groups(1) * Math.min(largest, Math.floor(slots / groups(1)));
  return Math.max(1, Math.ceil(waves / simds));
}

/** The waves of a kernel that fit on one SIMD at once. Undefined for a target whose limits are not known. */
export function occupancy(target: string, kernel: KernelResources): Occupancy | undefined {
  const processor = processorOf(target);
  const limits = LIMITS.find(([pattern]) => pattern.test(processor))?.[1];
  if (!limits || !(kernel.waveSize > 0 && kernel.workgroupSize > 0)) return undefined;
  const granules = Math.max(1, Math.ceil(kernel.vgprs / ((limits.vgprGranule * 64) / kernel.waveSize)));
  const steps = limits.sgprSteps?.filter((most) => kernel.sgprs > most).length;
  const bounds = [
    ['vgprs', Math.max(1, Math.floor(limits.vgprs / limits.vgprGranule / granules))],
    ['sgprs', steps === undefined ? limits.maxWaves : GCN.maxWaves - steps],
    ['workgroup_size', wavesByWorkgroups(limits, kernel, 0)],
    ['lds', wavesByWorkgroups(limits, kernel, kernel.ldsBytes)],
  ] as const;
  const result: Occupancy = { wavesPerSimd: limits.maxWaves, maxWavesPerSimd: limits.maxWaves, limitedBy: null };
  for (const [resource, waves] of bounds) {
    if (waves < result.wavesPerSimd) [result.wavesPerSimd, result.limitedBy] = [waves, resource];
  }
  return result;
}
