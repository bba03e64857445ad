/// <reference types="node" preserve="true" />
// The library entry `gfxkit/trace`.
export type { CollectiveReport, CollectiveRow, RankWait } from './analyze/collectives.js';
export type { CriticalPath } from './analyze/critical-path.js';
export type { EfficiencyRow } from './analyze/efficiency.js';
export type { Finding } from './analyze/findings.js';
export type { GpuTime } from './analyze/gpu-time.js';
export { type Gap, IDLE_CAUSES, type IdleCause, type IdleReport, type LaunchRow } from './analyze/idle.js';
export { type KernelCategory, kernelCategory } from './analyze/kernel-category.js';
export type { KernelReport, KernelRow, OperatorRow } from './analyze/kernels.js';
export { Links, NONE } from './analyze/links.js';
export type { Moment } from './analyze/totals.js';
export { type Change, diffTraces, regressionsOver, type TraceDiff } from './diff.js';
export { EXPORT_FORMATS, type ExportFormat, type ExportOptions, exportTrace } from './export.js';
export { type LoadOptions, loadTrace } from './load.js';
export type { Counter, Detail, EventColumns, Events, Gpu, KindName, Process, Trace, Track } from './model.js';
export { KIND_NAMES, Kind, nameOf, parseDetail, trackOf } from './model.js';
export { QUERY_TABLES, type QueryResult, queryTrace } from './query.js';
export { loadPreset, type RecordConfig } from './record/config.js';
export { type Recording, type RecordRequest, record } from './record/recorder.js';
export { type Filter, selectTrace } from './select.js';
export { type Summary, type SummaryOptions, summarize } from './summary.js';
