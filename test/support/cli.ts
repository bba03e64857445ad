import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../dist/cli/gfxkit.cjs', import.meta.url));

/** Only what a command needs, so that the developer's own masks and colour settings change no result. */
export const cleanEnv = (extra = {}) => ({ PATH: process.env.PATH, HOME: process.env.HOME, ...extra });

/** Runs the built command. `options` are spawnSync's. */
export function gfxkit(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 50_000,
    ...options,
    env: cleanEnv(options.env),
  });
  return { status, stdout, stderr };
}

/** Runs a command that must succeed, with `--json`, and parses its output. */
export function gfxkitJson(args, options = {}) {
  const { status, stdout, stderr } = gfxkit([...args, '--json'], options);
  if (status !== 0) throw new Error(`gfxkit ${args.join(' ')} exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
