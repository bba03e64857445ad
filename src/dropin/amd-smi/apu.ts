// From 26.4, `metric` lists the members of an APU's table, versions 2.4 and 3.0, each as "apu_" and its name.
import type { Device } from '../device.js';
import { amount, type Tree, type Value } from './report.js';

/** For each section: its members, their unit, and how many of the table's units make one. */
const SECTIONS = {
  usage: [
    [/_activity$/, '%'],
    [/_(reads|writes)$/, 'MB/s'],
  ],
  power: [[/_power(_limit)?$/, 'W', 1000]],
  clock: [[/_frequency$|^current_\w+(clk|maxfreq)$/, 'MHz']],
  temperature: [[/temperature_/, 'C', 100]],
  fan: [[/^fan_pwm$/]],
  voltage: [
    [/_voltage$/, 'mV'],
    [/_current$/, 'mA'],
  ],
  throttle: [[/throttle_/], [/^time_filter/, 'us']],
} satisfies Record<string, Members[]>;

type Members = [names: RegExp, unit?: string, perUnit?: number];

/** A section's own keys, and after them an APU's. */
export const withApu =
  (section: keyof typeof SECTIONS, read: (device: Device) => Tree) =>
  (device: Device): Tree => {
    const tree = read(device);
    const { table } = device;
    if (table?.version !== '2.4' && table?.version !== '3.0') return tree;
    for (const [names, unit, perUnit = 1] of SECTIONS[section] as Members[]) {
      // Before 3.0, activity is in hundredths of a percent.
      const scale = unit === '%' && table.format === 2 ? 100 : perUnit;
      const show = (raw: number | null): Value => (unit && raw !== null ? amount(raw / scale, unit, 2) : raw);
      for (const name of table.names().filter((each) => names.test(each))) {
        const values = table.values(name).map(show);
        tree[`apu_${name}`] = values.length > 1 ? values : values[0];
      }
    }
    return tree;
  };
