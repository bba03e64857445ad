import { sumOf } from './terms.js';

const hitRate = (cache: string): string =>
  `100 * ${cache}_HITS / (${sumOf(`${cache}_#`, ['HITS', 'MISSES', 'MISSES_DUPLICATE'])})`;
const CACHE_CYCLES = '(ns * ghz * scalar_caches)';

export const INSTRUCTION_CACHE = `
[13.1] Instruction cache: speed of light
Bandwidth Utilization [%] = 100 * SQC_ICACHE_REQ / ${CACHE_CYCLES}
  Fetches, as a share of one for each cache and cycle.
Cache Hit Rate [%] = ${hitRate('SQC_ICACHE')}
  Share of fetches that found their line present.
L1I-L2 Bandwidth Utilization [%] = 50 * SQC_TC_INST_REQ / ${CACHE_CYCLES}
  Line fills, as a share of what the link to the L2 can carry.

[13.2] Instruction cache: accesses
Req [requests] = SQC_ICACHE_REQ / norm
  Instruction fetches.
Hits [requests] = SQC_ICACHE_HITS / norm
  Fetches that found their line present.
Misses - Non Duplicated [requests] = SQC_ICACHE_MISSES / norm
  Fetches that started a fill.
Misses - Duplicated [requests] = SQC_ICACHE_MISSES_DUPLICATE / norm
  Fetches that waited for a fill already under way.
Cache Hit Rate [%] = ${hitRate('SQC_ICACHE')}
  Share of fetches that found their line present.
Instruction Fetch Latency [cycles] = SQ_IFETCH_LEVEL_ACCUM / SQ_IFETCH
  How long an instruction fetch takes.

[13.3] Instruction cache: link to the L2
L1I-L2 Bandwidth [GB/s] = 64 * SQC_TC_INST_REQ / ns
  Code read from the L2.
`;

const WIDTHS = [1, 2, 4, 8, 16];
const TO_L2 = `(${sumOf('SQC_TC_DATA_#_REQ', ['READ', 'WRITE', 'ATOMIC'])})`;
const readsByWidth = WIDTHS.map(
  (words) => `
Read Req (${words} DWord) [requests] = SQC_DCACHE_REQ_READ_${words} / norm
  Scalar loads of ${4 * words} bytes.`,
);

export const SCALAR_CACHE = `
[14.1] Scalar cache: speed of light
Bandwidth Utilization [%] = 100 * SQC_DCACHE_REQ / ${CACHE_CYCLES}
  Requests, as a share of one for each cache and cycle.
Cache Hit Rate [%] = ${hitRate('SQC_DCACHE')}
  Share of requests that found their line present.
sL1D-L2 BW Utilization [%] = 50 * ${TO_L2} / ${CACHE_CYCLES}
  Requests to the L2, as a share of what the link can carry.

[14.2] Scalar cache: accesses
Req [requests] = SQC_DCACHE_REQ / norm
  Requests of all kinds: kernel arguments, constants and other uniform data.
Hits [requests] = SQC_DCACHE_HITS / norm
  Requests that found their line present.
Misses - Non Duplicated [requests] = SQC_DCACHE_MISSES / norm
  Requests that started a fill.
Misses- Duplicated [requests] = SQC_DCACHE_MISSES_DUPLICATE / norm
  Requests that waited for a fill already under way.
Cache Hit Rate [%] = ${hitRate('SQC_DCACHE')}
  Share of requests that found their line present.
Read Req (Total) [requests] = (${sumOf('SQC_DCACHE_REQ_READ_#', WIDTHS)}) / norm
  Scalar loads of all widths.
Atomic Req [requests] = SQC_DCACHE_ATOMIC / norm
  Scalar atomics.
${readsByWidth.join('')}

[14.3] Scalar cache: link to the L2
sL1D-L2 BW [GB/s] = 64 * ${TO_L2} / ns
  Traffic between the scalar caches and the L2.
Read Req [requests] = SQC_TC_DATA_READ_REQ / norm
  Reads sent to the L2.
Write Req [requests] = SQC_TC_DATA_WRITE_REQ / norm
  Writes sent to the L2.
Atomic Req [requests] = SQC_TC_DATA_ATOMIC_REQ / norm
  Atomics sent to the L2.
Stall Cycles [cycles] = SQC_TC_STALL / norm
  Time for which the link to the L2 could take no request.
`;
