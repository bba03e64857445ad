import { printable } from '../../core/printable.js';
import type { Table } from '../../core/report.js';
import { formatCount, plural } from '../../core/units.js';
import type { LocatedFinding, PortReport } from '../../hipify/report.js';
import { FINDING_KINDS, type FindingKind } from '../../hipify/review/finding.js';
import { style, terminalWidth } from '../style.js';
import { wrap } from '../text.js';

export const findingsTable = ({ findings }: PortReport): Table<LocatedFinding> => ({
  columns: (['file', 'line', 'kind', 'name', 'message'] as const).map((key) => ({
    key,
    title: key,
    value: (finding) => finding[key],
  })),
  rows: findings,
});

/** A finding as a compiler would print it, so that editors can jump to it. */
export const findingLine = ({ file, line, kind, name, message }: LocatedFinding, level = ''): string =>
  printable(`${file}:${line}: ${level}${FINDING_KINDS[kind].title}: ${name}: ${message}`);

function verdict({ summary, findings }: PortReport): string[] {
  const { file_count: files, flagged_file_count: flagged, translated_percent: percent } = summary;
  const where = files === 1 ? '' : `, in ${formatCount(flagged)} of ${plural(files, 'file')}`;
  const need = `${plural(findings.length, 'place needs', 'places need')} a person${where}.`;
  const uses = plural(summary.translated_count + summary.finding_counts.unsupported_api, 'use');
  const scope = `${plural(summary.line_count, 'line')} ${summary.line_count === 1 ? 'has' : 'have'}`;
  return [
    findings.length > 0 ? style.yellow(need) : style.green('Found nothing that needs a person.'),
    percent === null
      ? `${scope} no use of CUDA's API.`
      : `${scope} ${uses} of CUDA's API, and ${percent}% of them translate to HIP.`,
  ];
}

function kindLines({ summary }: PortReport): string[] {
  const kinds = Object.entries(summary.finding_counts).filter(([, count]) => count > 0);
  return kinds.flatMap(([kind, count]) => {
    const { title, advice } = FINDING_KINDS[kind as FindingKind];
    const head = `${formatCount(count).padStart(6)}  ${title.padEnd(18)}  `;
    const lines = wrap(advice, Math.max(20, terminalWidth() - head.length));
    return lines.map((line, index) => (index ? ' '.repeat(head.length) : head) + style.dim(line));
  });
}

export function reportLines(report: PortReport): string[] {
  if (report.findings.length === 0) return verdict(report);
  return [...verdict(report), '', ...kindLines(report), '', ...report.findings.map((finding) => findingLine(finding))];
}
