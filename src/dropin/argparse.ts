// AMD's programs parse with Python's argparse. Scripts rely on its ways: a long flag cut short, short flags run
// together, and flags that take a fixed number of words.

/** By the flag's names, such as "-g --gpu". Its first long name, without dashes, is its key. */
export type Flags = Record<string, Flag>;

export interface Flag {
  help?: string;
  /** Its values as the help shows them: "MIN MAX", "[ONE]", "SOME ..." or "[ANY ...]". */
  takes?: string;
}

export class UsageError extends Error {
  constructor(
    readonly kind: 'unknown' | 'missing' | 'invalid',
    /** The flag or value at fault. */
    readonly word: string,
  ) {
    super(
      `${{ unknown: 'unrecognized argument', missing: 'a value is missing after', invalid: 'invalid value' }[kind]}: ${word}`,
    );
  }
}

export const keyOf = (names: string): string => /--(\S+)/.exec(names)?.[1] ?? names;

const isFlag = (word: string | undefined): boolean => word !== undefined && /^-[^\d.]/.test(word);

function counts(takes = ''): [least: number, most: number] {
  const wordsIn = (text: string): number => text.match(/\w[\w|%]*|%/g)?.length ?? 0;
  return [wordsIn(takes.replace(/\[.*/, '')), takes.includes('...') ? Number.POSITIVE_INFINITY : wordsIn(takes)];
}

/** The values of each flag that was given, by its key. */
export type Given = ReadonlyMap<string, string[]>;

export function parseArguments(typed: readonly string[], flags: Flags): Given {
  const byName = new Map(Object.keys(flags).flatMap((names) => names.split(' ').map((name) => [name, names] as const)));
  const lookUp = (name: string): string => {
    const longer = (): string[] => [
      ...new Set([...byName].filter(([each]) => each.startsWith(name)).map(([, names]) => names)),
    ];
    const found = byName.get(name) ?? (name.length > 2 && longer().length === 1 ? longer()[0] : undefined);
    if (found === undefined) throw new UsageError('unknown', name);
    return found;
  };
  const given = new Map<string, string[]>();
  const words = [...typed];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (!isFlag(word)) throw new UsageError('unknown', word);
    const isLong = word.startsWith('--');
    const [, name = '', attached = ''] = (isLong ? /^([^=]*)=?(.*)/s : /^(..)=?(.*)/s).exec(word) ?? [];
    const names = lookUp(isLong ? name.toLowerCase() : name);
    const [least, most] = counts(flags[names]?.takes);
    const values = attached && most > 0 ? [attached] : [];
    if (attached && most === 0) {
      if (isLong) throw new UsageError('unknown', word);
      words.unshift(`-${attached}`);
    }
    while (!attached && values.length < most && words.length > 0 && !isFlag(words[0])) values.push(words.shift() ?? '');
    if (values.length < least) throw new UsageError('missing', name);
    const key = keyOf(names);
    given.set(key, most === Number.POSITIVE_INFINITY ? [...(given.get(key) ?? []), ...values] : values);
  }
  return given;
}

/** A whole number, in decimal or after "0x". */
export function integer(word: string | undefined): number {
  if (!/^(\d{1,12}|0x[\da-f]{1,8})$/i.test(word ?? '')) throw new UsageError('invalid', word ?? '');
  return Number(word);
}

/** One of a table's names, in any letter case. */
export function choice<T>(word: string | undefined, table: Record<string, T>): T {
  const found = Object.entries(table).find(([name]) => name.toLowerCase() === word?.toLowerCase());
  if (!found) throw new UsageError('invalid', `${word} (choose from ${Object.keys(table).join(', ')})`);
  return found[1];
}

/** A flag without help is left out. */
export function helpLines(flags: Flags): string[] {
  return Object.entries(flags).flatMap(([names, { takes, help }]) =>
    help ? `  ${`${names.replaceAll(' ', ', ')} ${takes ?? ''}`.padEnd(42)} ${help}` : [],
  );
}
