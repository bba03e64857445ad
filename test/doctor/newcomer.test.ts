// A Radeon owner whose PyTorch sees no GPU.
import { expect, test } from 'vitest';
import { findGpus } from '../../src/doctor/compat/names.js';
import { gfxkit } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { gpu, HEALTHY_ENV, node, packages, pci, RX580, RX6700, SITE, torch, writeMachine } from './machines.js';

const CUDA_BUILD = { opt: null, 'etc/apt': null, ...torch('2.12.0+cu130'), ...packages('triton-3.6.0') };
const WSL = {
  [pci()]: null,
  [node()]: null,
  'sys/class/drm': null,
  dev: null,
  'dev/dxg': '',
  'proc/sys/kernel/osrelease': '6.6.87.2-microsoft-standard-WSL2',
};
const cudaBuildIn = (prefix, python) => ({
  opt: null,
  'home/alice/venv': null,
  [`${prefix}/lib/python${python}/site-packages/torch/version.py`]: "__version__ = '2.12.0+cu130'",
});

function diagnose(files, env = {}, ...args) {
  const root = writeMachine(scratch(), files);
  return JSON.parse(gfxkit(['doctor', '--root', root, '--json', ...args], { env: { ...HEALTHY_ENV, ...env } }).stdout);
}
const fixOf = ({ findings }) => findings.find(({ id }) => id === 'torch-not-rocm').fix;

test('the fix names the wheels, also on a system that AMD does not list', () => {
  const fix = fixOf(diagnose({ ...CUDA_BUILD, 'etc/os-release': 'ID=fedora\nVERSION_ID=43' }));
  expect(fix).toMatch(/\$ python -m pip uninstall torch torchvision triton\b/);
  expect(fix).toMatch(/\$ python -m pip install --index-url \S+ "torch\[device-gfx1100\]/);
  expect(fix).toContain('not validated it on fedora 43');
});

test("an RX 6700 XT gets its kin's wheels and the override", () => {
  expect(fixOf(diagnose({ ...CUDA_BUILD, ...gpu(RX6700) }))).toMatch(/device-gfx1030.*VERSION=10\.3\.0/s);
});

test('nothing is removed where nothing can take its place', () => {
  expect(fixOf(diagnose({ ...CUDA_BUILD, ...gpu(RX580) }))).toMatch(/^AMD has no PyTorch for gfx803[^$]*$/);
});

test("the system's Python, and one too old for the wheels, get a new environment", () => {
  expect(fixOf(diagnose(cudaBuildIn('usr', '3.12'), { VIRTUAL_ENV: '' }))).toMatch(/^Leave.*-m venv/s);
  expect(fixOf(diagnose(cudaBuildIn('old', '3.9'), { VIRTUAL_ENV: '/old' }))).toMatch(/Python 3\.9.*-m venv/s);
});

test("pyenv's Python is found behind its shims, and --python takes the program too", () => {
  const files = { ...cudaBuildIn('h/.pyenv/versions/3.12.4', '3.12'), 'h/.pyenv/shims/python3': '' };
  const env = { VIRTUAL_ENV: '', PATH: '/h/.pyenv/shims:/usr/bin' };
  const program = '/h/.pyenv/versions/3.12.4/bin/python';
  expect(fixOf(diagnose({ ...files, 'h/.pyenv/version': '3.12\n' }, env))).toContain(`$ ${program} -m pip install`);
  expect(fixOf(diagnose(files, env, '--python', `${program}3`))).toContain(`$ ${program} -m pip install`);
});

test('under WSL with no ROCm, the CUDA build is an error unless there is an NVIDIA GPU', () => {
  const first = (files) => diagnose({ ...CUDA_BUILD, ...WSL, ...files }).findings[0];
  expect(first()).toMatchObject({ id: 'torch-not-rocm', severity: 'error' });
  expect(first({ 'usr/lib/wsl/lib/libcuda.so.1': '' }).severity).toBe('info');
});

test('an environment with no framework does not pass for a checked one', () => {
  expect(diagnose({ [`${SITE}/torch`]: null }).not_checked).toEqual([
    { id: 'frameworks', reason: expect.stringContaining('/home/alice/venv has no PyTorch') },
  ]);
});

test('a machine whose GPUs cannot be seen is not called well', () => {
  expect(gfxkit(['doctor', '--root', scratch({ a: '' })]).stdout).toMatch(/^The GPUs could not be examined/);
});

test('install-plan shows the wheels where AMD documents no install', () => {
  const { status, stderr } = gfxkit(['install-plan', '--gpu', '6700xt', '--os', 'arch', '--pytorch']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/without AMD's support.*device-gfx1030.*VERSION=10\.3\.0/s);
});

test.each([
  ['Radeon RX 7900 XTX 24GB', 'gfx1100'],
  ['Sapphire Pulse RX 7800 XT OC 16 GB', 'gfx1101'],
  ['9060xt 16gb', 'gfx1200'],
  ['Advanced Micro Devices, Inc. [AMD/ATI] Navi 31 [Radeon RX 7900 XT/7900 XTX] (rev c8)', 'gfx1100'],
  ['Navi 22 [Radeon RX 6700 XT]', 'gfx1031'],
])('"%s" is a %s', (name, gfx) => {
  expect(findGpus(name)[0].gfx).toBe(gfx);
});
