import { expect, test } from 'vitest';
import { gfxFromGcVersion, gfxFromKfdVersion } from '../../src/hardware/gfx-target.js';
import { CHIP_IDS, PRODUCT_NAMES, VIRTUAL_FUNCTION_IDS } from '../../src/hardware/product-ids.js';
import { identifyProduct } from '../../src/hardware/products.js';

test.each([
  [0x75a3, 0x00, 'Instinct MI355X', 'gfx950'],
  [0x75a8, 0x00, 'Instinct MI350P', 'gfx950'],
  [0x74a5, undefined, 'Instinct MI325X', 'gfx942'],
  [0x74a1, 0x07, 'Instinct MI300X', 'gfx942'],
  [0x740f, 0x02, 'Instinct MI210', 'gfx90a'],
  [0x738c, 0x01, 'Instinct MI100', 'gfx908'],
  [0x7551, 0xc8, 'Radeon AI PRO R9600D', 'gfx1201'],
  [0x7590, 0xc1, 'Radeon RX 9060 XT LP', 'gfx1200'],
  [0x747e, 0xc8, 'Radeon RX 7800 XT', 'gfx1101'],
  [0x73a3, 0x00, 'Radeon PRO W6800', 'gfx1030'],
  [0x1586, 0xc1, 'Radeon 8060S', 'gfx1151'],
  [0x1114, 0xc2, 'Radeon 860M', 'gfx1152'],
  [0x1902, 0xc2, 'Radeon 820M', 'gfx1153'],
  [0x1900, 0xc0, 'Radeon 780M', 'gfx1103'],
  [0x67df, 0xe7, 'Radeon RX 580 Series', 'gfx803'],
  [0x6818, undefined, 'Radeon HD 7800 Series', 'gfx601'],
])('device %d revision %s is the %s', (id, revision, name, gfx) => {
  expect(identifyProduct(id, revision)).toMatchObject({ name: `AMD ${name}`, gfx });
});

// The hardware table of ROCm 7.13's release notes. It also has the RX 7700 XE, whose ids are in no public list, and
// puts the 820M under gfx1152, where the driver reports gfx1153.
test.each([
  ['gfx950', 'MI355X, MI350X, MI350P'],
  ['gfx942', 'MI325X, MI300X, MI300A'],
  ['gfx90a', 'MI250X, MI250, MI210'],
  ['gfx908', 'MI100'],
  ['gfx1201', 'R9700, R9600D, RX 9070 XT, RX 9070 GRE, RX 9070'],
  ['gfx1200', 'RX 9060 XT LP, RX 9060 XT, RX 9060'],
  ['gfx1100', 'W7900 Dual Slot, W7900, W7800 48GB, W7800, RX 7900 XTX, RX 7900 XT, RX 7900 GRE'],
  ['gfx1101', 'W7700, RX 7800 XT, RX 7700 XT, RX 7700, V710'],
  ['gfx1102', 'RX 7600'],
  ['gfx1030', 'V620, W6800'],
  ['gfx1151', '8060S, 8050S, 8040S'],
  ['gfx1150', '890M, 880M'],
  ['gfx1152', '860M, 840M'],
  ['gfx1103', '780M, 760M, 740M'],
])('%s has a name for each of %s', (gfx, products) => {
  const ids = CHIP_IDS.split('\n').flatMap((row) => (row.includes(`|${gfx}|`) ? row.split('|')[3].split(' ') : []));
  const names = ids.flatMap((id) =>
    Array.from({ length: 256 }, (_, at) => identifyProduct(Number(`0x${id}`), at).name),
  );
  expect(products.split(', ').filter((product) => !names.some((name) => name.endsWith(` ${product}`)))).toEqual([]);
});

test('a missing or unlisted revision gives a name that is still true', () => {
  expect(identifyProduct(0x747e)?.name).toBe('AMD Radeon RX 7700 / 7700 XT / 7800 XT / 7800M');
  expect(identifyProduct(0x747e, 0x42)?.name).toBe('AMD Radeon Graphics (Navi 32)');
  expect(identifyProduct(0x1638, 0xc1)?.name).toBe('AMD Radeon Graphics (Cezanne)');
});

test('APUs and virtual functions are marked', () => {
  expect(identifyProduct(0x1586)).toMatchObject({ chip: 'Strix Halo', integrated: true, virtualFunction: false });
  expect(identifyProduct(0x74a0)).toMatchObject({ name: 'AMD Instinct MI300A', integrated: true });
  expect(identifyProduct(0x74b5)).toMatchObject({ integrated: false, virtualFunction: true });
});

test('only the listed ids are products, and each belongs to one chip', () => {
  const listed = CHIP_IDS.match(/(?<=[| ])[0-9a-f]{4}(?=[ \n])/g);
  const found = Array.from({ length: 0x10000 }, (_, id) => id).filter((id) => identifyProduct(id));
  expect(found.map((id) => id.toString(16))).toEqual(listed.toSorted());
  expect(listed).toEqual(
    expect.arrayContaining([...PRODUCT_NAMES.match(/^\w{4}/gm), ...VIRTUAL_FUNCTION_IDS.split(' ')]),
  );
  for (const id of [-1, Number.NaN, 0x174a1, 1.5]) expect(identifyProduct(id)).toBeUndefined();
});

test('targets come from KFD and from IP discovery', () => {
  expect([90010, 90402, 100303, 120001].map(gfxFromKfdVersion)).toEqual(['gfx90a', 'gfx942', 'gfx1033', 'gfx1201']);
  for (const version of [0, Number.NaN, -1, 90499, 2 ** 32]) expect(gfxFromKfdVersion(version)).toBeUndefined();
  expect(gfxFromGcVersion(11, 0, 3)).toBe('gfx1101');
  expect(gfxFromGcVersion(9, 4, 4)).toBe('gfx942');
  expect(gfxFromGcVersion(13, 0, 0)).toBeUndefined();
});
