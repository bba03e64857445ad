import type { AnyNode, DoWhileStatement, ForStatement, WhileStatement } from 'acorn';
import { declare, isAssigned } from './bindings.js';
import { labelled } from './blocks.js';
import { branch, condition, perform } from './expressions.js';
import { type Expr, isInteger, type Loop, literal, literalValue, op, read, type Stmt, type Variable } from './ir.js';
import type { Scope } from './scope.js';
import { childNodes } from './syntax.js';
import { asTest } from './values.js';

type LoopNode = ForStatement | WhileStatement | DoWhileStatement;
type Declaration = Extract<Stmt, { value: Expr; variable: Variable }>;

const isRead = (expr: Expr | undefined, variable: Variable): boolean =>
  expr?.kind === 'read' && expr.variable === variable;

/** The variable of `for (let i = ...; ...; update)`, where only the update changes it. */
function counterOf(node: LoopNode, scope: Scope): { name: string; declaration: Declaration } | undefined {
  if (node.type !== 'ForStatement' || node.init?.type !== 'VariableDeclaration' || node.init.kind === 'var')
    return undefined;
  for (const { id } of node.init.declarations) {
    if (id.type !== 'Identifier' || isAssigned(id.name, [node.body, node.test])) continue;
    const binding = scope.find(id.name);
    if (binding && 'declaration' in binding && binding.typed)
      return { name: id.name, declaration: binding.declaration };
  }
  return undefined;
}

/** The step of an update that is just `i += step`. */
function stepOf([stmt, ...others]: Stmt[], variable: Variable): Expr | undefined {
  if (others.length > 0 || stmt?.kind !== 'assign' || stmt.variable !== variable || !isInteger(variable.type))
    return undefined;
  const { value } = stmt;
  return value.kind === 'op' && value.op === '+' && isRead(value.args[0], variable) ? value.args[1] : undefined;
}

function tripsOf({ variable, value }: Declaration, test: Expr, step: Expr): number | undefined {
  if (test.kind !== 'op' || !['<', '<='].includes(test.op) || !isRead(test.args[0], variable)) return undefined;
  const [first, limit, by] = [value, test.args[1] as Expr, step].map(literalValue);
  if (first === undefined || limit === undefined || !by || by < 0) return undefined;
  return Math.max(1, Math.ceil((limit + Number(test.op === '<=') - first) / by));
}

export function lowerLoop(
  node: LoopNode,
  names: string[],
  outer: Scope,
  lower: (node: AnyNode, scope: Scope) => void,
): void {
  const scope = outer.child(childNodes(node));
  const { builder, frame } = scope;
  const [end, next] = [builder.label('done'), builder.label('next')];
  const { init, update: updateNode } = node.type === 'ForStatement' ? node : { init: null, update: null };
  if (init?.type === 'VariableDeclaration') declare(init, scope);
  else if (init) perform(init, scope);

  let [update] = builder.capture(() => updateNode && perform(updateNode, scope));
  const counter = counterOf(node, scope);
  const step = counter && stepOf(update, counter.declaration.variable);
  const strided = counter && step && counter.declaration.value.kind !== 'literal';
  if (counter) counter.declaration.variable.role = 'counter';
  if (strided) {
    // The start may differ from thread to thread while the distance from it does not, which lets a CPU vectorise.
    const start = counter.declaration.variable;
    const distance = builder.declare('offset', literal(start.type, 0), 'counter');
    const position = op('+', start.type, read(start), read(distance));
    start.role = 'constant';
    scope.bind(counter.name, { value: position });
    update = [
      {
        kind: 'assign',
        variable: distance,
        value: op('+', start.type, read(distance), substitute(step, start, position)),
      },
    ];
  }

  const leave = () => builder.emit({ kind: 'break', label: end });
  const [before, tested] = builder.capture(() => (node.test ? condition(node.test, scope) : true));
  const inHeader = before.length === 0 && node.type !== 'DoWhileStatement';
  if (inHeader && tested === false) return;
  const check = inHeader ? [] : [...before, ...builder.capture(() => branch(tested, scope, undefined, leave))[0]];
  frame.loops.push({ names, end, next });
  const turn = labelled(next, builder.capture(() => lower(node.body, scope))[0]);
  frame.loops.pop();

  const body = node.type === 'DoWhileStatement' ? [...turn, ...check] : [...check, ...turn];
  const loop: Loop = { kind: 'loop', label: end, test: asTest(inHeader ? tested : true), body, update };
  if (counter && step) loop.trips = tripsOf(counter.declaration, loop.test, step);
  if (strided) loop.strided = (literalValue(step) ?? Number.POSITIVE_INFINITY) >= builder.block[0];
  builder.emit(loop);
}

function substitute(expr: Expr, variable: Variable, by: Expr): Expr {
  const inner = (part: Expr) => substitute(part, variable, by);
  if (expr.kind === 'op') return { ...expr, args: expr.args.map(inner) };
  if (expr.kind === 'narrow') return { ...expr, value: inner(expr.value) };
  if (expr.kind === 'load') return { ...expr, place: { ...expr.place, index: inner(expr.place.index) } };
  return isRead(expr, variable) ? by : expr;
}
