import type { AnyNode, Function as FunctionNode } from 'acorn';
import { KernelError } from '../errors.js';
import type { Builder } from './builder.js';
import type { Label, Stmt, Variable } from './ir.js';
import { Refusal, type Value } from './values.js';

/** A name stands for a fixed value or for a variable. `let x;` has no type until it is first assigned. */
export type Binding =
  | { value: Value }
  | {
      declaration: Extract<Stmt, { value: unknown; variable: Variable }>;
      typed: boolean;
      /** A `var` that is assigned in one place, so that it can stand for a constant, an array or a function. */
      once: boolean;
    };

/** A `return`, whose value is stored ahead of its `marker` once the type of the function's result is known. */
export interface Return {
  value: Value;
  marker: Stmt;
}

/** One inlined call of a function. */
export interface Frame {
  /** The kernel's name, for messages. */
  name: string;
  text: string;
  builder: Builder;
  globals: Record<string, Value>;
  /** Calls hold statements and assignments hold expressions, and the other way round. These close the circles. */
  evaluate(node: AnyNode, scope: Scope): Value;
  inline(node: FunctionNode, closure: Scope, args: Value[]): Value;
  exit?: { label: Label; returns: Return[]; discards: boolean };
  loops: { names: string[]; end: Label; next?: Label }[];
}

export class Scope {
  private readonly bindings = new Map<string, Binding>();

  constructor(
    readonly frame: Frame,
    /** The code in which this scope's names can be assigned. */
    readonly region: readonly AnyNode[],
    private readonly parent?: Scope,
  ) {}

  get builder(): Builder {
    return this.frame.builder;
  }

  child(region: readonly AnyNode[]): Scope {
    return new Scope(this.frame, region, this);
  }

  bind(name: string, binding: Binding): void {
    this.bindings.set(name, binding);
  }

  /** Binds a name anew, in the scope that declared it. */
  rebind(name: string, binding: Binding): void {
    if (this.bindings.has(name)) this.bind(name, binding);
    else this.parent?.rebind(name, binding);
  }

  find(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.find(name);
  }

  quote({ start, end }: AnyNode): string {
    const text = this.frame.text.slice(start, end).replace(/\s+/g, ' ');
    return text.length > 100 ? `${text.slice(0, 97)}...` : text;
  }

  /** Lowers a node. A refusal from inside it becomes an error that quotes it. */
  at<T>(node: AnyNode, lower: () => T): T {
    try {
      return lower();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new KernelError(`kernel ${this.frame.name}: \`${this.quote(node)}\`: ${error.message}`);
    }
  }
}
