// The child process that makes one policy's change to one GPU.
import { errorCause } from '../../core/errors.js';
import { succeeded } from '../../device/control/run.js';
import { resetGpus, setGpus } from '../../device/control/settings.js';
import { type MachineOptions, openHost } from '../../device/machine.js';
import { Monitor } from '../../device/monitor.js';

export interface ChangeRequest {
  machine: MachineOptions;
  /** By address, since this process numbers the GPUs afresh. */
  bdf: string | null;
  action: { power_cap_w: number } | { reset: true; force: boolean };
}

export interface ChangeReply {
  succeeded: boolean;
  message: string;
}

async function change({ machine, bdf, action }: ChangeRequest): Promise<ChangeReply> {
  const monitor = new Monitor(await openHost(machine));
  const gpu = monitor.gpus.find((each) => each.bdf === bdf);
  if (!gpu) return { succeeded: false, message: 'the GPU is gone' };
  // Each hung GPU keeps a thread of the pool, and the others must still get theirs.
  process.env.UV_THREADPOOL_SIZE = String(monitor.gpus.length + 4);
  await monitor.findHung();
  const gpus = [gpu.index];
  // Writing a reset into a policy is the consent to it. A cap above the card's own has none, and is refused.
  const outcomes =
    'reset' in action
      ? resetGpus(monitor, ['gpu'], { gpus, confirm: true, force: action.force })
      : setGpus(monitor, { power_cap_w: action.power_cap_w }, { gpus });
  return { succeeded: outcomes.every(succeeded), message: outcomes.map(({ message }) => message).join('; ') };
}

process.once('message', (request: ChangeRequest) => {
  change(request)
    .catch((error: unknown) => ({ succeeded: false, message: errorCause(error) }))
    .then((reply) => process.send?.(reply));
  // The parent ends this process, so it waits.
  process.channel?.ref();
});
