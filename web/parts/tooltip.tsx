import { signal } from '@preact/signals';

const tip = signal<{ x: number; y: number; text: string } | undefined>(undefined);

/** Shows text by the pointer, its first line as a title. No text hides it. */
export function showTip(text: string | undefined, { clientX: x, clientY: y } = { clientX: 0, clientY: 0 }): void {
  tip.value = text ? { x, y, text } : undefined;
}

/** Any element with `data-tip` has a tooltip, for the pointer and for the keyboard. */
function onEnter({ target }: Event): void {
  const owner = target instanceof Element ? target.closest('[data-tip]') : null;
  const box = owner?.getBoundingClientRect();
  showTip(
    owner?.getAttribute('data-tip') ?? undefined,
    box && { clientX: box.left + box.width / 2, clientY: box.bottom - 6 },
  );
}
addEventListener('pointerover', onEnter);
addEventListener('focusin', onEnter);
addEventListener('hashchange', () => showTip(undefined));

export function Tooltip() {
  if (!tip.value) return null;
  const { x, y, text } = tip.value;
  const [title, ...lines] = text.split('\n');
  const style = {
    ...(x < innerWidth - 380 ? { left: `${x + 12}px` } : { right: `${innerWidth - x + 12}px` }),
    ...(y < innerHeight - 140 ? { top: `${y + 14}px` } : { bottom: `${innerHeight - y + 20}px` }),
  };
  return (
    <div class="tooltip" role="tooltip" style={style}>
      <strong>{title}</strong>
      {lines.join('\n')}
    </div>
  );
}
