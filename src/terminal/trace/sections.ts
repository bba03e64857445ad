import { formatNanoseconds, plural } from '../../core/units.js';
import { IDLE_CAUSES } from '../../trace/analyze/idle.js';
import type { Durations } from '../../trace/analyze/totals.js';
import type { Summary } from '../../trace/summary.js';
import { type AnyTable, type Spec, tableOf } from './columns.js';

interface Section {
  title: string;
  /** CSV prints the first. */
  tables(summary: Summary): AnyTable[];
  /** What a trace needs to fill it. */
  needs: string;
  note?(summary: Summary): string | false;
}

const DURATIONS: Spec<Durations>[] = [
  ['calls', 'Calls'],
  ['total_ns', 'Total'],
  ['mean_ns', 'Mean', 1],
  ['min_ns'],
  ['max_ns', 'Max', 4],
  ['deviation_ns'],
];

export const kernelTable = ({ kernels }: Summary): AnyTable =>
  tableOf(kernels.top, [
    ['short_name', 'Kernel'],
    ['category', 'Category', 3],
    ...DURATIONS,
    ['percent', 'Share'],
    ['operator', 'Operator', 2],
    ['shapes'],
    ['python_frame'],
    ['name'],
  ]);

export function unattributedNote({ kernels: { count, unattributed }, calls }: Summary): string | false {
  const some = `${plural(unattributed.count, 'kernel')} of ${formatNanoseconds(unattributed.total_ns)}`;
  return unattributed.count > 0 && count > 0 && calls.length > 0 && `Unattributed, with no launch call: ${some}.`;
}

export const SECTIONS = {
  findings: {
    title: 'Findings',
    needs: 'something that costs 2% of the span',
    tables: ({ findings }) => [
      tableOf(findings, [['id'], ['title'], ['time_ns'], ['percent_of_span'], ['evidence'], ['advice']]),
    ],
  },
  gpus: {
    title: 'GPUs',
    needs: 'work on a GPU',
    tables: ({ gpus }) => [
      tableOf(gpus, [
        ['rank'],
        ['device'],
        ['label', 'GPU'],
        ['name', 'Name', 2],
        ['kernels', 'Kernels', 1],
        ['span_ns', 'Span'],
        ['busy_ns'],
        ['compute_ns', 'Compute'],
        ['exposed_communication_ns', 'Exposed comm'],
        ['exposed_copy_ns', 'Exposed copy'],
        ['idle_ns', 'Idle'],
      ]),
    ],
  },
  kernels: {
    title: 'Kernels',
    needs: 'kernels',
    note: unattributedNote,
    tables: (summary) => [
      kernelTable(summary),
      tableOf(
        summary.kernels.top.filter((row) => row.shapes || row.python_frame),
        [
          ['short_name', 'Kernel'],
          ['shapes', 'Shapes'],
          ['python_frame', 'Python frame'],
        ],
      ),
      tableOf(summary.kernels.categories, [
        ['category', 'Category'],
        ['calls', 'Calls'],
        ['total_ns', 'Total'],
        ['percent', 'Share'],
      ]),
    ],
  },
  operators: {
    title: 'Kernel time by operator',
    needs: "PyTorch's operators",
    tables: ({ operators }) => [
      tableOf(operators, [
        ['name', 'Operator'],
        ['calls', 'Calls'],
        ['kernels', 'Kernels'],
        ['total_ns', 'Total'],
        ['percent', 'Share'],
      ]),
    ],
  },
  efficiency: {
    title: 'GEMM, convolution and attention against the peak',
    needs: "operators with shapes (PyTorch's record_shapes=True)",
    note: ({ efficiency: [first] }) =>
      !!first &&
      (first.chip
        ? `Peaks are those of the ${first.chip}.`
        : 'The trace does not name its chip, so there are no peaks.'),
    tables: ({ efficiency }) => [
      tableOf(efficiency, [
        ['operator', 'Operator'],
        ['family'],
        ['shapes', 'Shapes'],
        ['precision', 'Type', 3],
        ['calls', 'Calls', 4],
        ['total_ns', 'Total'],
        ['flops_per_call'],
        ['tflops', 'TFLOP/s'],
        ['percent_of_peak_flops', 'Of peak'],
        ['gb_per_s', 'GB/s', 1],
        ['percent_of_peak_bandwidth', 'Of peak', 2],
      ]),
    ],
  },
  calls: {
    title: 'Runtime calls',
    needs: 'HIP or HSA calls',
    tables: ({ calls }) => [tableOf(calls, [['name', 'Call'], ...DURATIONS, ['role']])],
  },
  copies: {
    title: 'Copies and fills',
    needs: 'copies',
    tables: ({ copies }) => [
      tableOf(copies, [['direction', 'Direction'], ...DURATIONS, ['size_bytes', 'Size'], ['gb_per_s', 'GB/s']]),
    ],
  },
  regions: {
    title: 'Regions',
    needs: 'ROCTx ranges or record_function',
    tables: ({ regions }) => [tableOf(regions, [['name', 'Region'], ...DURATIONS, ['gpu_ns', 'GPU work']])],
  },
  steps: {
    title: 'Steps',
    needs: 'profiler steps, or regions named "step" or "iteration"',
    tables: ({ steps }) => [
      tableOf(steps, [
        ['step', 'Step'],
        ['rank', 'Rank'],
        ['start_ns', 'At'],
        ['host_ns', 'Host'],
        ['kernels', 'Kernels'],
        ['gpu_span_ns', 'GPU span'],
        ['gpu_busy_ns', 'GPU busy'],
      ]),
    ],
  },
  memory: {
    title: 'Page faults, migrations and allocations',
    needs: 'KFD or allocation events',
    tables: ({ memory }) => [
      tableOf(memory, [['kind', 'Kind'], ['name', 'Event'], ...DURATIONS, ['size_bytes', 'Size']]),
    ],
  },
  idle: {
    title: 'Idle gaps',
    needs: 'gaps between work',
    tables: ({ idle }) => [
      tableOf(idle.longest, [
        ['gpu', 'GPU'],
        ['start_ns', 'At'],
        ['idle_ns', 'Idle'],
        ['cause', 'Cause'],
        ['during', 'Host was in'],
        ['before', 'Next work', 1],
      ]),
      tableOf(
        idle.causes.map((row) => ({ ...row, meaning: IDLE_CAUSES[row.cause] })),
        [
          ['cause', 'Cause'],
          ['gaps', 'Gaps'],
          ['total_ns', 'Total'],
          ['meaning', 'Meaning'],
        ],
      ),
    ],
  },
  launches: {
    title: 'Launch latency and queue depth',
    needs: 'launch calls',
    tables: ({ launches }) => [
      tableOf(launches, [
        ['gpu', 'GPU'],
        ['launches', 'Launches', 2],
        ['min_latency_ns', 'Min', 1],
        ['median_latency_ns', 'Median'],
        ['p95_latency_ns', '95%'],
        ['max_latency_ns', 'Max'],
        ['mean_queue_depth', 'Mean depth'],
        ['max_queue_depth', 'Max depth'],
      ]),
    ],
  },
  'critical-path': {
    title: 'Critical path',
    needs: 'work on a GPU',
    note: ({ critical_path: path }) => {
      if (!path) return false;
      const parts = Object.entries(path.parts)
        .filter(([, time]) => time > 0)
        .map(([key, time]) => `${key.slice(0, -3)} ${formatNanoseconds(time)}`);
      const what = `${path.step === null ? 'The whole trace' : `Step ${path.step}`}${path.rank === null ? '' : ` of rank ${path.rank}`}`;
      return `${what} takes ${formatNanoseconds(path.length_ns)}: ${parts.join(', ')}.`;
    },
    tables: ({ critical_path: path }) => [
      tableOf(path?.top ?? [], [
        ['part', 'Part'],
        ['name', 'Work'],
        ['count', 'Times'],
        ['total_ns', 'Total'],
      ]),
    ],
  },
  collectives: {
    title: 'Collectives',
    needs: 'RCCL kernels',
    note: ({ collectives: { ranks, straggler } }) =>
      ranks.length === 0
        ? 'With one rank, transfer includes waiting. Give all ranks to tell them apart.'
        : straggler
          ? `The straggler is ${straggler.gpu}${straggler.late_with.map(({ gpu }, index) => `, ${index ? '' : 'along with '}${gpu}`).join('')}.`
          : 'No rank stands out as a straggler.',
    tables: ({ collectives: { operations, ranks } }) => [
      tableOf(operations, [
        ['collective', 'Collective'],
        ['group'],
        ['group_size', 'Ranks', 1],
        ['ranks_seen'],
        ['size_bytes', 'Size'],
        ['calls', 'Calls'],
        ['total_ns'],
        ['transfer_ns', 'Transfer'],
        ['wait_ns', 'Waiting'],
        ['algorithm_gb_per_s', 'Algorithm GB/s', 2],
        ['bus_gb_per_s', 'Bus GB/s'],
      ]),
      tableOf(ranks, [
        ['gpu', 'GPU'],
        ['collectives', 'Collectives'],
        ['wait_ns', 'Waited'],
        ['arrived_last', 'Came last'],
        ['caused_wait_ns', 'Others waited'],
      ]),
    ],
  },
  cpu: {
    title: 'CPU time by function',
    needs: 'stack samples, as `gfxkit record` takes',
    tables: ({ functions }) => [
      tableOf(functions, [
        ['name', 'Function'],
        ['self_ns', 'Self'],
        ['self_percent', 'Share'],
        ['total_ns', 'With callees'],
      ]),
    ],
  },
  counters: {
    title: 'Counters',
    needs: 'telemetry or hardware counters',
    tables: ({ counters }) => [
      tableOf(counters, [
        ['name', 'Counter'],
        ['rank', 'Rank'],
        ['pid', 'PID', 1],
        ['samples', 'Samples', 2],
        ['min', 'Min'],
        ['mean', 'Mean'],
        ['max', 'Max'],
        ['unit', 'Unit'],
      ]),
    ],
  },
} satisfies Record<string, Section>;

export type SectionName = keyof typeof SECTIONS;
export const SECTION_NAMES = Object.keys(SECTIONS) as SectionName[];
export const sectionNamed = (name: SectionName): Section => SECTIONS[name];
