// wandb's own collector of GPU metrics, which runs `rocm-smi` from its PATH and serves the values over gRPC.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:http2';
import { createConnection } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cleanEnv, gfxkit } from '../support/cli.js';
import { stagedCapture } from '../support/machines.js';
import { hasCorpus, hasFile } from '../support/needs.js';
import { scratch } from '../support/scratch.js';

const COLLECTOR = process.env.GFXKIT_WANDB_GPU_STATS ?? 'gpu_stats of wandb 0.25 (set GFXKIT_WANDB_GPU_STATS)';
const EMPTY_MESSAGE = Buffer.alloc(5);

async function askForStats(socket) {
  const session = connect('http://localhost', { createConnection: () => createConnection(socket) });
  const call = session.request({
    ':method': 'POST',
    ':path': '/wandb_internal.SystemMonitorService/GetStats',
    'content-type': 'application/grpc',
  });
  const reply = await buffer(call.end(EMPTY_MESSAGE));
  session.close();
  // Each item is its key, then the tag and length of its value, which is JSON.
  const items = reply.toString('latin1').matchAll(/(gpu\.\d\.\w+)\x82..([\d.]+)/gs);
  return Object.fromEntries([...items].map(([, key, value]) => [key, Number(value)]));
}

test.skipIf(!hasCorpus() || !hasFile(COLLECTOR))(
  'wandb reads a captured RX 6900 XT through the linked name',
  async () => {
    const [root, folder] = [stagedCapture('rx6900xt'), scratch()];
    gfxkit(['link', folder]);
    // It sees the capture as /sys, and has no network.
    const inside = ['--map-root-user', '--mount', '--net', 'sh', '-c', 'mount --bind "$0/sys" /sys && exec "$@"', root];
    const env = cleanEnv({ PATH: `${folder}:${process.env.PATH}`, TMPDIR: folder, WANDB_ERROR_REPORTING: 'false' });
    const collector = spawn('unshare', [...inside, COLLECTOR, '--portfile', `${folder}/port`], {
      env,
      stdio: 'inherit',
    });
    onTestFinished(() => collector.kill());
    const address = () => existsSync(`${folder}/port`) && /unix=(.*)/.exec(readFileSync(`${folder}/port`, 'utf8'))?.[1];
    expect(await askForStats(await vi.waitUntil(address, 30_000))).toMatchObject({
      'gpu.0.gpu': 3,
      'gpu.0.memoryAllocated': 3,
      'gpu.0.temp': 54,
      'gpu.0.powerWatts': 36,
      'gpu.0.powerPercent': expect.closeTo((100 * 36) / 289),
    });
  },
);
