// Small facts about a library of any size, for the doctor.
import { createHash } from 'node:crypto';
import type { Bytes } from './bytes.js';
import { codeObjectsIn } from './code-objects.js';
import { elfSegments } from './executable.js';
import { openBytes } from './files.js';
import { matchTargets } from './target-id.js';

const PT_GNU_STACK = 0x6474e551;
const MAX_READ_BYTES = 256 << 20;

/** Stops once each of the `wanted` GPUs has code, which is nearly always within the first bundle. */
function targetsIn(file: Bytes, wanted: string[]): string {
  const targets = new Set<string>();
  for (const { target } of codeObjectsIn(file) ?? []) {
    const repeated = targets.has(target);
    if (repeated && wanted.every((gpu) => matchTargets(gpu, [...targets]).coverage !== 'none')) break;
    targets.add(target);
  }
  return [...targets].join(' ');
}

const needsExecutableStack = (file: Bytes): boolean =>
  elfSegments(file, file.read(0, 64, 'the ELF header'), PT_GNU_STACK).some(({ flags }) => flags & 1);

const FACTS = {
  targets: (file: Bytes, gpus: string) => targetsIn(file, gpus.split(',')),
  execstack: (file: Bytes) => String(needsExecutableStack(file)),
  mentions: (file: Bytes, text: string) => String(file.peek(0, MAX_READ_BYTES).includes(text)),
  sha256: (file: Bytes) => createHash('sha256').update(file.peek(0, MAX_READ_BYTES)).digest('hex'),
};

export type LibraryFact = keyof typeof FACTS;

export function libraryFact(path: string, fact: LibraryFact, argument: string): string {
  const { bytes, close } = openBytes(path);
  try {
    return FACTS[fact](bytes, argument);
  } finally {
    close();
  }
}
