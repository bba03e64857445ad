// From LLVM's "User Guide for AMDGPU Backend": EF_AMDGPU_MACH values, target ids and generic processors.
import { GENERIC_TARGETS } from '../hardware/gfx-target.js';
import type { Elf } from './executable.js';

const FIRST_MACHINE = 0x20;
const MACHINES = `600 601 700 701 702 703 704 - 801 802 803 810 900 902 904 906
  908 909 90c 1010 1011 1012 1030 1031 1032 1033 602 705 805 1035 1034 90a
  940 1100 1013 1150 1103 1036 1101 1102 1200 1250 1151 941 942 - 1201 950
  - 9-generic 10-1-generic 10-3-generic 11-generic 1152 - - 1153 12-generic 1251 - - - - 9-4-generic`.split(/\s+/);

const SPIRV = 'amdgcnspirv';

/** The target in a bundle entry's id, such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+`. The host's has none. */
export const targetInBundleId = (id: string): string | undefined =>
  /-(gfx[\da-z]{1,4}(?:-\d)?(?:-generic)?(?::[a-z]+[+-])*|amdgcnspirv)$/.exec(id)?.[1];

export function targetOfElf({ flags, abiVersion }: Elf): string {
  const machine = MACHINES[(flags & 0xff) - FIRST_MACHINE] ?? '-';
  const processor = machine === '-' ? `unknown-0x${(flags & 0xff).toString(16)}` : `gfx${machine}`;
  // Before code object version 4, a feature was one bit, and could not be "any".
  if (abiVersion < 2) return `${processor}${flags & 0x200 ? ':sramecc+' : ''}${flags & 0x100 ? ':xnack+' : ''}`;
  const feature = (name: string, bits: number) => (bits < 2 ? '' : `:${name}${bits === 3 ? '+' : '-'}`);
  return processor + feature('sramecc', (flags >> 10) & 3) + feature('xnack', (flags >> 8) & 3);
}

export const processorOf = (target: string): string => target.split(':', 1)[0] ?? target;

/** How a GPU gets code: built for it, built for its family, or compiled from SPIR-V at load. */
export type Coverage = 'native' | 'generic' | 'spirv' | 'none';

export interface TargetMatch {
  gpu: string;
  coverage: Coverage;
  /** The targets that serve the GPU or, with no coverage, those that differ from it only in a feature. */
  targets: string[];
}

/** What `targets` offer a GPU. A feature that either side leaves out matches both settings. */
export function matchTargets(gpu: string, targets: readonly string[]): TargetMatch {
  const [processor = '', ...features] = gpu.split(':');
  const opposites = features.map((feature) => feature.slice(0, -1) + (feature.endsWith('+') ? '-' : '+'));
  const native = targets.filter((target) => processorOf(target) === processor);
  const candidates = {
    native,
    generic: targets.filter(
      (target) =>
        Object.hasOwn(GENERIC_TARGETS, processorOf(target)) && GENERIC_TARGETS[processorOf(target)]?.test(processor),
    ),
    spirv: targets.filter((target) => target === SPIRV),
  };
  for (const coverage of ['native', 'generic', 'spirv'] as const) {
    const usable = candidates[coverage].filter((target) => !target.split(':').some((part) => opposites.includes(part)));
    if (usable.length > 0) return { gpu, coverage, targets: usable };
  }
  return { gpu, coverage: 'none', targets: native };
}

export const byTargetOrder = (a: string, b: string): number => {
  const key = (target: string) => target.replace(/^gfx(?=[6-9])/, 'gfx0');
  return key(a) < key(b) ? -1 : Number(key(a) > key(b));
};
