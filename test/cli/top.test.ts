import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ProcessTracker } from '../../src/device/processes/tracker.js';
import { width } from '../../src/terminal/text.js';
import { press } from '../../src/terminal/top/keys.js';
import { TopState } from '../../src/terminal/top/state.js';
import { renderTop } from '../../src/terminal/top/view.js';
import { BIN, cleanEnv, gfxkit } from '../support/cli.js';
import { simulated } from '../support/machines.js';
import { hasProgram } from '../support/needs.js';
import { scratch } from '../support/scratch.js';

const NAMED_KEYS = ['up', 'down', 'tab', 'return', 'escape', 'end', 'pagedown', 'backspace'];
const keyOf = (word) => (NAMED_KEYS.includes(word) ? { name: word, sequence: '\x1b' } : { sequence: word });

function view(model = 'mi300x') {
  const { simulator, monitor } = simulated(model);
  const gpus = monitor.sample();
  const frame = {
    time_ms: 0,
    monotonic_ms: 0,
    simulated: true,
    gpus,
    processes: new ProcessTracker(simulator).list(gpus),
  };
  const state = new TopState(1000);
  state.take(frame);
  return { state, frame, type: (...words) => words.map((word) => press(state, keyOf(word))).at(-1) };
}

test('processes sort, reverse and filter', () => {
  const { state, type } = view();
  const pids = () => state.processes().map(({ pid }) => pid);
  type('s');
  expect(pids().at(0)).toBe(52_310);
  type('r');
  expect(pids().at(0)).toBe(60_877);
  type('/', ...'BOBq', 'backspace', 'return');
  expect(pids()).toEqual([52_310, 52_310]);
});

test('a signal needs a yes, and goes to the process that was named even if the rows move', () => {
  const { state, frame, type } = view();
  expect(type('K', 'y')).toBe(undefined);
  expect(type('tab', 'down', 'K', 'return')).toBe(undefined);
  type('T');
  state.take({ ...frame, processes: frame.processes.slice(1) });
  expect(type('y')).toMatchObject({ target: { pid: 41_201 }, signal: 'SIGTERM' });
});

test('any keys at any size give exactly one screen, and the tables fit 80 columns', () => {
  const { frame } = view('mi300x-cpx');
  const keys = fc.array(fc.constantFrom(...NAMED_KEYS, ...'sr/?Ty'), { maxLength: 12 });
  fc.assert(
    fc.property(keys, fc.integer({ min: 1, max: 220 }), fc.integer({ min: 2, max: 70 }), (words, columns, rows) => {
      const state = new TopState(1000);
      state.take(frame);
      for (const word of words) press(state, keyOf(word));
      expect(renderTop(state, { columns, rows })).toHaveLength(rows);
      expect(Math.max(...renderTop(state, { columns: 80, rows }).slice(0, -1).map(width))).toBeLessThanOrEqual(80);
    }),
  );
});

test.each([
  ['radeon', 'RX 7900 XTX'],
  ['ryzen-ai', 'Radeon 8060S'],
  ['mi355x', 'MI355X'],
])('at 80 columns the %s keeps its whole name and its power', (model, name) => {
  expect(renderTop(view(model).state, { columns: 80, rows: 24 })[2]).toMatch(new RegExp(`${name} .* W`));
});

describe.skipIf(!hasProgram('tmux'))('in tmux', () => {
  async function start(...args) {
    const folder = scratch();
    const tmux = (...words) =>
      execFileSync('tmux', ['-u', '-S', `${folder}/socket`, ...words], { encoding: 'utf8', env: cleanEnv() });
    const top = `sh -c 'echo $$ > pid; exec "$@"' sh ${process.execPath} ${BIN} top -i 200ms ${args.join(' ')}`;
    const script = `stty -g > before; ${top}; status=$?; stty -g > after; echo "ended $status"; sleep 60`;
    tmux('new', '-d', '-x', '80', '-y', '24', '-c', folder, script);
    onTestFinished(() => tmux('kill-server'));
    const shows = (pattern) => expect.poll(() => tmux('capture-pane', '-p'), { timeout: 30_000 }).toMatch(pattern);
    await shows(/q quit/);
    await shows(/Command/);
    return { tmux, shows, read: (name) => readFileSync(`${folder}/${name}`, 'utf8') };
  }

  test('64 partitions fit 80 x 24, with flags, a resize, details and a signal', async () => {
    const machine = ['--simulate=mi300x-cpx', '--simulate-state', `${scratch()}/state.json`];
    const { tmux, shows } = await start(...machine);
    await shows(/^8 GPUs in 64 partitions.*simulated.*\n(.*[▁-█]{8} .*\n|GPU.*\n){9}╭ Busy[\s\S]*ipykernel/);
    for (const fault of ['throttle', 'ecc-uncorrectable']) gfxkit([...machine, 'simulate', 'inject', fault, '-g', '2']);
    await shows(/ {2}2 .*ECC! PWR/);
    tmux('resize-window', '-x', '140', '-y', '40');
    await shows(/MHz[\s\S]*╮.{100,}╮[\s\S]*--local-rank 0/);
    tmux('send-keys', 'Enter');
    await shows(/GPU 0: AMD Instinct MI300X[\s\S]*renderD135/);
    tmux('send-keys', 'Enter', 'Tab', 'T');
    await shows(/Send SIGTERM to 41200 \(python3\)\? y\/N/);
    tmux('send-keys', 'y');
    await shows(/^(?![\s\S]*local-rank 0)[\s\S]*Sent SIGTERM to 41200/);
  });

  test('Ctrl-Z returns to the shell from under a parent such as npm, and fg resumes', async () => {
    const { tmux, shows } = await start('--simulate=radeon');
    tmux('new-window', 'bash --norc');
    tmux('send-keys', `sh -c '${process.execPath} ${BIN} top --simulate; true'`, 'Enter');
    await shows(/8 GPUs/);
    tmux('send-keys', 'C-z');
    await shows(/Stopped/);
    tmux('send-keys', 'fg', 'Enter');
    await shows(/8 GPUs/);
    tmux('send-keys', '?');
    await shows(/this help/);
  });

  test('Ctrl-Z does not freeze a view that has no shell to resume it', async () => {
    const { tmux, shows } = await start('--simulate=radeon');
    tmux('send-keys', 'C-z', '?');
    await shows(/this help/);
  });

  test.each([
    ['q', 0],
    ['C-c', 130],
    ['SIGTERM', 143],
  ])('%s restores the terminal', async (how, status) => {
    const { tmux, shows, read } = await start('--simulate=radeon');
    if (how.startsWith('SIG')) process.kill(Number(read('pid')), how);
    else tmux('send-keys', how);
    await shows(`ended ${status}`);
    expect(tmux('display', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag}').trim()).toBe('0 1 1');
    expect(read('after')).toBe(read('before'));
  });
});
