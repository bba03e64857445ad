import { printable } from '../../core/printable.js';
import { terminalWidth } from '../style.js';
import { wrap } from '../text.js';

/** `text` after `label`, wrapped under itself. `indent` is the label's width, which colour codes would hide. */
export function hanging(label: string, text: string, indent = label.length): string[] {
  const lines = wrap(printable(text), Math.max(30, Math.min(terminalWidth(), 120) - indent));
  return lines.map((line, index) => (index ? ' '.repeat(indent) : label) + line);
}

/** Users' text that stays text in Markdown, in a table cell too. */
export const markdownText = (text: string): string => printable(text).replace(/[\\`*_[\]<>|&~#@]/g, '\\$&');

export const markdownTable = (header: string[], rows: string[][]): string[] =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
