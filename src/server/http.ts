import { rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { TLSSocket } from 'node:tls';
import type { Agent } from '../agent/agent.js';
import { formatAddress } from '../agent/config-values.js';
import { FILES } from '../agent/data-dir.js';
import { renderScrape } from '../agent/metrics/sink.js';
import { errorCause, InputError } from '../core/errors.js';
import { sum } from '../core/statistics.js';
import { writeAtomically } from '../io/write-atomically.js';
import { type Access, isLocalHost } from './access.js';
import { bindAddress, bindSocket } from './bind.js';

const LIMITS = { headersTimeout: 10_000, requestTimeout: 30_000, keepAliveTimeout: 65_000, maxHeaderSize: 16_384 };
/** A peer that neither sends nor reads for this long is dropped. A stream writes more often than this. */
const SILENCE_MS = 120_000;

type MayChange = (request: IncomingMessage) => Promise<boolean>;

function reply(response: ServerResponse, status: number, parts: readonly Buffer[], type = 'text/plain'): void {
  const length = sum(parts.map((part) => part.length));
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, 'content-length': length }).cork();
  for (const part of parts) response.write(part);
  response.end();
}

/** A scrape and a liveness probe are answered here. The API, and the memory that it takes, wait for its first request. */
function listeners(agent: Agent): (mayChange: MayChange) => RequestListener {
  let api: Promise<ReturnType<typeof import('./app.js').appListener>> | undefined;
  return (mayChange) => async (request, response) => {
    const path = /^(GET|HEAD)$/.test(request.method ?? '') && request.url?.split('?', 1)[0];
    try {
      if (path === '/metrics') reply(response, 200, renderScrape(agent.collectors), 'text/plain; version=0.0.4');
      else if (path === '/healthz')
        reply(response, agent.isCurrent ? 200 : 503, [Buffer.from(agent.isCurrent ? 'ok\n' : 'no recent sample\n')]);
      else {
        api ??= import('./app.js').then(({ appListener }) => appListener(agent));
        await (await api)(request, response, await mayChange(request));
      }
    } catch (error) {
      agent.faults.failed('http', error);
      response.destroy();
    }
  };
}

async function tcpServer({ tls }: Access, listener: RequestListener): Promise<Server> {
  if (!tls) return createServer(LIMITS, listener);
  const https = await import('node:https');
  try {
    // A client without a certificate may still read.
    return https.createServer(
      {
        ...LIMITS,
        ...tls,
        requestCert: tls.ca !== undefined,
        rejectUnauthorized: false,
        handshakeTimeout: LIMITS.headersTimeout,
      },
      listener,
    );
  } catch (error) {
    throw new InputError(`tls: the certificate or its key cannot be used: ${errorCause(error)}`);
  }
}

/** Serves the agent on its address and its socket, until it stops. Resolves to its URL. */
export async function serveHttp(agent: Agent, access: Access): Promise<string> {
  const { config } = agent;
  const listener = listeners(agent);
  const hasCertificate = ({ socket }: IncomingMessage): boolean =>
    access.tls?.ca !== undefined && (socket as TLSSocket).authorized;
  const overTcp = listener(async (request) => hasCertificate(request) || access.accepts(request.headers.authorization));
  const checksHost = !access.tls && /^(127\.|::1$|localhost$)/i.test(config.listen.host);
  const tcp = await tcpServer(access, (request, response) => {
    if (!checksHost || isLocalHost(request.headers.host)) overTcp(request, response);
    else
      reply(response, 403, [
        Buffer.from('On loopback, the agent answers only to an address or to the name of this machine.\n'),
      ]);
  });
  const local = createServer(
    LIMITS,
    listener(async () => true),
  );
  const addressFile = join(config.data_dir, FILES.address);
  agent.onStop.push(() => {
    for (const server of [tcp, local]) server.close().closeAllConnections();
    rmSync(addressFile, { force: true });
  });
  tcp.setTimeout(SILENCE_MS);
  // This makes the labels, so that the first scrape is as quick as the rest.
  renderScrape(agent.collectors);
  await bindSocket(local, config, FILES.socket);
  const url = `${access.tls ? 'https' : 'http'}://${formatAddress(await bindAddress(tcp, config.listen))}`;
  agent.faults.attempt('address_file', () =>
    writeAtomically(addressFile, `${JSON.stringify({ schema: 1, url, pid: process.pid })}\n`),
  );
  return url;
}
