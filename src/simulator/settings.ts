import { BUSY, type Driver, INVALID } from './driver.js';
import { PARTITION_COUNTS } from './models.js';
import { CLOCK_LIMITS, FORCED_CLOCKS } from './overdrive.js';
import { times } from './tables.js';

const MICRO = 1e6;
const PERFORMANCE_LEVELS = `auto low high manual perf_determinism profile_standard profile_min_sclk profile_min_mclk
  profile_peak`.split(/\s+/);

const PROFILES = ['BOOTUP_DEFAULT', '3D_FULL_SCREEN', 'POWER_SAVING', 'VIDEO', 'VR', 'COMPUTE', 'CUSTOM'];
const POLICIES = {
  soc_pstate: ['soc_pstate_default', 'soc_pstate_0', 'soc_pstate_1', 'soc_pstate_2'],
  xgmi_plpd: ['plpd_disallow', 'plpd_default', 'plpd_optimized'],
};
const CARVEOUTS = ['Minimum (512 MB)', '(4 GB)', '(16 GB)', 'Medium (32 GB)', 'High (64 GB)', '(96 GB)'];

/** A file that lists options with a star on the current one, and takes an option's number. */
function addMenu(driver: Driver, file: string, options: string[], row: (at: number, option: string) => string): void {
  const { tree, gpu, path, sensors, set } = driver;
  const current = Number(
    gpu.setting(file) ??
      Math.max(
        0,
        options.findIndex((option) => /_default$/i.test(option)),
      ),
  );
  sensors(path, {
    [file]: () => options.map((option, at) => row(at, `${option}${at === current ? '*' : ''}`)).join('\n'),
  });
  tree.put(`${path}/${file}`, { write: (text) => (options[Number(text)] ? set(file, text.trim()) : INVALID) });
}

/** What belongs to the machine is kept with its first GPU. */
function addGtt({ tree, gpu, set }: Driver): void {
  const { gttBytes } = gpu.model;
  const stored = gpu.setting('modprobe');
  const [name, text] = stored ? (JSON.parse(stored) as string[]) : [];
  tree.putFiles('/sys/module/ttm/parameters', { pages_limit: gttBytes / 4096 });
  tree.putFiles('/proc', { meminfo: `MemTotal: ${(2 * gttBytes) / 1024} kB` });
  tree.put('/etc/modprobe.d', {
    children: new Set(),
    replace: (file, content) => set('modprobe', content && JSON.stringify([file, content])),
  });
  if (name) tree.put(`/etc/modprobe.d/${name}`, { content: text });
}

function addMaintenance(driver: Driver): void {
  const { tree, gpu, path, sensors, set, recover } = driver;
  const isolation = gpu.setting('isolation') ?? '0';
  sensors(path, { enforce_isolation: () => times(gpu.partitions, () => isolation).join(' ') });
  tree.put(`${path}/enforce_isolation`, {
    write: (text) => (text.trim().split(' ').length === gpu.partitions ? set('isolation', text[0]) : INVALID),
  });
  tree.put(`${path}/run_cleaner_shader`, { write: (text) => (Number(text) < gpu.partitions ? undefined : INVALID) });
  tree.putFiles(`/sys/kernel/debug/dri/${gpu.renderMinor(0) - 128}`, {
    amdgpu_gpu_recover() {
      recover();
      return 0;
    },
  });
  if (gpu.index === 0) addGtt(driver);
}

/** The files that can be written, with the checks that the driver makes. */
export function addSettings(driver: Driver, hwmon: string): void {
  const { tree, gpu, path, sensors, set } = driver;
  const { model } = gpu;
  const choice = (file: string, name: string, initial: string, choices: readonly string[], needsIdle = false): void => {
    sensors(path, { [file]: () => gpu.setting(name) ?? initial });
    tree.put(`${path}/${file}`, {
      write(text) {
        if (!choices.includes(text.trim())) return INVALID;
        // A Radeon keeps its limits at every level.
        const dropped = [...FORCED_CLOCKS, ...(model.kind === 'radeon' ? [] : CLOCK_LIMITS)];
        if (text.trim() === 'auto') for (const setting of dropped) set(setting, undefined);
        return needsIdle && gpu.jobs.length > 0 && text.trim() !== (gpu.setting(name) ?? initial)
          ? BUSY
          : set(name, text.trim());
      },
    });
  };
  choice('power_dpm_force_performance_level', 'performance_level', 'auto', PERFORMANCE_LEVELS);
  addMaintenance(driver);
  if (model.kind === 'radeon') addMenu(driver, 'pp_power_profile_mode', PROFILES, (at, name) => ` ${at} ${name}:`);
  for (const [policy, options] of model.kind === 'instinct' ? Object.entries(POLICIES) : []) {
    addMenu(driver, `pm_policy/${policy}`, options, (at, name) => `${at} : ${name}`);
  }

  if (model.computePartition && model.memoryPartition) {
    const modes = { compute: Object.keys(PARTITION_COUNTS), memory: ['NPS1', 'NPS4'] };
    choice('current_compute_partition', 'compute_partition', model.computePartition, modes.compute, true);
    choice('current_memory_partition', 'memory_partition', model.memoryPartition, modes.memory, true);
    tree.putFiles(path, {
      available_compute_partition: modes.compute.join(', '),
      available_memory_partition: modes.memory.join(', '),
    });
  }

  if (model.kind === 'apu') {
    tree.putFiles(path, { 'uma/carveout_options': CARVEOUTS.map((name, at) => `${at}: ${name}`).join('\n') });
    choice('uma/carveout', 'carveout', '3', Object.keys(CARVEOUTS));
    return;
  }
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
