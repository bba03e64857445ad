import { sumOf } from './terms.js';
import { MEMORY_TYPES } from './vector-cache.js';

/** Where a fabric request can go: its name in a metric, in a counter, and in a sentence. */
const DESTINATIONS = [
  ['PCIe', 'IO', 'the host over PCIe'],
  ['Infinity Fabric™', 'GMI', 'other chips over Infinity Fabric'],
  ['HBM', 'DRAM', "this GPU's own memory"],
] as const;
const byDestination = (write: (name: string, counter: string, where: string) => string): string =>
  DESTINATIONS.map(([name, counter, where]) => `\n${write(name, counter, where)}`).join('');

const creditStalls = (kind: string, request: string): string =>
  byDestination(
    (name, counter, where) => `
${kind} - ${name.replace('™', '')} Stall [%] = 100 * TCC_EA_${request}_${counter}_CREDIT_STALL / TCC_BUSY ; on gfx950
  Share of the L2's busy cycles in which a ${kind.toLowerCase()} waited for room on the way to ${where}.`,
  );
const rates = (kind: string, request: string): string =>
  byDestination(
    (name, counter, where) => `
${kind} Bandwidth - ${name} [GB/s] = 32 * TCC_EA_${request}_${counter}_32B / ns ; on gfx950
  ${kind} traffic between the L2 and ${where}.`,
  );
const sectorRates = ['Read', 'Write', 'Atomic'].map(
  (kind) => `
${kind} Bandwidth [GB/s] = 32 * TCC_${kind.toUpperCase()}_SECTORS / ns ; on gfx950
  ${kind} traffic into the L2, counted in sectors of 32 bytes.`,
);
const byMemoryType = Object.entries(MEMORY_TYPES).map(
  ([type, meaning]) => `
${type} Req [requests] = TCC_${type}_REQ / norm
  Requests for ${meaning} memory.`,
);

export const L2_CACHE = `
[17.1] L2: speed of light
Utilization [%] = 100 * TCC_BUSY / (l2_channels * cycles)
  Share of cycles in which a channel had a request.
Peak Bandwidth [%] = 100 * l2_bytes / ns / l2_peak
  Lookups, as a share of one for each channel and cycle.
Hit Rate [%] = l2_hit_rate
  Share of lookups that hit.
L2-Fabric Read BW [GB/s] = fabric_read_bytes / ns
  What the L2 read from beyond itself: Infinity Cache, HBM or another device.
L2-Fabric Write and Atomic BW [GB/s] = fabric_write_bytes / ns
  What the L2 wrote out, atomics included.
HBM Bandwidth [GB/s] = memory_peak
  The most that the GPU's memory can move.

[17.2] L2: link to the fabric
Read BW [bytes] = fabric_read_bytes / norm ; on gfx908
  What the L2 read from beyond itself.
Read BW [GB/s] = fabric_read_bytes / ns ; on gfx90a+
  What the L2 read from beyond itself.
HBM Read Traffic [%] = 100 * TCC_EA_RDREQ_DRAM / TCC_EA_RDREQ
  Share of reads that went to this GPU's own memory.
Remote Read Traffic [%] = 100 * max(TCC_EA_RDREQ - TCC_EA_RDREQ_DRAM, 0) / TCC_EA_RDREQ
  Share of reads that went to the host or another GPU.
Uncached Read Traffic [%] = 100 * TCC_EA_RD_UNCACHED_32B / TCC_EA_RDREQ
  Reads of uncached memory, in pieces of 32 bytes, against all reads.
Write and Atomic BW [bytes] = fabric_write_bytes / norm ; on gfx908 gfx90a
  What the L2 wrote out, atomics included.
Write and Atomic BW [GB/s] = fabric_write_bytes / ns ; on gfx942+
  What the L2 wrote out, atomics included.
HBM Write and Atomic Traffic [%] = 100 * TCC_EA_WRREQ_DRAM / TCC_EA_WRREQ
  Share of writes and atomics that went to this GPU's own memory.
Remote Write and Atomic Traffic [%] = 100 * max(TCC_EA_WRREQ - TCC_EA_WRREQ_DRAM, 0) / TCC_EA_WRREQ
  Share of writes and atomics that went to the host or another GPU.
Atomic Traffic [%] = 100 * TCC_EA_ATOMIC / TCC_EA_WRREQ
  Share of outgoing writes that are atomics, as on fine-grained memory.
Uncached Write and Atomic Traffic [%] = 100 * TCC_EA_WR_UNCACHED_32B / TCC_EA_WRREQ
  Writes to uncached memory, in pieces of 32 bytes, against all writes.
Read Latency [cycles] = TCC_EA_RDREQ_LEVEL / TCC_EA_RDREQ
  How long the L2 waits for a read.
Write and Atomic Latency [cycles] = TCC_EA_WRREQ_LEVEL / TCC_EA_WRREQ
  How long the L2 waits for a write to be acknowledged.
Atomic Latency [cycles] = TCC_EA_ATOMIC_LEVEL / TCC_EA_ATOMIC
  How long the L2 waits for an atomic.
Read Stall [%] = 100 * (${sumOf('TCC_EA_RDREQ_#_CREDIT_STALL', ['IO', 'GMI', 'DRAM'])}) / TCC_BUSY ; on gfx950
  Share of the L2's busy cycles in which the fabric could take no read.
Write Stall [%] = 100 * TCC_EA_WRREQ_STALL / TCC_BUSY ; on gfx950
  Share of the L2's busy cycles in which the fabric could take no write.

[17.3] L2: accesses
Bandwidth [GB/s] = l2_bytes / ns
  Lines looked up, each counted whole.
${sectorRates.join('')}
Req [requests] = TCC_REQ / norm
  Requests of all kinds, from all clients.
Read Req [requests] = TCC_READ / norm
  Reads.
Write Req [requests] = TCC_WRITE / norm
  Writes.
Atomic Req [requests] = TCC_ATOMIC / norm
  Atomics, with or without a result.
Streaming Req [requests] = TCC_STREAMING_REQ / norm
  Requests marked as non-temporal.
Bypasss Req [requests] = TCC_BYPASS_REQ / norm ; on gfx950
  Requests that pass the cache by.
Probe Req [requests] = TCC_PROBE / norm
  Coherence probes from outside the GPU.
Input Buffer Req [requests] = TCC_IB_REQ / norm ; on gfx950
  Requests as they arrive, before any is split.
Cache Hit [%] = l2_hit_rate
  Share of lookups that hit.
Hits [requests] = TCC_HIT / norm
  Lookups that hit, or joined a miss in flight.
Misses [requests] = TCC_MISS / norm
  Lookups that missed, uncached reads included.
Writeback [lines] = TCC_WRITEBACK / norm
  Lines written out for any reason.
Writeback (Internal) [lines] = TCC_NORMAL_WRITEBACK / norm
  Lines written out to make room.
Writeback (vL1D Req) [lines] = TCC_ALL_TC_OP_WB_WRITEBACK / norm
  Lines written out on a client's command, as at a release fence.
Evict (Internal) [lines] = TCC_NORMAL_EVICT / norm
  Lines dropped to make room.
Evict (vL1D Req) [lines] = TCC_ALL_TC_OP_INV_EVICT / norm
  Lines dropped on a client's command, as at an acquire fence.
${byMemoryType.join('')}

[17.4] L2: stalls
Stalled on Latency FIFO [cycles] = TCC_LATENCY_FIFO_FULL / norm ; on gfx950
  Time for which the queue of requests awaiting a fill was full.
Stalled on Write Data FIFO [cycles] = TCC_SRC_FIFO_FULL / norm ; on gfx950
  Time for which the queue of data to write was full.
Input Buffer Stalled on L2 [cycles] = TCC_IB_STALL / norm ; on gfx950
  Time for which arriving requests were held back.

[17.5] L2: fabric stalls
${creditStalls('Read', 'RDREQ')}
${creditStalls('Write', 'WRREQ')}
Write - Credit Starvation [%] = 100 * TCC_TOO_MANY_EA_WRREQS_STALL / TCC_BUSY
  Share of the L2's busy cycles spent at its limit of writes in flight.

[17.6] L2: fabric requests
Read (32B) [requests] = TCC_EA_RDREQ_32B / norm
  Reads of 32 bytes.
Read (64B) [requests] = fabric_reads_64b / norm
  Reads of 64 bytes.
Read (128B) [requests] = fabric_reads_128b / norm ; on gfx942+
  Reads of 128 bytes.
Read (Uncached) [requests] = TCC_EA_RD_UNCACHED_32B / norm
  Reads of uncached memory, in pieces of 32 bytes.
HBM Read [requests] = TCC_EA_RDREQ_DRAM / norm
  Reads of this GPU's own memory.
Remote Read [requests] = max(TCC_EA_RDREQ - TCC_EA_RDREQ_DRAM, 0) / norm
  Reads of the host's or another GPU's memory.
${rates('Read', 'RDREQ')}
Write and Atomic (32B) [requests] = (TCC_EA_WRREQ - TCC_EA_WRREQ_64B) / norm
  Writes and atomics of 32 bytes.
Write and Atomic (Uncached) [requests] = TCC_EA_WR_UNCACHED_32B / norm
  Writes and atomics to uncached memory, in pieces of 32 bytes.
Write and Atomic (64B) [requests] = TCC_EA_WRREQ_64B / norm
  Writes and atomics of 64 bytes.
HBM Write and Atomic [requests] = TCC_EA_WRREQ_DRAM / norm ; on gfx908 gfx90a gfx942
  Writes and atomics to this GPU's own memory.
HBM Write and Atomic [requests] = TCC_EA_WRREQ_WRITE_DRAM / norm ; on gfx950
  Writes to this GPU's own memory. This chip counts the atomics apart.
Remote Write and Atomic [requests] = max(TCC_EA_WRREQ - TCC_EA_WRREQ_DRAM, 0) / norm
  Writes and atomics to the host's or another GPU's memory.
${rates('Write', 'WRREQ_WRITE')}
Atomic [requests] = TCC_EA_ATOMIC / norm
  Atomics that the L2 passes on.
Atomic - HBM [requests] = TCC_EA_WRREQ_ATOMIC_DRAM / norm ; on gfx950
  Of those, the ones on this GPU's own memory.
${rates('Atomic', 'WRREQ_ATOMIC')}
`;

const channelStalls = (kind: string, request: string): string =>
  byDestination(
    (name, counter, where) => `
L2-Fabric ${kind} Stall (${name}) [cycles] = TCC_EA_${request}_${counter}_CREDIT_STALL[i] / norm ; on gfx950
  Time that the channel's ${kind.toLowerCase()}s waited for room on the way to ${where}.`,
  );

export const L2_CHANNELS = `
[18.1] L2 channels: all together
L2 Cache Hit Rate [%] = 100 * channel_sum(TCC_HIT[i]) / channel_sum(TCC_HIT[i] + TCC_MISS[i])
  Share of lookups that hit, from the channels' own counters.
[18.2] L2 channels: hit rate
L2 Cache Hit Rate [%] = 100 * TCC_HIT[i] / (TCC_HIT[i] + TCC_MISS[i])
  Share of the channel's lookups that hit.
[18.3] L2 channels: requests
L2 Requests [requests] = TCC_REQ[i] / norm
  The channel's requests. Addresses choose the channel, so a stride can overload one.
[18.4] L2 channels: requests by kind
L2 Read [requests] = TCC_READ[i] / norm
  The channel's reads.
L2 Write [requests] = TCC_WRITE[i] / norm
  The channel's writes.
L2 Atomic [requests] = TCC_ATOMIC[i] / norm
  The channel's atomics.
[18.5] L2 channels: fabric requests
L2-Fabric Read [requests] = TCC_EA_RDREQ[i] / norm
  Reads that the channel sends to the fabric.
L2-Fabric Write and Atomic [requests] = TCC_EA_WRREQ[i] / norm
  Writes and atomics that the channel sends to the fabric.
L2-Fabric Atomic [requests] = TCC_EA_ATOMIC[i] / norm
  Atomics that the channel sends to the fabric.
[18.6] L2 channels: fabric read latency
L2-Fabric Read Latency [cycles] = TCC_EA_RDREQ_LEVEL[i] / TCC_EA_RDREQ[i]
  How long the channel waits for a read.
[18.7] L2 channels: fabric write latency
L2-Fabric Write and Atomic Latency [cycles] = TCC_EA_WRREQ_LEVEL[i] / TCC_EA_WRREQ[i]
  How long the channel waits for a write to be acknowledged.
[18.8] L2 channels: fabric atomic latency
L2-Fabric Atomic Latency [cycles] = TCC_EA_ATOMIC_LEVEL[i] / TCC_EA_ATOMIC[i]
  How long the channel waits for an atomic.
[18.9] L2 channels: fabric read stalls
${channelStalls('Read', 'RDREQ')}
[18.10] L2 channels: fabric write stalls
${channelStalls('Write', 'WRREQ')}
L2-Fabric Write Starve [cycles] = TCC_TOO_MANY_EA_WRREQS_STALL[i] / norm
  Time that the channel spent at its limit of writes in flight.
[18.12] L2 channels: 128-byte reads
L2-Fabric 128B Read Requests [requests] = TCC_BUBBLE[i] / norm
  Reads of 128 bytes that the channel sends to the fabric.
`;
