import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bytes } from '../../src/binary/bytes.js';
import { codeObjectsIn } from '../../src/binary/code-objects.js';
import { inspect } from '../../src/binary/inspect.js';
import { readKernels } from '../../src/binary/kernels.js';
import { matchTargets } from '../../src/binary/target-id.js';
import { InputError } from '../../src/core/errors.js';
import { gfxkit, gfxkitJson } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { bundle, codeObject, compressed, kpack, kpackReference, library, zip } from './build.js';

const mixed = library(
  bundle(['gfx90a:xnack-', 'gfx1100']),
  ...[1, 2, 3].map((version) => compressed(bundle(['gfx942']), version)),
  bundle(['amdgcnspirv'], Buffer.from([3, 2, 0x23, 7, 0, 0])),
);
const cwd = scratch({
  'mixed.so': mixed,
  'env/lib/a.so.1': library(bundle(['gfx1100', 'gfx942'])),
  'env/lib/b.so': library(bundle(['gfx942'], codeObject(['=cmd\x1b[2J', 'scale']))),
  'env/lib/Kernels-gfx90a.hsaco': codeObject(),
  'env/lib/cut.so': mixed.subarray(0, 300),
  'env/bin/script': '#!/bin/sh\n',
  'a.whl': zip({ 'pkg/a.so': mixed, 'pkg/__init__.py': Buffer.from('') }),
  'huge.co': compressed(bundle(['gfx942']), 3, 2 ** 40),
  'split/lib/a.so': kpackReference('lib/a.so', ['../.kpack/blas_@GFXARCH@.kpack']),
  'split/.kpack/blas_gfx1151.kpack': kpack('lib/a.so', 'gfx1151'),
  'notes.txt': 'hello',
});

test('plain, compressed and SPIR-V bundles in one library, and the same in a wheel', () => {
  for (const path of ['mixed.so', 'a.whl']) {
    expect(gfxkitJson(['inspect', path], { cwd })).toMatchObject({
      schema: 1,
      targets: ['amdgcnspirv', 'gfx90a:xnack-', 'gfx942', 'gfx1100'],
      code_objects: 6,
      kernel_count: 5,
    });
  }
});

test('a folder counts a linked file once, and a damaged file is a warning', async () => {
  symlinkSync('a.so.1', join(cwd, 'env/lib/a.so'));
  const { code_objects, warnings } = await inspect(join(cwd, 'env'));
  expect(code_objects).toBe(4);
  expect(warnings).toEqual([expect.stringMatching(/^lib\/cut.so: damaged/)]);
});

test('a library whose code moved to kpack archives', async () => {
  for (const path of ['split/lib/a.so', 'split']) {
    expect(await inspect(join(cwd, path))).toMatchObject({ targets: ['gfx1151'], kernel_count: 1 });
  }
});

test('--gpu answers first, and names the files that leave the GPU out', () => {
  const answer = (gpu) => gfxkit(['inspect', 'env', '--gpu', gpu], { cwd });
  expect(answer('gfx942')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Yes/) });
  expect(answer('gfx1100').stdout).toMatch(/^Partly.* 1 place: lib\/b.so/);
  expect(answer('gfx1030')).toMatchObject({ status: 1, stdout: expect.stringMatching(/^No/) });
});

test('the path may follow --gpu', () => {
  expect(gfxkit(['inspect', '--gpu', 'gfx942', 'mixed.so'], { cwd }).stdout).toMatch(/^Yes/);
  expect(gfxkit(['inspect', '--gpu', 'gfx942'], { cwd }).status).toBe(2);
});

test('a folder with a file for each target, and none for the GPU, leaves it out', () => {
  const root = scratch({
    'libtorch_hip.so': library(bundle(['gfx942', 'gfx1100', 'gfx1151'])),
    'rocblas/Tensile_gfx942.co': bundle(['gfx942']),
    'rocblas/Tensile_gfx1100.co': bundle(['gfx1100']),
  });
  const without = (gpu) => gfxkitJson(['inspect', root, '--gpu', gpu]).gpus[0].files_without;
  expect(without('gfx1100')).toEqual([]);
  expect(without('gfx1151')).toEqual(['rocblas/*gfx*']);
});

test.each([
  ['gfx90a:xnack+', ['gfx90a:xnack-'], 'none'],
  ['gfx90a:sramecc+:xnack+', ['gfx90a'], 'native'],
  ['gfx90a', ['gfx90a:xnack-'], 'native'],
  ['gfx1151', ['gfx1100', 'gfx11-generic'], 'generic'],
  ['gfx90a', ['gfx9-generic'], 'none'],
  ['gfx1201', ['gfx1100', 'amdgcnspirv'], 'spirv'],
])('%s with %j has coverage %s', (gpu, targets, coverage) => {
  expect(matchTargets(gpu, targets).coverage).toBe(coverage);
});

test('kernels in each format, with names kept as text', () => {
  const list = (...args) => gfxkit(['inspect', 'env/lib/b.so', ...args], { cwd }).stdout;
  expect(JSON.parse(list('--kernel', 'SCALE', '--json'))).toMatchObject({
    kernels: [{ name: 'scale', vgprs: 130, waves_per_simd: 3, limited_by: 'vgprs', scratch_bytes: null }],
    kernel_count: 2,
  });
  expect(JSON.parse(list('--kernel', 'absent', '--json')).kernels).toEqual([]);
  expect(list('--kernels', '--format', 'csv')).toContain("\n'=cmd");
  expect(list('--kernels')).toMatch(/3\/8 vgprs +scale/);
  expect(list('--kernels')).not.toContain('\x1b');
});

test.each([
  ['notes.txt', 'is not a library'],
  ['/dev/null', 'pipe or a device'],
  ['absent', 'no such file'],
  ['env/lib/cut.so', 'damaged or cut off'],
  ['huge.co', 'claim to hold'],
])('%s gets a message', (path, cause) => {
  const { status, stderr } = gfxkit(['inspect', path], { cwd });
  expect(status).toBe(2);
  expect(stderr).toContain(path);
  expect(stderr).toContain(cause);
});

test('any damage gives a result or an InputError', () => {
  const files = fc.constantFrom(mixed, codeObject(), bundle(['gfx942']), kpack('a', 'gfx942'));
  const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 0x7f, 0xdd, 0xff)), { minLength: 1, maxLength: 4 });
  const survives = (file, changes, cut) => {
    const bytes = Buffer.from(file);
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    try {
      for (const object of codeObjectsIn(Bytes.of(bytes.subarray(0, cut ?? undefined))) ?? [])
        readKernels(object, () => {});
      return true;
    } catch (error) {
      return error instanceof InputError;
    }
  };
  fc.assert(fc.property(files, edits, fc.option(fc.nat(900), { freq: 2 }), survives), { numRuns: 5000 });
});
