import { BUNDLE_MAGIC, bundledCodeObjects, type CodeObject, isBundle } from './bundle.js';
import type { Bytes } from './bytes.js';
import { ARCHIVE_MAGIC, archiveMembers, ELF_MAGIC, peSections, readElf, type Section } from './executable.js';
import { KPACK_MAGIC, type KpackReference, kpackCodeObjects, readKpackReference } from './kpack.js';
import { targetInBundleId, targetOfElf } from './target-id.js';

const BUNDLE_SECTIONS = ['.hip_fatbin', '.hip_fat', '.llvm.offloading'];
const KPACK_SECTIONS = ['.rocm_kpack_ref', '.kpackrf'];

type OnReference = (reference: KpackReference) => Iterable<CodeObject>;

function* inSections(sections: Section[], follow?: OnReference): Generator<CodeObject> {
  const reference = sections.find(({ name }) => KPACK_SECTIONS.includes(name));
  if (reference) return yield* follow?.(readKpackReference(reference.content())) ?? [];
  for (const { name, content } of sections) {
    if (BUNDLE_SECTIONS.includes(name)) yield* bundledCodeObjects(content());
    // An object built with -fgpu-rdc has a section for each target.
    const target = name.startsWith(BUNDLE_MAGIC) && targetInBundleId(name);
    if (target) yield { target, compressed: false, content };
  }
}

function* inElf(file: Bytes, follow?: OnReference): Generator<CodeObject> {
  const elf = readElf(file);
  if (elf.isAmdGpu) yield { target: targetOfElf(elf), compressed: false, content: () => file };
  else yield* inSections(elf.sections(), follow);
}

function* inArchive(file: Bytes): Generator<CodeObject> {
  for (const member of archiveMembers(file)) if (member.startsWith(ELF_MAGIC)) yield* inElf(member);
}

/**
 * The GPU code in a file, or undefined if no such file can hold any. Only the tables are read.
 * `follow` finds the code of a library that keeps it in kpack archives.
 */
export function codeObjectsIn(file: Bytes, follow?: OnReference): Iterable<CodeObject> | undefined {
  const head = file.peek(0, 8).toString('latin1');
  if (head.startsWith(ELF_MAGIC)) return inElf(file, follow);
  if (head.startsWith(KPACK_MAGIC)) return kpackCodeObjects(file);
  if (head.startsWith(ARCHIVE_MAGIC)) return inArchive(file);
  if (head.startsWith('MZ')) return inSections(peSections(file), follow);
  return isBundle(file) ? bundledCodeObjects(file) : undefined;
}
