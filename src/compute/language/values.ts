// What an expression in a kernel stands for while it is lowered. Only an Expr exists at run time.
import { castValue, integerRange, SCALARS, type Scalar } from '../scalars.js';
import { type Expr, isFloat, literal, type Memory, op, type ValueType } from './ir.js';

/** Thrown where the expression is not at hand. The nearest enclosing one is quoted with it. */
export class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

export type Constant = number | bigint | boolean | string | undefined;

export type Value =
  | Expr
  /** A number here has no type yet, and takes that of the operand it meets. */
  | { kind: 'constant'; value: Constant }
  | { kind: 'choice'; test: Expr; yes: Value; no: Value }
  /** One integer over another, which is a value only once it is rounded. */
  | { kind: 'quotient'; left: Expr; right: Expr }
  | { kind: 'memory'; memory: Memory }
  | { kind: 'scalar'; scalar: Scalar }
  | { kind: 'list'; items: Value[] }
  /** `misuse` is what to say where it is taken for a number or an array. */
  | { kind: 'record'; fields: Record<string, Value>; misuse?: string }
  | { kind: 'function'; call(args: Value[]): Value };

export const constant = (value: Constant): Value => ({ kind: 'constant', value });
export const NOTHING = constant(undefined);
export const isNothing = (value: Value): boolean => value.kind === 'constant' && value.value === undefined;
export const isExpr = (value: Value): value is Expr => 'type' in value;
export const callable = (call: (...args: Value[]) => Value): Value => ({
  kind: 'function',
  call: (args) => call(...args),
});

const DESCRIPTIONS = {
  memory: 'an array',
  scalar: 'a type',
  list: 'a list',
  record: 'an object',
  function: 'a function',
};

function describe(value: Value): string {
  if (isExpr(value)) return value.type;
  if (value.kind === 'constant') return typeof value.value === 'string' ? 'a string' : String(value.value);
  return value.kind === 'choice' || value.kind === 'quotient' ? 'a number' : DESCRIPTIONS[value.kind];
}

/** The type that a value has by itself. An untyped number has none. */
export function typeOf(value: Value): ValueType | undefined {
  if (isExpr(value)) return value.type;
  if (value.kind === 'choice') return typeOf(value.yes);
  return value.kind === 'constant' && typeof value.value === 'boolean' ? 'bool' : undefined;
}

function numberAs(type: ValueType, value: number | bigint): Expr {
  if (type === 'bool') refuse(`${value} is a number, where true or false is needed`);
  if (isFloat(type)) return literal(type, castValue(SCALARS[type], value));
  if (typeof value === 'number' && !Number.isInteger(value)) {
    refuse(`${value} is not a whole number, so it cannot be an ${type}; cast with f32() or f64()`);
  }
  const [least, greatest] = integerRange(SCALARS[type]);
  if (value < least || value > greatest) refuse(`${value} does not fit in ${type}; cast it, as in u32() or i64()`);
  return literal(type, value);
}

/** A value as an expression of one type. Only an untyped number adapts; nothing converts by itself. */
export function coerce(type: ValueType, value: Value = NOTHING): Expr {
  if (isExpr(value)) {
    if (value.type === type) return value;
    if (value.type === 'bool') refuse(`true or false is not a number; cast it, as in ${type}(...)`);
    refuse(
      `${value.type} and ${type} do not mix; cast one of them, as in ${isFloat(value.type) ? value.type : type}(...)`,
    );
  }
  if (value.kind === 'choice') return op('select', type, value.test, coerce(type, value.yes), coerce(type, value.no));
  if (value.kind === 'record' && value.misuse) refuse(value.misuse);
  if (isNothing(value)) refuse('undefined is not a number; does a function lack a return, or a call an argument?');
  if (value.kind === 'quotient') {
    refuse('dividing integers gives a fraction; round it with i32(a / b) or floor(a / b), or divide floats');
  }
  if (value.kind === 'constant') {
    if (typeof value.value === 'number' || typeof value.value === 'bigint') return numberAs(type, value.value);
    if (typeof value.value === 'boolean' && type === 'bool') return literal(type, value.value);
  }
  return refuse(`${describe(value)} is not ${type === 'bool' ? 'true or false' : 'a number'}`);
}

export const commonType = (values: Value[], fallback: ValueType = 'i32'): ValueType =>
  values.map(typeOf).find(Boolean) ?? fallback;

/** A value as an expression of its own type. An untyped whole number is an i32. */
export const typed = (value: Value = NOTHING): Expr => coerce(commonType([value]), value);

/** Whether a value counts as true, as JavaScript decides it. The answer is a boolean where it is known already. */
export function truth(value: Value = NOTHING): Expr | boolean {
  if (value.kind === 'constant' || value.kind === 'literal') return Boolean(value.value);
  if (!isExpr(value) && value.kind !== 'choice' && value.kind !== 'quotient') return true;
  const expr = typed(value);
  if (expr.type === 'bool') return expr;
  const zero = literal(expr.type, 0);
  return isFloat(expr.type) ? op('>', 'bool', op('abs', expr.type, expr), zero) : op('!=', 'bool', expr, zero);
}

export const asTest = (test: Expr | boolean): Expr => (typeof test === 'boolean' ? literal('bool', test) : test);

/** A number that is known when compiling. */
export function knownNumber(value: Value = NOTHING): number | undefined {
  const known = value.kind === 'constant' || value.kind === 'literal' ? value.value : undefined;
  return typeof known === 'number' || typeof known === 'bigint' ? Number(known) : undefined;
}
