const addressed = (name: string, counter: string, what: string): string => `
${name} Instructions [instructions] = TA_${counter}_WAVEFRONTS / norm
  ${what} accesses of all kinds.
${name} Read Instructions [instructions] = TA_${counter}_READ_WAVEFRONTS / norm
  ${what} loads.
${name} Read Instructions for LDS [instructions] = TA_${counter}_READ_LDS_WAVEFRONTS / norm ; on gfx950
  ${what} loads that go straight into the LDS.
${name} Write Instructions [instructions] = TA_${counter}_WRITE_WAVEFRONTS / norm
  ${what} stores.
${name} Atomic Instructions [instructions] = TA_${counter}_ATOMIC_WAVEFRONTS / norm
  ${what} atomics.`;

export const ADDRESS_AND_DATA = `
[15.1] Address unit: use and stalls
Address Processing Unit Busy [%] = 100 * TA_TA_BUSY / cu_cycles
  Share of cycles in which the address unit worked.
Address Stall [%] = 100 * TA_ADDR_STALLED_BY_TC_CYCLES / cu_cycles
  Share of cycles in which the vector L1 could take no address.
Data Stall [%] = 100 * TA_DATA_STALLED_BY_TC_CYCLES / cu_cycles
  Share of cycles in which the vector L1 could take no data to write.
Data-Processor → Address Stall [%] = 100 * TA_ADDR_STALLED_BY_TD_CYCLES / cu_cycles
  Share of cycles in which the return path could take no command.
Sequencer → TA Address Stall [cycles] = SQ_VMEM_TA_ADDR_FIFO_FULL / norm ; on gfx90a+
  Time that waves waited for room in the address queue.
Sequencer → TA Command Stall [cycles] = SQ_VMEM_TA_CMD_FIFO_FULL / norm ; on gfx90a+
  Time that waves waited for room in the command queue.
Sequencer → TA Data Stall [cycles] = SQ_VMEM_WR_TA_DATA_FIFO_FULL / norm ; on gfx90a+
  Time that waves waited for room in the queue of data to write.

[15.2] Address unit: instructions
Total Instructions [instructions] = TA_TOTAL_WAVEFRONTS / norm
  Vector memory instructions of all kinds.
${addressed('Global/Generic', 'FLAT', 'Global and flat')}
${addressed('Spill/Stack', 'BUFFER', 'Buffer')}

[15.3] Address unit: spills and stack
Spill/Stack Total Cycles [cycles] = TA_BUFFER_TOTAL_CYCLES / norm
  Time spent on buffer accesses.
Spill/Stack Coalesced Read [cycles] = TA_BUFFER_COALESCED_READ_CYCLES / norm
  Of that, time on loads whose lanes were merged.
Spill/Stack Coalesced Write [cycles] = TA_BUFFER_COALESCED_WRITE_CYCLES / norm
  Of that, time on stores whose lanes were merged.

[15.4] Data return path
Data-Return Busy [%] = 100 * TD_TD_BUSY / cu_cycles
  Share of cycles in which the return path worked or awaited data.
Cache RAM → Data-Return Stall [%] = 100 * TD_TC_STALL / cu_cycles
  Share of cycles in which it waited for the vector L1.
Workgroup manager → Data-Return Stall [%] = 100 * TD_SPI_STALL / cu_cycles
  Share of cycles in which it waited while a new wave's registers were set up.
Coalescable Instructions [instructions] = TD_COALESCABLE_WAVEFRONT / norm
  Instructions whose lanes could be merged.
Read Instructions [instructions] = (TD_LOAD_WAVEFRONT - TD_STORE_WAVEFRONT - TD_ATOMIC_WAVEFRONT) / norm
  Loads through the return path.
Write Instructions [instructions] = TD_STORE_WAVEFRONT / norm
  Stores through the return path.
Atomic Instructions [instructions] = TD_ATOMIC_WAVEFRONT / norm
  Atomics through the return path.
Write Ack Instructions [instructions] = TD_WRITE_ACKT_WAVEFRONT / norm ; on gfx950
  Acknowledgements of stores.
`;

const stall = (name: string, counter: string, cause: string, on = 'gfx908+'): string => `
${name} [%] = 100 * TCP_${counter} / TCP_GATE_EN1 ; on ${on}
  Share of the vector L1's cycles lost ${cause}.`;
const tagStalls = ['Read', 'Write', 'Atomic'].map((kind) =>
  stall(
    `Tag RAM Stall (${kind})`,
    `${kind.toUpperCase()}_TAGCONFLICT_STALL_CYCLES`,
    `to ${kind.toLowerCase()}s that wanted the same tags`,
  ),
);

export const tagBanks = (prefix: string): string =>
  [0, 1, 2, 3]
    .map(
      (bank) => `
${prefix}Tag RAM ${bank} Req [requests] = TCP_TAGRAM${bank}_REQ / norm ; on gfx950
  Lookups in tag bank ${bank}. The four should be about even.`,
    )
    .join('');

export const MEMORY_TYPES = { NC: 'non-coherent', UC: 'uncached', CC: 'coherently cached', RW: 'read-write coherent' };
const transactions = (kind: string, types: (keyof typeof MEMORY_TYPES)[]): string =>
  types
    .map(
      (type) => `
${type} - ${kind} [requests] = TCP_TCC_${type}_${kind.toUpperCase()}_REQ / norm
  ${kind}s of ${MEMORY_TYPES[type]} memory that go to the L2.`,
    )
    .join('');

export const VECTOR_CACHE = `
[16.1] Vector L1: speed of light
Hit rate [%] = l1_hit_rate
  Share of lookups that sent nothing to the L2.
Bandwidth Utilization [%] = 100 * l1_bytes / ns / l1_peak
  Lookups, as a share of one for each CU and cycle.
Utilization [%] = 100 * TCP_GATE_EN2 / TCP_GATE_EN1
  Share of its clocked cycles in which the vector L1 had a request.
Coalescing [%] = 100 * 16 * TA_TOTAL_WAVEFRONTS / TCP_TOTAL_ACCESSES
  How well lanes were packed into requests: 25% is one lane a request, and 100% is four.

[16.2] Vector L1: stalls
${stall('Stalled on L2 Data', 'PENDING_STALL_CYCLES', 'waiting for data from the L2')}
${stall('Stalled on L2 Req', 'TCR_TCP_STALL_CYCLES', 'because the L2 could take no request')}
${stall('Stalled on Address', 'TCP_TA_ADDR_STALL_CYCLES', 'holding back addresses', 'gfx950')}
${stall('Stalled on Data', 'TCP_TA_DATA_STALL_CYCLES', 'holding back data to write', 'gfx950')}
${stall('Stalled on Latency FIFO', 'LFIFO_STALL_CYCLES', 'to a full queue of accesses in flight', 'gfx950')}
${stall('Stalled on Request FIFO', 'RFIFO_STALL_CYCLES', 'to a full queue of requests', 'gfx950')}
${stall('Stalled on Read Return', 'TCR_RDRET_STALL', 'while returning data was written into it', 'gfx950')}
${tagStalls.join('')}

[16.3] Vector L1: accesses
Total Req [requests] = TCP_TOTAL_ACCESSES / norm
  Lanes' accesses of all kinds.
Read Req [requests] = TCP_TOTAL_READ / norm
  Lanes' reads.
Write Req [requests] = TCP_TOTAL_WRITE / norm
  Lanes' writes.
Atomic Req [requests] = (TCP_TOTAL_ATOMIC_WITH_RET + TCP_TOTAL_ATOMIC_WITHOUT_RET) / norm
  Lanes' atomics.
Cache BW [GB/s] = l1_bytes / ns
  Lines looked up, each counted whole.
Cache Hit Rate [%] = l1_hit_rate
  Share of lookups that sent nothing to the L2.
Cache Accesses [requests] = TCP_TOTAL_CACHE_ACCESSES / norm
  Lookups of a line, after lanes are merged.
Cache Hits [requests] = (TCP_TOTAL_CACHE_ACCESSES - l1_misses) / norm
  Lookups that sent nothing to the L2.
Invalidations [requests] = TCP_TOTAL_WRITEBACK_INVALIDATES / norm
  Commands that emptied the cache, as a fence does.
L1-L2 BW [GB/s] = l1_l2_bytes / ns
  Traffic between the vector L1s and the L2.
${tagBanks('')}
L1-L2 Read [requests] = TCP_TCC_READ_REQ / norm
  Reads sent to the L2.
L1-L2 Write [requests] = TCP_TCC_WRITE_REQ / norm
  Writes sent to the L2. The vector L1 writes through.
L1-L2 Atomic [requests] = l1_l2_atomics / norm
  Atomics sent to the L2.
L1 Access Latency [cycles] = TCP_TCP_LATENCY / TCP_TA_TCP_STATE_READ ; on gfx908 gfx90a
  How long a wave's access spends in the vector L1.
L1-L2 Read Latency [cycles] = TCP_TCC_READ_REQ_LATENCY / (TCP_TCC_READ_REQ + TCP_TCC_ATOMIC_WITH_RET_REQ) ; on gfx908 gfx90a
  How long the vector L1 waits for data from the L2.
L1-L2 Write Latency [cycles] = TCP_TCC_WRITE_REQ_LATENCY / (TCP_TCC_WRITE_REQ + TCP_TCC_ATOMIC_WITHOUT_RET_REQ) ; on gfx908 gfx90a
  How long the vector L1 waits for the L2 to acknowledge a write.
L1 Access Latency [cycles] = TCP_TCP_LATENCY / norm ; on gfx950
  Time in the vector L1, added up over all accesses. "VL1 Lat" in table 3.1 is the time of one.
L1-L2 Read Latency [cycles] = TCP_TCC_READ_REQ_LATENCY / norm ; on gfx950
  Time waiting for the L2, added up over all reads. "L2 Rd Lat" in table 3.1 is the time of one.
L1-L2 Write Latency [cycles] = TCP_TCC_WRITE_REQ_LATENCY / norm ; on gfx950
  Time waiting for the L2, added up over all writes. "L2 Wr Lat" in table 3.1 is the time of one.

[16.4] Vector L1: requests by memory type
${transactions('Read', ['NC', 'UC', 'CC', 'RW'])}
${transactions('Write', ['RW', 'NC', 'UC', 'CC'])}
${transactions('Atomic', ['NC', 'UC', 'CC', 'RW'])}

[16.5] Vector L1: address translation
Req [requests] = TCP_UTCL1_REQUEST / norm
  Addresses to translate.
Inflight Req [requests] = TCP_CLIENT_UTCL1_INFLIGHT / norm ; on gfx950
  Translations under way, added up over the cycles.
Hit Ratio [%] = 100 * TCP_UTCL1_TRANSLATION_HIT / TCP_UTCL1_REQUEST
  Share of addresses whose page the first-level translation cache knew.
Hits [requests] = TCP_UTCL1_TRANSLATION_HIT / norm
  Addresses whose page it knew.
Translation Misses [requests] = TCP_UTCL1_TRANSLATION_MISS / norm
  Addresses whose page it had to ask for.
Misses under Translation Miss [requests] = TCP_UTCL1_TRANSLATION_MISS_UNDER_MISS / norm ; on gfx950
  Misses on a page that it had already asked for.
Permission Misses [requests] = TCP_UTCL1_PERMISSION_MISS / norm
  Addresses whose page did not allow the access.

[16.6] Vector L1: translation stalls
Cache Full Stall [cycles] = TCP_UTCL1_STALL_INFLIGHT_MAX / norm ; on gfx950
  Time at the limit of translations in flight.
Cache Miss Stall [cycles] = TCP_UTCL1_STALL_MULTI_MISS / norm ; on gfx950
  Time lost to several misses at once.
Serialization Stall [cycles] = TCP_UTCL1_SERIALIZATION_STALL / norm ; on gfx950
  Time lost to translations that had to take turns.
Thrashing Stall [cycles] = TCP_UTCL1_THRASHING_STALL / norm ; on gfx950
  Time lost to entries that evicted each other.
Latency FIFO Stall [cycles] = TCP_UTCL1_LFIFO_FULL / norm ; on gfx950
  Time for which the queue of waiting translations was full.
Resident Page Full Stall [cycles] = TCP_UTCL1_STALL_LFIFO_NO_RES / norm ; on gfx950
  Time for which the oldest waiting translation had not come back.
UTCL2 Stall [cycles] = TCP_UTCL1_STALL_UTCL2_REQ_OUT_OF_CREDITS / norm ; on gfx950
  Time for which the second-level translation cache could take no request.
`;
