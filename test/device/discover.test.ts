import { expect, test } from 'vitest';
import { accessWarnings, explainNoGpu } from '../../src/device/absence.js';
import { hipDevices } from '../../src/device/visible-devices.js';
import { failure } from '../../src/host/host.js';
import { addCard, addKfdNode, folderMonitor, link, simulated } from '../support/machines.js';
import { scratch } from '../support/scratch.js';

function twoCards() {
  const root = addCard(scratch(), { card: 2, bdf: '0000:c3:00.0', id: '1002:1586', files: { revision: '0xc1\n' } });
  addCard(root, { card: 10, bdf: '0000:03:00.0' });
  addKfdNode(root, 1, { location_id: 0xc300, drm_render_minor: 130, gfx_target_version: 110501 });
  addKfdNode(root, 2, { location_id: 0x0300, drm_render_minor: 138, unique_id: 0xabcdn });
  return root;
}

test("GPUs are in PCI order, while HIP's index follows KFD", () => {
  expect(folderMonitor(twoCards()).gpus).toMatchObject([
    { index: 0, bdf: '0000:03:00.0', card: 'card10', gfx: 'gfx1100', hip_index: 1, unique_id: '000000000000abcd' },
    { index: 1, name: 'AMD Radeon 8060S', gfx: 'gfx1151', hip_index: 0, integrated: true, uuid: null },
  ]);
});

test("other makers' cards and connectors are passed over", () => {
  const root = addCard(twoCards(), { card: 0, bdf: '0000:00:02.0', id: '8086:A780', driver: 'i915' });
  link(root, 'sys/class/drm/card2-DP-1/device', '../card2');
  expect(folderMonitor(root).gpus).toHaveLength(2);
});

test('a chip newer than our tables still has a name and a target', () => {
  const block = Object.entries({ major: 12, minor: 0, revision: 1 }).map(([name, value]) => [
    `ip_discovery/die/0/GC/0/${name}`,
    `${value}\n`,
  ]);
  const root = addCard(scratch(), { id: '1002:7FFE', files: Object.fromEntries(block) });
  expect(folderMonitor(root).gpus).toMatchObject([
    { name: 'AMD GPU 0x7ffe', gfx: 'gfx1201', hip_index: null, partitions: [] },
  ]);
});

test('virtual functions are GPUs of their own, not partitions', () => {
  const root = scratch();
  for (const fn of [0, 1]) {
    addCard(root, { card: fn, bdf: `0000:05:02.${fn}`, id: '1002:74B5' });
    addKfdNode(root, fn + 1, { location_id: 0x0510 + fn, drm_render_minor: 128 + fn });
  }
  const expected = { virtual_function: true, gfx: 'gfx942', partitions: [{ id: 0 }] };
  expect(folderMonitor(root).gpus).toMatchObject([expected, expected]);
});

test.each([
  ['function bits', (id) => 0x0500 + id],
  ['top bits', (id) => id * 2 ** 28 + 0x0500],
])('partitions are numbered from the %s, with a node missing and no DRM entries', (_, location) => {
  const root = scratch();
  for (const id of [0, 1, 3])
    addKfdNode(root, id + 9, { location_id: location(id), device_id: 0x74a1, drm_render_minor: 128 + id });
  const [gpu, ...others] = folderMonitor(root).gpus;
  expect([gpu.name, gpu.partitions.map(({ id }) => id), others]).toEqual(['AMD Instinct MI300X', [0, 1, 3], []]);
});

test('a container watches every GPU, and HIP counts only those that it was given', () => {
  const root = twoCards();
  link(root, 'dev/dri/renderD138', '/sys/class/kfd/kfd/topology/nodes/2/gpu_id');
  expect(folderMonitor(root).gpus).toMatchObject([
    { accessible: true, hip_index: 0 },
    { accessible: false, hip_index: null },
  ]);
});

test.each([
  [{}, [0, 1, 2]],
  [{ HIP_VISIBLE_DEVICES: '2,0' }, [2, 0]],
  [{ HIP_VISIBLE_DEVICES: '1,7,0' }, [1]],
  [{ HIP_VISIBLE_DEVICES: '-1' }, []],
  [{ HIP_VISIBLE_DEVICES: '1,1,0' }, [1, 0]],
  [{ HIP_VISIBLE_DEVICES: '', CUDA_VISIBLE_DEVICES: '1' }, []],
  [{ CUDA_VISIBLE_DEVICES: '' }, []],
  [{ HIP_VISIBLE_DEVICES: '0', CUDA_VISIBLE_DEVICES: '1' }, [0]],
  [{ ROCR_VISIBLE_DEVICES: '' }, []],
  [{ ROCR_VISIBLE_DEVICES: '2,1', HIP_VISIBLE_DEVICES: '1' }, [1]],
  [{ ROCR_VISIBLE_DEVICES: 'GPU-C2,0' }, [2, 0]],
])('with %j HIP sees %j', (env, expected) => {
  const agents = ['a0', 'b1', 'c2'].map((id, at) => ({ at, hip_uuid: `GPU-${id.padEnd(16, '0')}` }));
  expect(hipDevices(agents, env).map(({ at }) => at)).toEqual(expected);
});

test('with no GPU found, the cause and the next step are named', () => {
  const onBus = {
    'sys/bus/pci/devices/0000:03:00.0/vendor': '0x1002\n',
    'sys/bus/pci/devices/0000:03:00.0/device': '0x744c\n',
  };
  const explain = (root) => {
    const { message, hint } = explainNoGpu(folderMonitor(root).host);
    return `${message} ${hint}`;
  };
  expect(explain(scratch(onBus))).toMatch(/driver is not loaded.*modprobe amdgpu/);
  expect(explain(scratch({ ...onBus, 'sys/module/amdgpu/initstate': '' }))).toMatch(/has not taken.*dmesg/);
  expect(explain(scratch({ 'dev/dxg': '' }))).toContain('WSL');
  const passedThrough = scratch(onBus);
  link(passedThrough, 'sys/bus/pci/devices/0000:03:00.0/driver', '../../drivers/vfio-pci');
  expect(explain(passedThrough)).toContain('belongs to the driver vfio-pci');
});

test('a permission error names the device and its group', () => {
  const { simulator, monitor } = simulated('radeon');
  expect(accessWarnings(simulator, monitor.gpus)).toEqual([]);
  simulator.mayUse = (path) => failure(path, 'EACCES');
  expect(accessWarnings(simulator, monitor.gpus)[0]).toMatch(/\/dev\/kfd.*group render.*usermod -aG render/);
});
