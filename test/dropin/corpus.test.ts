// Every value that AMD's programs printed for a capture is matched, or fits one of the explanations here.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { amdSmi } from '../../src/dropin/amd-smi/main.js';
import { rocmSmi } from '../../src/dropin/rocm-smi/main.js';
import { folderMonitor, stagedCapture } from '../support/machines.js';
import { corpusPath, hasCorpus } from '../support/needs.js';

const printed = vi.hoisted(() => []);
vi.mock('../../src/terminal/print.js', () => ({
  print: (text) => printed.push(text),
  printLines: (lines) => printed.push(...lines),
  note() {},
  warn() {},
}));

const isNone = (value) => value === undefined || value === 'N/A';
const number = (value) => Number.parseFloat(value);

/** The reason, the keys that it may explain, and what must then hold of their value and ours. */
const EXPLANATIONS = [
  ['they print N/A beside a readable value', /./, (theirs, ours) => theirs === 'N/A' && ours !== undefined],
  ['26.4 renamed it', /lc_perf_other_end_recovery$/, (theirs) => theirs === 'N/A'],
  [
    'they print an all-ones marker as a value',
    /power\.|firmware_timestamp/,
    (theirs, ours) => number(theirs) > 1.8e19 && isNone(ours),
  ],
  [
    'they ran without a PCI id list',
    /Card Vendor|manufacturer_name/,
    (theirs, ours) => theirs === '0x1002' && /^Advanced/.test(ours),
  ],
  ["the capture's KFD node is made up", /GFX Version/, (theirs, ours) => theirs === 'gfx0' && /^gfx[1-9]/.test(ours)],
  ['the capture has no driver version', /Driver version/, (theirs, ours) => theirs === 'not-captured' && isNone(ours)],
  ['they read the id as signed', /Subsystem ID/, (theirs, ours) => Number(ours) + Number(theirs.slice(1)) === 0x10000],
  [
    'they round the energy unit, 2^-16 J, to 15.3 µJ',
    /energy/i,
    (theirs, ours) => Math.abs(number(theirs) / number(ours) - 15.3 / 15.259) < 1e-4,
  ],
  [
    'RDNA 3 and 4 have no energy counter, and leave it at 0',
    /energy/i,
    (theirs, ours) => number(theirs) === 0 && isNone(ours),
  ],
  [
    'they take the clock offsets of RDNA 4 for limits',
    /rx9070xt .*gfx_0\.m..._?clk/,
    (_, ours) => [500, 2520].includes(number(ours)),
  ],
  [
    'they give 0 for the top of pp_dpm_fclk',
    /fclk_0\.max_clk/,
    (theirs, ours) => number(theirs) === 0 && ours === '1941 MHz',
  ],
  [
    'they give 0 for any fan that takes a curve',
    /(rx7\d00\w+|rx9070xt) .*fan\.(speed|usage)/,
    (theirs) => number(theirs) === 0,
  ],
  [
    'they swap the two counts of pcie_bw, where received comes first',
    /rx580 .*current_bandwidth/,
    (theirs, ours) => number(theirs) + number(ours) === 2,
  ],
  [
    'pcie_bw is empty in this capture',
    /rx6900xt .*(current_bandwidth|max_packet)/,
    (theirs, ours) => number(theirs) === 0 && isNone(ours),
  ],
  ['they know only "enabled", and Vega writes "Y"', /vega56 .*power_management/, (_, ours) => ours === 'ENABLED'],
  ['the file marks no level as current', /strixpoint .*dclk0\.current level/, (_, ours) => isNone(ours)],
  [
    'they give a level that the file lacks',
    /rx9070xt .*pcie clock level/,
    (theirs, ours) => theirs.slice(2) === ours.slice(3),
  ],
];

function leaves(value, path = '') {
  if (typeof value !== 'object') return [[path, value]];
  if ('unit' in value) return [[path, `${value.value} ${value.unit}`]];
  return Object.entries(value).flatMap(([key, member]) => leaves(member, `${path}.${key}`));
}

describe.skipIf(!hasCorpus())('the reference outputs', () => {
  const files = hasCorpus() ? readdirSync(corpusPath('sysfs')).filter((name) => name.endsWith('-smi.json')) : [];
  const used = new Set();

  test.each([...new Set(files.map((file) => file.split('.')[0]))])('%s', async (capture) => {
    const root = stagedCapture(capture);
    const unexplained = [];
    for (const [program, dropIn] of Object.entries({ 'amd-smi': amdSmi, 'rocm-smi': rocmSmi })) {
      const { commands } = JSON.parse(readFileSync(corpusPath('sysfs', `${capture}.${program}.json`), 'utf8'));
      for (const [line, { json }] of Object.entries(commands)) {
        const monitor = folderMonitor(root);
        printed.length = 0;
        // Also where the original crashed, or printed no JSON.
        expect(await dropIn(line.split(' '), async () => monitor)).toBe(0);
        monitor.close();
        const mine = leaves(JSON.parse(printed.join('')));
        const byPath = new Map(mine);
        for (const [path, theirs] of leaves(json ?? {})) {
          const ours = byPath.get(path) ?? mine.find(([longer]) => longer.startsWith(`${path}.`))?.[1];
          if (ours === theirs) continue;
          const reason = EXPLANATIONS.find(([, keys, holds]) => keys.test(`${capture} ${path}`) && holds(theirs, ours));
          if (reason) used.add(reason);
          else unexplained.push({ line, path, theirs, ours });
        }
      }
    }
    expect(unexplained).toEqual([]);
  });

  test('every explanation is needed', () => {
    expect(EXPLANATIONS.filter((each) => !used.has(each)).map(([reason]) => reason)).toEqual([]);
  });
});
