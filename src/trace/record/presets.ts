import balanced from './presets/balanced.json' with { type: 'json' };
import detailed from './presets/detailed.json' with { type: 'json' };
import profileMpi from './presets/profile-mpi.json' with { type: 'json' };
import profileOnly from './presets/profile-only.json' with { type: 'json' };
import runtimeTrace from './presets/runtime-trace.json' with { type: 'json' };
import sysTrace from './presets/sys-trace.json' with { type: 'json' };
import traceGpu from './presets/trace-gpu.json' with { type: 'json' };
import traceHpc from './presets/trace-hpc.json' with { type: 'json' };
import traceHwCounters from './presets/trace-hw-counters.json' with { type: 'json' };
import traceOpenmp from './presets/trace-openmp.json' with { type: 'json' };
import traceUnifiedMemory from './presets/trace-unified-memory.json' with { type: 'json' };
import workloadTrace from './presets/workload-trace.json' with { type: 'json' };

/** Named as those of rocprof-sys are. The first is the default. */
export const PRESETS: readonly { name: string; description: string }[] = [
  balanced,
  detailed,
  profileOnly,
  profileMpi,
  runtimeTrace,
  sysTrace,
  traceGpu,
  traceHpc,
  traceHwCounters,
  traceOpenmp,
  traceUnifiedMemory,
  workloadTrace,
];
