import * as v from 'valibot';
import { errorCause, GfxkitError, InputError } from '../core/errors.js';
import { formatBytes, parseMilliseconds } from '../core/units.js';

export interface Address {
  host: string;
  port: number;
}

const BYTES: Record<string, number> = { '': 1, k: 1e3, m: 1e6, g: 1e9, ki: 2 ** 10, mi: 2 ** 20, gi: 2 ** 30 };

function parseBytes(text: string): number {
  const match = /^(\d+\.?\d*) ?([kmg]i?)?b?$/.exec(text.trim().toLowerCase());
  if (!match) throw new InputError(`"${text}" is not a size`, 'Write it as 500MB or 2GiB.');
  return Math.round(Number(match[1]) * (BYTES[match[2] ?? ''] ?? 1));
}

/** "9401", ":9401", "0.0.0.0:9401" or "[::]:9401". Without a host it is loopback. */
function parseAddress(text: string): Address {
  const match = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]*)):)?(\d{1,5})$/i.exec(text.trim());
  if (!match || Number(match[3]) > 65_535)
    throw new InputError(`"${text}" is not an address`, 'Write it as HOST:PORT.');
  return { host: match[1] || match[2] || '127.0.0.1', port: Number(match[3]) };
}

export const formatAddress = ({ host, port }: Address): string => `${host.includes(':') ? `[${host}]` : host}:${port}`;

/** A text or a number, through a parser whose complaint becomes the schema's. */
const parsed = <T>(parse: (text: string) => T) =>
  v.pipe(
    v.union([v.string(), v.number()], 'expected a text or a number'),
    v.rawTransform<string | number, T>(({ dataset, addIssue, NEVER }) => {
      try {
        return parse(String(dataset.value));
      } catch (error) {
        addIssue({ message: error instanceof GfxkitError ? `${error.message}. ${error.hint}` : errorCause(error) });
        return NEVER;
      }
    }),
  );

export const address = parsed(parseAddress);

/** "250ms" or "30d" in milliseconds, within bounds that are written the same way. */
export const duration = (least: string, most: string) =>
  v.pipe(
    parsed(parseMilliseconds),
    v.minValue(parseMilliseconds(least), `it must be at least ${least}`),
    v.maxValue(parseMilliseconds(most), `it must be at most ${most}`),
  );

export const size = (leastBytes: number) =>
  v.pipe(parsed(parseBytes), v.minValue(leastBytes, `it must be at least ${formatBytes(leastBytes)}`));

export const path = v.pipe(v.string(), v.nonEmpty('expected a path'));

export const httpUrl = v.pipe(
  v.string(),
  v.check((text) => /^https?:\/\//i.test(text) && URL.canParse(text), 'expected an http or https URL'),
);

export const httpHeaders = v.optional(
  v.record(v.pipe(v.string(), v.regex(/^[\w-]+$/)), v.pipe(v.string(), v.regex(/^[ -~]*$/, 'expected ASCII text'))),
  {},
);

/** A group of settings. It may be left out or empty, and a key that it does not know is an error. */
export const section = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.pipe(v.nullish(v.unknown(), {}), v.strictObject(entries));

/** The first thing wrong with a config or a request, and where. */
function describeIssue(issue: v.BaseIssue<unknown>): string {
  const where = v.getDotPath(issue);
  if (issue.type === 'strict_object' && issue.expected === 'never') return `there is no setting "${where}"`;
  if (issue.type === 'strict_object' && issue.received === 'undefined') return `"${where}" is missing`;
  const cause = issue.message.replace(/^Invalid type: E/, 'e').slice(0, 300);
  return where ? `${where}: ${cause}` : cause;
}

export function parseOrExplain<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  source?: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  throw new InputError(`${source ? `${source}: ` : ''}${describeIssue(result.issues[0])}`);
}
