import type { LibraryHandle } from 'koffi';
import { errorCause, MachineError } from '../../core/errors.js';
import { findProgram } from '../../io/find-program.js';
import { cachedFile } from './kernel-cache.js';
import { koffi } from './native.js';
import { runCompiler } from './run-compiler.js';

const FLAGS = [
  ...['-O3', '-shared', '-fPIC', '-pthread', '-w'],
  // Integers wrap, views of one array may differ in type, and only fma() fuses.
  ...['-fwrapv', '-fno-strict-aliasing', '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math'],
  // A kernel that faults is left with a jump, which these checks would take for an attack.
  ...['-U_FORTIFY_SOURCE', '-fno-stack-protector'],
  // Node unloads libraries as it exits, when a kernel may still be running.
  ...(process.platform === 'linux' ? ['-Wl,-z,nodelete'] : []),
  ...(process.arch === 'x64' ? ['-march=native', '-mprefer-vector-width=512'] : ['-mcpu=native']),
];

const GCC_FLAGS = [
  // GCC 12's dominator pass drops masked vector stores that it should keep, as the random-program tests show.
  '-fno-tree-dominator-opts',
  // The loops are nested as they should be, and these would turn plain loads into gathers.
  ...['-fno-loop-unroll-and-jam', '-fno-loop-interchange'],
  '-funroll-loops',
];

interface Compiler {
  program: string;
  flags: string[];
  /** Its predefined macros, which name its version and this CPU's features. A home folder may serve many machines. */
  identity: string;
}

let compiler: Promise<Compiler> | undefined;
/** koffi unloads a library that nothing refers to. */
const libraries = new Map<string, LibraryHandle>();

async function findCompiler(): Promise<Compiler> {
  const names = process.env.CC ? [process.env.CC] : ['cc', 'gcc', 'clang'];
  const program = names.map((name) => findProgram(name)).find(Boolean);
  if (!program)
    throw new MachineError(
      `the cpu back end needs a C compiler, and there is no ${names.join(' or ')}`,
      'Install gcc or clang, or name one in CC.',
    );
  const { status, output, log } = await runCompiler(program, [...FLAGS, '-dM', '-E', '-x', 'c', '-'], '');
  if (status !== 0) throw new MachineError(`${program} does not work: ${log}`);
  const flags = output.includes('__clang__') ? FLAGS : [...FLAGS, ...GCC_FLAGS];
  return { program, flags, identity: String(output).split('\n').sort().join() };
}

/** Compiles C for this CPU, or finds it in the cache, and loads it. */
export async function loadC(source: string, what: string): Promise<LibraryHandle> {
  compiler ??= findCompiler();
  const { program, flags, identity } = await compiler;
  const path = await cachedFile([identity, ...flags, source], async (output) => {
    const { status, log } = await runCompiler(program, [...flags, '-x', 'c', '-', '-o', output, '-lm'], source);
    if (status !== 0) throw new MachineError(`${program} could not compile ${what}:\n${log}`);
  });
  try {
    if (!libraries.has(path)) libraries.set(path, koffi().load(path));
  } catch (error) {
    throw new MachineError(
      `${path}: ${errorCause(error)}`,
      'Delete the file, or set XDG_CACHE_HOME to a folder that programs can run from.',
    );
  }
  return libraries.get(path) as LibraryHandle;
}
