import { longLines, wideLines } from '../../bench/counter-workloads.mjs';
import { scratch } from '../support/scratch.js';

export const wideCsv = (dispatches) => [...wideLines(dispatches)].join('');
export const longCsv = (dispatches, pid) => [...longLines(dispatches, pid)].join('');

export function sysinfo(changes = {}) {
  const fields = {
    ...{ gpu_model: 'MI300X_A1', gpu_arch: 'gfx942', cu_per_gpu: 304, se_per_gpu: 32, max_waves_per_cu: 32 },
    ...{ max_sclk: 2100, total_l2_chan: 128, lds_banks_per_cu: 32, sqc_per_gpu: 160, hbm_bw: 5324.8, num_xcd: 8 },
    ...changes,
  };
  return `${Object.keys(fields).join()}\n${Object.values(fields).join()}\n`;
}

export const AGENT_INFO = `"Node_Id","Logical_Node_Id","Agent_Type","Num_Xcc","Cu_Count","Num_Shader_Banks","Device_Id","Max_Engine_Clk_Fcompute","Name","Product_Name"
0,0,"CPU",1,64,0,0,0,"AMD EPYC","AMD EPYC"
2,2,"GPU",8,304,32,29857,2100,"gfx942","AMD Radeon Graphics"
`;

/** A made-up MI300X workload with one merged file. */
export const workload = (dispatches, files = {}) =>
  scratch({ 'sysinfo.csv': sysinfo(), 'pmc_perf.csv': wideCsv(dispatches), ...files });

export const hits = (kernel, hit, miss, more = {}) => ({
  kernel,
  counters: { TCC_HIT_sum: hit, TCC_MISS_sum: miss },
  ...more,
});

/** A metric of a report's kernel, by table and name: "17.1 Hit Rate". */
export const metricOf = (kernel, name) =>
  kernel.metrics.find(({ table_id, metric }) => `${table_id} ${metric}` === name);

export const MILLISECOND = 1e6;
/** The cycles of all an MI300X's CUs in a millisecond. */
export const CU_CYCLES = 304 * 2.1e6;

const zeros = (names) => Object.fromEntries(names.map((name) => [name, 0]));
const ARITHMETIC = ['ADD', 'MUL', 'FMA', 'TRANS'].flatMap((kind) =>
  [16, 32, 64].map((bits) => `SQ_INSTS_VALU_${kind}_F${bits}`),
);
const MATRIX = ['F8', 'F16', 'BF16', 'F32', 'F64', 'I8'].map((type) => `SQ_INSTS_VALU_MFMA_MOPS_${type}`);

/** Counters for a dispatch that moves `share` of the memory's peak in a millisecond, all of it reads. */
export const reading = (share) => {
  const lines = Math.round((share * 5324.8e6) / 128);
  const perLine = ['TCC_EA0_RDREQ_sum', 'TCC_BUBBLE_sum', 'TCP_TCC_READ_REQ_sum', 'TCP_TOTAL_CACHE_ACCESSES_sum'];
  return {
    ...Object.fromEntries(perLine.map((name) => [name, lines])),
    TA_TOTAL_WAVEFRONTS_sum: Math.round(lines / 4),
  };
};

/** A sound kernel that streams memory for a millisecond. Tests change what they are about. */
export const soundDispatch = ({ counters = {}, ...launch } = {}) => ({
  kernel: 'simulated',
  ns: MILLISECOND,
  grid: 256 * 304 * 40,
  counters: {
    ...zeros([
      ...ARITHMETIC,
      ...MATRIX,
      'SQ_INSTS_VALU_INT32',
      'SQ_INSTS_VALU_INT64',
      'SQ_INSTS_MFMA',
      'SQ_VALU_MFMA_BUSY_CYCLES',
    ]),
    ...zeros(['SQ_LDS_IDX_ACTIVE', 'SQ_LDS_BANK_CONFLICT', 'SQ_INSTS_LDS', 'TCP_TCC_WRITE_REQ_sum']),
    ...zeros(['TCP_TCC_ATOMIC_WITH_RET_REQ_sum', 'TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum']),
    ...zeros(['TCC_EA0_RDREQ_32B_sum', 'TCC_EA0_WRREQ_sum', 'TCC_EA0_WRREQ_64B_sum']),
    ...reading(0.7),
    ...Object.fromEntries([0, 1, 2, 3].map((channel) => [`TCC_REQ[${channel}]`, 1000])),
    GRBM_GUI_ACTIVE: 8 * 2.1e6,
    SQ_WAVES: 4 * 304 * 40,
    SQ_INSTS_VALU: CU_CYCLES / 10,
    SQ_ACTIVE_INST_VALU: CU_CYCLES / 10,
    SQ_THREAD_CYCLES_VALU: (64 * CU_CYCLES) / 10,
    SQ_WAVE_CYCLES: 1000,
    SQ_WAIT_ANY: 400,
    ...counters,
  },
  ...launch,
});
