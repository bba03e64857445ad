import { decodeBf16, decodeF16, encodeBf16, encodeF16 } from './half.js';

/** How each type's elements lie in memory. */
export interface Stored {
  i8: Int8Array;
  u8: Uint8Array;
  i16: Int16Array;
  u16: Uint16Array;
  i32: Int32Array;
  u32: Uint32Array;
  i64: BigInt64Array;
  u64: BigUint64Array;
  f16: Uint16Array;
  bf16: Uint16Array;
  f32: Float32Array;
  f64: Float64Array;
}

export type ScalarName = keyof Stored;
/** The types that arithmetic has. The narrower ones widen to these when they are loaded. */
export type NumberType = 'i32' | 'u32' | 'i64' | 'u64' | 'f32' | 'f64';
export type Widened<N extends ScalarName> = N extends NumberType
  ? N
  : N extends 'f16' | 'bf16'
    ? 'f32'
    : N extends 'i8' | 'i16'
      ? 'i32'
      : 'u32';
/** What reading an array gives. JavaScript has no 16-bit floats, so those come as a Float32Array. */
export type HostArray<N extends ScalarName> = N extends 'f16' | 'bf16' ? Float32Array : Stored[N];

export interface ArrayType<N extends ScalarName = ScalarName> {
  readonly element: Scalar<N>;
}

/** A number type. Inside a kernel, calling it is a cast. */
export interface Scalar<N extends ScalarName = ScalarName> {
  readonly name: N;
  readonly bytes: number;
  readonly kind: 'float' | 'signed' | 'unsigned';
  readonly widened: NumberType;
  /** The type of a kernel argument that is an array of these. */
  readonly array: ArrayType<N>;
  readonly storage: new (buffer: ArrayBufferLike) => Stored[N];
  /** Converts between numbers and the bits of a 16-bit float. */
  readonly codec?: { encode(value: number): number; decode(bits: number): number };
}

export type ArgumentType = Scalar | ArrayType;

function scalar<N extends ScalarName>(
  name: N,
  storage: Scalar<N>['storage'] & { BYTES_PER_ELEMENT: number },
  widened: Widened<N>,
  codec?: Scalar['codec'],
): Scalar<N> {
  const kind = name.startsWith('i') ? 'signed' : name.startsWith('u') ? 'unsigned' : 'float';
  const array = {} as { element: Scalar<N> };
  array.element = { name, bytes: storage.BYTES_PER_ELEMENT, kind, widened, array, storage, codec };
  return array.element;
}

export const i8 = scalar('i8', Int8Array, 'i32');
export const u8 = scalar('u8', Uint8Array, 'u32');
export const i16 = scalar('i16', Int16Array, 'i32');
export const u16 = scalar('u16', Uint16Array, 'u32');
export const i32 = scalar('i32', Int32Array, 'i32');
export const u32 = scalar('u32', Uint32Array, 'u32');
export const i64 = scalar('i64', BigInt64Array, 'i64');
export const u64 = scalar('u64', BigUint64Array, 'u64');
export const f16 = scalar('f16', Uint16Array, 'f32', { encode: encodeF16, decode: decodeF16 });
export const bf16 = scalar('bf16', Uint16Array, 'f32', { encode: encodeBf16, decode: decodeBf16 });
export const f32 = scalar('f32', Float32Array, 'f32');
export const f64 = scalar('f64', Float64Array, 'f64');

export const SCALARS: Record<ScalarName, Scalar> = { i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

export const isScalar = (value: unknown): value is Scalar => Object.values<unknown>(SCALARS).includes(value);
export const isArrayType = (type: ArgumentType): type is ArrayType => 'element' in type;
export const isArgumentType = (value: unknown): value is ArgumentType =>
  Object.values(SCALARS).some((type) => type === value || type.array === value);

export const widen = <N extends ScalarName>(type: Scalar<N>) => SCALARS[type.widened] as Scalar<Widened<N>>;

/** The least and the greatest value of an integer type. */
export function integerRange({ bytes, kind }: Scalar): [bigint, bigint] {
  const span = 1n << BigInt(bytes * 8);
  return kind === 'signed' ? [-span / 2n, span / 2n - 1n] : [0n, span - 1n];
}

/** A cast as a kernel does it: floats round, integers wrap, and a fraction is cut off. */
export function castValue(type: Scalar, value: number | bigint): number | bigint {
  if (type.codec) return type.codec.decode(type.codec.encode(Number(value)));
  if (type.kind === 'float') return type.bytes === 4 ? Math.fround(Number(value)) : Number(value);
  if (typeof value === 'number' && !Number.isFinite(value)) {
    return Number.isNaN(value) ? 0n : integerRange(type)[value < 0 ? 0 : 1];
  }
  const whole = typeof value === 'bigint' ? value : BigInt(Math.trunc(value));
  return (type.kind === 'signed' ? BigInt.asIntN : BigInt.asUintN)(type.bytes * 8, whole);
}
