// Where we differ from rocprof-compute 3.3.0 on purpose. Each exception is one metric with its reason, and holds only
// for the named workloads and the kind of difference that the reason explains.

const any = () => true;
const peerHasNone = ({ expected }) => expected === '' || expected === 'inf';
const weHaveNone = ({ ours }) => ours === null;
const inPeak = ({ column }) => column === 'Peak' || column === 'Pct of Peak';

const because = (reason, workloads, when, metrics) => metrics.map((metric) => ({ metric, reason, workloads, when }));

const MATRIX_RATES = ['F8', 'BF16', 'F16', 'F32', 'F64', 'F6F4'].map((type) => `MFMA FLOPs (${type})`);
const inTable = (table, names) => names.map((name) => `${table} ${name}`);

export const EXCEPTIONS = [
  ...because('the peer rounds an average inside the formula, and we work it out for each dispatch', /./, any, [
    '2.1 Active CUs',
    '3.1 Active CUs',
    '3.1 Wavefront Occupancy',
  ]),
  ...because('the peer multiplies by 100, and reads whichever running total came first in the merged file', /./, any, [
    '3.1 IL1 Lat',
  ]),
  ...because("the peer adds channel 28's misses twice, and on MI300 takes only 16 channels", /./, any, [
    '18.1 L2 Cache Hit Rate',
  ]),
  ...because('a channel moves 128 bytes a clock, as in 17.1; the peer has 64 here', /mi200/, inPeak, [
    '2.1 L2 Cache BW',
  ]),
  ...because('counts of two passes make it negative; the peer clamps that only from MI300 on', /mi200-no-roof/, any, [
    '17.2 Remote Read Traffic',
  ]),
  ...because('gfx908 has no FP64 matrix instruction, so no peak', /mi100/, weHaveNone, ['2.1 MFMA FLOPs (F64)']),
  ...because("the peer takes the old sysinfo.csv for an MI300's, and misses a counter", /mi200-mixbench/, any, [
    '4.1 AI HBM',
  ]),
  ...because('a dispatch of zero time has no duration', /zero-durations/, weHaveNone, [
    ...inTable('0.1', ['Sum(ns)', 'Mean(ns)', 'Median(ns)']),
    '7.2 Kernel Time',
  ]),
  ...because(
    'the memory peak in sysinfo.csv is wrong or absent, and ours is mended',
    /mi300a-vcopy|rocpd|mi350/,
    inPeak,
    ['2.1 L2-Fabric Read BW', '2.1 L2-Fabric Write BW'],
  ),
  ...because('the same peak, as a metric', /mi300a-vcopy|rocpd|mi350/, any, ['17.1 HBM Bandwidth']),
  ...because(
    "this chip's 128-byte reads are not in TCC_BUBBLE, so the peer has half the 8 MiB read, or none",
    /mi350/,
    any,
    ['2.1 L2-Fabric Read BW', '17.1 L2-Fabric Read BW', '17.2 Read BW'],
  ),
  ...because("the recorded clock is 0, and ours is the chip table's", /mi350/, inPeak, [
    ...inTable('2.1', ['VALU FLOPs', 'VALU IOPs', ...MATRIX_RATES, 'MFMA IOPs (Int8)', 'Theoretical LDS Bandwidth']),
    ...inTable('2.1', ['vL1D Cache BW', 'L2 Cache BW', 'sL1D Cache BW', 'L1I BW']),
    ...inTable('11.1', ['VALU FLOPs', 'VALU IOPs', ...MATRIX_RATES, 'MFMA IOPs (INT8)']),
  ]),
  ...because('the peer divides by the recorded clock of 0', /mi350/, peerHasNone, [
    '12.1 Theoretical Bandwidth Utilization',
    ...inTable('13.1', ['Bandwidth Utilization', 'L1I-L2 Bandwidth Utilization']),
    ...inTable('14.1', ['Bandwidth Utilization', 'sL1D-L2 BW Utilization']),
    '16.1 Bandwidth Utilization',
    '17.1 Peak Bandwidth',
  ]),
  ...because('the peer looks for TCC_EA0 where the capture spells TCC_EA', /mi100/, peerHasNone, [
    ...inTable('2.1 L2-Fabric', ['Read BW', 'Write BW', 'Read Latency', 'Write Latency']),
    ...inTable('3.1', [
      'Fabric Rd Lat',
      'Fabric Wr Lat',
      'Fabric_L2 Rd',
      'Fabric_L2 Wr',
      'Fabric_L2 Atomic',
      'HBM Rd',
      'HBM Wr',
    ]),
    ...inTable('17.1 L2-Fabric', ['Read BW', 'Write and Atomic BW']),
    ...inTable('17.2', ['Read BW', 'HBM Read Traffic', 'Remote Read Traffic', 'Uncached Read Traffic', 'Read Latency']),
    ...inTable(
      '17.2',
      ['HBM', 'Remote', 'Uncached'].map((where) => `${where} Write and Atomic Traffic`),
    ),
    ...inTable('17.2', ['Atomic Traffic', 'Write and Atomic Latency']),
    ...inTable('17.6', ['Read (32B)', 'Read (64B)', 'Read (Uncached)', 'HBM Read', 'Remote Read', 'Atomic']),
    ...inTable('17.6 Write and Atomic', ['(32B)', '(64B)', '(Uncached)']),
    ...inTable('17.6', ['HBM Write and Atomic', 'Remote Write and Atomic']),
    ...inTable('18.5 L2-Fabric', ['Read', 'Write and Atomic', 'Atomic']),
    '18.6 L2-Fabric Read Latency',
    '18.7 L2-Fabric Write and Atomic Latency',
  ]),
  ...because('the same, on gfx90a too', /mi[12]00/, peerHasNone, ['17.2 Write and Atomic BW']),
  ...because('the peer has no formula for gfx908, though the capture has the counters', /mi100/, peerHasNone, [
    '2.1 VMEM Utilization',
    '2.1 Branch Utilization',
  ]),
  ...because('the peer does not know the columns grd, scr and vgpr of 2022', /mixbench/, peerHasNone, [
    ...inTable('3.1', ['VGPR', 'Scratch Allocation']),
    ...inTable('7.1', ['Grid Size', 'VGPRs', 'Scratch Allocation']),
  ]),
  ...because('SQ_WAVES gives it where the workgroup manager was not recorded', /blocks/, peerHasNone, [
    '7.1 Total Wavefronts',
  ]),
];
