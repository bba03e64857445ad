import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isMissing } from '../../src/core/reading.js';
import { decodeMetricsTable } from '../../src/device/metrics-table.js';
import { fixedLayout } from '../../src/hardware/metrics-layouts.js';
import { encodeTable } from '../../src/simulator/encode-table.js';
import { corpusPath, hasCorpus } from '../support/needs.js';

// sizeof() of the driver's structs.
const SIZES = {
  '1.0': 80,
  1.1: 96,
  1.2: 104,
  1.3: 120,
  1.4: 288,
  1.5: 360,
  1.6: 1664,
  1.7: 2208,
  1.8: 3872,
  '2.0': 120,
  2.1: 120,
  2.2: 128,
  2.3: 152,
  2.4: 168,
  '3.0': 264,
  'partition 1.0': 488,
};

test.each(Object.entries(SIZES))('table %s has %d bytes', (version, size) => {
  expect(fixedLayout(version).size).toBe(size);
});

test('1.0 and 2.0 have a hole before their clock', () => {
  for (const version of ['1.0', '2.0']) expect(fixedLayout(version).slots.get('system_clock_counter').offset).toBe(8);
});

test('all ones is unset, at every width', () => {
  const table = decodeMetricsTable(encodeTable('1.8', {}));
  expect(
    table
      .names()
      .flatMap((name) => table.values(name))
      .filter((value) => value !== null),
  ).toEqual([]);
});

test('a cut-off table gives the members that fit', () => {
  const table = decodeMetricsTable(encodeTable('1.3', { temperature_edge: 50, voltage_gfx: 900 }).subarray(0, 40));
  expect([table.value('temperature_edge'), table.value('voltage_gfx')]).toEqual([50, undefined]);
});

test('an unknown version or a wrong size is a reason', () => {
  expect(decodeMetricsTable(Buffer.from([120, 0, 4, 0])).reason).toContain('unknown version, 4.0');
  expect(decodeMetricsTable(Buffer.from([121, 0, 1, 3])).reason).toContain('declares 121 bytes');
});

test('a self-describing table skips ids that it does not know, and takes each type from the tag', () => {
  const record = (id, type, bytes, count = 1) => {
    const tag = Buffer.alloc(8);
    tag.writeUInt32LE(count | (id << 10) | (type << 20));
    return Buffer.concat([tag, Buffer.from(bytes)]);
  };
  const body = Buffer.concat([record(900, 4, [1, 2, 3, 4]), record(0, 1, [0xfb]), record(48, 2, [40, 0, 255, 255], 2)]);
  const table = decodeMetricsTable(Buffer.concat([Buffer.from([body.length + 8, 0, 1, 9, 3, 0, 0, 0]), body]));
  expect(table.value('temperature_hotspot')).toBe(-5);
  expect(table.values('temperature_hbm')).toEqual([40, null]);
});

test('any bytes decode without throwing, to numbers or nothing', () => {
  const versions = fc.constantFrom(...Object.keys(SIZES).slice(0, -1), '1.9');
  fc.assert(
    fc.property(versions, fc.uint8Array({ maxLength: 600, size: 'max' }), (version, body) => {
      const header = encodeTable(version, {}).subarray(0, 4);
      if (version === '1.9') header.writeUInt16LE(body.length + 4);
      const table = decodeMetricsTable(Buffer.concat([header, body]));
      expect(isMissing(table)).toBe(false);
      for (const name of table.names()) {
        expect(table.values(name).every((value) => value === null || Number.isFinite(value))).toBe(true);
        table.exact(name);
      }
    }),
  );
});

describe.skipIf(!hasCorpus())("the Instinct tables decode as AMD's library decodes them", () => {
  const OUR_NAMES = {
    current_socket_power: 'curr_socket_power',
    vram_max_bandwidth: 'mem_max_bandwidth',
    current_gfxclks: 'current_gfxclk',
    current_socclks: 'current_socclk',
    current_vclk0s: 'current_vclk0',
    current_dclk0s: 'current_dclk0',
  };
  // The library fills these older members from the arrays.
  const SECOND_ENTRIES = { current_vclk1: 'current_vclk0', current_dclk1: 'current_dclk0' };

  // The library's 1.8 struct has 16 bytes of XCD temperatures in each partition, which the driver's lacks. It so
  // reads each later partition too far on, and runs past the table's end. This moves those bytes to where we read.
  function asTheLibraryReads(bytes) {
    const [first, stride] = [fixedLayout('1.8').slots.get('xcp0.gfx_busy_inst').offset, 440];
    const padded = Buffer.concat([bytes, Buffer.alloc(256)]);
    const partitions = Array.from({ length: 9 }, (_, at) =>
      padded.subarray(first + at * (stride + 16)).subarray(0, stride),
    );
    return Buffer.concat([bytes.subarray(0, first), ...partitions]).subarray(0, bytes.length);
  }

  function ours(table, name, at) {
    if (name in SECOND_ENTRIES) return table.exact(SECOND_ENTRIES[name], 1);
    const value = table.exact(OUR_NAMES[name] ?? name, at);
    // Up to 1.7 the library turns the timestamp's 10 ns into 1 ns.
    return name === 'firmware_timestamp' && table.version < '1.8' ? BigInt.asUintN(64, value * 10n) : value;
  }

  test.each(['1.4', '1.5', '1.6', '1.7', '1.8', '1.9'])('%s', (version) => {
    const file = corpusPath('sysfs/instinct-tables', `v${version}`);
    const bytes = readFileSync(`${file}.bin`);
    const table = decodeMetricsTable(version === '1.8' ? asTheLibraryReads(bytes) : bytes);
    const { common_header, xcp_stats = [], ...flat } = JSON.parse(readFileSync(`${file}.json`, 'utf8'));
    expect([table.version, table.size]).toEqual([version, common_header.structure_size]);
    const nested = xcp_stats.flatMap((stats, at) =>
      Object.entries(stats).map(([name, value]) => [version === '1.9' ? name : `xcp${at}.${name}`, value]),
    );
    const theirs = [...Object.entries(flat), ...nested].filter(([name]) => !name.endsWith('.temperature_xcd'));
    expect(theirs.length).toBeGreaterThan(25);
    const differing = theirs.filter(([name, value]) =>
      [value].flat().some((entry, at) => String(ours(table, name, at) ?? null) !== String(entry)),
    );
    expect(differing).toEqual([]);
  });
});
