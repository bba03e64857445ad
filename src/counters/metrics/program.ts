import type { Demand } from '../read/join.js';
import { HEAD_WIDTH, type Pass } from '../read/pass.js';
import type { Operator } from './formula.js';
import type { Resolved } from './resolve.js';

/**
 * A formula's value is scale * row[top] / row[bottom]. Keeping the division for last is what lets an average be a
 * ratio of sums, whatever shape the formula was written in.
 */
export interface Ratio {
  scale: number;
  top: Register;
  bottom: Register;
}

/** A place in the row. Its index is known once the program is linked. */
export interface Register {
  id: number;
  index: number;
}

const OPCODES = { '+': 0, '*': 1, '/': 2, '%': 3, min: 4, max: 5, round: 6, floor: 7, ceil: 8 };
type Opcode = keyof typeof OPCODES;

/** Each step is target = (aScale * a) op (bScale * b). */
interface Step {
  opcode: number;
  target: Register;
  a: Register;
  aScale: number;
  b: Register;
  bScale: number;
}

function operate(opcode: number, a: number, b: number): number {
  switch (opcode) {
    case 0:
      return a + b;
    case 1:
      return a * b;
    case 2:
      return b === 0 ? Number.NaN : a / b;
    case 3:
      return a % b;
    case 4:
      return Math.min(a, b);
    case 5:
      return Math.max(a, b);
    case 6:
      return Math.round(a);
    case 7:
      return Math.floor(a);
    default:
      return Math.ceil(a);
  }
}

export interface LinkedProgram {
  row: Float64Array;
  /** Where the row holds the number 1. */
  one: number;
  demands: Demand[];
  /** Works out the rest of the row from its head and counters. */
  run(): void;
}

/** Compiles formulas into one list of steps over a row of numbers. What several share is computed once. */
export class Program {
  private registers = 0;
  private readonly one = this.register();
  private readonly head = Array.from({ length: HEAD_WIDTH }, (_, slot) => this.register(slot));
  private readonly steps = new Map<string, Step>();
  /** For each pass, the register of each counter that is read from it. */
  private readonly inputs: Map<string, Register>[];
  private readonly passesWith = new Map<string, number[]>();
  private readonly common = new Map<Resolved, number[] | undefined>();
  private readonly compiled = new Map<Resolved, Map<number | undefined, Ratio>>();

  constructor(private readonly passes: readonly Pass[]) {
    this.inputs = passes.map(() => new Map());
    for (const [index, { counters }] of passes.entries()) {
      for (const counter of counters) this.passesWith.set(counter, [...(this.passesWith.get(counter) ?? []), index]);
    }
  }

  private register(index = -1): Register {
    return { id: this.registers++, index };
  }

  /** The passes that have all of a formula's counters. Undefined if it has none. */
  private commonPasses(node: Resolved): number[] | undefined {
    if (node.kind === 'counter') return this.passesWith.get(node.name);
    if (node.kind !== 'apply') return undefined;
    if (!this.common.has(node)) {
      const lists = node.operands.map((operand) => this.commonPasses(operand)).filter((list) => list !== undefined);
      this.common.set(
        node,
        lists[0]?.filter((pass) => lists.every((list) => list.includes(pass))),
      );
    }
    return this.common.get(node);
  }

  /** Each part of a formula takes its counters from one pass if it can, since two runs never count quite alike. */
  compile(node: Resolved, chosen?: number): Ratio {
    const { one } = this;
    const pass = chosen ?? this.commonPasses(node)?.[0];
    if (node.kind === 'number') return { scale: node.value, top: one, bottom: one };
    if (node.kind === 'head') return { scale: 1, top: this.head[node.slot] as Register, bottom: one };
    if (node.kind === 'lacking') return { scale: Number.NaN, top: one, bottom: one };
    if (node.kind === 'counter') {
      const inputs = this.inputs[pass ?? 0] as Map<string, Register>;
      const top = inputs.get(node.name) ?? this.register();
      inputs.set(node.name, top);
      return { scale: 1, top, bottom: one };
    }
    const byPass = this.compiled.get(node) ?? new Map<number | undefined, Ratio>();
    let ratio = byPass.get(pass);
    if (!ratio) {
      const operands = node.operands.map((operand) => this.compile(operand, pass));
      const unary = operands.length === 1 && node.operator !== '+';
      ratio = (unary ? [...operands, ...operands] : operands).reduce((a, b) => this.apply(node.operator, a, b));
      this.compiled.set(node, byPass.set(pass, ratio));
    }
    return ratio;
  }

  private step(operator: Opcode, a: Register, aScale: number, b: Register, bScale: number): Register {
    const key = `${aScale} ${a.id}${operator}${bScale} ${b.id}`;
    const step = this.steps.get(key) ?? { opcode: OPCODES[operator], target: this.register(), a, aScale, b, bScale };
    this.steps.set(key, step);
    return step.target;
  }

  private times(a: Register, b: Register): Register {
    if (a === this.one || b === this.one) return a === this.one ? b : a;
    return this.step('*', a, 1, b, 1);
  }

  private apply(operator: Operator, a: Ratio, b: Ratio): Ratio {
    const { one } = this;
    if (operator === '*')
      return { scale: a.scale * b.scale, top: this.times(a.top, b.top), bottom: this.times(a.bottom, b.bottom) };
    if (operator === '/') return this.apply('*', a, { scale: 1 / b.scale, top: b.bottom, bottom: b.top });
    if (operator === '-') return this.apply('+', a, { ...b, scale: -b.scale });
    const opcode = operator as Opcode;
    if ([a.top, a.bottom, b.top, b.bottom].every((register) => register === one)) {
      return { scale: operate(OPCODES[opcode], a.scale, b.scale), top: one, bottom: one };
    }
    if (opcode === '+') {
      if (a.bottom === b.bottom)
        return { scale: 1, top: this.step('+', a.top, a.scale, b.top, b.scale), bottom: a.bottom };
      const top = this.step('+', this.times(a.top, b.bottom), a.scale, this.times(b.top, a.bottom), b.scale);
      return { scale: 1, top, bottom: this.times(a.bottom, b.bottom) };
    }
    const divided = ({ top, bottom }: Ratio): Register => (bottom === one ? top : this.step('/', top, 1, bottom, 1));
    return { scale: 1, top: this.step(opcode, divided(a), a.scale, divided(b), b.scale), bottom: one };
  }

  /** The value of a formula that depends on no dispatch. */
  constant({ scale, top, bottom }: Ratio): number | null {
    return top === this.one && bottom === this.one && Number.isFinite(scale) ? scale : null;
  }

  link(): LinkedProgram {
    let next = HEAD_WIDTH;
    const demands = this.passes.map(({ counters }, pass) => {
      const offset = next;
      const wanted = [...counters.keys()].filter((index) => this.inputs[pass]?.has(counters[index] as string));
      for (const index of wanted) (this.inputs[pass]?.get(counters[index] as string) as Register).index = next++;
      return { wanted, offset };
    });
    this.one.index = next++;
    const first = next;
    const steps = [...this.steps.values()];
    for (const { target } of steps) target.index = next++;
    const row = new Float64Array(next).fill(1);
    const code = Int32Array.from(steps.flatMap(({ opcode, a, b }) => [opcode, a.index, b.index]));
    const scales = Float64Array.from(steps.flatMap(({ aScale, bScale }) => [aScale, bScale]));
    const run = (): void => {
      for (let step = 0; step < steps.length; step++) {
        const a = (scales[2 * step] as number) * (row[code[3 * step + 1] as number] as number);
        const b = (scales[2 * step + 1] as number) * (row[code[3 * step + 2] as number] as number);
        const opcode = code[3 * step] as number;
        row[first + step] = opcode === 0 ? a + b : operate(opcode, a, b);
      }
    };
    return { row, one: this.one.index, demands, run };
  }
}
