/// <reference types="node" preserve="true" />
export { type Inspection, type InspectOptions, inspect } from '../binary/inspect.js';
export type { Kernel } from '../binary/kernels.js';
export { matchTargets, type TargetMatch } from '../binary/target-id.js';
export { type Compatibility, compat } from './compat/evaluate.js';
export { compareReleases, type Difference, type Matrix, supportMatrix } from './compat/matrix.js';
export type { Combination, Verdict } from './compat/question.js';
export { type Diagnosis, type DoctorOptions, doctor } from './diagnose.js';
export { explain } from './explain/explain.js';
export { type InstallPlan, installPlan, type PlanRequest } from './plan/plan.js';
export type { Finding } from './rules/rule.js';
