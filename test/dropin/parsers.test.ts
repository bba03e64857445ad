import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCper, readCper } from '../../src/device/cper.js';
import { parseArguments, UsageError } from '../../src/dropin/argparse.js';
import { simulated } from '../support/machines.js';

const FLAGS = {
  '-v --vram': {},
  '-u --usage': {},
  '-g --gpu': { takes: 'GPU ...' },
  '--limit': { takes: 'min|max MHZ' },
  '--pids': { takes: '[HOW]' },
};

test.each([
  ['-vu', { vram: [], usage: [] }],
  ['-vg0 -g 1 2', { vram: [], gpu: ['0', '1', '2'] }],
  ['--gpu=3 --US', { gpu: ['3'], usage: [] }],
  ['--limit max -5 --pids -v', { limit: ['max', '-5'], pids: [], vram: [] }],
])('arguments are read as argparse reads %s', (line, expected) => {
  expect(Object.fromEntries(parseArguments(line.split(' '), FLAGS))).toEqual(expected);
});

test('any arguments give values or a usage error', () => {
  const word = fc.oneof(fc.string(), fc.constantFrom('-', '--', '-v', '-g', '--limit', '--pids=', '-v-', '-v='));
  fc.assert(
    fc.property(fc.array(word), (words) => {
      try {
        return parseArguments(words, FLAGS).size <= Object.keys(FLAGS).length;
      } catch (error) {
        return error instanceof UsageError;
      }
    }),
  );
});

test('a damaged or cut record is read without throwing, and costs no other', () => {
  const { simulator, monitor } = simulated();
  simulator.inject(0, 'ecc');
  const [{ bytes }] = readCper(simulator, monitor.gpus[0]);
  const damage = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { maxLength: 30 });
  fc.assert(
    fc.property(damage, fc.nat(bytes.length), (changes, length) => {
      const damaged = Buffer.from(bytes);
      for (const [at, value] of changes) damaged[at] = value;
      expect(parseCper(Buffer.concat([bytes, damaged.subarray(0, length)]))[0]).toMatchObject({
        afids: [24],
        time: '2026/01/01 12:00:00',
      });
    }),
  );
});
