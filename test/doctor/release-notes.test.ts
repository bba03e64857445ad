// Every row of the 7.13 tables, read from AMD's release notes and not from our copy of them.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compat } from '../../src/doctor/compat/evaluate.js';
import { findGpus } from '../../src/doctor/compat/names.js';
import { RELEASE_7_13 } from '../../src/doctor/tables/release-7-13.js';
import { corpusPath, hasCorpus } from '../support/needs.js';

const notes = hasCorpus() ? readFileSync(corpusPath('../facts/rocm-7.13-release-notes.txt'), 'utf8') : '';

/** The tables under a heading. A blank or missing cell repeats the one above. */
function tablesOf(heading, next) {
  const blocks = notes.slice(notes.indexOf(`\n${heading}\n`), notes.indexOf(`\n${next}\n`)).split('\n\n');
  return blocks
    .filter((block) => block.includes('\t'))
    .map((block) => {
      const [header, ...lines] = block
        .trimEnd()
        .split('\n')
        .map((line) => line.split('\t'));
      let above = [];
      return lines.map((cells) => (above = header.map((_, column) => cells[column] || above[column])));
    });
}

function expectVerdict(combination, verdict = 'supported') {
  expect(compat({ rocm: '7.13.0', ...combination }).verdict, JSON.stringify(combination)).toBe(verdict);
}
const FAMILIES = ['MI300X', 'RX 7900 XTX', 'Ryzen AI Max+ 395'];

describe.skipIf(!notes)('the ROCm 7.13 release notes', () => {
  test('hardware', () => {
    const rows = tablesOf('AMD hardware support', 'Operating system support').flat();
    const products = rows.flatMap(([, names, gfx]) =>
      names.split(/ (?=Instinct|Radeon|Ryzen)/).map((name) => [name, gfx]),
    );
    for (const [name, gfx] of products) {
      expect(findGpus(name), name).toMatchObject([{ gfx, graphics: /\(Radeon (\w+)/.exec(name)?.[1] }]);
      expectVerdict({ gpu: name });
    }
    expect(compat({ rocm: '7.13' }).fits.gpu).toHaveLength(products.length);
  });

  test('systems and kernels', () => {
    const tables = tablesOf('Operating system support', 'Installation updates');
    expect(tables.map((rows) => rows.length)).toEqual([17, 6, 3]);
    for (const [index, gpu] of FAMILIES.entries()) {
      for (const [os, version, kernel] of tables[index])
        expectVerdict({ gpu, os: `${os} ${version}`, kernel: kernel.replace('—', '') });
      expect(compat({ rocm: '7.13', gpu }).fits.os).toHaveLength(tables[index].length);
    }
  });

  test('drivers and firmware', () => {
    const [instinct, [radeon], [ryzen]] = tablesOf(
      'Kernel driver and firmware bundle support',
      'GPU virtualization support',
    );
    const versions = (text) => text.match(/\d+\.\d+\.\d+/g);
    expect(instinct).toHaveLength(10);
    for (const [gpu, firmware, drivers] of instinct)
      for (const driver of versions(drivers)) expectVerdict({ gpu, firmware, driver });
    for (const driver of versions(radeon[0])) expectVerdict({ gpu: FAMILIES[1], os: 'ubuntu', driver });
    expectVerdict({ gpu: FAMILIES[1], os: 'windows', driver: radeon[1] });
    expectVerdict({ gpu: FAMILIES[2], os: 'ubuntu', driver: ryzen[0] });
    expectVerdict({ gpu: FAMILIES[2], os: 'windows', driver: ryzen[1] });
  });

  test('virtualisation and partitions', () => {
    const [machines] = tablesOf('GPU virtualization support', 'GPU partitioning support');
    expect(RELEASE_7_13.virtualization).toHaveLength(machines.length);
    for (const [gpu, hypervisor, mode, , host_os, os] of machines)
      expectVerdict({ gpu, virtualization: `${hypervisor} ${mode}`, host_os, os });
    const [partitions] = tablesOf('GPU partitioning support', 'AI ecosystem support');
    expect(RELEASE_7_13.partitions).toHaveLength(partitions.length);
    for (const [gpus, compute, memory] of partitions)
      for (const gpu of gpus.split(', ')) expectVerdict({ gpu, partition: `${compute} ${memory}` });
  });

  test('frameworks', () => {
    const [rows] = tablesOf('AI ecosystem support', 'ROCm Core SDK components');
    expect(rows).toHaveLength(4);
    for (const [name, versions, os, pythons] of rows) {
      for (const gpu of name.match(/gfx\w+/g) ?? FAMILIES.slice(os === 'Windows' ? 1 : 0)) {
        for (const version of versions.replace(/ \(.*/, '').split(', ')) {
          for (const python of pythons.split(', '))
            expectVerdict({ gpu, os, python, frameworks: { [name.split(' ')[0].toLowerCase()]: version } });
        }
      }
    }
  });

  test('components, on each platform and target', () => {
    const [rows] = tablesOf('ROCm Core SDK components', 'ROCm component changelogs');
    expect(RELEASE_7_13.components).toHaveLength(rows.length);
    const gpus = ['gfx950', 'gfx90a', 'gfx908', 'gfx1201', 'gfx1030', 'gfx1151', 'gfx1103'].map(
      (gfx) => findGpus(gfx)[0],
    );
    for (const [, name, version, platforms] of rows) {
      for (const { gfx, family } of gpus) {
        const scope = new RegExp(`${family}(?: \\((.*?)\\))?`, 'i').exec(platforms);
        for (const os of family === 'instinct' ? ['Linux'] : ['Linux', 'Windows']) {
          const listed = scope && (scope[1]?.includes(gfx) ?? true) && platforms.includes(os);
          expectVerdict({ gpu: gfx, os, components: [`${name} ${version}`] }, listed ? 'supported' : 'unsupported');
        }
      }
    }
  });

  test('known issues', () => {
    const section = notes.slice(notes.indexOf('\nROCm known issues\n'), notes.indexOf('\nROCm resolved issues\n'));
    const headings = section.split('\n').filter((line) => /^\w.{35,}\w$/.test(line));
    expect(RELEASE_7_13.issues).toHaveLength(headings.length);
    expect(RELEASE_7_13.issues.filter(({ workaround }) => workaround)).toHaveLength(
      section.match(/As a workaround/g).length,
    );
  });
});
