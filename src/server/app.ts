import type { IncomingMessage, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import type { Agent } from '../agent/agent.js';
import { API_PATH } from './agent-client.js';
import { type ApiEnv, agentApi } from './api.js';
import { agentPages } from './ui/agent-pages.js';

const INDEX = `gfxkit agent\n\n/ui\n/metrics\n/healthz\n${API_PATH}/status\n`;

/** All that the agent serves over HTTP, apart from scrapes. */
export function appListener(agent: Agent) {
  const app = new Hono<ApiEnv>()
    .route(API_PATH, agentApi(agent))
    .route('/', agentPages(agent))
    .get('/', (c) => c.text(INDEX))
    .notFound((c) => c.json({ schema: 1, error: 'there is nothing at this path' }, 404));
  const trusted = new WeakSet<object>();
  const listener = getRequestListener((request, { incoming }) =>
    app.fetch(request, { mayChange: trusted.has(incoming) }),
  );
  return (request: IncomingMessage, response: ServerResponse, mayChange: boolean): Promise<void> => {
    if (mayChange) trusted.add(request);
    return listener(request, response);
  };
}
