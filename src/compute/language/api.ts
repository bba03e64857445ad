// What the editor knows of the kernel language. Every number is a `number` here; the compiler checks which kind.
import type { ArgumentType, ArrayType, Scalar, ScalarName } from '../scalars.js';

/** A device, shared or local array, as a kernel sees it. */
export interface KernelArray {
  readonly length: number;
  [index: number]: number;
}

export type Cast = (value: number | bigint | boolean) => number;
export type Combine = (a: number, b: number) => number;
type Position = { readonly x: number; readonly y: number; readonly z: number };
type Unary = (value: number) => number;

type UnaryName =
  | ('sqrt' | 'rsqrt' | 'cbrt' | 'exp' | 'exp2' | 'expm1' | 'log' | 'log2' | 'log10' | 'log1p' | 'erf')
  | ('sin' | 'cos' | 'tan' | 'asin' | 'acos' | 'atan' | 'sinh' | 'cosh' | 'tanh')
  | ('floor' | 'ceil' | 'trunc' | 'round' | 'abs' | 'popcount' | 'clz')
  | `${'wave' | 'block'}${'Sum' | 'Min' | 'Max'}`;
type AtomicName = `atomic${'Add' | 'Min' | 'Max' | 'And' | 'Or' | 'Xor' | 'Exchange'}`;

/** The first parameter of every kernel and helper. */
export interface Builtins
  extends Record<ScalarName, Cast>,
    Record<UnaryName, Unary>,
    Record<'pow' | 'atan2' | 'mulhi', Combine>,
    Record<'min' | 'max', (...values: number[]) => number>,
    Record<'threadIdx' | 'blockIdx' | 'blockDim' | 'gridDim', Position>,
    Record<AtomicName, (array: KernelArray, index: number, value: number) => number> {
  /** `blockIdx * blockDim + threadIdx`. */
  globalIdx: Position;
  /** `gridDim * blockDim`. */
  globalDim: Position;
  /** The thread's number in its block, with x running fastest. */
  threadId: number;
  laneId: number;
  waveId: number;
  blockSize: number;
  waveSize: number;
  /** `a * b + c`, rounded once. Nothing else is fused. */
  fma(a: number, b: number, c: number): number;
  bitcast(type: Cast, value: number): number;
  /** The type of a number or of an array's elements. */
  typeOf(value: number | KernelArray): Cast;
  /** An array that the threads of a block share. It starts with no defined values. */
  shared(type: Cast, length: number): KernelArray;
  /** An array of this thread's own, filled with zeros. */
  local(type: Cast, length: number): KernelArray;
  /** Waits for every thread of the block, and makes their writes visible. */
  barrier(): void;
  atomicCompareExchange(array: KernelArray, index: number, expected: number, value: number): number;
  shuffle(value: number, lane: number): number;
  shuffleXor(value: number, mask: number): number;
  shuffleUp(value: number, distance: number): number;
  shuffleDown(value: number, distance: number): number;
  /** A u64 with a bit for each lane whose test is true. */
  ballot(test: boolean): number;
  any(test: boolean): boolean;
  all(test: boolean): boolean;
  waveReduce(value: number, combine: Combine): number;
  blockReduce(value: number, combine: Combine): number;
  /** The combination of this lane's value and those before it. */
  waveScan(value: number, combine: Combine): number;
  /** The combination of the values of the threads before this one, and that of the whole block. */
  blockScan(value: number, combine: Combine, identity: number): [before: number, total: number];
}

/** A function that kernels can call. Pass it to them in `use`. */
export class Helper<Args extends unknown[] = never, Result = unknown> {
  declare readonly signature?: (...args: Args) => Result;

  constructor(
    readonly body: object,
    readonly use: Uses,
  ) {}
}

export type Usable = number | bigint | boolean | string | undefined | Scalar | Helper | readonly Usable[];
export type Uses = Readonly<Record<string, Usable>>;

type Inside<T> = T extends Scalar
  ? Cast
  : T extends Helper<infer Args, infer Result>
    ? (...args: Args) => Result
    : T extends bigint | number
      ? number
      : T extends boolean
        ? boolean
        : T;

/** The built-ins, and whatever was passed in `use`. */
export type Gpu<Use extends Uses = Record<never, never>> = Builtins & {
  readonly [Name in keyof Use]: Inside<Use[Name]>;
};

export type KernelParameters<Args extends readonly ArgumentType[]> = {
  -readonly [At in keyof Args]: Args[At] extends ArrayType ? KernelArray : number;
};

/** Makes a helper. It is inlined at each call, and takes its types from the arguments there. */
export function helper<Args extends unknown[], Result>(body: (gpu: Gpu, ...args: Args) => Result): Helper<Args, Result>;
export function helper<Use extends Uses, Args extends unknown[], Result>(
  options: { use: Use },
  body: (gpu: Gpu<Use>, ...args: Args) => Result,
): Helper<Args, Result>;
export function helper(first: object, body?: object): Helper {
  return body ? new Helper(body, (first as { use?: Uses }).use ?? {}) : new Helper(first, {});
}
