import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { addCard, addKfdNode, stagedCapture } from '../support/machines.js';
import { corpusPath, hasCorpus } from '../support/needs.js';
import { scratch } from '../support/scratch.js';
import { on } from './run.js';

const valuesOf = (text, label) =>
  [...text.matchAll(new RegExp(`^ *${label}: *(.*?) *$`, 'gm'))].map(([, value]) => value);

describe.skipIf(!hasCorpus())('captured topologies', () => {
  test('a Strix Point agrees with its clinfo', () => {
    const { stdout } = on('--root', stagedCapture('strixpoint')).run('rocminfo');
    const clinfo = readFileSync(corpusPath('sysfs/strixpoint/clinfo.json'), 'utf8');
    expect(clinfo).toContain(valuesOf(stdout, 'Name')[1]);
    expect(valuesOf(stdout, 'Name').slice(2)).toEqual([
      'amdgcn-amd-amdhsa--gfx1150',
      'amdgcn-amd-amdhsa--gfx11-generic',
    ]);
    expect(['L1', 'L2', 'Compute Unit', 'Memory Properties'].map((label) => valuesOf(stdout, label).at(-1))).toEqual([
      '32(0x20) KB',
      '2048(0x800) KB',
      '12',
      'APU',
    ]);
    expect(valuesOf(stdout, 'Size').slice(-2)).toEqual(['16055668(0xf4fd74) KB', '64(0x40) KB']);
  });

  test('a partitioned node has an agent for each partition', () => {
    const { stdout } = on('--root', stagedCapture('mi308x-partitioned')).run('rocminfo');
    expect(valuesOf(stdout, 'Device Type')).toEqual(['CPU', 'CPU', ...Array(32).fill('GPU')]);
    expect(valuesOf(stdout, 'BDFID').slice(2, 4)).toEqual(['2560', '2561']);
    expect(stdout).toContain('amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-');
  });
});

test('the BDF keeps all 32 bits', () => {
  const root = addCard(scratch());
  addKfdNode(root, 1, { location_id: 0x30000300 });
  expect(valuesOf(on('--root', root).run('rocminfo').stdout, 'BDFID')).toEqual([String(0x30000300)]);
});

test("it heeds the runtime's variables", () => {
  const { stdout } = on('--simulate').run('rocminfo', { env: { ROCR_VISIBLE_DEVICES: '7,1', HSA_XNACK: '1' } });
  expect([valuesOf(stdout, 'Node'), valuesOf(stdout, 'Name').at(-2)]).toEqual([
    ['0', '1', '9', '3'],
    'amdgcn-amd-amdhsa--gfx942:sramecc+:xnack+',
  ]);
});

test('a permission error names the device and its group', () => {
  const file = `${scratch()}/snapshot.json`;
  on('--simulate=radeon').run(`snapshot ${file}`);
  const snapshot = JSON.parse(readFileSync(file, 'utf8'));
  snapshot.paths['/dev/kfd'] = { denied: 'EACCES', facts: { kind: 'device', mode: 0o660, uid: 0, gid: 110, size: 0 } };
  snapshot.paths['/etc/group'] = { content: { text: 'render:x:110:\n' } };
  writeFileSync(file, JSON.stringify(snapshot));
  expect(on('--root', file).run('rocminfo')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/\/dev\/kfd, which belongs to group render/),
  });
});

test('without the driver it fails', () => {
  expect(on('--root', scratch()).run('rocminfo')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/NOT loaded/),
  });
});
