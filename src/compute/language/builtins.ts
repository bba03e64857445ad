// The built-ins that the compiler knows. Those that can be written as kernel code are in collectives.ts.
import { SCALARS } from '../scalars.js';
import type { Builder } from './builder.js';
import {
  type AtomicOp,
  bitsOf,
  bytesOf,
  convert,
  type Expr,
  isFloat,
  isInteger,
  literal,
  type Memory,
  op,
  read,
  unsignedOf,
} from './ir.js';
import { binary, divide } from './operators.js';
import { placeIn } from './places.js';
import {
  asTest,
  callable,
  coerce,
  commonType,
  constant,
  knownNumber,
  NOTHING,
  refuse,
  truth,
  typed,
  type Value,
} from './values.js';

const MAX_SHARED_BYTES = 160 * 1024;
const MAX_PRIVATE_BYTES = 16 * 1024;

const UNARY_MATHS = 'sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh erf';
const ROUNDINGS = ['floor', 'ceil', 'trunc', 'round'];
const ATOMICS: AtomicOp[] = ['add', 'min', 'max', 'and', 'or', 'xor', 'exchange', 'compareExchange'];

type Fields = Record<string, Value>;
const fieldsOf = <T extends string>(names: readonly T[], make: (name: T) => Value): Fields =>
  Object.fromEntries(names.map((name) => [name, make(name)]));

function operands(name: string, arity: number, args: Value[], fallback: 'i32' | 'f32' = 'i32'): [Expr, ...Expr[]] {
  if (args.length !== arity) refuse(`${name} takes ${arity} argument${arity > 1 ? 's' : ''}`);
  const type = commonType(args, fallback);
  if (type === 'bool') refuse(`${name} takes numbers`);
  return args.map((value) => coerce(type, value)) as [Expr, ...Expr[]];
}

function maths(name: string, arity: number, takes: 'floats' | 'integers' | 'numbers', args: Value[]): Value {
  const onHost = Reflect.get(Math, name) as ((...values: number[]) => number) | undefined;
  if (onHost && args.every((arg) => arg.kind === 'constant'))
    return constant(onHost(...args.map((arg) => Number(arg.value))));
  const exprs = operands(name, arity, args, takes === 'floats' ? 'f32' : 'i32');
  const { type } = exprs[0];
  if (takes === 'floats' && !isFloat(type)) refuse(`${name} takes floats; cast with f32() or f64()`);
  if (takes === 'integers' && !isInteger(type)) refuse(`${name} takes integers`);
  return op(name, name === 'popcount' || name === 'clz' ? 'i32' : type, ...exprs);
}

function rounding(name: string, value: Value = NOTHING): Value {
  if (value.kind === 'quotient' && name !== 'round') return divide(value, name as 'floor');
  return 'type' in value && isInteger(value.type) ? value : maths(name, 1, 'floats', [value]);
}

const extreme = (name: string) =>
  callable((first = NOTHING, ...rest) => rest.reduce((a, b) => maths(name, 2, 'numbers', [a, b]), first));

const MATHS: Fields = {
  ...fieldsOf(UNARY_MATHS.split(' '), (name) => callable((...args) => maths(name, 1, 'floats', args))),
  ...fieldsOf(['pow', 'atan2'], (name) => callable((...args) => maths(name, 2, 'floats', args))),
  ...fieldsOf(['popcount', 'clz'], (name) => callable((...args) => maths(name, 1, 'integers', args))),
  ...fieldsOf(ROUNDINGS, (name) => callable((value) => rounding(name, value))),
  ...fieldsOf(['min', 'max'], extreme),
  abs: callable((...args) => maths('abs', 1, 'numbers', args)),
  rsqrt: callable((...args) => binary('/', constant(1), maths('sqrt', 1, 'floats', args))),
  fma: callable((...args) => {
    const [a, b, c] = operands('fma', 3, args, 'f32') as [Expr, Expr, Expr];
    return isFloat(a.type) ? op('fma', a.type, a, b, c) : binary('+', binary('*', a, b), c);
  }),
};

/** What a kernel may name without being given it. No minifier renames these. */
export const GLOBALS: Fields = {
  undefined: NOTHING,
  ...fieldsOf(['Infinity', 'NaN'], (name) => constant(Number(name))),
  Math: {
    kind: 'record',
    fields: {
      ...Object.fromEntries(Object.entries(MATHS).filter(([name]) => name in Math)),
      ...fieldsOf(['PI', 'E', 'LN2', 'LN10', 'LOG2E', 'LOG10E', 'SQRT2', 'SQRT1_2'] as const, (name) =>
        constant(Math[name]),
      ),
      fround: { kind: 'scalar', scalar: SCALARS.f32 },
      imul: callable((...args) => op('*', 'i32', ...operands('imul', 2, args).map((arg) => convert('i32', arg)))),
    },
  },
  Number: {
    kind: 'record',
    fields: {
      ...fieldsOf(['POSITIVE_INFINITY', 'NEGATIVE_INFINITY', 'NaN', 'EPSILON'] as const, (name) =>
        constant(Number[name]),
      ),
      isNaN: callable((value = NOTHING) => binary('!=', value, value)),
    },
  },
};

function allocate(builder: Builder, space: 'shared' | 'private', type?: Value, size?: Value): Value {
  const length = knownNumber(size);
  if (type?.kind !== 'scalar') refuse('the first argument is a type, such as f32');
  if (length === undefined || !Number.isInteger(length) || length < 1) {
    refuse('the length is a positive whole number that is known when compiling');
  }
  const memory: Memory = { name: builder.name(space), element: type.scalar, space, length: literal('i32', length) };
  if (space === 'shared') {
    builder.shared.push(memory);
    const bytes = builder.shared.reduce((total, each) => total + bytesOf(each), 0);
    if (bytes > MAX_SHARED_BYTES) refuse(`shared arrays take ${bytes} bytes, and no GPU has over ${MAX_SHARED_BYTES}`);
  } else {
    builder.privateBytes += bytesOf(memory);
    if (builder.privateBytes > MAX_PRIVATE_BYTES) refuse(`local arrays take over ${MAX_PRIVATE_BYTES} bytes a thread`);
    builder.emit({ kind: 'array', memory });
  }
  return { kind: 'memory', memory };
}

function atomic(builder: Builder, name: AtomicOp, [array, index, ...values]: Value[]): Value {
  if (array?.kind !== 'memory' || array.memory.space === 'private')
    refuse('the first argument is a device or shared array');
  const { name: stored, widened: type } = array.memory.element;
  if (stored !== type) refuse(`there are no atomics on ${stored}`);
  if (isFloat(type) && !['add', 'min', 'max', 'exchange'].includes(name)) refuse('this atomic takes integers');
  if (values.length !== (name === 'compareExchange' ? 2 : 1)) refuse('the number of arguments is wrong');
  const [variable, place] = [builder.variable('old', type), placeIn(array.memory, index, builder.callText)];
  builder.emit({ kind: 'atomic', op: name, variable, place, args: values.map((value) => coerce(type, value)) });
  return read(variable);
}

function wave(builder: Builder, name: 'shuffle' | 'ballot', type: Expr['type'], args: Expr[]): Expr {
  const variable = builder.variable(name, type);
  builder.emit({ kind: 'wave', op: name, variable, args });
  return read(variable);
}

function bitcast(to?: Value, value?: Value): Value {
  if (to?.kind !== 'scalar' || to.scalar.bytes < 4) refuse('the first argument is a 32-bit or 64-bit type');
  const [expr, type] = [typed(value), to.scalar.widened];
  if (expr.type === 'bool' || bitsOf(expr.type) !== bitsOf(type)) refuse(`${expr.type} and ${type} differ in size`);
  return isFloat(type) === isFloat(expr.type) ? convert(type, expr) : op('bitcast', type, expr);
}

function positions({ block, waveSize }: Builder): Fields {
  const dims = (make: (axis: number) => Value): Value => ({
    kind: 'record',
    fields: { x: make(0), y: make(1), z: make(2) },
    misuse: 'a position is not a number; take its .x, .y or .z',
  });
  const id = (name: 'threadIdx' | 'blockIdx' | 'gridDim', axis: number): Expr => ({
    kind: 'id',
    type: 'i32',
    name,
    axis,
  });
  const thread = (axis: number) => (block[axis] === 1 ? literal('i32', 0) : id('threadIdx', axis));
  const scaled = (value: Value, axis: number) => binary('*', value, constant(block[axis]));
  const threadId = binary('+', scaled(binary('+', scaled(thread(2), 1), thread(1)), 0), thread(0));
  const blockSize = block[0] * block[1] * block[2];
  return {
    threadIdx: dims(thread),
    blockIdx: dims((axis) => id('blockIdx', axis)),
    blockDim: dims((axis) => constant(block[axis])),
    gridDim: dims((axis) => id('gridDim', axis)),
    globalIdx: dims((axis) => binary('+', scaled(id('blockIdx', axis), axis), thread(axis))),
    globalDim: dims((axis) => scaled(id('gridDim', axis), axis)),
    threadId,
    laneId: blockSize <= waveSize ? threadId : binary('&', threadId, constant(waveSize - 1)),
    waveId: blockSize <= waveSize ? literal('i32', 0) : binary('>>', threadId, constant(Math.log2(waveSize))),
    blockSize: constant(blockSize),
    waveSize: constant(waveSize),
  };
}

export function builtins(builder: Builder): Fields {
  const atomics = ATOMICS.map((name) => [
    `atomic${name.replace(/^./, (first) => first.toUpperCase())}`,
    callable((...args) => atomic(builder, name, args)),
  ]);
  return {
    ...MATHS,
    ...positions(builder),
    ...Object.fromEntries(atomics),
    ...Object.fromEntries(Object.values(SCALARS).map((scalar) => [scalar.name, { kind: 'scalar', scalar }])),
    bitcast: callable(bitcast),
    mulhi: callable((...args) => {
      const exprs = operands('mulhi', 2, args);
      const { type } = exprs[0];
      if (!isInteger(type) || bitsOf(type) === 64) refuse('mulhi takes 32-bit integers');
      const wide = type === unsignedOf(type) ? 'u64' : 'i64';
      return convert(
        type,
        op('>>', wide, op('*', wide, ...exprs.map((arg) => convert(wide, arg))), literal('i32', 32)),
      );
    }),
    typeOf: callable((value = NOTHING) => {
      if (value.kind === 'memory') return { kind: 'scalar', scalar: value.memory.element };
      const { type } = typed(value);
      return type === 'bool' ? refuse('this takes a number') : { kind: 'scalar', scalar: SCALARS[type] };
    }),
    shared: callable((type, size) => allocate(builder, 'shared', type, size)),
    local: callable((type, size) => allocate(builder, 'private', type, size)),
    barrier: callable(() => {
      builder.emit({ kind: 'barrier' });
      return NOTHING;
    }),
    shuffle: callable((value, lane) => {
      const expr = typed(value);
      if (expr.type === 'bool') refuse('shuffle takes a number; cast with i32()');
      const from = typed(binary('&', coerce('i32', lane), constant(builder.waveSize - 1)));
      return wave(builder, 'shuffle', expr.type, [expr, from]);
    }),
    ballot: callable((test) => wave(builder, 'ballot', 'u64', [asTest(truth(test))])),
  };
}
