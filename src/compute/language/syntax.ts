import { type AnyNode, type Function as FunctionNode, parseExpressionAt } from 'acorn';
import { KernelError } from '../errors.js';

export interface ParsedFunction {
  text: string;
  node: FunctionNode;
}

const parsed = new WeakMap<object, ParsedFunction>();

export function parseFunction(body: object, name: string): ParsedFunction {
  const known = parsed.get(body);
  if (known) return known;
  const text = body.toString();
  let node: AnyNode | undefined;
  try {
    node = parseExpressionAt(text, 0, { ecmaVersion: 'latest' });
  } catch {
    // A method, or a native or bound function, has no text that stands alone.
  }
  if (node?.type !== 'ArrowFunctionExpression' && node?.type !== 'FunctionExpression') {
    throw new KernelError(`${name}: \`${text.slice(0, 60)}\`: write it as an arrow function or a function expression`);
  }
  parsed.set(body, { text, node });
  return { text, node };
}

export const childNodes = (node: AnyNode): AnyNode[] =>
  Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === 'string');

function binds(pattern: AnyNode | null | undefined, name: string): boolean {
  if (!pattern) return false;
  if (pattern.type === 'Identifier') return pattern.name === name;
  if (pattern.type === 'VariableDeclaration') return pattern.declarations.some(({ id }) => binds(id, name));
  if (pattern.type === 'Property') return binds(pattern.value, name);
  return /Pattern$|^RestElement$/.test(pattern.type) && childNodes(pattern).some((child) => binds(child, name));
}

/** The names that `var` declares, wherever in one function. A minifier writes them as it inlines an inner function. */
export function hoistedNames(node: AnyNode): string[] {
  if (!/Statement$|^VariableDeclaration$/.test(node.type)) return [];
  if (node.type !== 'VariableDeclaration') return childNodes(node).flatMap(hoistedNames);
  return node.kind === 'var' ? node.declarations.flatMap(({ id }) => (id.type === 'Identifier' ? id.name : [])) : [];
}

function shadows(node: AnyNode, name: string): boolean {
  const declares = (part?: AnyNode | null) =>
    part?.type === 'VariableDeclaration' && part.kind !== 'var' && binds(part, name);
  if (node.type === 'BlockStatement') return node.body.some(declares);
  if (node.type === 'ForStatement') return declares(node.init);
  if (!('params' in node)) return false;
  return node.params.some((parameter) => binds(parameter, name)) || hoistedNames(node.body).includes(name);
}

/** How many places assign to a name. A minifier turns `const` into `let`, so the keyword says nothing. */
export function assignments(node: AnyNode, name: string): number {
  if (shadows(node, name)) return 0;
  const here =
    (node.type === 'AssignmentExpression' && binds(node.left, name)) ||
    (node.type === 'UpdateExpression' && binds(node.argument, name)) ||
    (node.type === 'VariableDeclaration' &&
      node.kind === 'var' &&
      node.declarations.some(({ id, init }) => init && binds(id, name)));
  return childNodes(node).reduce((count, child) => count + assignments(child, name), Number(here));
}

/** "TemplateLiteral" as "template literal". */
export const describeSyntax = (node: AnyNode): string => node.type.replace(/\B[A-Z]/g, ' $&').toLowerCase();
