import { render } from 'preact';
import { App } from './app.js';
import { isTyping } from './parts/controls.js';

addEventListener('keydown', (event) => {
  const search = document.querySelector<HTMLElement>('input[type=search]');
  if (event.key !== '/' || !search || isTyping(event)) return;
  event.preventDefault();
  search.focus();
});

const root = document.getElementById('app') as HTMLElement;
root.replaceChildren();
render(<App />, root);
