import type { Host } from '../host/host.js';

/** The variables that hide GPUs from a HIP program, or reorder them. */
export const MASK_VARIABLES = ['ROCR_VISIBLE_DEVICES', 'HIP_VISIBLE_DEVICES', 'CUDA_VISIBLE_DEVICES'] as const;

interface Agent {
  hip_uuid: string | null;
}

function pick<T extends Agent>(agents: readonly T[], token: string): T | undefined {
  if (/^\d+$/.test(token)) return agents[Number(token)];
  const prefix = token.toUpperCase();
  const matches = prefix.length > 4 ? agents.filter(({ hip_uuid }) => hip_uuid?.toUpperCase().startsWith(prefix)) : [];
  return matches.length === 1 ? matches[0] : undefined;
}

/** Both runtimes stop at the first entry that names no GPU. ROCr stops at a repeat too, which HIP skips. */
function applyMask<T extends Agent>(agents: readonly T[], mask: string, stopAtRepeat: boolean): T[] {
  const chosen = new Set<T>();
  for (const token of mask.split(',')) {
    const agent = pick(agents, token.trim());
    if (!agent || (stopAtRepeat && chosen.has(agent))) break;
    chosen.add(agent);
  }
  return [...chosen];
}

/** The compute nodes that a HIP program started here would see, in its order. `agents` are in KFD's order. */
export function hipDevices<T extends Agent>(agents: readonly T[], env: Host['env']): readonly T[] {
  const [rocr, hip, cuda] = MASK_VARIABLES.map((name) => env[name]);
  // An empty mask hides everything. Only HIP's older runtimes took it as unset (rocclr/utils/flags.cpp).
  const belowHip = rocr === undefined ? agents : applyMask(agents, rocr, true);
  const mask = hip ?? cuda;
  return mask === undefined ? belowHip : applyMask(belowHip, mask, false);
}
