import type { Key } from 'node:readline';
import type { TopState } from './state.js';

const PAGE = 10;
const FAR = 1e6;
const MOVES: Record<string, number> = {
  up: -1,
  k: -1,
  down: 1,
  j: 1,
  pageup: -PAGE,
  pagedown: PAGE,
  home: -FAR,
  end: FAR,
};
const SIGNALS: Record<string, NodeJS.Signals> = { T: 'SIGTERM', K: 'SIGKILL', I: 'SIGINT' };

export const KEY_HELP: [keys: string, meaning: string][] = [
  ['↑ ↓  k j', 'select a GPU or a process; also PgUp, PgDn, Home and End'],
  ['Tab', 'jump between the GPUs and the processes'],
  ['Enter', 'all that is known of the selection'],
  ['s  r', 'sort the processes by the next column; reverse the order'],
  ['/', 'filter them by pid, user, command or container'],
  ['T  K  I', 'terminate, kill or interrupt the selected process, after a yes'],
  ['Esc', 'go back, or clear the filter'],
  ['?  h', 'this help'],
  ['q', 'quit'],
];

/** What a key asks of the world outside the view. */
export type Effect = 'quit' | TopState['pending'];

function editFilter(state: TopState, { name, sequence = '' }: Key): void {
  if (name === 'escape') state.filter = '';
  if (name === 'backspace') state.filter = [...state.filter].slice(0, -1).join('');
  else if (name === 'escape' || name === 'return' || name === 'enter') state.isTypingFilter = false;
  else if (/^\P{Cc}+$/u.test(sequence)) state.filter += sequence;
}

function show(state: TopState, pane: TopState['pane']): void {
  state.pane = state.pane === pane ? 'main' : pane;
  state.scroll = 0;
}

function askToSignal(state: TopState, signal: NodeJS.Signals): void {
  const target = state.selectedProcess();
  if (target) state.pending = { target, signal };
  else state.message = 'Select a process first: Tab moves to the list.';
}

export function press(state: TopState, key: Key): Effect {
  // A letter keeps its case, and any other key goes by its name.
  const word = /^[!-~]$/.test(key.sequence ?? '') ? (key.sequence ?? '') : (key.name ?? '');
  const { pending } = state;
  state.message = state.pending = undefined;
  if (pending) return word.toLowerCase() === 'y' && !key.ctrl ? pending : undefined;
  if (state.isTypingFilter) return void editFilter(state, key);
  if (key.ctrl) return undefined;
  if (word === 'q') return 'quit';

  const move = MOVES[word];
  const signal = SIGNALS[word];
  if (move && state.pane === 'main') state.move(move);
  else if (move) state.scroll = Math.max(0, state.scroll + move);
  else if (signal) askToSignal(state, signal);
  else if (word === '?' || word === 'h') show(state, 'help');
  else if (word === 'return' || word === 'enter') show(state, 'detail');
  else if (state.pane !== 'main') show(state, word === 'escape' ? 'main' : state.pane);
  else if (word === 'escape') state.filter = '';
  else if (word === 'tab') state.switchFocus();
  else if (word === 's') state.sortByNext();
  else if (word === 'r') state.isReversed = !state.isReversed;
  else if (word === '/') state.isTypingFilter = true;
  return undefined;
}
