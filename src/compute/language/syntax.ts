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

function shadows(node: AnyNode, name: string): boolean {
  if (node.type === 'BlockStatement') return node.body.some((statement) => binds(statement, name));
  if (node.type === 'ForStatement') return node.init?.type === 'VariableDeclaration' && binds(node.init, name);
  return 'params' in node && node.params.some((parameter) => binds(parameter, name));
}

/** Whether code assigns to a name. A minifier turns `const` into `let`, so the keyword says nothing. */
export function assigns(node: AnyNode, name: string): boolean {
  if (shadows(node, name)) return false;
  if (node.type === 'AssignmentExpression' && binds(node.left, name)) return true;
  if (node.type === 'UpdateExpression' && binds(node.argument, name)) return true;
  return childNodes(node).some((child) => assigns(child, name));
}

/** "TemplateLiteral" as "template literal". */
export const describeSyntax = (node: AnyNode): string => node.type.replace(/\B[A-Z]/g, ' $&').toLowerCase();
