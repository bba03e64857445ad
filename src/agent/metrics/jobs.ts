import type { Agent } from '../agent.js';
import { type GpuFigures, gpuFigures } from '../jobs/report.js';
import type { JobGpu } from '../jobs/state.js';
import { type Collector, counter, type Family, gauge, Labels } from './sink.js';

const INFO = gauge('gfxkit_gpu_job_info', 'A job or pod that holds this GPU now. Always 1.');

/** These stay for a while after the job's end, so that a last scrape gets the final figures. */
const FIGURES: [Family, (figures: GpuFigures, durationS: number) => number | null][] = [
  [counter('gfxkit_job_duration_seconds_total', 'Time that the job has held this GPU.'), (_, durationS) => durationS],
  [counter('gfxkit_job_energy_joules_total', 'Energy that this GPU used during the job.'), (it) => it.energy_j],
  [counter('gfxkit_job_shared_seconds_total', 'Time that the job shared this GPU.'), (it) => it.shared_s],
  [counter('gfxkit_job_idle_seconds_total', 'Time that this GPU was idle during the job.'), (it) => it.idle_s],
  [counter('gfxkit_job_throttled_seconds_total', 'Time that a limit held back the job.'), (it) => it.throttled_s],
  [counter('gfxkit_job_gap_seconds_total', 'Time of the job without samples of this GPU.'), (it) => it.gap_s],
  [
    counter('gfxkit_job_ecc_correctable_total', 'Errors that ECC corrected during the job.'),
    (it) => it.ecc_correctable,
  ],
  [counter('gfxkit_job_ecc_uncorrectable_total', 'Uncorrectable errors during the job.'), (it) => it.ecc_uncorrectable],
  [
    gauge('gfxkit_job_gpu_share_ratio', "The job's partitions as a share of this GPU."),
    (it, durationS) => (durationS > 0 ? Number(((it.gpu_hours * 3600) / durationS).toFixed(6)) : null),
  ],
  [gauge('gfxkit_job_vram_peak_bytes', 'The most video memory in use during the job.'), (it) => it.vram_peak_bytes],
  [
    gauge('gfxkit_job_gfx_activity_ratio', 'Mean activity of this GPU during the job.'),
    ({ gfx_activity_percent }) => gfx_activity_percent && gfx_activity_percent.mean / 100,
  ],
];

export function jobCollector(agent: Agent): Collector {
  const kept = new WeakMap<JobGpu, { labels: Labels; info: Labels }>();
  return (sink) => {
    const rows = agent.jobs.recent().flatMap((job) =>
      job.gpus.map((gpu) => {
        let made = kept.get(gpu);
        if (!made) {
          const { user, partition, cluster, pod, namespace, container } = job.labels;
          const own = { gpu: gpu.index, bdf: gpu.bdf, job_id: job.id };
          const more = { job_user: user, job_partition: partition, job_cluster: cluster, pod, namespace, container };
          made = { labels: new Labels(own), info: new Labels({ ...own, partitions: gpu.partitions?.join(), ...more }) };
          kept.set(gpu, made);
        }
        return { job, ...made, figures: gpuFigures(job, gpu) };
      }),
    );
    for (const { job, info } of rows) if (job.endedMs === null) sink.add(INFO, info, 1);
    for (const [family, pick] of FIGURES) {
      for (const { job, labels, figures } of rows) sink.add(family, labels, pick(figures, job.seconds));
    }
  };
}
