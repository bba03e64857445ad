import { castValue, type NumberType, SCALARS, type Scalar } from '../scalars.js';
import { convert, type Expr, isFloat, isInteger, isSigned, literal, not, op, unsignedOf } from './ir.js';
import {
  coerce,
  commonType,
  constant,
  isExpr,
  isNothing,
  knownNumber,
  refuse,
  truth,
  typed,
  typeOf,
  type Value,
} from './values.js';

/** Operators on two constants are JavaScript's own, so a minifier that folds them changes nothing. */
const FOLD: Record<string, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
};
const COMPARISONS = new Set(['<', '<=', '>', '>=', '==', '!=']);
const SHIFTS = new Set(['<<', '>>', '>>>']);
const BITWISE = new Set(['&', '|', '^']);

/** Applies `transform` to each number that an untyped choice may be, so that the result stays untyped. */
function eachChoice(value: Value, transform: (leaf: Value) => Value): Value {
  if (value.kind !== 'choice') return transform(value);
  const [yes, no] = [eachChoice(value.yes, transform), eachChoice(value.no, transform)];
  const type = typeOf(yes);
  return type ? op('select', type, value.test, coerce(type, yes), coerce(type, no)) : { ...value, yes, no };
}

function shift(operator: string, left: Value, right: Value): Expr {
  const [value, count] = [typed(left), typed(right)];
  if (!isInteger(value.type) || !isInteger(count.type)) refuse(`${operator} takes integers; cast with i32() or u32()`);
  const type = operator === '>>>' ? unsignedOf(value.type) : value.type;
  if (knownNumber(count) === 0) return convert(type, value);
  return op(operator === '<<' ? '<<' : '>>', type, convert(type, value), count);
}

function bitwise(operator: string, left: Value, right: Value): Expr {
  const type = commonType([left, right]);
  if (!isInteger(type)) refuse(`${operator} takes integers; cast with i32() or u32()`);
  // A mask such as ~15 or 0x80000000 means its bits, whatever its sign.
  const bits = (value: Value) =>
    Number.isInteger(knownNumber(value)) && !isExpr(value) ? cast(SCALARS[type as NumberType], value) : value;
  return op(operator, type, coerce(type, bits(left)), coerce(type, bits(right)));
}

function arithmetic(operator: string, a: Expr, b: Expr): Value {
  const type = a.type as NumberType;
  if (operator === '**') {
    if (knownNumber(b) === 2) return op('*', type, a, a);
    return isFloat(type) ? op('pow', type, a, b) : refuse('** takes floats; cast with f32() or f64()');
  }
  if (isFloat(type)) return op(operator === '%' ? 'fmod' : operator, type, a, b);
  if (operator === '/') return { kind: 'quotient', left: a, right: b };
  if (a.kind === 'literal' && b.kind === 'literal' && operator !== '%') {
    return literal(type, castValue(SCALARS[type], FOLD[operator]?.(a.value as number, b.value as number) as number));
  }
  const neutral = { '+': 0, '-': 0, '*': 1 }[operator] ?? null;
  if (knownNumber(b) === neutral) return a;
  return operator !== '-' && knownNumber(a) === neutral ? b : op(operator, type, a, b);
}

export function binary(written: string, left: Value, right: Value): Value {
  const operator = written.replace(/^([=!]=)=$/, '$1');
  const fold = FOLD[operator] ?? refuse(`kernels have no ${operator} operator`);
  // A minifier writes `(test ? 1 : 0) * x` as `test * x`.
  const booleans = [left, right].filter((side) => typeOf(side) === 'bool').length;
  if (booleans > 0 && !(booleans === 2 && COMPARISONS.has(operator))) {
    const counted = (side: Value) => (typeOf(side) === 'bool' ? unary('+', side) : side);
    return binary(operator, counted(left), counted(right));
  }
  if (left.kind === 'constant' && right.kind === 'constant') {
    if (!COMPARISONS.has(operator) && typeof left.value !== typeof right.value) refuse('the constants differ in type');
    return constant(fold(left.value as number, right.value as number));
  }
  if ([left, right].some(isNothing) && (operator === '==' || operator === '!=')) return constant(operator === '!=');
  if (left.kind === 'choice' && right.kind === 'constant') return eachChoice(left, (a) => binary(operator, a, right));
  if (left.kind === 'constant' && right.kind === 'choice') return eachChoice(right, (b) => binary(operator, left, b));
  if (left.kind === 'quotient' && knownNumber(right) === 0 && (operator === '|' || SHIFTS.has(operator))) {
    return binary(operator, divide(left, 'trunc'), right);
  }
  if (SHIFTS.has(operator)) return shift(operator, left, right);
  if (BITWISE.has(operator)) return bitwise(operator, left, right);
  const type = commonType([left, right]);
  const [a, b] = [coerce(type, left), coerce(type, right)];
  if (!COMPARISONS.has(operator)) return arithmetic(operator, a, b);
  if (a.kind === 'literal' && b.kind === 'literal') return constant(fold(a.value as number, b.value as number));
  return op(operator, 'bool', a, b);
}

export function unary(operator: string, value: Value): Value {
  if (operator === '!') {
    const test = truth(value);
    return typeof test === 'boolean' ? constant(!test) : not(test);
  }
  if (operator === 'typeof') {
    if (value.kind === 'constant') return constant(typeof value.value);
    if (isExpr(value) || value.kind === 'choice') return constant(typeOf(value) === 'bool' ? 'boolean' : 'number');
    return constant(value.kind === 'function' ? 'function' : 'object');
  }
  if (operator === 'delete') refuse('kernels have no delete operator');
  if (value.kind === 'choice') return eachChoice(value, (leaf) => unary(operator, leaf));
  if (value.kind === 'constant') {
    const known = value.value as number;
    return constant(operator === '-' ? -known : operator === '~' ? ~known : Number(known));
  }
  const expr = operator === '~' && value.kind === 'quotient' ? divide(value, 'trunc') : typed(value);
  // A minifier writes `test ? 1 : 0` as `+test`.
  if (expr.type === 'bool') return unary(operator, { kind: 'choice', test: expr, yes: constant(1), no: constant(0) });
  if (operator === '+') return expr;
  if (operator === '~' && !isInteger(expr.type)) refuse('~ takes an integer; cast with i32() or u32()');
  return op(operator === '-' ? 'neg' : '~', expr.type, expr);
}

export function divide({ left, right }: { left: Expr; right: Expr }, rounding: 'trunc' | 'floor' | 'ceil'): Expr {
  const plain = rounding === 'trunc' || (rounding === 'floor' && !isSigned(left.type));
  return op(plain ? '/' : `${rounding}div`, left.type, left, right);
}

export function cast(to: Scalar, value: Value): Expr {
  if (value.kind === 'choice') return typed(eachChoice(value, (leaf) => cast(to, leaf)));
  if (value.kind === 'quotient' && to.kind !== 'float') return cast(to, divide(value, 'trunc'));
  if (value.kind === 'constant' && !['string', 'undefined'].includes(typeof value.value)) {
    return literal(to.widened, castValue(to, typeof value.value === 'bigint' ? value.value : Number(value.value)));
  }
  const expr = typed(value);
  if (expr.kind === 'literal' && expr.type === 'i32') return cast(to, constant(expr.value));
  const wide = convert(to.widened, expr);
  return to.name === to.widened ? wide : { kind: 'narrow', type: to.widened, to, value: wide };
}
