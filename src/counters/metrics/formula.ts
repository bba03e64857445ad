import { type Expression, parseExpressionAt } from 'acorn';
import { InputError } from '../../core/errors.js';

const MAX_LENGTH = 4000;
const OPERATORS = ['+', '-', '*', '/', '%', '??'] as const;
/** Each function, and how many arguments it takes. */
const FUNCTIONS = { min: 2, max: 2, round: 1, floor: 1, ceil: 1, channel_sum: 1 };

export type Operator = (typeof OPERATORS)[number] | keyof typeof FUNCTIONS;

/** Arithmetic on names, and nothing else. A formula is data: it is never run as code. */
export type Formula =
  | { kind: 'number'; value: number }
  /** `channel` is the number in `TCC_HIT[3]`, or "each" for `TCC_HIT[i]`. */
  | { kind: 'name'; name: string; channel?: number | 'each' }
  | { kind: 'apply'; operator: Operator; operands: Formula[] };

function convert(node: Expression, text: string): Formula {
  const apply = (operator: Operator, ...operands: unknown[]): Formula => ({
    kind: 'apply',
    operator,
    operands: operands.map((operand) => convert(operand as Expression, text)),
  });
  switch (node.type) {
    case 'ParenthesizedExpression':
      return convert(node.expression, text);
    case 'Identifier':
      return { kind: 'name', name: node.name };
    case 'Literal':
      if (typeof node.value === 'number') return { kind: 'number', value: node.value };
      break;
    case 'UnaryExpression':
      if (node.operator === '-') return apply('*', { type: 'Literal', value: -1 }, node.argument);
      break;
    case 'BinaryExpression':
    case 'LogicalExpression': {
      const operator = OPERATORS.find((known) => known === node.operator);
      if (operator) return apply(operator, node.left, node.right);
      break;
    }
    case 'MemberExpression': {
      const index = text.slice(node.property.start, node.property.end);
      if (!node.computed || node.object.type !== 'Identifier' || !/^(i|\d+)$/.test(index)) break;
      return { kind: 'name', name: node.object.name, channel: index === 'i' ? 'each' : Number(index) };
    }
    case 'CallExpression': {
      const name = text.slice(node.callee.start, node.callee.end) as keyof typeof FUNCTIONS;
      if (Object.hasOwn(FUNCTIONS, name) && FUNCTIONS[name] === node.arguments.length)
        return apply(name, ...node.arguments);
    }
  }
  throw new Error(`"${text.slice(node.start, node.end)}" is not allowed`);
}

/** Half of the catalogue is one counter over `norm`, which is not worth starting the parser for. */
function plainCount(text: string): Formula | undefined {
  const name = /^([A-Z]\w*) \/ norm$/.exec(text)?.[1];
  const operands = [name ?? '', 'norm'].map((each): Formula => ({ kind: 'name', name: each }));
  return name ? { kind: 'apply', operator: '/', operands } : undefined;
}

const parsed = new Map<string, Formula>();

export function parseFormula(text: string): Formula {
  const known = parsed.get(text) ?? plainCount(text);
  if (known) return known;
  try {
    if (text.length > MAX_LENGTH) throw new Error(`it is over ${MAX_LENGTH} characters long`);
    const node = parseExpressionAt(text, 0, { ecmaVersion: 2020, preserveParens: true });
    if (text.slice(node.end).trim() !== '') throw new Error(`"${text.slice(node.end).trim()}" is left over`);
    const formula = convert(node, text);
    parsed.set(text, formula);
    return formula;
  } catch (error) {
    const allowed = `${OPERATORS.join(' ')} and ${Object.keys(FUNCTIONS).join(', ')}`;
    throw new InputError(`bad formula: ${(error as Error).message}`, `A formula has numbers, counters, ${allowed}.`);
  }
}
