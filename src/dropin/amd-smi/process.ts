import type { GpuProcess } from '../../device/processes/tracker.js';
import { integer } from '../argparse.js';
import { processesOf } from '../device.js';
import { headOf, type Subcommand, WATCH_FLAGS } from './command.js';
import { amount, recordLines, size, type Tree } from './report.js';

export const NO_PROCESSES = 'No running processes detected';

export function memoryOf({ vram_bytes, gtt_bytes }: GpuProcess) {
  const total = vram_bytes === null && gtt_bytes === null ? null : (vram_bytes ?? 0) + (gtt_bytes ?? 0);
  return { gtt: size(gtt_bytes), vram: size(vram_bytes), total: size(total) };
}

export function processInfo(each: GpuProcess, general = false, engine = false): Tree {
  const { gtt, vram, total } = memoryOf(each);
  const time = (name: string) => amount(each.engine_ns && (each.engine_ns[name] ?? 0), 'ns');
  return {
    name: each.name,
    pid: each.pid,
    ...(!general && !engine && { memory_usage: { gtt_mem: gtt, cpu_mem: undefined, vram_mem: vram } }),
    ...((general || !engine) && { mem_usage: total }),
    ...((engine || !general) && { usage: { gfx: time('gfx'), enc: time('enc') } }),
    cu_occupancy: each.cu_occupancy,
    evicted_time: amount(each.evicted_ms, 'ms'),
  };
}

export const processes: Subcommand = {
  flags: {
    '-G --general': { help: 'only the name, pid and memory' },
    '-e --engine': { help: 'only the time on each engine' },
    '-p --pid': { help: 'only this process', takes: 'PID' },
    '-n --name': { help: 'only processes of this name', takes: 'NAME' },
    ...WATCH_FLAGS,
  },
  run(context) {
    const { given, devices, all } = context;
    const [[pid], [name]] = [given.get('pid')?.map(integer) ?? [], given.get('name') ?? []];
    const isWanted = (each: GpuProcess): boolean =>
      (pid ?? each.pid) === each.pid && (name === undefined || name.toLowerCase() === each.name?.toLowerCase());
    const running = processesOf(all);
    const found = devices.map((device) => {
      const infos = running
        .on(device)
        .filter(isWanted)
        .map((each) => processInfo(each, given.has('general'), given.has('engine')));
      return { head: headOf(device, context), infos: infos.length > 0 ? infos : [NO_PROCESSES] };
    });
    return {
      json: found.map(({ head, infos }) => ({
        ...head,
        process_list: infos.map((process_info) => ({ process_info })),
      })),
      text: () =>
        found.flatMap(({ head, infos }) =>
          recordLines({ ...head, ...Object.fromEntries(infos.map((info, at) => [`process_info_${at}`, info])) }),
        ),
      rows: () =>
        found.flatMap(({ head, infos }) =>
          infos.map((info) => (typeof info === 'string' ? { ...head, name: undefined } : { ...head, ...info })),
        ),
    };
  },
};
