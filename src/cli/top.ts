import type { Command } from 'commander';
import { InputError } from '../core/errors.js';
import { parseMilliseconds } from '../core/units.js';
import type { WatchOptions } from '../device/sampler-protocol.js';
import { selectGpus } from '../device/select.js';
import { Watch, watchFrames } from '../device/watch.js';
import { isTerminal } from '../terminal/style.js';
import { press } from '../terminal/top/keys.js';
import { Screen } from '../terminal/top/screen.js';
import { TopState } from '../terminal/top/state.js';
import { renderTop } from '../terminal/top/view.js';
import { findGpus, gpuOption, wakeOption } from './machine.js';
import { machineOptions } from './machine-options.js';
import { addExamples, printJson } from './output.js';

interface Options {
  interval?: number;
  gpu?: string[];
  wake?: boolean;
  json?: boolean;
  notice?: string;
}

function show(options: WatchOptions, notice: string | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const state = new TopState(options.intervalMs, notice);
    const watch = new Watch(options, {
      onFrame(frame) {
        state.take(frame);
        screen.draw();
      },
      onError(error) {
        screen.close();
        reject(error);
      },
    });
    const screen: Screen = new Screen(
      (size) => renderTop(state, size),
      async (key) => {
        const effect = press(state, key);
        screen.draw();
        if (effect === 'quit') {
          screen.close();
          watch.stop();
          resolve();
        } else if (effect) {
          state.message =
            (await watch.signal(effect.target, effect.signal)) ?? `Sent ${effect.signal} to ${effect.target.pid}.`;
          screen.draw();
        }
      },
    );
  });
}

export async function runTop(command: Command, options: Options): Promise<void> {
  const monitor = await findGpus(command);
  const gpus = options.gpu && selectGpus(monitor.gpus, options.gpu).map(({ index }) => index);
  const watched = {
    ...machineOptions(command),
    intervalMs: options.interval ?? 1000,
    gpus,
    wake: options.wake,
    processes: true,
  };
  if (options.json) for await (const frame of watchFrames(watched)) printJson(frame, 0);
  if (!isTerminal || !process.stdin.isTTY) {
    throw new InputError(
      'top needs a terminal',
      'For a pipe or a file, use `gfxkit status`, `query --loop 1s` or `top --json`.',
    );
  }
  await show(watched, options.notice);
}

export function define(command: Command): void {
  command
    .description('Watch the GPUs and their processes live. Press ? for the keys.')
    .option('-i, --interval <duration>', 'the time between samples, such as 250ms (default: 1s)', parseMilliseconds)
    .addOption(gpuOption())
    .addOption(wakeOption())
    .option('--json', 'print a line of JSON for each sample, in place of the view')
    .action((options: Options) => runTop(command, options));
  addExamples(command, { top: 'all GPUs', 'top -g 0 1 --interval 250ms': 'two of them, four times a second' });
}
