import { readFileSync } from 'node:fs';
import type { RequestOptions } from 'node:http';
import { join } from 'node:path';
import { FILES, findDataDir, socketPath } from '../agent/data-dir.js';
import { errorCause, errorCode, InputError, MachineError } from '../core/errors.js';

export const API_PATH = '/api/v1';
const TIMEOUT_MS = 30_000;

/** An agent by its URL, or else by the socket in its data folder. */
export interface AgentPlace {
  dataDir?: string;
  url?: string;
  token?: string;
}

export class NoAgent extends MachineError {}

async function send(
  url: URL,
  options: RequestOptions,
  body: object | undefined,
): Promise<[status: number, text: string]> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { ...options, agent: false, timeout: TIMEOUT_MS }, (response) => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject);
      response.on('end', () => resolve([response.statusCode ?? 0, Buffer.concat(chunks).toString()]));
    });
    outgoing.on('timeout', () => outgoing.destroy(new Error('it does not answer')));
    outgoing.on('error', reject).end(body && JSON.stringify(body));
  });
}

function parseJson(text: () => string): Record<string, string | undefined> | undefined {
  try {
    return JSON.parse(text());
  } catch {
    return undefined;
  }
}

/** Calls the JSON API. With a body it is a POST. Its errors come back as they were thrown in the agent. */
export async function askAgent<T>(place: AgentPlace, path: string, body?: object): Promise<T> {
  const { url, token } = place;
  if (url !== undefined && !(/^https?:\/\//i.test(url) && URL.canParse(url)))
    throw new InputError(`"${url}" is not an http or https URL`);
  const dataDir = findDataDir(place.dataDir);
  const options = {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    socketPath: url ? undefined : socketPath(dataDir, FILES.socket),
  };
  let reply: [number, string];
  try {
    reply = await send(new URL((url ?? 'http://localhost').replace(/\/$/, '') + API_PATH + path), options, body);
  } catch (error) {
    if (url) throw new NoAgent(`no agent answers at ${url}: ${errorCause(error)}`);
    if (/^(ENOENT|ECONNREFUSED|ENOTDIR)$/.test(errorCode(error) ?? '')) {
      throw new NoAgent(`no agent runs on ${dataDir}`, `Start one with \`gfxkit agent --data-dir ${dataDir}\`.`);
    }
    // A user who may not open the socket may still read, or has a token.
    const listed =
      errorCode(error) === 'EACCES' && parseJson(() => readFileSync(join(dataDir, FILES.address), 'utf8'))?.url;
    if (listed) return askAgent({ url: listed, token }, path, body);
    throw new MachineError(`cannot reach the agent on ${dataDir}: ${errorCause(error)}`);
  }
  const [status, text] = reply;
  const answer = parseJson(() => text);
  if (!answer?.schema) throw new MachineError(`${url ?? dataDir}: what answers there is not a gfxkit agent`);
  if (status < 300) return answer as T;
  throw new ([400, 404, 409, 413].includes(status) ? InputError : MachineError)(answer.error ?? '', answer.hint);
}
