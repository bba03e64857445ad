import { sumOf } from './terms.js';
import { MEMORY_TYPES, tagBanks } from './vector-cache.js';

/** A stall: its name, its counter, the busy cycles of the unit that suffers it, and its cause. */
type Stall = [name: string, counter: string, busy: string, cause: string];

const L1_STALLS: Stall[] = [
  ['VMEM stalled by L1 Cache', 'SQ_VMEM_TA_CMD_FIFO_FULL', 'SQ_BUSY_CYCLES', 'waves could issue no memory instruction'],
  ['TA addr stalled by TCP', 'TA_ADDR_STALLED_BY_TC_CYCLES', 'TA_TA_BUSY', 'the vector L1 could take no address'],
  ['TA addr stalled by TD', 'TA_ADDR_STALLED_BY_TD_CYCLES', 'TA_TA_BUSY', 'the return path could take no command'],
  ['TA data stalled by TCP', 'TA_DATA_STALLED_BY_TC_CYCLES', 'TA_TA_BUSY', 'the vector L1 could take no data'],
  ['TA addresser stalled', 'TA_ADDRESSER_STALLED_CYCLES', 'TA_TA_BUSY', 'no address could be worked out'],
  ['TA stalled by TCP (aggregated)', 'TCP_TCP_TA_ADDR_STALL_CYCLES', 'TCP_GATE_EN2', 'the L1 held addresses back'],
  ['TCP stalled by UTCL1', 'TCP_UTCL1_STALL_INFLIGHT_MAX', 'TCP_GATE_EN2', 'too many translations were in flight'],
  ['TCP stalled by UTCL2', 'TCP_UTCL1_STALL_LFIFO_NO_RES', 'TCP_GATE_EN2', 'a missed translation had not come back'],
  ['TCP stalled by TD', 'TCP_TD_TCP_STALL_CYCLES', 'TCP_GATE_EN2', 'the return path could take no data'],
  ['TCP stalled by L2', 'TCP_TCR_TCP_STALL_CYCLES', 'TCP_GATE_EN2', 'the L2 could take no request'],
];
const RETURN_STALLS: Stall[] = [
  ['stalled by TCP', 'TD_TC_STALL', 'TD_TD_BUSY', 'the return path waited for the vector L1'],
  ['input FIFO full', 'TD_TC_TD_FIFO_FULL', 'TD_TD_BUSY', "the return path's input queue was full"],
  ['output FIFO full', 'TD_OUTPUT_FIFO_FULL', 'TD_TD_BUSY', "the return path's output queue was full"],
  ['stalled by SPI', 'TD_SPI_STALL', 'TD_TD_BUSY', "a new wave's registers were being set up"],
];

const DESTINATIONS = Object.entries({ HBM: 'DRAM', GMI: 'GMI', IO: 'IO' });
const WHERE: Record<string, string> = { HBM: "this GPU's memory", GMI: 'other chips', IO: 'the host' };
const L2_STALLS: Stall[] = [
  ['tag stall rate', 'TCC_TAG_STALL', 'TCC_BUSY', 'a lookup was held up'],
  ['input buffer stall rate', 'TCC_IB_STALL', 'TCC_BUSY', 'arriving requests were held back'],
  ['latency FIFO full rate', 'TCC_LATENCY_FIFO_FULL', 'TCC_BUSY', 'the queue of requests awaiting a fill was full'],
  ['write data FIFO full rate', 'TCC_SRC_FIFO_FULL', 'TCC_BUSY', 'the queue of data to write was full'],
  ['to EA write stall rate', 'TCC_EA_WRREQ_STALL', 'TCC_BUSY', 'the fabric could take no write'],
  ['to EA too many writes stall', 'TCC_TOO_MANY_EA_WRREQS_STALL', 'TCC_BUSY', 'too many writes were in flight'],
  ...DESTINATIONS.flatMap(([name, counter]) =>
    Object.entries({ read: 'RDREQ', write: 'WRREQ' }).map(
      ([kind, request]): Stall => [
        `to EA ${kind} credit stall (${name})`,
        `TCC_EA_${request}_${counter}_CREDIT_STALL`,
        'TCC_BUSY',
        `a ${kind} waited for room on the way to ${WHERE[name]}`,
      ],
    ),
  ),
];

/** Stalls as a share of their unit's busy cycles or, given `all`, of every cycle, which lets units be compared. */
const stalls = (prefix: string, list: Stall[], all?: string): string =>
  list
    .map(
      ([name, counter, busy, cause]) => `
${prefix} ${name} [%] = 100 * ${counter} / ${all ?? busy}
  Share of ${all ? 'all' : 'its busy'} cycles in which ${cause}.`,
    )
    .join('');

const perDestination = (write: (name: string, counter: string) => string): string =>
  DESTINATIONS.map(([name, counter]) => `\n${write(name, counter)}`).join('');
const creditStalls = (counter: string): string => sumOf(`TCC_EA_#_${counter}_CREDIT_STALL`, ['RDREQ', 'WRREQ']);
const ALL_CREDIT_STALLS = DESTINATIONS.map(([, counter]) => creditStalls(counter)).join(' + ');
const ALL_READ_PIECES = sumOf('TCC_EA_RDREQ_#_32B', ['DRAM', 'GMI', 'IO']);

const fabricRates = Object.entries({ read: 'RDREQ', write: 'WRREQ_WRITE', atomic: 'WRREQ_ATOMIC' }).map(
  ([kind, request]) =>
    perDestination(
      (name, counter) => `
EA to ${name} ${kind} BW [GB/s] = 32 * TCC_EA_${request}_${counter}_32B / ns
  The L2's ${kind} traffic with ${WHERE[name]}.`,
    ),
);
const latencies = Object.entries({ read: 'RDREQ', write: 'WRREQ', atomic: 'ATOMIC' }).map(
  ([kind, request]) => `
L2 to EA ${kind} latency [cycles] = TCC_EA_${request}_LEVEL / TCC_EA_${request}
  How long the L2 waits for each ${kind}.`,
);
const requestRates = Object.entries({ read: 'READ', write: 'WRITE', total: 'REQ' }).map(
  ([kind, counter]) => `
L2 ${kind} request rate [requests per cycle] = TCC_${counter} / TCC_BUSY
  A channel's ${kind} requests in each busy cycle.`,
);
const memoryTypes = Object.entries(MEMORY_TYPES).map(
  ([type, meaning]) => `
${type} request rate [%] = 100 * TCC_${type}_REQ / TCC_REQ
  Share of L2 requests that are for ${meaning} memory.`,
);

/** Follows back-pressure from the waves down to memory. Only gfx950 has the counters, and they take extra passes. */
export const MEMORY_BANDWIDTH = `
[30.1] Memory bandwidth: vector L1
${stalls('L1 Cache -', L1_STALLS)}
L1 Cache - TA coalesce rate [%] = 400 * TA_BUFFER_WAVEFRONTS / TA_BUFFER_TOTAL_CYCLES
  How near buffer accesses come to the best case of four cycles each.
L1 Cache - VL1 coalesce efficiency [%] = 100 * 16 * TA_TOTAL_WAVEFRONTS / TCP_TOTAL_ACCESSES
  How well lanes were packed into requests: 25% is one lane a request, and 100% is four.
L1 Cache - TCP hit rate [%] = 100 - 100 * TCP_CACHE_MISS / TCP_TOTAL_CACHE_ACCESSES
  Share of vector L1 lookups that hit.
L1 Cache - UTCL1 hit rate [%] = 100 * TCP_UTCL1_TRANSLATION_HIT / TCP_UTCL1_REQUEST
  Share of addresses whose page the first-level translation cache knew.
L1 Cache - UTCL1 miss rate [%] = 100 * TCP_UTCL1_TRANSLATION_MISS / TCP_UTCL1_REQUEST
  Share of addresses whose page it had to ask for.
${tagBanks('L1 Cache - ')}

[30.2] Memory bandwidth: vector L1 traffic
VMEM issue rate [instructions per cycle] = SQ_INSTS_VMEM / SQ_WAVE_CYCLES
  Vector memory instructions for each four cycles of a wave's life.
TA processing rate [instructions per cycle] = TA_TOTAL_WAVEFRONTS / TA_TA_BUSY
  Instructions that the address unit finishes in a busy cycle.
CU-L1 throughput [requests per cycle] = TCP_TOTAL_ACCESSES / TCP_GATE_EN2
  Lanes' accesses that the vector L1 takes in a busy cycle.
L1 utilization [%] = 100 * TCP_GATE_EN2 / TCP_GATE_EN1
  Share of its clocked cycles in which the vector L1 had a request.
L1 latency [cycles] = TCP_TCP_LATENCY / TCP_TOTAL_ACCESSES
  Time in the vector L1 for each lane's access.
L1-L2 throughput (total) [requests per cycle] = l1_misses / TCP_GATE_EN2
  Requests that the vector L1 sends on in a busy cycle.
L2 read latency [cycles] = TCP_TCC_READ_REQ_LATENCY / TCP_TCC_READ_REQ
  How long the vector L1 waits for a read.
L2 write latency [cycles] = TCP_TCC_WRITE_REQ_LATENCY / TCP_TCC_WRITE_REQ
  How long the vector L1 waits for a write to be acknowledged.
UTCL1 latency [cycles] = TCP_CLIENT_UTCL1_INFLIGHT / TCP_UTCL1_REQUEST
  How long a translation takes.
UTCL1 to UTCL2 latency [cycles] = TCP_UTCL1_UTCL2_INFLIGHT / TCP_UTCL1_TRANSLATION_MISS
  How long a missed translation takes.

[30.3] Memory bandwidth: return path
${stalls('TD -', RETURN_STALLS)}
TD - L1-CU throughput [instructions per cycle] = TD_LOAD_WAVEFRONT / TD_TD_BUSY
  Instructions that the return path finishes in a busy cycle.
TD - coalescable wavefronts rate [%] = 100 * TD_COALESCABLE_WAVEFRONT / TD_LOAD_WAVEFRONT
  Share of them whose lanes could be merged.

[30.4] Memory bandwidth: vector L1 stalls over all cycles
${stalls('Normalized L1 Cache -', L1_STALLS, 'cu_cycles')}
${stalls('Normalized TD -', RETURN_STALLS, 'cu_cycles')}

[30.7] Memory bandwidth: L2
L2 hit rate [%] = l2_hit_rate
  Share of L2 lookups that hit.
L2 utilization [%] = 100 * TCC_BUSY / (l2_channels * cycles)
  Share of cycles in which a channel had a request.
${stalls('L2', L2_STALLS)}

[30.8] Memory bandwidth: L2 traffic
${requestRates.join('')}${latencies.join('')}
L2 writeback rate [%] = 100 * TCC_WRITEBACK / TCC_REQ
  Lines written out for each hundred requests.
L2 eviction rate [%] = 100 * TCC_NORMAL_EVICT / TCC_REQ
  Lines dropped to make room for each hundred requests.
L2 to EA read BW [GB/s] = fabric_read_bytes / ns ; peak memory_peak
  What the L2 read from beyond itself.
L2 to EA write and atomic BW [GB/s] = fabric_write_bytes / ns ; peak memory_peak
  What the L2 wrote out.
${memoryTypes.join('')}
Probe eviction rate [%] = 100 * TCC_PROBE_EVICT / TCC_PROBE
  Share of coherence probes that cost the L2 a line.

[30.10] Memory bandwidth: L2 stalls over all cycles
${stalls('Normalized L2', L2_STALLS, '(l2_channels * cycles)')}

[30.13] Memory bandwidth: fabric
EA utilization [%] = 100 * GRBM_EA_BUSY / GRBM_GUI_ACTIVE
  Share of cycles in which the link to the fabric worked.
${perDestination(
  (name, counter) => `
EA read BW fraction - ${name} [%] = 100 * TCC_EA_RDREQ_${counter}_32B / (${ALL_READ_PIECES})
  Share of the bytes read that came from ${WHERE[name]}.`,
)}
EA write request fraction - HBM [%] = 100 * TCC_EA_WRREQ_DRAM / TCC_EA_WRREQ
  Share of writes that went to this GPU's memory.
EA atomic fraction of writes [%] = 100 * TCC_EA_ATOMIC / TCC_EA_WRREQ
  Share of writes that are atomics.

[30.14] Memory bandwidth: fabric traffic
${fabricRates.join('')}
EA to HBM total BW [GB/s] = 32 * (${sumOf('TCC_EA_#_DRAM_32B', ['RDREQ', 'WRREQ_WRITE', 'WRREQ_ATOMIC'])}) / ns ; peak memory_peak
  All traffic with this GPU's memory.

[30.18] Memory bandwidth: what holds the L2 up
${perDestination(
  (name, counter) => `
EA ${name} BW Bound - Combined [%] = 100 * (${creditStalls(counter)}) / TCC_BUSY
  Share of the L2's busy cycles lost on the way to ${WHERE[name]}. Over 10% means that this path limits the kernel.
EA Stall Destination Dominance - ${name} [%] = 100 * (${creditStalls(counter)}) / (${ALL_CREDIT_STALLS})
  Share of all fabric stalls that were on the way to ${WHERE[name]}.`,
)}
EA Write Backpressure [%] = 100 * (TCC_EA_WRREQ_STALL + TCC_TOO_MANY_EA_WRREQS_STALL) / TCC_BUSY
  Share of the L2's busy cycles in which writes could not leave.
EA Read/Write Balance [%] = 100 * TCC_EA_RDREQ / (TCC_EA_RDREQ + TCC_EA_WRREQ)
  Share of fabric requests that are reads.
L2 to Memory Traffic Ratio [requests per 100] = 100 * (TCC_EA_RDREQ + TCC_EA_WRREQ) / TCC_REQ
  Fabric requests for each hundred that reach the L2.
`;
