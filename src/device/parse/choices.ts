export interface Choice {
  index: number;
  name: string;
  current: boolean;
}

/** A numbered list, as in `pm_policy/*` ("1 : plpd_default*") and `uma/carveout_options` ("0: Minimum (512 MB)"). */
export function parseChoices(text: string): Choice[] | undefined {
  const choices = [...text.matchAll(/^(\d{1,3}) ?: ([^*\n]*)(\*?)/gm)].map(([, index, name = '', star]) => ({
    index: Number(index),
    name: name.trim(),
    current: star === '*',
  }));
  return choices.length > 0 ? choices : undefined;
}
