import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../core/errors.js';
import { decodeSource } from './encoding.js';
import { type Input, type OnSkip, readSource, STDIN } from './inputs.js';
import { type Review, review } from './review/review.js';
import { tokenize } from './tokens.js';
import { type Rename, type TranslateOptions, translate } from './translate.js';

/** What is known of a file once its bytes are gone. */
export interface FileFacts extends Review {
  path: string;
  lines: number;
  changed: boolean;
  addedInclude: boolean;
  renames: Rename[];
}

export interface PortedFile {
  input: Input;
  before: Buffer;
  after: Buffer;
  facts: FileFacts;
}

type PortOptions = Pick<TranslateOptions, 'inText' | 'alwaysInclude'>;

function countLines(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

function portFile(input: Input, options: PortOptions): PortedFile {
  const path = input.path === STDIN ? '<stdin>' : input.path;
  const before = readSource(input.path);
  const source = decodeSource(before, path);
  const tokens = tokenize(source.text);
  const hasHeader = (header: string) => input.path !== STDIN && existsSync(join(dirname(path), header));
  const { text, renames, addedInclude } = translate(tokens, { ...options, path, hasHeader });
  const changed = addedInclude || renames.length > 0;
  const facts = { path, lines: countLines(source.text), changed, addedInclude, renames, ...review(tokens) };
  // A slice of a string keeps the whole of it alive, and a copy through JSON holds no slices.
  return { input, before, after: changed ? source.encode(text) : before, facts: JSON.parse(JSON.stringify(facts)) };
}

/** Translates and reviews the sources one by one. A folder's unreadable source is skipped; a named one is an error. */
export function* portFiles(inputs: readonly Input[], options: PortOptions, onSkip: OnSkip): Generator<PortedFile> {
  for (const input of inputs.filter(({ type }) => type === 'source')) {
    let ported: PortedFile;
    try {
      ported = portFile(input, options);
    } catch (error) {
      if (input.named || !(error instanceof InputError)) throw error;
      onSkip(error.message);
      continue;
    }
    yield ported;
  }
}
