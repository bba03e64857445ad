import { InputError } from '../../core/errors.js';

/** Refuses what would otherwise be passed over in silence: a misspelt option, or a comparator where options belong. */
export function requireOptions(name: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || !options) throw new InputError(`${name} takes options as { ${known.join(', ')} }`);
  for (const key in options) {
    if (!known.includes(key)) throw new InputError(`${name} has no option ${key}; it has ${known.join(', ')}`);
  }
}
