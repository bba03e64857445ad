import type {
  AnyNode,
  CallExpression,
  ConditionalExpression,
  Expression,
  LogicalExpression,
  MemberExpression,
} from 'acorn';
import { suggest } from '../../core/suggest.js';
import { type Expr, literalValue, not, op, read, type Stmt } from './ir.js';
import { binary, cast, unary } from './operators.js';
import { assign, load, placeIn } from './places.js';
import type { Scope } from './scope.js';
import { describeSyntax } from './syntax.js';
import {
  asTest,
  type Constant,
  callable,
  coerce,
  commonType,
  constant,
  isNothing,
  knownNumber,
  NOTHING,
  refuse,
  truth,
  typeOf,
  type Value,
} from './values.js';

function call(callee: Value | undefined, args: Value[]): Value {
  if (callee?.kind === 'scalar') return cast(callee.scalar, args[0] ?? NOTHING);
  return callee?.kind === 'function' ? callee.call(args) : refuse('this is not a function');
}

export function field(owner: Value, key: Value, { builder }: Scope): Value {
  const name = key.kind === 'constant' || key.kind === 'literal' ? String(key.value) : undefined;
  if (owner.kind === 'memory' && name === 'length') return owner.memory.length;
  if (owner.kind === 'memory') refuse('an array in a kernel has only [index] and length');
  if (owner.kind === 'record' && owner.misuse && (name === undefined || /^(\d+|length)$/.test(name)))
    refuse(owner.misuse);
  if (name === undefined) refuse('only an array takes an index that is not a constant; make one with local()');
  if (owner.kind === 'list') {
    if (name === 'length') return constant(owner.items.length);
    if (name !== 'map') return owner.items[Number(name)] ?? refuse(`the list has no ${name}`);
    return callable((each) => ({
      kind: 'list',
      items: builder.inOrder(owner.items.map((item, at) => () => call(each, [item, constant(at)]))),
    }));
  }
  if (owner.kind !== 'record') refuse(`this has no property ${name}`);
  if (Object.hasOwn(owner.fields, name)) return owner.fields[name] as Value;
  return refuse(`there is no ${name} here. ${suggest(name, Object.keys(owner.fields)) ?? ''}`.trim());
}

function memberParts(node: MemberExpression, scope: Scope): [Value, Value] {
  const { object, property, computed } = node;
  const key = () => (!computed && property.type === 'Identifier' ? constant(property.name) : evaluate(property, scope));
  return scope.builder.inOrder([() => evaluate(object, scope), key]) as [Value, Value];
}

function identifier(name: string, scope: Scope): Value {
  const binding = scope.find(name);
  if (!binding) {
    if (Object.hasOwn(scope.frame.globals, name)) return scope.frame.globals[name] as Value;
    refuse('it comes from outside the function. Take built-ins from the first parameter, and pass the rest in `use`');
  }
  if ('value' in binding) return binding.value;
  return binding.typed ? read(binding.declaration.variable) : refuse('it is read before it has a value');
}

/** One of two values. Only the chosen side is evaluated, effects and all. */
function choose(test: Expr | boolean, scope: Scope, ifYes: () => Value, ifNo: () => Value): Value {
  if (typeof test === 'boolean') return test ? ifYes() : ifNo();
  const { builder } = scope;
  const [[yes, a], [no, b]] = [builder.capture(ifYes), builder.capture(ifNo)];
  if (isNothing(a) || isNothing(b)) {
    builder.emit({ kind: 'if', test, yes, no });
    return NOTHING;
  }
  const type = commonType([a, b]);
  if (yes.length + no.length === 0) {
    if (!typeOf(a) && !typeOf(b) && [a, b].every((side) => side.kind === 'choice' || knownNumber(side) !== undefined)) {
      return { kind: 'choice', test, yes: a, no: b };
    }
    const [first, second] = [coerce(type, a), coerce(type, b)];
    if (type === 'bool' && literalValue(second) === 0) return op('&&', type, test, first);
    if (type === 'bool' && literalValue(first) === 1) return op('||', type, test, second);
    return op('select', type, test, first, second);
  }
  const variable = builder.temporary('chosen', type);
  const ending = (effects: Stmt[], value: Value): Stmt[] => [
    ...effects,
    { kind: 'assign', variable, value: coerce(type, value) },
  ];
  builder.emit({ kind: 'if', test, yes: ending(yes, a), no: ending(no, b) });
  return read(variable);
}

const testValue = (test: Expr | boolean): Value => (typeof test === 'boolean' ? constant(test) : test);

/** Evaluates for truth alone, so the sides of && and || need not share a type. */
export function condition(node: AnyNode, scope: Scope): Expr | boolean {
  return scope.at(node, () => {
    const side = (part: AnyNode) => () => testValue(condition(part, scope));
    if (node.type === 'ConditionalExpression') {
      return truth(choose(condition(node.test, scope), scope, side(node.consequent), side(node.alternate)));
    }
    if (node.type !== 'LogicalExpression' || node.operator === '??') return truth(evaluate(node, scope));
    const left = condition(node.left, scope);
    if (node.operator === '&&') return truth(choose(left, scope, side(node.right), () => constant(false)));
    return truth(choose(left, scope, () => constant(true), side(node.right)));
  });
}

function logical({ left, operator, right }: LogicalExpression, scope: Scope): Value {
  const first = evaluate(left, scope);
  const second = () => evaluate(right, scope);
  if (operator === '??') return isNothing(first) ? second() : first;
  const kept = typeOf(first) === 'bool' ? constant(operator === '||') : scope.builder.pin(first);
  const test = truth(typeOf(first) === 'bool' ? first : kept);
  return operator === '&&' ? choose(test, scope, second, () => kept) : choose(test, scope, () => kept, second);
}

function items(nodes: readonly (AnyNode | null)[], scope: Scope): Value[] {
  const inner = (node: AnyNode | null) =>
    node ? evaluate(node.type === 'SpreadElement' ? node.argument : node, scope) : NOTHING;
  return scope.builder.inOrder(nodes.map((node) => () => inner(node))).flatMap((value, at) => {
    if (nodes[at]?.type !== 'SpreadElement') return [value];
    return value.kind === 'list' ? value.items : refuse('only a list of values can be spread');
  });
}

/** To keep an inner function's name, tsx and esbuild write `helper(inner, "name")`, and may rename the helper. */
function keepsName({ callee, arguments: [, name, ...others] }: CallExpression, scope: Scope): boolean {
  const named = name?.type === 'Literal' && typeof name.value === 'string' && others.length === 0;
  return named && callee.type === 'Identifier' && !scope.find(callee.name);
}

function callNode(node: CallExpression, scope: Scope): Value {
  const inner = keepsName(node, scope) && evaluate(node.arguments[0] as AnyNode, scope);
  if (inner && inner.kind === 'function') return inner;
  const callee = evaluate(node.callee, scope);
  const [first] = node.arguments;
  if (callee.kind === 'scalar' && first?.type === 'ConditionalExpression') {
    // A minifier writes `c ? f64(a) : f64(b)` as `f64(c ? a : b)`, so the cast applies to each side.
    const side = (part: Expression) => () => callNode({ ...node, arguments: [part] }, scope);
    return choose(condition(first.test, scope), scope, side(first.consequent), side(first.alternate));
  }
  const args = items(node.arguments, scope);
  scope.builder.callText = scope.quote(node);
  return call(callee, args);
}

export function evaluate(node: AnyNode, scope: Scope): Value {
  return scope.at(node, (): Value => {
    switch (node.type) {
      case 'Literal':
        return 'regex' in node || node.value === null
          ? refuse('kernels have only numbers and booleans')
          : constant(node.value as Constant);
      case 'TemplateLiteral':
        // A minifier may write a plain string in backticks.
        return node.expressions.length === 0
          ? constant(node.quasis[0]?.value.cooked ?? '')
          : refuse('kernels have no strings');
      case 'Identifier':
        return identifier(node.name, scope);
      case 'MemberExpression': {
        const [owner, key] = memberParts(node, scope);
        return owner.kind === 'memory' && node.computed
          ? load(placeIn(owner.memory, key, scope.quote(node)))
          : field(owner, key, scope);
      }
      case 'UnaryExpression':
        if (node.operator === '!') return unary('!', testValue(condition(node.argument, scope)));
        if (node.operator !== 'void') return unary(node.operator, evaluate(node.argument, scope));
        perform(node.argument, scope);
        return NOTHING;
      case 'BinaryExpression':
        return binary(node.operator, ...(items([node.left, node.right], scope) as [Value, Value]));
      case 'LogicalExpression':
        return logical(node, scope);
      case 'ConditionalExpression': {
        const side = (part: AnyNode) => () => evaluate(part, scope);
        return choose(condition(node.test, scope), scope, side(node.consequent), side(node.alternate));
      }
      case 'AssignmentExpression':
        return assign(node.left, scope, node.operator.slice(0, -1), () => evaluate(node.right, scope));
      case 'UpdateExpression':
        return assign(node.argument, scope, node.operator.slice(1), () => constant(1), !node.prefix);
      case 'SequenceExpression':
        for (const part of node.expressions.slice(0, -1)) perform(part, scope);
        return evaluate(node.expressions.at(-1) as AnyNode, scope);
      case 'CallExpression':
        return callNode(node, scope);
      case 'ArrayExpression':
        return { kind: 'list', items: items(node.elements, scope) };
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return callable((...args) => scope.frame.inline(node, scope, args));
      default:
        return refuse(`kernels have no ${describeSyntax(node)}`);
    }
  });
}

/** Runs one side or the other. A test that is known when compiling leaves the other side out altogether. */
export function branch(test: Expr | boolean, scope: Scope, ifYes?: () => void, ifNo?: () => void): void {
  if (typeof test === 'boolean') {
    (test ? ifYes : ifNo)?.();
    return;
  }
  const [[yes], [no]] = [scope.builder.capture(() => ifYes?.()), scope.builder.capture(() => ifNo?.())];
  scope.builder.emit(
    yes.length > 0 ? { kind: 'if', test, yes, no } : { kind: 'if', test: not(asTest(test)), yes: no, no: [] },
  );
}

function performChoice(node: LogicalExpression | ConditionalExpression, scope: Scope): void {
  const side = (part: AnyNode) => () => perform(part, scope);
  if (node.type === 'ConditionalExpression')
    branch(condition(node.test, scope), scope, side(node.consequent), side(node.alternate));
  else if (node.operator === '&&') branch(condition(node.left, scope), scope, side(node.right));
  else branch(condition(node.left, scope), scope, undefined, side(node.right));
}

/** Evaluates for effects alone. A minifier writes `if` as &&, || and ?:, whose sides then have no value. */
export function perform(node: AnyNode, scope: Scope): void {
  scope.at(node, () => {
    if (node.type === 'SequenceExpression') for (const part of node.expressions) perform(part, scope);
    else if (node.type === 'UpdateExpression') evaluate({ ...node, prefix: true }, scope);
    else if (node.type === 'ConditionalExpression' || (node.type === 'LogicalExpression' && node.operator !== '??')) {
      performChoice(node, scope);
    } else evaluate(node, scope);
  });
}
