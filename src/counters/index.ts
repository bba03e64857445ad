/// <reference types="node" preserve="true" />
export { GfxkitError, InputError, MachineError } from '../core/errors.js';
export { type AnalyzeOptions, analyze } from './analyze.js';
export { type Dispatch, type DispatchReader, type MetricColumn, readDispatches } from './dispatches.js';
export { type Explanation, explainMetric, listMetrics } from './explain.js';
export type { Gpu } from './gpu.js';
export type { MetricDefinition } from './metrics/definitions.js';
export type { Normalization } from './metrics/resolve.js';
export type { CounterPlan } from './profile/plan.js';
export {
  type ProfileOptions,
  type ProfilePlan,
  type ProfilePlanOptions,
  planProfile,
  profile,
} from './profile/profile.js';
export type * from './report.js';
export { type RooflinePlot, rooflinePlots } from './roofline-plot.js';
export { rooflineSvg } from './roofline-svg.js';
export type { WorkloadOptions } from './session.js';
