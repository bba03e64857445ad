import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CsvHeader, readCsv, splitRow } from '../../src/io/csv-reader.js';
import { scratch } from '../support/scratch.js';

async function read(text) {
  const result = { rows: [], warnings: [] };
  await readCsv(join(scratch({ 'a.csv': text }), 'a.csv'), {
    required: ['Kernel_Name', ['Time', 'Duration']],
    onDamage: (warning) => result.warnings.push(warning),
    onHeader: (header) => (cells) =>
      result.rows.push([
        cells[header.indexOf('Kernel_Name')],
        header.number(cells[header.indexOf('Time', 'Duration')]),
      ]),
  });
  return result;
}

test.each([
  'Kernel_Name,Time\n"f(a, b)",1.5\ng,2\n',
  '\ufeff"Kernel_Name","Time"\r\n"f(a, b)","1.5"\r\n"g","2"',
  "Monday's run\n\nduration;kernel name;\n1,5;f(a, b);\n;;\n2;g;\n",
  'KernelName\tTime\rf(a, b)\t 1.5\rKernelName\tTime\rg\t2\r',
])('reads %j as the clean file', async (text) => {
  expect(await read(text)).toEqual({
    rows: [
      ['f(a, b)', 1.5],
      ['g', 2],
    ],
    warnings: [],
  });
});

test('leaves out a cut-off row and names its line', async () => {
  for (const tail of ['g', '"g(a,']) {
    const { rows, warnings } = await read(`Kernel_Name,Time\n"two\nlines",1\n${tail}`);
    expect(rows).toEqual([['two\nlines', 1]]);
    expect(warnings).toEqual([expect.stringMatching(/a\.csv has 1 row cut short.*line 4/)]);
  }
});

test('names the columns that a file lacks', async () => {
  await expect(read('a,b\n1,2\n')).rejects.toThrow(/a\.csv has no header with Kernel_Name, Time/);
});

test('an empty cell is no number', () => {
  expect(['', 'N/A', '1,234'].map((cell) => new CsvHeader([], ',').number(cell))).toEqual([
    Number.NaN,
    Number.NaN,
    1234,
  ]);
});

test('any cells survive quoting, and any text splits', () => {
  const cell = fc.string({ unit: fc.constantFrom('a', ',', '"', ' ', '\n') }).map((text) => text.trim());
  fc.assert(
    fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
      expect(splitRow(cells.map((text) => `"${text.replaceAll('"', '""')}"`).join(), ',')).toEqual(cells);
      expect(splitRow(cells.join(), ',')).toBeInstanceOf(Array);
    }),
  );
});
