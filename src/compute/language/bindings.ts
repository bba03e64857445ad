import type { AnyNode, Pattern, VariableDeclaration } from 'acorn';
import { evaluate, field } from './expressions.js';
import { literal } from './ir.js';
import { assign } from './places.js';
import type { Scope } from './scope.js';
import { assignments, describeSyntax, hoistedNames } from './syntax.js';
import { constant, isExpr, knownNumber, NOTHING, refuse, typed, type Value } from './values.js';

export const isAssigned = (name: string, region: readonly (AnyNode | null | undefined)[]): boolean =>
  region.some((node) => node && assignments(node, name) > 0);

function bindName(name: string, value: Value | undefined, scope: Scope): void {
  const { builder } = scope;
  if (!isAssigned(name, scope.region)) {
    scope.bind(name, { value: builder.pin(value ?? NOTHING, name) });
    return;
  }
  const number = value && !isExpr(value) ? knownNumber(value) : undefined;
  if (number !== undefined && !Number.isInteger(number))
    refuse(`give ${name} a type, as in f32(${number}) or f64(${number})`);
  bindVariable(name, value, scope);
}

function bindVariable(name: string, value: Value | undefined, scope: Scope, once = false): void {
  const { builder } = scope;
  const initial = value ? typed(value) : literal('i32', 0);
  const declaration = {
    kind: 'let' as const,
    variable: builder.variable(name, initial.type, 'mutable'),
    value: initial,
  };
  builder.emit(declaration);
  scope.bind(name, { declaration, typed: value !== undefined, once });
}

/** Declares a function's `var`s at its start. */
export function hoist(parameters: readonly Pattern[], scope: Scope): void {
  for (const name of new Set(scope.region.flatMap(hoistedNames))) {
    if (parameters.some((parameter) => parameter.type === 'Identifier' && parameter.name === name)) continue;
    const places = scope.region.reduce((count, node) => count + assignments(node, name), 0);
    bindVariable(name, undefined, scope, places === 1);
  }
}

/** Binds a list of values to a list of patterns, as parameters and array patterns do. */
export function bindAll(patterns: readonly (Pattern | null)[], values: Value[], scope: Scope): void {
  patterns.forEach((pattern, at) => {
    if (pattern?.type === 'RestElement')
      bindPattern(pattern.argument, { kind: 'list', items: values.slice(at) }, scope);
    else if (pattern) bindPattern(pattern, values[at], scope);
  });
}

function bindPattern(pattern: Pattern, value: Value | undefined, scope: Scope): void {
  if (pattern.type === 'Identifier') {
    bindName(pattern.name, value, scope);
    return;
  }
  scope.at(pattern, () => {
    if (pattern.type === 'AssignmentPattern') bindPattern(pattern.left, value ?? evaluate(pattern.right, scope), scope);
    else if (pattern.type === 'ArrayPattern') {
      bindAll(pattern.elements, value?.kind === 'list' ? value.items : refuse('only a list can be taken apart'), scope);
    } else if (pattern.type === 'ObjectPattern') {
      for (const property of pattern.properties) {
        if (property.type === 'RestElement') refuse(`kernels have no ${describeSyntax(property)} in an object`);
        const { key, computed } = property;
        const name = !computed && key.type === 'Identifier' ? constant(key.name) : evaluate(key, scope);
        bindPattern(
          property.value,
          scope.at(property, () => field(value ?? NOTHING, name, scope)),
          scope,
        );
      }
    } else refuse(`kernels have no ${describeSyntax(pattern)} here`);
  });
}

export function declare(node: VariableDeclaration, scope: Scope): void {
  if (!['let', 'const', 'var'].includes(node.kind)) refuse(`kernels have no ${node.kind}; use let or const`);
  for (const declarator of node.declarations) {
    const { id, init } = declarator;
    scope.at(declarator, () => {
      if (node.kind !== 'var') bindPattern(id, init ? evaluate(init, scope) : undefined, scope);
      else if (id.type !== 'Identifier') refuse('var takes one name; use let or const');
      else if (init) assign(id, scope, '', () => evaluate(init, scope));
    });
  }
}
