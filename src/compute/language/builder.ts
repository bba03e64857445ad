import {
  type Dim3,
  type Expr,
  type Label,
  literal,
  type Memory,
  read,
  type Stmt,
  type ValueType,
  type Variable,
} from './ir.js';
import { isExpr, refuse, type Value } from './values.js';

const MAX_STATEMENTS = 20_000;

/** Collects the statements of the kernel that is being lowered. */
export class Builder {
  readonly shared: Memory[] = [];
  privateBytes = 0;
  /** The call that is being lowered, as the user wrote it. */
  callText = '';
  private statements: Stmt[] = [];
  private names = 0;
  private emitted = 0;

  constructor(
    readonly block: Dim3,
    readonly waveSize: number,
  ) {}

  /** A C identifier that resembles the user's. The number keeps it apart from keywords and from other names. */
  name(hint: string): string {
    return `${hint.replace(/[^A-Za-z0-9]/g, '').replace(/^\d*$|^\d/, 'v')}_${this.names++}`;
  }

  label(hint: string): Label {
    return { name: this.name(hint) };
  }

  variable(hint: string, type: ValueType, role: Variable['role'] = 'constant'): Variable {
    return { name: this.name(hint), type, role };
  }

  emit(...statements: Stmt[]): void {
    for (const statement of statements) this.statements.push(statement);
  }

  /** Counts one piece of work, so that helpers which multiply without end are refused. */
  spend(): void {
    if (++this.emitted > MAX_STATEMENTS)
      refuse(`the kernel has over ${MAX_STATEMENTS} statements with its helpers inlined`);
  }

  /** Runs `lower`, and hands back what it emitted instead of keeping it. */
  capture<T>(lower: () => T): [Stmt[], T] {
    const [outer, inner] = [this.statements, [] as Stmt[]];
    this.statements = inner;
    try {
      return [inner, lower()];
    } finally {
      this.statements = outer;
    }
  }

  declare(hint: string, value: Expr, role: Variable['role'] = 'constant'): Variable {
    const variable = this.variable(hint, value.type, role);
    this.emit({ kind: 'let', variable, value });
    return variable;
  }

  temporary(hint: string, type: ValueType): Variable {
    return this.declare(hint, literal(type, 0), 'mutable');
  }

  /** Fixes a value as it is now, so that later statements cannot change it. */
  pin<T extends Value>(value: T, hint?: string): T;
  pin(value: Value, hint = 't'): Value {
    if (value.kind === 'list') return { ...value, items: value.items.map((item) => this.pin(item, hint)) };
    if (value.kind === 'choice')
      return { ...value, test: this.pin(value.test), yes: this.pin(value.yes), no: this.pin(value.no) };
    if (value.kind === 'quotient') return { ...value, left: this.pin(value.left), right: this.pin(value.right) };
    if (!isExpr(value) || value.kind === 'literal' || value.kind === 'id') return value;
    return value.kind === 'read' && value.variable.role === 'constant' ? value : read(this.declare(hint, value));
  }

  /** Evaluates from left to right, as JavaScript does: an operand with effects cannot alter an earlier one. */
  inOrder(operands: (() => Value)[]): Value[] {
    let values: Value[] = [];
    for (const operand of operands) {
      const [effects, value] = this.capture(operand);
      if (effects.length > 0) values = values.map((earlier) => this.pin(earlier));
      this.emit(...effects);
      values.push(value);
    }
    return values;
  }
}
