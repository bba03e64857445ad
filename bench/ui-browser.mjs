// Starts `gfxkit ui` and Chromium, for the tests and the benchmark.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { GFXKIT } from './measure.mjs';

export const findChromium = () =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);

export const launchChromium = () => chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu'] });

/** Runs a command until it prints its URL. */
export async function startServing(args, env) {
  const child = spawn(GFXKIT[0], [GFXKIT[1], ...args], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'close');
  let output = '';
  const url = await new Promise((resolve, reject) => {
    const onData = (chunk) => {
      output += chunk;
      const found = /(http:\/\/\S+)\n/.exec(output);
      if (found) resolve(found[1]);
    };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', onData);
    exited.then(() => reject(new Error(`gfxkit ended: ${output}`)));
  });
  const stop = async () => {
    child.kill();
    return (await exited)[0];
  };
  return { url, pid: child.pid, stop };
}

/** Until the page waits for nothing. */
export const settled = (page, timeout = 50_000) =>
  page.waitForFunction(
    () => document.querySelector('main') && !document.querySelector('.state.loading, [aria-busy=true]'),
    null,
    { timeout },
  );
