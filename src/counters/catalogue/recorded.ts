import type { MetricDefinition } from '../metrics/definitions.js';

/** The figures that rocprofv3 derives by itself, from its counter_defs.yaml: each one's unit and meaning. */
const DERIVED: Record<string, [unit: string, meaning: string]> = {
  FETCH_SIZE: ['KiB', 'What the L2 read from memory.'],
  WRITE_SIZE: ['KiB', 'What the L2 wrote to memory.'],
  L2CACHEHIT: ['%', 'Share of L2 lookups that hit.'],
  GPUBUSY: ['%', 'Share of cycles in which any part of the GPU worked.'],
  VALUBUSY: ['%', 'Share of cycles in which the vector units worked.'],
  SALUBUSY: ['%', 'Share of cycles in which the scalar unit worked.'],
  VALUUTILIZATION: ['%', 'Share of lanes at work in the average vector instruction.'],
  MEMUNITBUSY: ['%', 'Share of cycles in which the busiest address unit worked or was stalled.'],
  MEMUNITSTALLED: ['%', 'Share of cycles in which the vector L1 held back data to write.'],
  WRITEUNITSTALLED: ['%', 'Share of cycles in which the L2 could not send a write out.'],
  LDSBANKCONFLICT: ['%', "Time lost to LDS bank conflicts: of all cycles on CDNA, and of the LDS's own on RDNA."],
  ALUSTALLEDBYLDS: ['%', 'Share of cycles in which a wave waited to issue an LDS instruction.'],
  OCCUPANCYPERCENT: ['%', "Share of the GPU's wave slots in use."],
  WAVEFRONTS: ['waves', 'Waves launched.'],
  VALUINSTS: ['instructions per wave', 'Vector arithmetic.'],
  SALUINSTS: ['instructions per wave', 'Scalar arithmetic.'],
  SFETCHINSTS: ['instructions per wave', 'Scalar loads.'],
  LDSINSTS: ['instructions per wave', 'LDS accesses.'],
};

export const RECORDED_TABLE = '40.1';

/** A metric for each counter as it was recorded. `counters` maps canonical names to the file's spelling. */
export function recordedMetrics(counters: ReadonlyMap<string, string>): MetricDefinition[] {
  return [...counters]
    .filter(([name]) => /^[A-Z]\w*(\[\d+\])?$/.test(name))
    .map(([name, spelling], position) => {
      const [unit = '', meaning = 'The counter as recorded, for one dispatch.'] = DERIVED[name] ?? [];
      const table = { table_id: RECORDED_TABLE, table: 'Recorded counters' };
      return {
        id: `${RECORDED_TABLE}.${position}`,
        ...table,
        metric: spelling,
        unit,
        formula: name,
        peak_formula: null,
        meaning,
      };
    });
}
