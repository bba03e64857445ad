import { explainNoGpu } from '../../device/absence.js';
import { discoverGpus } from '../../device/discover.js';
import { type FieldName, unitOf } from '../../device/fields/catalogue.js';
import { type MachineOptions, openHost } from '../../device/machine.js';
import type { Frame } from '../../device/sampler-protocol.js';
import { Watch } from '../../device/watch.js';
import { CLOCK, THROTTLED } from '../analyze/throttling.js';
import type { GpuMetric, RecordConfig } from './config.js';
import type { Journal } from './journal.js';

/** The fields of each metric, and their names in a recording. */
const READINGS: Record<GpuMetric, Partial<Record<FieldName, string>>> = {
  busy: { gfx_activity_percent: 'busy', memory_activity_percent: 'memory busy' },
  memory: { vram_used_bytes: 'memory' },
  power: { power_w: 'power' },
  clocks: { gfx_clock_mhz: CLOCK, memory_clock_mhz: 'memory clock' },
  temperature: {
    temperature_hotspot_c: 'temperature',
    temperature_edge_c: 'edge temperature',
    temperature_memory_c: 'memory temperature',
  },
  throttling: { throttled: THROTTLED },
};

/** The device layer's readings, as counters of one process. */
export class GpuReadings {
  /** Where readings go, or undefined while none should be kept. */
  pid: number | undefined;
  private readonly watch: Watch;
  /** For each metric that has had no value yet, the reason. */
  private readonly lacking = new Map<GpuMetric, string>();

  private constructor(
    private readonly journal: Journal,
    private readonly config: RecordConfig,
    machine: MachineOptions,
  ) {
    const fields = config.gpu.flatMap((metric) => Object.keys(READINGS[metric]) as FieldName[]);
    for (const metric of config.gpu) this.lacking.set(metric, 'the run ended before the first reading');
    const onError = ({ message }: Error) => journal.warn(`GPU readings stopped: ${message}`);
    this.watch = new Watch(
      { ...machine, fields, intervalMs: config.interval_ms },
      { onFrame: (frame) => this.add(frame), onError },
    );
  }

  static async start(
    journal: Journal,
    config: RecordConfig,
    machine: MachineOptions,
  ): Promise<GpuReadings | undefined> {
    const host = await openHost(machine);
    if (discoverGpus(host).length === 0)
      return void journal.warn(`not recorded: GPU readings, as ${explainNoGpu(host).message}`);
    if (host.simulated) journal.warn('the GPU readings are simulated');
    return new GpuReadings(journal, config, machine);
  }

  private add({ gpus, monotonic_ms, simulated }: Frame): void {
    const { journal, pid, lacking } = this;
    for (const { index, metrics, unavailable } of gpus) {
      for (const metric of this.config.gpu) {
        for (const [field, name] of Object.entries(READINGS[metric]) as [FieldName, string][]) {
          const value = metrics[field];
          if (value !== null) lacking.delete(metric);
          else if (lacking.has(metric)) lacking.set(metric, unavailable[field] ?? 'the driver gives none');
          if (value === null || pid === undefined) continue;
          const label = `${simulated ? 'simulated ' : ''}GPU ${index} ${name}`;
          journal.reading(pid, label, unitOf(field), journal.timeOfMonotonic(monotonic_ms), Number(value));
        }
      }
    }
  }

  stop(): void {
    this.watch.stop();
    for (const reason of new Set(this.lacking.values())) {
      const metrics = [...this.lacking].filter(([, why]) => why === reason).map(([metric]) => metric);
      this.journal.warn(`not recorded: GPU ${metrics.join(', ')}, as ${reason}`);
    }
  }
}
