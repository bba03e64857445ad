// Runs a block on one core. Its statements are cut into runs at each barrier, and each run becomes a loop over the
// threads, which the C compiler vectorises. Where threads part ways round a barrier or a wave operation, `waits[t]`
// holds the number of the place where thread t joins in again, and 0 while it runs.
import {
  type Expr,
  eachStmt,
  expressionsOf,
  type Label,
  type Loop,
  type Memory,
  not,
  type Place,
  type Program,
  type Stmt,
  someExpr,
  someStmt,
  synchronises,
  type Variable,
} from '../language/ir.js';
import { CpuPrinter } from './cpu-printer.js';
import { bare, braces, type Wave } from './printer.js';
import { C_TYPES } from './support.js';
import { Uniformity } from './uniformity.js';

const someUse = (stmts: readonly Stmt[], test: (expr: Expr) => boolean): boolean =>
  someStmt(stmts, (stmt) => expressionsOf(stmt).some((expr) => someExpr(expr, test)));

const mentions = (stmts: readonly Stmt[], name: Variable | Memory): boolean =>
  someStmt(
    stmts,
    (stmt) => (stmt.kind === 'assign' && stmt.variable === name) || ('place' in stmt && stmt.place.memory === name),
  ) ||
  someUse(stmts, (expr) =>
    expr.kind === 'read' ? expr.variable === name : expr.kind === 'load' && expr.place.memory === name,
  );

/** Whether a thread may read what it has just written, through another argument that is the same array. */
function mayReadOwnWrite(stmts: readonly Stmt[], written = new Set<Memory>()): boolean {
  const aliased = (expr: Expr) =>
    expr.kind === 'load' &&
    expr.place.memory.space === 'global' &&
    [...written].some((other) => other !== expr.place.memory);
  return someStmt(stmts, (stmt) => {
    if (expressionsOf(stmt).some((expr) => someExpr(expr, aliased))) return true;
    // A loop's next turn comes after all of its writes.
    eachStmt(stmt.kind === 'loop' || stmt.kind === 'store' ? [stmt] : [], (part) => {
      if (part.kind === 'store' && part.place.memory.space === 'global') written.add(part.place.memory);
    });
    return false;
  });
}

class BlockPrinter extends CpuPrinter {
  private readonly uniformity = new Uniformity(this.program);
  private readonly threads = this.program.block.reduce((product, size) => product * size);
  /** What outlives one loop over the threads, and so has an element for each. */
  private kept = new Set<Variable | Memory>();
  private readonly places = new Map<object, number>();
  /** The labels outside the run that is being printed, and where its thread goes instead. */
  private leaving?: { labels: Label[]; next: string };
  private runs = 0;
  /** Tests that hold for every thread of the loop that is being printed. */
  private assumed?: Map<Expr, Expr>;

  override expr(expr: Expr): string {
    return this.assumed?.has(expr) ? '1' : super.expr(expr);
  }

  protected override variable(variable: Variable): string {
    const definition = this.uniformity.recomputed.get(variable);
    return definition ? this.expr(definition) : this.kept.has(variable) ? `${variable.name}[t]` : variable.name;
  }

  protected override define(variable: Variable, value: string): string[] {
    if (this.uniformity.recomputed.has(variable)) return [];
    return this.kept.has(variable) ? [`${variable.name}[t] = ${bare(value)};`] : super.define(variable, value);
  }

  protected override declareArray(memory: Memory, initial?: string): string[] {
    if (!this.kept.has(memory)) return super.declareArray(memory, initial);
    return ['#pragma GCC unroll 64', `for (int i = 0; i < ${this.expr(memory.length)}; i++) ${memory.name}[i][t] = 0;`];
  }

  /** The thread's part is added in 64 bits, where it cannot wrap, so the compiler sees neighbouring elements. */
  protected override position(index: Expr): string {
    const { rest, strides } = this.uniformity.linear(index);
    const terms = strides.flatMap((stride, axis) => (stride > 0 ? [`${stride}ll * l${'xyz'[axis]}`] : []));
    return terms.length > 0 ? [`(int)${this.expr(rest)}`, ...terms].join(' + ') : super.position(index);
  }

  protected override element(place: Place): string {
    return super.element(place) + (this.kept.has(place.memory) ? '[t]' : '');
  }

  protected override jump(label: Label): string[] {
    if (!this.leaving?.labels.includes(label)) return super.jump(label);
    return [`waits[t] = ${this.placeOf(label)};`, `goto ${this.leaving.next};`];
  }

  private placeOf(key: object): number {
    if (!this.places.has(key)) this.places.set(key, this.places.size + 1);
    return this.places.get(key) as number;
  }

  private eachThread(body: string[], masked: boolean, independent = true): string[] {
    const [x, y, z] = this.program.block;
    const loop = (axis: string, size: number) => `for (long long l${axis} = 0; l${axis} < ${size}; l${axis}++)`;
    const ids = `const int tx = lx, ty = ly, tz = lz; const long long t = (lz * ${y} + ly) * ${x} + lx;`;
    const inner = braces(loop('x', x), [ids, ...(masked ? braces('if (!waits[t])', body) : body)]);
    return braces(`${loop('z', z)} ${loop('y', y)}`, [
      ...(independent && !this.checked ? ['INDEPENDENT'] : []),
      ...inner,
    ]);
  }

  private everyLane(statement: string): string {
    return `for (int t = 0; t < ${this.threads}; t++) ${statement}`;
  }

  private perThread(name: Variable | Memory): string {
    this.kept.add(name);
    const [type, rows] = 'element' in name ? [name.element.name, `[${this.expr(name.length)}]`] : [name.type, ''];
    return `${C_TYPES[type]} ${name.name}${rows}[${this.threads}] __attribute__((aligned(64)));`;
  }

  /** One loop over the threads. `later` is what follows it, and may use what it declares. */
  private run(stmts: readonly Stmt[], later: readonly Stmt[], masked: boolean): string[] {
    const declared = stmts.flatMap((stmt): (Variable | Memory)[] => {
      if (stmt.kind === 'array') return [stmt.memory];
      return stmt.kind === 'let' || stmt.kind === 'atomic' ? [stmt.variable] : [];
    });
    const outliving = declared.filter(
      (name) => !this.uniformity.recomputed.has(name as Variable) && mentions(later, name),
    );
    const arrays = outliving.map((name) => this.perThread(name));
    const general = this.threadLoop(stmts, masked);
    const checks = this.checked ? new Map<Expr, Expr>() : this.uniformity.boundsChecks(stmts);
    if (checks.size === 0) return [...arrays, ...general];
    // All blocks but the last pass their bounds checks, and run a loop without them.
    this.assumed = checks;
    const plain = this.threadLoop(stmts, masked);
    this.assumed = undefined;
    return [
      ...arrays,
      ...this.ifElse([...checks.values()].map((test) => this.expr(test)).join(' && '), plain, general),
    ];
  }

  private threadLoop(stmts: readonly Stmt[], masked: boolean): string[] {
    const leaving = { labels: this.uniformity.exits(stmts), next: `thread_done_${this.runs++}` };
    this.leaving = leaving;
    const body = this.statements(stmts);
    this.leaving = undefined;
    if (body.length === 0) return [];
    const independent = !someStmt(stmts, ({ kind }) => kind === 'atomic') && !mayReadOwnWrite(stmts);
    const lines = leaving.labels.length > 0 ? [...braces('', body), `${leaving.next}:;`] : body;
    return this.eachThread(lines, masked, independent);
  }

  /** Prints statements that will be printed again, in another way. */
  private firstOfTwo(stmts: readonly Stmt[]): string[] {
    const before = this.kept;
    this.kept = new Set(before);
    const lines = this.list(stmts, false);
    this.kept = before;
    return lines;
  }

  private parks(stmts: readonly Stmt[]): boolean {
    return this.uniformity.exits(stmts).some((label) => this.uniformity.diverges(label));
  }

  /** Code that may run only while some thread does: a load for no thread at all could be out of bounds. */
  private ifLive(body: string[]): string[] {
    return ['live = 0;', this.everyLane('live |= !waits[t];'), ...(body.length > 0 ? braces('if (live)', body) : [])];
  }

  private rejoin(key: object): string[] {
    return [this.everyLane(`waits[t] = waits[t] == ${this.placeOf(key)} ? 0 : waits[t];`), 'live = 1;'];
  }

  private list(stmts: readonly Stmt[], masked: boolean): string[] {
    const lines: string[] = [];
    let pending: Stmt[] = [];
    for (const [at, stmt] of stmts.entries()) {
      if (!this.uniformity.isBlockWide(stmt)) {
        pending.push(stmt);
        continue;
      }
      const loads = someUse([stmt], ({ kind }) => kind === 'load');
      // A value for the whole block moves ahead of the run, and leaves it in one piece.
      if (stmt.kind === 'let' && !(loads && someStmt(pending, (part) => 'place' in part || part.kind === 'break'))) {
        lines.push(...this.statement(stmt));
        continue;
      }
      lines.push(...this.run(pending, stmts.slice(at), masked));
      if (this.parks(pending)) return [...lines, ...this.ifLive(this.list(stmts.slice(at), true))];
      pending = [];
      lines.push(...this.blockWide(stmt, masked));
      if (this.parks([stmt])) return [...lines, ...this.ifLive(this.list(stmts.slice(at + 1), true))];
    }
    return [...lines, ...this.run(pending, [], masked), ...(this.parks(pending) ? this.ifLive([]) : [])];
  }

  private blockWide(stmt: Stmt, masked: boolean): string[] {
    switch (stmt.kind) {
      case 'barrier':
        if (!this.checked || !masked) return [];
        return this.eachThread(
          [`if (waits[t]) ${this.failure('a barrier() that others wait at is never reached')};`],
          false,
        );
      case 'wave':
        return this.exchange(stmt, masked);
      case 'if':
        if (this.uniformity.varies(stmt.test)) return this.split(stmt, masked);
        return this.ifElse(this.expr(stmt.test), this.list(stmt.yes, masked), this.list(stmt.no, masked));
      case 'block':
        return this.labelled(stmt.label, braces('', this.list(stmt.body, masked)));
      case 'loop':
        return this.loop(stmt, masked);
      case 'break':
        return [`goto all_${stmt.label.name};`];
      default:
        return this.statement(stmt);
    }
  }

  private labelled(label: Label, lines: string[]): string[] {
    if (this.uniformity.diverges(label)) return [...lines, ...this.rejoin(label)];
    return braces('', [`__label__ all_${label.name};`, ...lines, `all_${label.name}:;`]);
  }

  private loop({ label, test, body, update }: Loop, masked: boolean): string[] {
    const varies = this.uniformity.varies(test);
    const check: Stmt[] = varies ? [{ kind: 'if', test: not(test), yes: [{ kind: 'break', label }], no: [] }] : [];
    const turn = [...check, ...body, ...update];
    const parks = this.parks(turn);
    // The turns that every thread takes need no masks, and mostly no thread takes another.
    const simple = varies && !masked && !this.parks(body);
    const [all, none] = simple ? [test, not(test)].map((each) => this.uniformity.forAll(each, () => true)) : [];
    const together = all && none ? this.firstOfTwo([...body, ...update]) : [];
    const rest = [...this.list(turn, masked || parks), ...(parks ? ['if (!live) break;'] : [])];
    const general = this.labelled(label, braces(`while (${varies ? 1 : bare(this.expr(test))})`, rest));
    if (!all || !none) return general;
    return [...braces(`while ${this.expr(all)}`, together), ...braces(`if (!${this.expr(none)})`, general)];
  }

  private split(stmt: Extract<Stmt, { kind: 'if' }>, masked: boolean): string[] {
    const test = this.expr(stmt.test);
    if (!synchronises([stmt])) {
      // Mostly a bounds check round a loop, which every thread passes in all blocks but the last.
      const count = this.eachThread([`passed += ${test};`], masked);
      const together = this.firstOfTwo(stmt.yes);
      return braces('', [
        'int passed = 0;',
        ...count,
        ...this.ifElse(`passed == ${this.threads}`, together, this.run([stmt], [], masked)),
      ]);
    }
    const [other, end] = [this.placeOf(stmt.no), this.placeOf(stmt)];
    const swap = this.everyLane(`waits[t] = waits[t] == ${other} ? 0 : waits[t] ? waits[t] : ${end};`);
    return [
      ...this.eachThread([`waits[t] = ${test} ? 0 : ${stmt.no.length > 0 ? other : end};`], masked),
      ...this.ifLive(this.list(stmt.yes, true)),
      ...(stmt.no.length > 0 ? [swap, ...this.ifLive(this.list(stmt.no, true))] : []),
      ...this.rejoin(stmt),
    ];
  }

  private exchange({ op, variable, args }: Wave, masked: boolean): string[] {
    const { waveSize } = this.program;
    const [value, lane = '0'] = args.map((arg) => bare(this.expr(arg)));
    const padded = Math.ceil(this.threads / waveSize) * waveSize;
    const partial = masked || padded > this.threads;
    const offered = `${C_TYPES[variable.type]} offered[${padded}]${partial ? ' = {0}' : ''};`;
    const declaration = this.perThread(variable);
    const offer = op === 'shuffle' ? value : `(unsigned long long)(${value}) << (t & ${waveSize - 1})`;
    const votes = [
      `unsigned long long votes[${padded / waveSize}] = {0};`,
      `for (int w = 0; w < ${padded / waveSize}; w++) for (int l = 0; l < ${waveSize}; l++) votes[w] |= offered[w * ${waveSize} + l];`,
    ];
    const take = op === 'shuffle' ? `offered[((int)t & -${waveSize}) + (${lane})]` : `votes[t / ${waveSize}]`;
    return [
      declaration,
      ...braces('', [
        offered,
        ...this.eachThread([`offered[t] = ${offer};`], masked),
        ...(op === 'ballot' ? votes : []),
        ...this.eachThread([`${variable.name}[t] = ${take};`], masked),
      ]),
    ];
  }

  protected override blockBody(): string[] {
    const pragma = (text: string) => `#define INDEPENDENT _Pragma("${text}")`;
    this.support.set(
      'INDEPENDENT',
      `#if __clang__\n${pragma('clang loop vectorize(assume_safety)')}\n#else\n${pragma('GCC ivdep')}\n#endif`,
    );
    return this.list(this.program.body, false);
  }

  /** Every thread has joined in again by a block's end, so the next block finds these as they began. */
  protected override blockState(): string[] {
    return this.places.size > 0 ? [`int live = 1, waits[${this.threads}] __attribute__((aligned(64))) = {0};`] : [];
  }
}

export function cpuSource(program: Program, checked: boolean): string {
  const Kind = program.block.every((size) => size === 1) ? CpuPrinter : BlockPrinter;
  return new Kind(program, checked).source();
}
