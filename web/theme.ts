import { computed, effect, signal } from '@preact/signals';

const KEY = 'gfxkit-theme';
const system = matchMedia('(prefers-color-scheme: dark)');

/** A browser may refuse storage, as to a file that came by mail. */
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}

const prefersDark = signal(system.matches);
const chosen = signal(withStorage((storage) => storage.getItem(KEY)));
system.addEventListener('change', () => {
  prefersDark.value = system.matches;
});

export const isDark = computed(() => (chosen.value ? chosen.value === 'dark' : prefersDark.value));
effect(() => {
  document.documentElement.dataset.theme = isDark.value ? 'dark' : 'light';
});

export function toggleTheme(): void {
  const next = isDark.value ? 'light' : 'dark';
  chosen.value = next;
  withStorage((storage) => storage.setItem(KEY, next));
}

/** A colour of the style sheet, for a canvas. */
export const themeColour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export const seriesName = (index: number): string => `series-${index % 8}`;

/** From 0 to 1, as a colour of the heat scale. */
export function heatColour(share: number): string {
  const position = 2 * Math.min(1, Math.max(0, share));
  const step = position < 1 ? 0 : 1;
  return `color-mix(in oklab, var(--heat-${step + 1}) ${Math.round(100 * (position - step))}%, var(--heat-${step}))`;
}
