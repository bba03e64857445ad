import { expect, test } from 'vitest';
import { gfxkit, gfxkitJson } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

function machine(model) {
  const options = [`--simulate=${model}`, '--simulate-state', `${scratch()}/state.json`];
  return {
    run: (line, spawn) => gfxkit([...options, ...line.split(' ')], spawn),
    metrics: (gpu = 0) => gfxkitJson([...options, 'status']).gpus[gpu].metrics,
  };
}

test('set and reset report each GPU', () => {
  const { run, metrics } = machine('mi300x');
  const { status, stdout } = run('set --power-cap 500W -g 1 2');
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/imulated.*\nGPU 1: set the power cap to 500 W\nGPU 2: /),
  ]);
  expect([metrics(0).power_cap_w, metrics(2).power_cap_w]).toEqual([750, 500]);
  expect(run('reset --all').status).toBe(0);
  expect(metrics(2).power_cap_w).toBe(750);
});

test.each([
  ['sclk=600-1800', ['s 0 600', 's 1 1800']],
  ['sclk=1800', ['s 1 1800']],
  ['SCLK=600-', ['s 0 600']],
  ['sclk=600- --clock-limit sclk=1800', ['s 0 600', 's 1 1800']],
])('--dry-run prints the writes of --clock-limit %s', (limit, edits) => {
  const { run, metrics } = machine('radeon');
  const { status, stdout } = run(`set --clock-limit ${limit} --dry-run`);
  expect([status, [...stdout.matchAll(/write "(.*)" to \/sys/g)].map(([, text]) => text)]).toEqual([
    0,
    ['manual', ...edits, 'c'],
  ]);
  expect(metrics().performance_level).toBe('auto');
});

test.each([
  ['radeon', 'set --power-cap 900', 2, /272 to 350 W/],
  ['radeon', 'set --power-cap lots', 2, /Write it as 300/],
  ['radeon', 'set --fan 50', 2, /overheat\nAdd --yes/],
  ['radeon', 'set --clock-offset -200', 3, /no offset/],
  ['radeon', 'set', 2, /nothing to set/],
  ['radeon', 'reset', 2, /nothing to reset/],
  ['radeon', 'set --compute-partition CPX', 3, /not supported/],
  ['radeon', 'reset --gpu-reset --yes', 1, /ollama \(pid 9120, alice\).*\n.*--force/],
])('%s: %s exits %i', (model, line, code, message) => {
  const { status, stderr } = machine(model).run(line, { input: 'y\n' });
  expect([status, stderr]).toEqual([code, expect.stringMatching(message)]);
});

test('a snapshot cannot be changed', () => {
  const file = `${scratch()}/snapshot.json`;
  gfxkit(['snapshot', file, '--simulate=radeon']);
  const { status, stdout } = gfxkit(['set', '--root', file, '--power-cap', '300', '--json']);
  expect([status, JSON.parse(stdout).outcomes]).toMatchObject([3, [{ gpu: 0, status: 'read_only' }]]);
});
