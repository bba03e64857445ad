import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { on, simulatedMachine } from './run.js';

const node = on('--simulate=mi300x');

test('the concise table', () => {
  const lines = node.run('rocm-smi -d 7').stdout.split('\n');
  expect(lines[4]).toMatch(/^Device +Node +IDs +Temp +Power +Partitions +SCLK +MCLK +Fan +Perf +PwrCap +VRAM% +GPU%/);
  expect(lines[7].trim().split(/\s+/).join(' ')).toBe(
    '7 9 0x74a1, 54954 39.0°C 135.0W NPS1, SPX, 0 500Mhz 900Mhz 0% auto 750.0W 0% 0%',
  );
});

test('a section in text, and in CSV through a shortened flag', () => {
  expect(node.run('rocm-smi -d 7 -P').stdout).toContain(
    `${'='.repeat(35)} Power Consumption ${'='.repeat(36)}\nGPU[7]\t\t: Current Socket Graphics Package Power (W): 135.0\n`,
  );
  expect(node.run('rocm-smi -d 6 7 -u --showbu --csv').stdout).toMatch(
    /^device,GPU use \(%\),GFX Activity,PCI Bus\ncard6,0,\d+,0000:C6:00.0\ncard7,/,
  );
});

test.each([
  ['--frobnicate', 2],
  ['--showmem', 2],
  ['--showmeminfo', 2],
  ['--showmeminfo rom', 2],
  ['--json', 1],
  ['-d 8', 1],
  ['--gpureset', 1],
  ['--gpureset -d 0', 1],
  ['--setfan 100', 1],
  ['--setpoweroverdrive 9000', 1],
  ['--gpureset -d 0 --force', 0],
])('rocm-smi %s exits %i', (line, status) => {
  expect(node.run(`rocm-smi ${line}`).status).toBe(status);
});

test('one bad flag stops the others before any write', () => {
  const { run, json } = simulatedMachine();
  expect(run('rocm-smi --setperflevel manual --setpoweroverdrive 9000').status).toBe(1);
  expect(json('rocm-smi -p').card0['Performance Level']).toBe('auto');
});

test('an overclock needs --autorespond', () => {
  const { run, json } = simulatedMachine('radeon');
  expect(
    ['', ' --autorespond n', ' --autorespond y'].map((answer) => run(`rocm-smi --setsrange 600 2800${answer}`).status),
  ).toEqual([1, 1, 0]);
  expect(json('rocm-smi --showsclkrange').card0).toEqual({ 'Valid sclk range': '600Mhz - 2800Mhz' });
  run('rocm-smi -r');
  expect(json('rocm-smi --showsclkrange').card0).toEqual({ 'Valid sclk range': '500Mhz - 2500Mhz' });
});

test('--save and --load carry settings over, and overwrite nothing', () => {
  const [first, second, file] = [simulatedMachine('radeon'), simulatedMachine('radeon'), `${scratch()}/saved.json`];
  expect(first.run(`rocm-smi --setprofile 4 --setmclk 1 --save ${file}`).status).toBe(0);
  const saved = readFileSync(file, 'utf8');
  expect([second.run(`rocm-smi --save ${file}`).status, readFileSync(file, 'utf8')]).toEqual([1, saved]);
  expect(second.run(`rocm-smi --load ${file}`).status).toBe(0);
  expect(second.json('status').gpus[0].metrics).toMatchObject({ power_profile: 'COMPUTE', memory_clock_mhz: 456 });
});
