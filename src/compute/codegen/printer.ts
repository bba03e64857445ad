import {
  type AtomicOp,
  bitsOf,
  breaksTo,
  type Expr,
  isFloat,
  isInteger,
  isSigned,
  type Label,
  literalValue,
  type Memory,
  op,
  type Place,
  type Program,
  read,
  type Stmt,
  unrolls,
  unsignedOf,
  type ValueType,
  type Variable,
} from '../language/ir.js';
import type { Scalar } from '../scalars.js';
import { C_TYPES, division, floatText, integerText, SOFT_HALVES, saturation } from './support.js';

export type Atomic = Extract<Stmt, { kind: 'atomic' }>;
export type Wave = Extract<Stmt, { kind: 'wave' }>;

const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
export const braces = (head: string, body: string[]): string[] => [`${head} {`.trim(), ...indent(body), '}'];

const INFIX = new Set(['+', '-', '*', '/', '%', '&', '|', '^', '<', '<=', '>', '>=', '==', '!=', '&&', '||']);
const COMBINE: Partial<Record<AtomicOp, string>> = { add: '+', and: '&', or: '|', xor: '^' };

/** Drops the brackets round a whole expression. */
export function bare(text: string): string {
  let depth = 0;
  for (let at = 0; at < text.length - 1; at++) {
    depth += Number(text[at] === '(') - Number(text[at] === ')');
    if (depth === 0) return text;
  }
  return text.startsWith('(') ? text.slice(1, -1) : text;
}

/** Prints one thread's view of a kernel as C. A subclass adds what its machine does differently. */
export abstract class Printer {
  protected readonly support = new Map<string, string>();
  private readonly loops: Label[] = [];
  /** A statement may be printed twice, so a label gets a new name each time. */
  private readonly targets = new Map<Label, string>();
  private jumps = 0;

  protected abstract readonly functionPrefix: string;
  protected abstract readonly unrollPragma: string;
  /** Whether the compiler can be told that signed integers wrap. */
  protected readonly wraps: boolean = true;

  constructor(protected readonly program: Program) {}

  protected abstract id(name: 'threadIdx' | 'blockIdx' | 'gridDim', axis: string): string;
  /** A function of the maths library, or popcount or clz. */
  protected abstract library(name: string, type: ValueType, args: string[]): string;
  /** An atomic on integers, or a float addition. Those that the machine lacks are built on compareExchange. */
  protected abstract nativeAtomic(name: AtomicOp, type: ValueType, pointer: string, args: string[]): string | undefined;
  protected abstract wave(stmt: Wave): string;
  protected abstract barrier(): string[];

  protected half(type: 'f16' | 'bf16', way: 'encode' | 'decode'): string {
    return SOFT_HALVES[type][way];
  }

  protected variable({ name }: Variable): string {
    return name;
  }

  protected element({ memory, index }: Place): string {
    return `${memory.name}[${bare(this.expr(index))}]`;
  }

  /** Calls a support function, whose parameters are a, b and c, and has it defined. */
  protected call(name: string, result: string, parameters: string[], body: string, args: string[]): string {
    const list = parameters.map((type, at) => `${type} ${'abc'[at]}`).join(', ');
    this.support.set(name, `${this.functionPrefix} ${result} gk_${name}(${list}) {\n  ${body}\n}`);
    return `gk_${name}(${args.map(bare).join(', ')})`;
  }

  protected bitcast(from: ValueType, to: ValueType, value: string): string {
    if (isFloat(from) === isFloat(to)) return from === to ? value : `((${C_TYPES[to]})${value})`;
    const body = `union { ${C_TYPES[from]} from; ${C_TYPES[to]} to; } v; v.from = a; return v.to;`;
    return this.call(`${from}_as_${to}`, C_TYPES[to], [C_TYPES[from]], body, [value]);
  }

  private stored({ name, widened }: Scalar, way: 'encode' | 'decode', value: string): string {
    if (name === widened) return value;
    const [from, to] = way === 'encode' ? [C_TYPES[widened], C_TYPES[name]] : [C_TYPES[name], C_TYPES[widened]];
    if (name !== 'f16' && name !== 'bf16') return `((${to})${value})`;
    return this.call(`${way}_${name}`, to, [from], this.half(name, way), [value]);
  }

  private literal(type: ValueType, value: number | bigint | boolean): string {
    if (typeof value !== 'number') return integerText(type, BigInt(value));
    if (Number.isFinite(value)) return floatText(type, value);
    const bits = Number.isNaN(value) ? '0x7fc00000u' : value > 0 ? '0x7f800000u' : '0xff800000u';
    return `((${C_TYPES[type]})${this.bitcast('u32', 'f32', bits)})`;
  }

  expr(expr: Expr): string {
    switch (expr.kind) {
      case 'literal':
        return this.literal(expr.type, expr.value);
      case 'read':
        return this.variable(expr.variable);
      case 'id':
        return this.id(expr.name, 'xyz'.charAt(expr.axis));
      case 'load':
        return this.stored(expr.place.memory.element, 'decode', this.element(expr.place));
      case 'narrow':
        return this.stored(expr.to, 'decode', this.stored(expr.to, 'encode', this.expr(expr.value)));
      default:
        return this.operation(
          expr.op,
          expr.type,
          expr.args,
          expr.args.map((arg) => this.expr(arg)),
        );
    }
  }

  private operation(name: string, type: ValueType, args: Expr[], texts: string[]): string {
    const [a = '', b = '', c] = texts;
    const [from, cType] = [args[0]?.type ?? type, C_TYPES[type]];
    const supported = (body: string, label = name) =>
      this.call(
        `${label}_${from}`,
        cType,
        texts.map(() => C_TYPES[from]),
        body,
        texts,
      );
    const unsigned = (text: string) => `(${C_TYPES[unsignedOf(type)]})${text}`;
    const mayOverflow = isSigned(type) && !this.wraps;
    const known = args[1] && literalValue(args[1]);
    if (isInteger(type) && (name.endsWith('div') || ((name === '/' || name === '%') && !(known && known > 0)))) {
      return supported(division(name, type), { '/': 'div', '%': 'rem' }[name]);
    }
    if (mayOverflow && ['+', '-', '*'].includes(name)) return `((${cType})(${unsigned(a)} ${name} ${unsigned(b)}))`;
    if (INFIX.has(name)) return `(${a} ${name} ${b})`;
    switch (name) {
      case '<<':
      case '>>': {
        const count =
          known !== undefined && known >= 0 && known < bitsOf(type) ? known : `(${b} & ${bitsOf(type) - 1})`;
        return mayOverflow && name === '<<' ? `((${cType})(${unsigned(a)} << ${count}))` : `(${a} ${name} ${count})`;
      }
      case '!':
      case '~':
        return `(${name}${a})`;
      case 'neg':
        return mayOverflow ? `((${cType})(0 - ${unsigned(a)}))` : `(-${a})`;
      case 'select':
        return `(${a} ? ${b} : ${c})`;
      case 'convert':
        return isFloat(from) && isInteger(type)
          ? supported(saturation(from, type as 'i32'), `${type}_of`)
          : `((${cType})${a})`;
      case 'bitcast':
        return this.bitcast(from, type, a);
      case 'min':
      case 'max':
        return supported(`return ${isFloat(type) ? 'a != a || ' : ''}a ${name === 'min' ? '<' : '>'} b ? a : b;`);
      case 'abs':
        if (isFloat(type)) return this.library('fabs', type, [bare(a)]);
        return isSigned(type) ? supported(`return a < 0 ? 0 - ${unsigned('a')} : a;`) : a;
      case 'round':
        return supported(
          `${cType} low = ${this.library('floor', type, ['a'])}; return a - low >= 0.5f ? low + 1 : low;`,
        );
      case 'clz':
        return supported(`return a ? ${this.library(name, from, ['a'])} : ${bitsOf(from)};`);
      default:
        return this.library(name, from, texts.map(bare));
    }
  }

  /** The value that an atomic leaves, in terms of `old` and `b`. */
  protected atomicResult(name: AtomicOp, type: ValueType): string {
    if (name === 'exchange' || name === 'compareExchange') return name === 'exchange' ? 'b' : 'old == b ? c : old';
    const [old, b] = ['old', 'b'].map((operand) => read({ name: operand, type, role: 'constant' })) as [Expr, Expr];
    return bare(this.expr(op(COMBINE[name] ?? name, type, old, b)));
  }

  protected atomic({ op: name, variable: { type }, place, args }: Atomic): string {
    const [cType, bits] = [C_TYPES[type], unsignedOf(type)];
    const pointer = `&${this.element(place)}`;
    const values = args.map((arg) => bare(this.expr(arg)));
    const native = isInteger(type) || name === 'add' ? this.nativeAtomic(name, type, pointer, values) : undefined;
    if (native) return native;
    const next = this.bitcast(type, bits, `(${this.atomicResult(name, type)})`);
    const swap = this.nativeAtomic('compareExchange', bits, `(${C_TYPES[bits]} *)a`, ['guess', next]);
    const body = `${C_TYPES[bits]} guess, seen = *(volatile ${C_TYPES[bits]} *)a; ${cType} old;
  do { guess = seen; old = ${this.bitcast(bits, type, 'guess')}; seen = ${swap}; } while (seen != guess);
  return old;`;
    return this.call(`atomic_${name}_${type}`, cType, [`${cType} *`, cType], body, [pointer, ...values]);
  }

  protected define(variable: Variable, value: string): string[] {
    return [
      `${variable.role === 'constant' ? 'const ' : ''}${C_TYPES[variable.type]} ${variable.name} = ${bare(value)};`,
    ];
  }

  protected declareArray({ name, element, length }: Memory, initial = ' = {0}'): string[] {
    return [`${C_TYPES[element.name]} ${name}[${this.expr(length)}]${initial};`];
  }

  protected jump(label: Label): string[] {
    if (this.loops.at(-1) === label) return ['break;'];
    if (!this.targets.has(label)) this.targets.set(label, `${label.name}_${this.jumps++}`);
    return [`goto ${this.targets.get(label)};`];
  }

  private landing(label: Label): string[] {
    const target = this.targets.get(label);
    return this.targets.delete(label) ? [`${target}:;`] : [];
  }

  protected statements(stmts: readonly Stmt[]): string[] {
    return stmts.flatMap((stmt) => this.statement(stmt));
  }

  protected ifElse(test: string, yes: string[], no: string[]): string[] {
    const head = braces(`if (${bare(test)})`, yes);
    return no.length > 0 ? [...head.slice(0, -1), ...braces('} else', no)] : head;
  }

  protected statement(stmt: Stmt): string[] {
    switch (stmt.kind) {
      case 'let':
        return this.define(stmt.variable, this.expr(stmt.value));
      case 'assign':
        return [`${this.variable(stmt.variable)} = ${bare(this.expr(stmt.value))};`];
      case 'array':
        return this.declareArray(stmt.memory);
      case 'store':
        return [
          `${this.element(stmt.place)} = ${bare(this.stored(stmt.place.memory.element, 'encode', this.expr(stmt.value)))};`,
        ];
      case 'atomic':
        return this.define(stmt.variable, this.atomic(stmt));
      case 'wave':
        return this.define(stmt.variable, this.wave(stmt));
      case 'barrier':
        return this.barrier();
      case 'if':
        return this.ifElse(this.expr(stmt.test), this.statements(stmt.yes), this.statements(stmt.no));
      case 'block':
        return [...braces('', this.statements(stmt.body)), ...this.landing(stmt.label)];
      case 'break':
        return this.jump(stmt.label);
      default: {
        this.loops.push(stmt.label);
        const body = this.statements([...stmt.body, ...stmt.update]);
        this.loops.pop();
        // To a compiler, "unroll 1" means not at all.
        const turns = Math.max(2, stmt.trips ?? 0);
        const pragma = unrolls(stmt) && !breaksTo(stmt.body, stmt.label) ? [`${this.unrollPragma} ${turns}`] : [];
        const test = stmt.test.kind === 'literal' ? '' : ` ${bare(this.expr(stmt.test))}`;
        return [...pragma, ...braces(`for (;${test};)`, body), ...this.landing(stmt.label)];
      }
    }
  }

  /** The whole file: what the body turned out to need, then the body. */
  protected file(lines: string[]): string {
    return `${[...this.support.values(), lines.join('\n')].join('\n\n')}\n`;
  }
}

export const parameterType = (parameter: Variable | Memory): string =>
  'element' in parameter ? `${C_TYPES[parameter.element.name]} *` : `${C_TYPES[parameter.type]} `;
