import {
  fixedLayout,
  HEADER_BYTES,
  RECORD_NAMES,
  SLOT_TYPES,
  type Slot,
  type SlotType,
  slotAt,
} from '../hardware/metrics-layouts.js';

/** Members by the driver's names, in raw units. What is left out, or undefined, stays unset. */
export type Members = Record<string, number | (number | undefined)[]>;

function fill(bytes: Buffer, slot: Slot, member: Members[string]): void {
  for (const [at, value] of [member].flat().slice(0, slot.count).entries()) {
    if (value === undefined) continue;
    const offset = slot.offset + at * slot.bytes;
    if (slot.bytes === 8) bytes.writeBigUInt64LE(BigInt(Math.round(value)), offset);
    else bytes.writeUIntLE(Math.round(value) % 256 ** slot.bytes, offset, slot.bytes);
  }
}

function blank(version: string, size: number): Buffer {
  const bytes = Buffer.alloc(size, 0xff);
  bytes.writeUInt16LE(size, 0);
  bytes.set(version.replace('partition ', '').split('.').map(Number), 2);
  return bytes;
}

function recordType(name: string): SlotType {
  if (/residency_acc|activity_acc|_inst$|_counter$/.test(name) && !/system_clock|pcie_bandwidth/.test(name))
    return 'u32';
  return /_acc|_counter$|timestamp|bandwidth/.test(name) ? 'u64' : 'u16';
}

function encodeRecords(version: string, members: Members): Buffer {
  let size = HEADER_BYTES + 4;
  const records = Object.entries(members)
    .filter(([name]) => RECORD_NAMES.includes(name))
    .map(([name, member]) => {
      const type = recordType(name);
      const slot = slotAt(size + 8, type, [member].flat().length);
      size = slot.offset + slot.bytes * slot.count;
      return { slot, member, tag: slot.count | (RECORD_NAMES.indexOf(name) << 10) | (SLOT_TYPES.indexOf(type) << 20) };
    });
  const bytes = blank(version, size);
  bytes.writeInt32LE(records.length, HEADER_BYTES);
  for (const { slot, member, tag } of records) {
    bytes.writeBigUInt64LE(BigInt(tag), slot.offset - 8);
    fill(bytes, slot, member);
  }
  return bytes;
}

/** A table as the driver writes it. Members that the version lacks are left out. */
export function encodeTable(version: string, members: Members): Buffer {
  const layout = fixedLayout(version);
  if (!layout) return encodeRecords(version, members);
  const bytes = blank(version, layout.size);
  for (const [name, member] of Object.entries(members)) {
    const slot = layout.slots.get(name);
    if (slot) fill(bytes, slot, member);
  }
  return bytes;
}
