import { InputError } from '../core/errors.js';

/** The variables in which launchers give a process its rank, the most specific first. */
const RANK_VARIABLES = [
  'RANK',
  'OMPI_COMM_WORLD_RANK',
  'PMIX_RANK',
  'PMI_RANK',
  'MV2_COMM_WORLD_RANK',
  'PALS_RANKID',
  'SLURM_PROCID',
];

/** The rank that an environment states. It is the only thing that is ever taken from one. */
export function rankFrom(valueOfVariable: (name: string) => string | undefined, custom = ''): number | undefined {
  const text = (custom ? [custom] : RANK_VARIABLES).map(valueOfVariable).find((value) => /^\d{1,9}$/.test(value ?? ''));
  return text === undefined ? undefined : Number(text);
}

const MAX_RANGE = 1_000_000;

/** "0,2-4" as 0, 2, 3 and 4. */
export function parseRanges(text: string): number[] {
  return text.split(',').flatMap((range) => {
    const [, first, last = first] = /^\s*(\d{1,15})(?:-(\d{1,15}))?\s*$/.exec(range) ?? [];
    const length = Number(last) - Number(first) + 1;
    if (!(length >= 1 && length <= MAX_RANGE))
      throw new InputError(`"${text}" is not a list of numbers`, 'Write it as 3, or 0,2-4.');
    return Array.from({ length }, (_, index) => Number(first) + index);
  });
}
