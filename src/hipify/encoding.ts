import { InputError } from '../core/errors.js';

export interface SourceText {
  /** The text after the byte order mark. */
  text: string;
  /** A changed text in the file's own encoding, with its mark. */
  encode(text: string): Buffer;
}

const MARKS = [
  { mark: 'efbbbf', encoding: 'latin1', swapped: false },
  { mark: 'fffe', encoding: 'utf16le', swapped: false },
  { mark: 'feff', encoding: 'utf16le', swapped: true },
  { mark: '', encoding: 'latin1', swapped: false },
] as const;

/** Reads a byte as a character, so that UTF-8 and every other superset of ASCII come back as they were. */
export function decodeSource(bytes: Buffer, path: string): SourceText {
  const head = bytes.toString('hex', 0, 3);
  const { mark, encoding, swapped } = MARKS.find(({ mark }) => head.startsWith(mark)) ?? MARKS[3];
  const body = bytes.subarray(mark.length / 2);
  if (encoding === 'utf16le' && body.length % 2) throw new InputError(`${path} is UTF-16 that is cut off`);
  const inOrder = (units: Buffer): Buffer => (swapped ? Buffer.from(units).swap16() : units);
  const text = inOrder(body).toString(encoding);
  if (text.includes('\0')) throw new InputError(`${path} is not source code: it holds NUL bytes`);
  return {
    text,
    encode: (changed) => Buffer.concat([Buffer.from(mark, 'hex'), inOrder(Buffer.from(changed, encoding))]),
  };
}
