import { errorCause, InputError } from '../core/errors.js';
import type { AnalyzeOptions } from '../counters/analyze.js';
import type { Normalization } from '../counters/metrics/resolve.js';
import type { CounterReport } from '../counters/report.js';
import { rooflineSvg } from '../counters/roofline-svg.js';
import { csvLine, toCsv } from '../io/csv-writer.js';
import { writeAtomically } from '../io/write-atomically.js';
import { comparisonLines, kernelChangeTable, metricChangeTable, verdict } from '../terminal/counters/comparison.js';
import { heading } from '../terminal/counters/format.js';
import { hotspotLines, hotspotTable } from '../terminal/counters/hotspots.js';
import { memoryChartLines } from '../terminal/counters/memory-chart.js';
import { kernelHeading, metricLines } from '../terminal/counters/metrics.js';
import { contextLine, gpuLines, kernelTable, overviewLines } from '../terminal/counters/overview.js';
import { rooflineLines, rooflineTable } from '../terminal/counters/roofline.js';
import { note, print, printLines, warn } from '../terminal/print.js';
import { tableLines } from '../terminal/table.js';
import { printDispatchList } from './analyze-lookups.js';
import { type FormatOptions, formatOf, printJson } from './output.js';

export interface Options extends FormatOptions {
  path?: string[];
  kernel?: string[];
  dispatch?: string[];
  gpu?: string[];
  gpuId?: string[];
  block?: string[];
  all?: boolean;
  normalUnit?: Normalization;
  quantiles?: boolean;
  percentiles?: number[];
  perDispatch?: boolean;
  roofline?: boolean;
  svg?: string;
  force?: boolean;
  memoryChart?: boolean;
  listStats?: boolean;
  listMetrics?: string | true;
  explain?: string;
  metrics?: string;
  baseline?: string;
  failOver?: number;
  chip?: string;
  top?: number;
}

/** How much each view shows unless --top or a kernel filter says otherwise. */
const SHOWN = { changes: 15, rooflines: 10, charts: 1, hotspots: 7 };

export function writeSvg(path: string, report: CounterReport): void {
  try {
    writeAtomically(path, rooflineSvg(report));
  } catch (error) {
    throw new InputError(`cannot write ${path}: ${errorCause(error)}`);
  }
}

function printMetricsCsv({ kernels, quantile_percents }: CounterReport): void {
  const columns = ['kernel', 'table_id', 'metric', 'series', 'avg', 'min', 'max', 'unit', 'peak', 'percent_of_peak'];
  print(csvLine([...columns, ...quantile_percents.map((percent) => `p${percent}`)]));
  // Every kernel has the same metrics, so their texts are escaped once.
  const labels = (kernels[0]?.metrics ?? []).map(({ table_id, metric, series, unit, peak }) =>
    [csvLine([table_id, metric, series]), csvLine([unit, peak])].map((cells) => cells.trimEnd()),
  );
  for (const { name, metrics, impossible, short_name } of kernels) {
    const kernel = csvLine([name]).trimEnd();
    const rows = metrics.map(({ avg, min, max, percent_of_peak, quantiles = [] }, place) => {
      const [subject, scale] = labels[place] ?? [];
      return `${[kernel, subject, avg, min, max, scale, percent_of_peak, ...quantiles].join()}\n`;
    });
    print(rows.join(''));
    // The columns are fixed, so the flags go beside them.
    const flags = impossible.map(({ id, metric, reason }) => `${id} ${metric} (${reason})`);
    if (flags.length > 0) warn(`impossible in ${short_name}: ${flags.join(', ')}`);
  }
}

function printCsv(report: CounterReport, options: Options): void {
  const { baseline, definitions, kernels, hotspots } = report;
  if (baseline) print(definitions.length > 0 ? toCsv(metricChangeTable(baseline)) : toCsv(kernelChangeTable(baseline)));
  else if (kernels.length === 0 && hotspots.length > 0) print(toCsv(hotspotTable(hotspots)));
  else if (options.roofline) print(toCsv(rooflineTable(report)));
  else if (definitions.length > 0 || options.all) printMetricsCsv(report);
  else print(hotspots.length > 0 && options.block ? toCsv(hotspotTable(hotspots)) : toCsv(kernelTable(kernels)));
}

function printText(report: CounterReport, options: Options): void {
  const { kernels, hotspots, baseline, definitions } = report;
  const { top, all, block = [] } = options;
  const limit = (usual: number): number => top ?? (all || options.kernel ? Number.POSITIVE_INFINITY : usual);
  const asked = (...names: string[]): boolean => block.some((name) => names.includes(name.toLowerCase()));
  const roofline = options.roofline || all || asked('4', 'roof', 'roofline');
  const chart = options.memoryChart || all || asked('3', 'memchart');
  const detailed = roofline || chart || definitions.length > 0 || block.length > 0;

  if (baseline) printLines(comparisonLines(baseline, limit(SHOWN.changes)));
  else if (kernels.length > 0 && detailed && !all) printLines([contextLine(report)]);
  else if (kernels.length > 0 || hotspots.length === 0) printLines(overviewLines(report, all ? limit(0) : top));
  if (asked('0', '0.1', 'topstats')) printLines(['', ...tableLines(kernelTable(kernels))]);
  if (asked('1', '1.1', 'sysinfo')) printLines(gpuLines(report));
  if (roofline && kernels.length > 0)
    printLines(rooflineLines({ ...report, kernels: kernels.slice(0, limit(SHOWN.rooflines)) }));
  const metrics = definitions.length > 0 && !baseline;
  for (const kernel of kernels.slice(0, metrics ? top : chart ? limit(SHOWN.charts) : 0)) {
    printLines([
      ...kernelHeading(kernel),
      ...(chart ? memoryChartLines(kernel.memory_chart) : []),
      ...(metrics ? metricLines(kernel, report) : []),
    ]);
  }
  if (detailed && !all && !asked('21', '21.1', 'pc_sampling') && kernels.length > 0) return;
  const each = top ?? Math.max(3, Math.floor(SHOWN.hotspots / hotspots.length));
  printLines(
    hotspots.flatMap((profile) => hotspotLines(profile, all ? limit(0) : each)).slice(kernels.length > 0 ? 0 : 1),
  );
}

export async function printReport(report: CounterReport, options: Options, settings: AnalyzeOptions): Promise<void> {
  const format = formatOf(options);
  if (format === 'json') printJson(report);
  else if (format === 'csv') printCsv(report, options);
  else if (options.listStats) {
    printLines([contextLine(report), '', ...tableLines(kernelTable(report.kernels)), ...heading('Dispatches')]);
    await printDispatchList(report, settings, options.top);
  } else printText(report, options);
  for (const warning of report.warnings) warn(warning);
  if (format !== 'text' && report.baseline?.regressions) note(verdict(report.baseline));
}
