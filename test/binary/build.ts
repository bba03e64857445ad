import { crc32, deflateRawSync, deflateSync } from 'node:zlib';
import { encode } from '@msgpack/msgpack';

/** Little-endian fields, each `[bytes, value]`, among text and buffers. */
function pack(...parts) {
  const field = ([bytes, value]) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer, 0, bytes);
  return Buffer.concat(parts.map((part) => (Array.isArray(part) ? field(part) : Buffer.from(part, 'latin1'))));
}

const padded = (bytes, to) => pack(bytes, Buffer.alloc((to - (bytes.length % to)) % to));

function elf(machine, flags, name, type, content) {
  const names = padded(pack(`\0${name}\0`), 8);
  const section = (nameAt, kind, offset, size) =>
    pack([4, nameAt], [4, kind], Buffer.alloc(16), [8, offset], [8, size], Buffer.alloc(24));
  const tableAt = 64 + names.length + content.length;
  return pack(
    pack('\x7fELF\x02\x01\x01\x40\x03', Buffer.alloc(7), [2, 3], [2, machine], [4, 1], Buffer.alloc(16), [8, tableAt]),
    pack([4, flags], [2, 64], [4, 0], [2, 64], [2, 3], [2, 1], names, content),
    pack(section(0, 0, 0, 0), section(0, 3, 64, names.length), section(1, type, 64 + names.length, content.length)),
  );
}

/** A gfx90a code object. In a bundle, the entry's id names the target. */
export function codeObject(names = ['add']) {
  const kernels = names.map((name) => ({
    '.args': [{ '.offset': 0, '.size': 8 }],
    '.group_segment_fixed_size': 0,
    '.max_flat_workgroup_size': 256,
    '.name': name,
    '.sgpr_count': 10,
    '.vgpr_count': 130,
    '.wavefront_size': 64,
  }));
  const metadata = encode({ 'amdhsa.kernels': kernels });
  return elf(224, 0x53f, '.note', 7, padded(pack([4, 7], [4, metadata.length], [4, 32], 'AMDGPU\0\0', metadata), 4));
}

export function bundle(targets, content = codeObject()) {
  const ids = ['host-x86_64-unknown-linux-gnu-', ...targets.map((target) => `hipv4-amdgcn-amd-amdhsa--${target}`)];
  const start = ids.reduce((sum, id) => sum + 24 + id.length, 32);
  const entries = ids.map((id, index) => pack([8, start], [8, index ? content.length : 0], [8, id.length], id));
  return pack('__CLANG_OFFLOAD_BUNDLE__', [8, ids.length], ...entries, content);
}

export function compressed(plain, version = 2, claimedSize = plain.length) {
  const data = deflateSync(plain);
  const sizes = [
    [[4, claimedSize]],
    [
      [4, 24 + data.length],
      [4, claimedSize],
    ],
    [
      [8, 32 + data.length],
      [8, claimedSize],
    ],
  ];
  return pack('CCOB', [2, version], [2, 0], ...sizes[version - 1], [8, 0], data);
}

export const library = (...bundles) => elf(62, 0, '.hip_fatbin', 1, pack(...bundles.map((each) => padded(each, 64))));

export const kpackReference = (name, paths) =>
  elf(62, 0, '.rocm_kpack_ref', 1, encode({ kernel_name: name, kpack_search_paths: paths }));

export function kpack(name, target) {
  const content = codeObject();
  const toc = { [`${name}#0`]: { [target]: { ordinal: 0, original_size: content.length } } };
  return pack(
    'KPAK',
    [4, 1],
    [8, 16 + content.length],
    content,
    encode({ toc, blobs: [{ offset: 16, size: content.length }] }),
  );
}

export function zip(files) {
  let [body, directory] = [pack(), pack()];
  for (const [name, content] of Object.entries(files)) {
    const data = deflateRawSync(content);
    const common = pack(
      [2, 20],
      [2, 0],
      [2, 8],
      [4, 0],
      [4, crc32(content)],
      [4, data.length],
      [4, content.length],
      [4, name.length],
    );
    directory = pack(directory, 'PK\x01\x02', [2, 20], common, Buffer.alloc(10), [4, body.length], name);
    body = pack(body, 'PK\x03\x04', common, name, data);
  }
  const count = [2, Object.keys(files).length];
  return pack(body, directory, 'PK\x05\x06', [4, 0], count, count, [4, directory.length], [4, body.length], [2, 0]);
}
