import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

const SCRIPT =
  'read -r done && exit; pid=$1; shift; while grep -qs "^State:.[^ZX]" "/proc/$pid/status"; do sleep 1; done; rm -rf -- "$@"';

/**
 * Removes files once this process is gone, however it went, and the `writer` process has ended. A signal handler
 * would make Ctrl-C wait for whatever holds the thread. It returns a way to cancel, and does nothing without a shell.
 */
export function sweepAfterwards(paths: string[], writer = 0): () => void {
  const sweeper = spawn('/bin/sh', ['-c', SCRIPT, 'gfxkit', String(writer), ...paths], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  sweeper.on('error', () => {}).unref();
  (sweeper.stdin as Socket).on('error', () => {}).unref();
  return () => void sweeper.stdin.end('\n');
}
