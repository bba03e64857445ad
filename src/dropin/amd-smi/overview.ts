import { fitText } from '../../terminal/text.js';
import { type Device, processesOf } from '../device.js';
import type { Subcommand } from './command.js';
import { hipId, rocmVersion, TOOL_VERSION } from './identity.js';
import { errorTotal } from './metric.js';
import { memoryOf } from './process.js';
import { cellText, megabytes, NA, type Value } from './report.js';

const WIDTH = 78;
const LEFT = 37;

const left = (value: Value, width: number): string => fitText(cellText(value), width, 'left');
const right = (value: Value, width: number): string => fitText(cellText(value), width, 'right');
const boxed = (text: string): string => `| ${left(text, WIDTH - 2)} |`;
const rule = (edge: string, fill: string, middle = fill): string =>
  `${edge}${fill.repeat(LEFT)}${middle}${fill.repeat(WIDTH - LEFT - 1)}${edge}`;
const rounded = (value: number | undefined): number | undefined => value && Math.round(value);
const withUnit = (value: Value, unit: string): string => (value === undefined ? NA : `${value} ${unit}`);

function summaryOf(device: Device, all: Device[]) {
  const [compute, memory] = [device.field('compute_partition'), device.field('memory_partition')];
  const { used, total } = device.memory('vram');
  return {
    gpu_id: device.id,
    bdf: device.bdf,
    market_name: device.gpu.name,
    hip_id: hipId(device, all),
    oam_id: device.field('oam_id'),
    partition_mode: compute && `${compute}/${memory ?? NA}`,
    mem_util: rounded(device.field('memory_activity_percent')),
    gfx_util: rounded(device.field('gfx_activity_percent')),
    temp: rounded(device.field('temperature_hotspot_c') ?? device.field('temperature_edge_c')),
    uncorr_ecc: errorTotal(device, 'uncorrectable'),
    fan: device.field('fan_percent'),
    power_usage: { current_power: rounded(device.field('power_w')), power_limit: rounded(device.field('power_cap_w')) },
    mem_usage: { used_vram: megabytes(used), total_vram: megabytes(total) },
  };
}

function deviceLines(gpu: ReturnType<typeof summaryOf>): string[] {
  const share = (part: number | undefined, whole: number | undefined, unit: string): string =>
    withUnit(part === undefined || whole === undefined ? part : `${part}/${whole}`, unit);
  const { power_usage: power, mem_usage: memory } = gpu;
  const load = (percent: number | undefined): string => left(withUnit(percent, '%'), 7);
  return [
    `| ${left(gpu.bdf, 12)} ${right(gpu.market_name, 22)} | ${load(gpu.mem_util)}${right(withUnit(gpu.temp, '°C'), 7)}   ${left(gpu.uncorr_ecc, 5)}${right(share(power.current_power, power.power_limit, 'W'), 16)} |`,
    `| ${right(gpu.gpu_id, 3)}${right(gpu.hip_id, 8)}${right(gpu.oam_id, 8)}${right(gpu.partition_mode, 16)} | ${load(gpu.gfx_util)}${right(withUnit(gpu.fan, '%'), 7)}${right(share(memory.used_vram, memory.total_vram, 'MB'), 24)} |`,
  ];
}

const processLine = (cells: Value[]): string =>
  boxed(
    cells
      .map((cell, at) => (at === 2 ? `  ${left(cell, 19)}` : right(cell, [4, 11, 0, 9, 10, 11, 10][at] ?? 0)))
      .join(''),
  );

/** What amd-smi prints with no command. */
export const overview: Subcommand = {
  flags: {},
  run({ monitor: { host }, devices, all }) {
    const gpus = devices.map((device) => summaryOf(device, all));
    const running = processesOf(all);
    const processes = devices.flatMap((device) =>
      running.on(device).map((each) => {
        const { gtt, vram, total } = memoryOf(each);
        const cu_occupancy = { current_cu: each.cu_occupancy, total_num_cu: device.field('compute_units') };
        return { gpu: device.id, pid: each.pid, name: each.name, gtt, vram, mem_usage: total, cu_occupancy };
      }),
    );
    const version_info = {
      'amd-smi': TOOL_VERSION,
      'amdgpu version': devices[0]?.field('driver_version'),
      'rocm version': rocmVersion(host),
    };
    const platform = host.simulated ? 'Simulated' : `Linux ${devices[0]?.gpu.virtual_function ? 'Guest' : 'Baremetal'}`;
    const heading = {
      'AMD-SMI': TOOL_VERSION,
      'amdgpu Version:': version_info['amdgpu version'],
      'ROCm Version:': version_info['rocm version'],
      'Platform:': platform,
    };
    const processLines = processes.map(
      ({ gpu, pid, name, gtt, vram, mem_usage, cu_occupancy: { current_cu, total_num_cu } }) => {
        const occupancy =
          current_cu === null || !total_num_cu ? NA : `${((100 * current_cu) / total_num_cu).toFixed(1)} %`;
        return processLine([gpu, pid, name, gtt, vram, mem_usage, occupancy]);
      },
    );
    const text = (): string[] => [
      rule('+', '-'),
      ...Object.entries(heading).map(([label, value]) => boxed(left(label, 19) + cellText(value))),
      rule('|', '-', '+'),
      '| BDF                        GPU-Name | Mem-Uti   Temp   UEC       Power-Usage |',
      '| GPU  HIP-ID  OAM-ID  Partition-Mode | GFX-Uti    Fan               Mem-Usage |',
      ...gpus.flatMap((gpu, at) => [rule('|', at ? '-' : '=', '+'), ...deviceLines(gpu)]),
      rule('+', '-', '+'),
      rule('+', '-'),
      boxed('Processes:'),
      processLine(['GPU', 'PID', 'Process Name', 'GTT_MEM', 'VRAM_MEM', 'MEM_USAGE', 'CU %']),
      rule('|', '='),
      ...(processLines.length > 0 ? processLines : [boxed(' No running processes found')]),
      rule('+', '-'),
    ];
    return { json: { version_info, gpu_info_list: gpus, processes }, text, rows: () => gpus };
  },
};
