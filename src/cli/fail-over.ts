import { InvalidArgumentError, Option } from 'commander';

/** "5%" or "5" as 5. */
function parsePercent(text: string): number {
  const match = /^(\d+\.?\d*|\.\d+) ?%?$/.exec(text.trim());
  if (!match) throw new InvalidArgumentError('Write a percentage, such as 5% or 0.5%.');
  return Number(match[1]);
}

/** `--fail-over 5%`, which lands in `options.failOver` as 5. */
export const failOverOption = (description: string): Option =>
  new Option('--fail-over <percent>', description).argParser(parsePercent);
