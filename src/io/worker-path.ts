import { fileURLToPath } from 'node:url';

declare const GFXKIT_CHUNK_EXTENSION: string;

/** The built file of `NAME.worker.ts`, to start as a thread or a child process. It exists only in `dist/`. */
export function workerPath(name: string): string {
  return fileURLToPath(new URL(`${name}.worker${GFXKIT_CHUNK_EXTENSION}`, import.meta.url));
}
