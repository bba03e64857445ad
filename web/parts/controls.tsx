import { param, setParams } from '../route.js';

interface ChoiceProps {
  label: string;
  /** The parameter of the URL that holds the choice. */
  name: string;
  value: string | number | undefined;
  options: readonly (readonly [value: string | number, text: string])[];
}

export const Segments = ({ label, name, value, options }: ChoiceProps) => (
  <fieldset class="segments" aria-label={label}>
    {options.map(([option, text]) => (
      <button key={option} type="button" aria-pressed={option === value} onClick={() => setParams({ [name]: option })}>
        {text}
      </button>
    ))}
  </fieldset>
);

export const Select = ({ label, name, value, options }: ChoiceProps) => (
  <label class="select">
    <span class="dim">{label}</span>
    <select value={value} onChange={({ currentTarget }) => setParams({ [name]: currentTarget.value })}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  </label>
);

/** The key "/" goes to it. Its text is the parameter `q`. */
export const Search = ({ label, onKeyDown }: { label: string; onKeyDown?(event: KeyboardEvent): void }) => (
  <input
    type="search"
    aria-label={label}
    placeholder={`${label}  ( / )`}
    value={param('q') ?? ''}
    onInput={({ currentTarget }) => setParams({ q: currentTarget.value })}
    onKeyDown={onKeyDown}
  />
);

/** Whether some texts have every word of the search among them. */
export function searched(): (...texts: (string | null | undefined)[]) => boolean {
  const words = (param('q') ?? '').toLowerCase().split(/\s+/);
  return (...texts) => {
    const all = texts.join(' ').toLowerCase();
    return words.every((word) => all.includes(word));
  };
}

export const isTyping = ({ target }: Event): boolean => target instanceof Element && target.matches('input, select');
