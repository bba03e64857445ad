import type { ComponentChildren } from 'preact';
import type { Answer } from '../api.js';
import { capitalised, plural } from '../format.js';
import { Meter, Prose } from './basics.js';

export const Empty = ({ title, hint }: { title: string; hint?: string }) => (
  <div class="state">
    <h3>{title}</h3>
    {hint && (
      <p class="dim">
        <Prose text={hint} />
      </p>
    )}
  </div>
);

export const Failed = ({ error, hint }: { error: string; hint?: string | undefined }) => (
  <div class="state failed" role="alert">
    <h3>This cannot be shown</h3>
    <p>{capitalised(error)}</p>
    {hint && (
      <p class="dim">
        <Prose text={hint} />
      </p>
    )}
  </div>
);

export const Loading = ({ text = 'Loading', progress }: { text?: string; progress?: number }) => (
  <div class="state loading" role="status">
    {progress ? <Meter percent={100 * progress} /> : <span class="spinner" />}
    <p class="dim">{text}…</p>
  </div>
);

/** Shows an answer, or that it is on its way, or why there is none. */
export function Loaded<T>({ answer, children }: { answer: Answer<T>; children(data: T): ComponentChildren }) {
  const { data, error } = answer;
  if (data === undefined) return error ? <Failed error={error.message} hint={error.hint} /> : <Loading />;
  return (
    <>
      {error && (
        <p class="notice warn" role="alert">
          These values are out of date, since {error.message}. Trying again.
        </p>
      )}
      {children(data)}
    </>
  );
}

export const Warnings = ({ warnings }: { warnings: string[] }) =>
  warnings.length === 0 ? null : (
    <details class="notice warn">
      <summary>
        <strong>{plural(warnings.length, 'note')} on this data</strong>{' '}
        <span class="first">{capitalised(warnings[0] ?? '')}</span>
      </summary>
      <ul>
        {warnings.map((warning) => (
          <li key={warning}>{capitalised(warning)}</li>
        ))}
      </ul>
    </details>
  );
