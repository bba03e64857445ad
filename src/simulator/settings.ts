import { BUSY, type Driver, INVALID } from './driver.js';
import { PARTITION_COUNTS } from './models.js';

const MICRO = 1e6;
const PERFORMANCE_LEVELS = `auto low high manual perf_determinism profile_standard profile_min_sclk profile_min_mclk
  profile_peak`.split(/\s+/);

/** The files that can be written, with the checks that the driver makes. */
export function addSettings({ tree, gpu, path, sensors, set }: Driver, hwmon: string): void {
  const { model } = gpu;
  const choice = (file: string, name: string, initial: string, choices: readonly string[], needsIdle = false): void => {
    sensors(path, { [file]: () => gpu.setting(name) ?? initial });
    tree.put(`${path}/${file}`, {
      write(text) {
        if (!choices.includes(text.trim())) return INVALID;
        return needsIdle && gpu.jobs.length > 0 ? BUSY : set(name, text.trim());
      },
    });
  };
  choice('power_dpm_force_performance_level', 'performance_level', 'auto', PERFORMANCE_LEVELS);

  if (model.computePartition && model.memoryPartition) {
    const modes = { compute: Object.keys(PARTITION_COUNTS), memory: ['NPS1', 'NPS4'] };
    choice('current_compute_partition', 'compute_partition', model.computePartition, modes.compute, true);
    choice('current_memory_partition', 'memory_partition', model.memoryPartition, modes.memory, true);
    tree.putFiles(path, {
      available_compute_partition: modes.compute.join(', '),
      available_memory_partition: modes.memory.join(', '),
    });
  }

  if (model.kind === 'apu') return;
  const { min, standard, max } = model.capW;
  sensors(hwmon, {
    power1_cap: () => gpu.capW * MICRO,
    power1_cap_min: () => min * MICRO,
    power1_cap_default: () => standard * MICRO,
    power1_cap_max: () => max * MICRO,
  });
  tree.put(`${hwmon}/power1_cap`, {
    write(text) {
      // The driver drops fractions of a watt, and takes zero for the default.
      const watts = /^\d+\s*$/.test(text) ? Math.floor(Number(text) / MICRO) : Number.NaN;
      if (watts === 0) return set('power_cap_w', undefined);
      return watts >= min && watts <= max ? set('power_cap_w', String(watts)) : INVALID;
    },
  });
}
