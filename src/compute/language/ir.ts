// A kernel after lowering: typed, with helpers inlined and every effect in a statement. Expressions are pure.
import type { NumberType, Scalar } from '../scalars.js';

export type ValueType = NumberType | 'bool';
export type Dim3 = readonly [number, number, number];

export interface Variable {
  name: string;
  type: ValueType;
  /** A counter changes only in its loop's update, and dies with the loop. */
  role: 'constant' | 'mutable' | 'counter';
}

export interface Memory {
  name: string;
  element: Scalar;
  space: 'global' | 'shared' | 'private';
  length: Expr;
}

export interface Place {
  memory: Memory;
  index: Expr;
  /** The access as the user wrote it. */
  text: string;
}

export type Expr = { type: ValueType } & (
  | { kind: 'literal'; value: number | bigint | boolean }
  | { kind: 'read'; variable: Variable }
  | { kind: 'id'; name: 'threadIdx' | 'blockIdx' | 'gridDim'; axis: number }
  | { kind: 'load'; place: Place }
  | { kind: 'op'; op: string; args: Expr[] }
  /** Rounds or wraps to a type that only memory has, and widens again. */
  | { kind: 'narrow'; to: Scalar; value: Expr }
);

export type AtomicOp = 'add' | 'min' | 'max' | 'and' | 'or' | 'xor' | 'exchange' | 'compareExchange';

export interface Label {
  name: string;
}

export interface Loop {
  kind: 'loop';
  label: Label;
  test: Expr;
  body: Stmt[];
  update: Stmt[];
  /** The number of turns, where it is known when compiling. */
  trips?: number;
  /** Each thread starts at its own place and steps over its neighbours, as in a grid-stride loop. */
  strided?: boolean;
}

export type Stmt =
  | { kind: 'let' | 'assign'; variable: Variable; value: Expr }
  | { kind: 'array'; memory: Memory }
  | { kind: 'store'; place: Place; value: Expr }
  | { kind: 'atomic'; op: AtomicOp; variable: Variable; place: Place; args: Expr[] }
  | { kind: 'wave'; op: 'shuffle' | 'ballot'; variable: Variable; args: Expr[] }
  | { kind: 'barrier' }
  | { kind: 'if'; test: Expr; yes: Stmt[]; no: Stmt[] }
  | { kind: 'block'; label: Label; body: Stmt[] }
  | { kind: 'break'; label: Label }
  | Loop;

export interface Program {
  name: string;
  block: Dim3;
  waveSize: number;
  /** In launch order, one 8-byte slot each. An array's length follows it. */
  parameters: (Variable | Memory)[];
  shared: Memory[];
  body: Stmt[];
}

export const isFloat = (type: ValueType): boolean => type === 'f32' || type === 'f64';
export const isInteger = (type: ValueType): boolean => type !== 'bool' && !isFloat(type);
export const isSigned = (type: ValueType): boolean => type === 'i32' || type === 'i64';
export const bitsOf = (type: ValueType): number => (type.endsWith('64') ? 64 : 32);
export const unsignedOf = (type: ValueType): NumberType => (bitsOf(type) === 64 ? 'u64' : 'u32');

export function literal(type: ValueType, value: number | bigint | boolean): Expr {
  return {
    kind: 'literal',
    type,
    value: type === 'bool' ? Boolean(value) : isFloat(type) ? Number(value) : BigInt(value),
  };
}
export const read = (variable: Variable): Expr => ({ kind: 'read', type: variable.type, variable });
export const op = (name: string, type: ValueType, ...args: Expr[]): Expr => ({ kind: 'op', op: name, type, args });
export const not = (test: Expr): Expr =>
  test.kind === 'op' && test.op === '!' ? (test.args[0] as Expr) : op('!', 'bool', test);
export const convert = (type: ValueType, value: Expr): Expr =>
  value.type === type ? value : op('convert', type, value);
export const literalValue = (expr: Expr): number | undefined =>
  expr.kind === 'literal' ? Number(expr.value) : undefined;
export const bytesOf = (memory: Memory): number => (literalValue(memory.length) ?? 0) * memory.element.bytes;

export function operandsOf(expr: Expr): Expr[] {
  if (expr.kind === 'load') return [expr.place.index];
  if (expr.kind === 'narrow') return [expr.value];
  return expr.kind === 'op' ? expr.args : [];
}

export const someExpr = (expr: Expr, test: (part: Expr) => boolean): boolean =>
  test(expr) || operandsOf(expr).some((operand) => someExpr(operand, test));

/** The expressions that a statement evaluates itself. */
export function expressionsOf(stmt: Stmt): Expr[] {
  return [
    ...('place' in stmt ? [stmt.place.index] : []),
    ...('value' in stmt ? [stmt.value] : []),
    ...('args' in stmt ? stmt.args : []),
    ...('test' in stmt ? [stmt.test] : []),
  ];
}

export function childrenOf(stmt: Stmt): Stmt[] {
  if (stmt.kind === 'if') return [...stmt.yes, ...stmt.no];
  if (stmt.kind === 'loop') return [...stmt.body, ...stmt.update];
  return stmt.kind === 'block' ? stmt.body : [];
}

export const someStmt = (stmts: readonly Stmt[], test: (stmt: Stmt) => boolean): boolean =>
  stmts.some((stmt) => test(stmt) || someStmt(childrenOf(stmt), test));

export function eachStmt(stmts: readonly Stmt[], visit: (stmt: Stmt) => void): void {
  for (const stmt of stmts) {
    visit(stmt);
    eachStmt(childrenOf(stmt), visit);
  }
}

export const breaksTo = (stmts: readonly Stmt[], label: Label): boolean =>
  someStmt(stmts, (stmt) => stmt.kind === 'break' && stmt.label === label);

/** Whether threads meet anywhere in these statements. */
export const synchronises = (stmts: readonly Stmt[]): boolean =>
  someStmt(stmts, ({ kind }) => kind === 'barrier' || kind === 'wave');

const unrolledSize = (stmt: Stmt): number =>
  childrenOf(stmt).reduce((size, child) => size + unrolledSize(child), 1) *
  (stmt.kind === 'loop' ? (stmt.trips ?? Number.POSITIVE_INFINITY) : 1);

/** Whether a loop is short enough to be written out, which keeps small arrays in registers. */
export const unrolls = (loop: Loop): boolean => (loop.trips ?? 33) <= 32 && unrolledSize(loop) <= 4096;
