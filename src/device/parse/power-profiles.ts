export interface PowerProfile {
  index: number;
  name: string;
  current: boolean;
}

/**
 * The profiles in `pp_power_profile_mode`. Each chip lays the file out in its own way, a row or a column to a profile,
 * but all write a number, a name in capitals and a star on the current one.
 */
export function parsePowerProfiles(text: string): PowerProfile[] | undefined {
  const profiles = [...text.matchAll(/(?<=^|\s)(\d{1,2}) {1,16}(\d?[A-Z][A-Z\d_]{1,30}) {0,16}(\*?)/g)].map(
    ([, index, name = '', star]) => ({ index: Number(index), name, current: star === '*' }),
  );
  return profiles.length > 0 ? profiles : undefined;
}
