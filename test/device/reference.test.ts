import { expect, test } from 'vitest';
import { FIELD_GROUPS } from '../../src/device/fields/catalogue.js';

const MARKS = { ioctl: ' (ioctl)', slow: ' (slow)' };

const INTRODUCTION = `# Fields

Every field of \`gfxkit status\`, \`query\` and the library. A name ends in its unit. Each field takes the first of its
sources that has a value. Files are named from the GPU's PCI folder, and \`hwmon/\` is its sensor folder.

A field marked (ioctl) opens the render node, and is read only when named or with \`status --all\`. One marked (slow)
takes the driver a second, and is read only when named.

This page is made from the catalogue by \`npx vitest run test/device/reference --update\`.
`;

function row([name, { meaning, pace, sources, each }]) {
  const from = [...new Set(sources.map((source) => source.from.replaceAll('*', '\\*')))].join('; ');
  return `| \`${name}\`${MARKS[pace] ?? ''} | ${meaning}${each && !meaning.includes('each') ? `, by ${each}` : ''} | ${from} |`;
}

test('docs/fields.md is the catalogue', async () => {
  const sections = Object.entries(FIELD_GROUPS).map(([heading, fields]) =>
    [
      `## ${heading}`,
      '',
      '| Field | Meaning | Sources |',
      '| --- | --- | --- |',
      ...Object.entries(fields).map(row),
      '',
    ].join('\n'),
  );
  await expect([INTRODUCTION, ...sections].join('\n')).toMatchFileSnapshot('../../docs/fields.md');
});
