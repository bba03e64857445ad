// Variables and array elements, and every way of assigning to them.
import type { AnyNode, ArrayPattern } from 'acorn';
import { type Expr, isFloat, isInteger, literal, type Memory, not, type Place, read } from './ir.js';
import { binary } from './operators.js';
import type { Scope } from './scope.js';
import { asTest, coerce, isExpr, refuse, truth, typed, typeOf, type Value } from './values.js';

export function placeIn(memory: Memory, at: Value | undefined, text: string): Place {
  const index = typed(at);
  if (!isInteger(index.type)) refuse(`an index is an integer, not ${index.type}; cast with i32()`);
  return { memory, index, text };
}

export const load = (place: Place): Expr => ({ kind: 'load', type: place.memory.element.widened, place });

interface Target {
  get(): Value;
  /** Gives the value of the assignment. */
  set(value: Value): Value;
}

const NOT_ASSIGNABLE = 'only a variable or an element of an array can be assigned';

function setVariable(name: string, value: Value, scope: Scope): Value {
  const binding = scope.find(name);
  if (!binding || 'value' in binding) return refuse(`${name} is not a variable of this kernel`);
  if (binding.once && ['constant', 'memory', 'scalar', 'function', 'record'].includes(value.kind)) {
    scope.rebind(name, { value });
    return value;
  }
  const { declaration } = binding;
  const { variable } = declaration;
  if (!binding.typed) {
    variable.type = typed(value).type;
    declaration.value = literal(variable.type, 0);
    binding.typed = true;
  }
  scope.builder.emit({ kind: 'assign', variable, value: coerce(variable.type, value) });
  return typeOf(value) ? read(variable) : value;
}

/** `let sum = 0` is the commonest slip, and a cast where the types meet would be the wrong cure. */
function refuseFloatInInteger(name: string, value: Value, scope: Scope): void {
  const binding = scope.find(name);
  const type = binding && 'declaration' in binding && binding.typed && binding.declaration.variable.type;
  if (type && isInteger(type) && isExpr(value) && isFloat(value.type)) {
    refuse(
      `${name} is an ${type}, and this value is an ${value.type}; for a float, start it as in \`let ${name} = ${value.type}(0)\``,
    );
  }
}

function targetOf(node: AnyNode, scope: Scope): Target {
  const { builder, evaluate } = scope.frame;
  if (node.type === 'Identifier')
    return { get: () => evaluate(node, scope), set: (value) => setVariable(node.name, value, scope) };
  if (node.type !== 'MemberExpression' || !node.computed) refuse(NOT_ASSIGNABLE);
  const [owner, key] = builder.inOrder([node.object, node.property].map((part) => () => evaluate(part, scope))) as [
    Value,
    Value,
  ];
  if (isExpr(owner))
    refuse(
      `\`${scope.quote(node.object)}\` is one ${owner.type}, not an array; an array argument is ${owner.type}.array`,
    );
  if (owner.kind !== 'memory') refuse((owner.kind === 'record' && owner.misuse) || NOT_ASSIGNABLE);
  const place = placeIn(owner.memory, builder.pin(key, 'at'), scope.quote(node));
  return {
    get: () => load(place),
    set(value) {
      const stored = typeOf(value) ? builder.pin(value) : value;
      builder.emit({ kind: 'store', place, value: coerce(owner.memory.element.widened, stored) });
      return stored;
    },
  };
}

/** `[a, b] = [b, a]`: every value is fixed before any is stored. */
function assignEach({ elements }: ArrayPattern, values: Value, scope: Scope): Value {
  const list = scope.builder.pin(values);
  if (list.kind !== 'list') refuse('only a list can be taken apart');
  for (const [at, element] of elements.entries()) {
    if (element) assign(element, scope, '', () => list.items[at] ?? refuse(`the list has no ${at}`));
  }
  return list;
}

/** Does `node operator= operand`, where the operator may be empty, and gives the new value or else the old. */
export function assign(node: AnyNode, scope: Scope, operator: string, operand: () => Value, keepOld = false): Value {
  if (node.type === 'ArrayPattern') return assignEach(node, operand(), scope);
  const { builder } = scope;
  const { get, set } = targetOf(node, scope);
  const change = () => {
    const value = operand();
    if (node.type === 'Identifier') refuseFloatInInteger(node.name, value, scope);
    return value;
  };
  if (operator === '') return set(change());
  if (operator === '||' || operator === '&&') {
    const test = asTest(truth(get()));
    const [yes] = builder.capture(() => set(change()));
    builder.emit({ kind: 'if', test: operator === '&&' ? test : not(test), yes, no: [] });
    return get();
  }
  const [old, by] = builder.inOrder([() => (keepOld ? builder.pin(get()) : get()), change]) as [Value, Value];
  const value = set(binary(operator, old, by));
  return keepOld ? old : value;
}
