import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv } from '../../src/io/csv-writer.js';
import { tableLines } from '../../src/terminal/table.js';
import { fitText, width } from '../../src/terminal/text.js';

const columns = [
  { key: 'name', title: 'Name', value: (row) => row[0], minWidth: 6 },
  { key: 'power_w', title: 'Power', value: (row) => row[1] },
  { key: 'note', title: 'Note', value: (row) => row[2], dropRank: 1 },
];

test('a narrow terminal cuts names, then drops columns', () => {
  const table = { columns, rows: [['Instinct MI300X', 750, null]] };
  expect(tableLines(table, 80)).toEqual(['Name             Power  Note', 'Instinct MI300X    750  -']);
  expect(tableLines(table, 21)[1]).toBe('Instinc…    750  -');
  expect(tableLines(table, 15)[1]).toBe('Instinc…    750');
});

test("users' text stays text in a terminal and in a spreadsheet", () => {
  const table = { columns, rows: [['=cmd|"x"', -5, '\x1b[2Ja\nb']] };
  expect(tableLines(table, 80)[1]).toBe('=cmd|"x"     -5  \ufffd[2Ja b');
  expect(toCsv(table)).toBe(`name,power_w,note\n"'=cmd|""x""",-5,\ufffd[2Ja b\n`);
});

test('fitText gives exactly the cells asked for', () => {
  const text = fc.array(fc.constantFrom('a', ' ', '漢', 'é', '█', '\x1b[31m')).map((parts) => parts.join(''));
  fc.assert(fc.property(text, fc.nat(12), (value, cells) => width(fitText(value, cells)) === cells));
});
