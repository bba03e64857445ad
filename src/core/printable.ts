// Control characters start escape sequences, and the bidirectional marks reorder what follows them.
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Users' text (a process or kernel name) made safe for a terminal, on one line. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => ('\t\n\r'.includes(character) ? ' ' : '\ufffd'));
