// pp_od_clk_voltage and the files under gpu_od/, from Linux, pm/amdgpu_pm.c: named tables, then OD_RANGE.

export interface OverdriveRow {
  index: number;
  /** A clock and perhaps its voltage, or a temperature and a fan speed. */
  values: number[];
}

export interface Overdrive {
  /** By heading: OD_SCLK, OD_MCLK, OD_VDDC_CURVE, OD_FAN_CURVE. */
  tables: Map<string, OverdriveRow[]>;
  /** What may be written: SCLK, MCLK, VDDC, "FAN_CURVE(fan speed)". */
  ranges: Map<string, [min: number, max: number]>;
}

const numbersIn = (text: string): number[] => text.match(/-?\d{1,9}/g)?.map(Number) ?? [];

export function parseOverdrive(text: string): Overdrive | undefined {
  const overdrive: Overdrive = { tables: new Map(), ranges: new Map() };
  let heading = '';
  // Some drivers pad each table with NUL bytes.
  for (const line of text.split(/[\n\0]+/)) {
    const colon = line.indexOf(':');
    if (colon < 0) continue;
    const label = line.slice(0, colon).trim();
    const values = numbersIn(line.slice(colon + 1));
    const [min, max] = values;
    if (min === undefined) heading = label;
    else if (heading === 'OD_RANGE' && max !== undefined) overdrive.ranges.set(label, [min, max]);
    else if (/^\d{1,3}$/.test(label)) {
      overdrive.tables.set(heading, [...(overdrive.tables.get(heading) ?? []), { index: Number(label), values }]);
    }
  }
  return overdrive.tables.size + overdrive.ranges.size > 0 ? overdrive : undefined;
}

/** The lowest and highest clock that are set now. Some chips list only the highest. */
export function clockLimits(overdrive: Overdrive, clock: string): { min?: number; max?: number } {
  const rows = overdrive.tables.get(`OD_${clock.toUpperCase()}`);
  return { min: rows?.find(({ index }) => index === 0)?.values[0], max: rows?.at(-1)?.values[0] };
}

/** RDNA 4's offset to its graphics clock. The first drivers for it list two rows, which is not what they apply. */
export function parseClockOffset(text: string): number | undefined {
  const mhz = /OD_SCLK_OFFSET:\s+(-?\d{1,9})Mhz/i.exec(text)?.[1];
  return mhz === undefined ? undefined : Number(mhz);
}
