import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFdinfo } from '../../src/device/parse/fdinfo.js';
import { containerIn } from '../../src/device/processes/identity.js';
import { ProcessTracker, signalProcess } from '../../src/device/processes/tracker.js';
import { LiveHost } from '../../src/host/live-host.js';
import { addCard, addKfdNode, folderMonitor, link, simulated } from '../support/machines.js';
import { scratch, writeFiles } from '../support/scratch.js';

const KFD = 'sys/class/kfd/kfd/proc';
const client = (id, extra = '') => `drm-driver:\tamdgpu\ndrm-client-id:\t${id}\ndrm-pdev:\t0000:03:00.0\n${extra}`;

/** A machine of two GPUs, with a clock that the test moves. */
function machine() {
  const root = addCard(addCard(scratch({ 'etc/passwd': 'ann:x:1000:1000::/:/bin/sh\n' })), {
    card: 1,
    bdf: '0000:04:00.0',
  });
  for (const node of [1, 2]) addKfdNode(root, node, { location_id: (node + 2) << 8, drm_render_minor: 127 + node });
  const { host, gpus } = folderMonitor(root);
  const clock = { ms: 0 };
  host.now = () => clock.ms;
  let tracker;
  return {
    root,
    start(pid, name, descriptors = {}) {
      writeFiles(`${root}/proc/${pid}`, { comm: `${name}\n`, cmdline: `${name}\0-x\0`, status: 'Uid:\t1000\t1000\n' });
      for (const [number, info] of Object.entries(descriptors)) {
        link(root, `proc/${pid}/fd/${number}`, '/dev/dri/renderD128');
        writeFiles(root, { [`proc/${pid}/fdinfo/${number}`]: info });
      }
    },
    list(afterMs = 1001) {
      clock.ms += afterMs;
      tracker ??= new ProcessTracker(host);
      return tracker.list(gpus);
    },
  };
}

test.each([
  ['4096', 4096],
  ['4 KiB', 4096],
  ['3 MiB', 3 << 20],
])('fdinfo gives a size of %s', (text, bytes) => {
  expect(parseFdinfo(client(1, `drm-memory-vram:\t${text}`)).vramBytes).toBe(bytes);
});

test('any fdinfo gives numbers or nothing', () => {
  const key = fc.constantFrom('drm-memory-vram', 'drm-resident-gtt', 'drm-engine-gfx', 'drm-engine-__proto__', 'pasid');
  const value = fc.string({ unit: fc.constantFrom('1', '0', '-', ' ', 'ns', 'KiB', 'e') });
  fc.assert(
    fc.property(fc.array(fc.tuple(key, value)), (pairs) => {
      const {
        vramBytes = 0,
        gttBytes = 0,
        engineNs,
      } = parseFdinfo(client(1, pairs.map((pair) => pair.join(':\t')).join('\n')));
      expect(
        [vramBytes, gttBytes, ...Object.values(engineNs)].every((number) => number >= 0 && Number.isFinite(number)),
      ).toBe(true);
    }),
  );
});

test('a client under many descriptors counts once, and its engine time becomes a share', () => {
  const { root, start, list } = machine();
  const info = (ns) => client(7, `drm-memory-vram:\t8 MiB\ndrm-engine-gfx:\t${ns} ns\n`);
  start(50, 'game', { 4: info(0), 5: info(0), 6: client(8, 'drm-memory-vram:\t2 MiB\n') });
  expect(list()).toMatchObject([
    { pid: 50, gpu: 0, user: 'ann', command: 'game -x', type: 'graphics', vram_bytes: 10 << 20, engine_percent: null },
  ]);
  writeFiles(root, { 'proc/50/fdinfo/4': info(500e6), 'proc/50/fdinfo/5': info(500e6) });
  expect(list(2000)).toMatchObject([{ engine_ns: { gfx: 500e6 }, engine_percent: 25 }]);
});

test("another user's job is listed, on the one GPU that it uses, though some of its files are missing", () => {
  const { root, start, list } = machine();
  start(60, 'train');
  writeFiles(`${root}/${KFD}/60`, { vram_1001: '0\n', vram_1002: '4096\n', 'stats_1002/cu_occupancy': '12\n' });
  expect(list()).toMatchObject([
    { pid: 60, gpu: 1, type: 'compute', vram_bytes: 4096, cu_occupancy: 12, gtt_bytes: null },
  ]);
});

test('memory that KFD and fdinfo both count is not added up', () => {
  const { root, start, list } = machine();
  start(60, 'train', { 5: client(1, 'drm-memory-vram:\t4 KiB\n') });
  writeFiles(`${root}/${KFD}/60`, { vram_1001: '4096\n' });
  expect(list()).toMatchObject([{ vram_bytes: 4096 }]);
});

test("in a container, a host's pid is not taken for a local process", () => {
  const { root, start, list } = machine();
  link(root, 'proc/self/ns/pid', 'pid:[4026532900]');
  start(60, 'bystander');
  start(7, 'train', { 5: client(1, 'pasid:\t32770\n') });
  writeFiles(`${root}/${KFD}`, { '60/vram_1001': '4096\n', '9000/vram_1001': '8192\n', '9000/pasid': '32770\n' });
  expect(list()).toMatchObject([
    { pid: 7, name: 'train', vram_bytes: 8192 },
    { pid: 60, outside: true, name: null },
  ]);
});

test("the desktop's memory is not put down to systemd, nor a job's to its forked worker", () => {
  const { root, start, list } = machine();
  const [desktop, job] = [1, 2].map((id) => ({ 4: client(id, 'drm-memory-vram:\t8 MiB\n') }));
  start(1, 'systemd', desktop);
  start(20, 'systemd-logind', desktop);
  start(900, 'gnome-shell', desktop);
  start(30, 'worker', job);
  start(950, 'train', job);
  writeFiles(`${root}/${KFD}/950`, { vram_1001: '4096\n' });
  expect(list().map(({ name, vram_bytes }) => [name, vram_bytes >> 20])).toEqual([
    ['gnome-shell', 8],
    ['train', 8],
  ]);
});

test('in a container without a pasid to match, a job is still compute, and only on the GPU that it uses', () => {
  const { root, start, list } = machine();
  link(root, 'proc/self/ns/pid', 'pid:[4026532900]');
  const unused = client(2, 'drm-memory-vram:\t12 KiB\n').replace('03:00', '04:00');
  start(7, 'train', { 5: client(1, 'drm-memory-vram:\t64 MiB\n'), 6: unused });
  link(root, 'proc/7/fd/3', '/dev/kfd');
  expect(list()).toMatchObject([{ pid: 7, gpu: 0, type: 'compute', vram_bytes: 64 << 20 }]);
});

test("a process's further KFD contexts count as its own", () => {
  const { root, start, list } = machine();
  start(60, 'train');
  writeFiles(`${root}/${KFD}/60`, { vram_1001: '4096\n', 'context_0/vram_1001': '8192\n' });
  expect(list()).toMatchObject([{ pid: 60, gpu: 0, vram_bytes: 12_288 }]);
});

test('a size that has wrapped below zero in the driver is missing, and the process is still listed', () => {
  const { root, start, list } = machine();
  start(60, 'train');
  writeFiles(`${root}/${KFD}/60`, { vram_1001: '18446744073709547520\n', 'queues/0/gpuid': '1001\n' });
  expect(list()).toMatchObject([{ pid: 60, gpu: 0, vram_bytes: null }]);
});

test('a new process shows at once, and an old one that opens a GPU within 30 s', () => {
  const { start, list } = machine();
  for (let pid = 100; pid < 300; pid++) start(pid, 'idle');
  expect(list()).toEqual([]);
  start(400, 'new', { 4: client(1) });
  start(299, 'old', { 4: client(2) });
  expect(list().map(({ pid }) => pid)).toEqual([400]);
  expect(
    Array.from({ length: 28 }, () => list())
      .at(-1)
      .map(({ pid }) => pid),
  ).toEqual([299, 400]);
});

test('containers are named from the cgroup', () => {
  const id = 'ab12'.repeat(16);
  for (const path of [
    `/docker/${id}`,
    `/system.slice/docker-${id}.scope`,
    `/kubepods.slice/x/cri-containerd-${id}.scope`,
  ]) {
    expect(containerIn(`0::${path}`)).toBe('ab12ab12ab12');
  }
  expect(containerIn('0::/user.slice/user-1000.slice')).toBe(null);
});

test('a signal ends a simulated job, and never reaches a pid that has changed hands', () => {
  const { simulator, monitor } = simulated();
  const [job] = new ProcessTracker(simulator).list(monitor.gpus);
  expect(signalProcess(simulator, job, 'SIGTERM')).toBe(true);
  expect(monitor.sample()[0].metrics.gfx_activity_percent).toBe(0);
  expect(
    signalProcess(new LiveHost(), { pid: process.pid, outside: false, start_ticks: -1 }, 'SIGCONT').reason,
  ).toContain('has ended');
});
