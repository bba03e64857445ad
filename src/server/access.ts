import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { type AgentConfig, readToken } from '../agent/config.js';
import { InputError } from '../core/errors.js';

const MIN_TOKEN_LENGTH = 16;

export const NEEDS_CREDENTIALS = "a change needs the agent's Unix socket, its token or a client certificate";

/**
 * Whether a Host header can only mean this machine. A web page that points its own domain at loopback could
 * otherwise read a server that listens nowhere else.
 */
export function isLocalHost(header = ''): boolean {
  const name = header.toLowerCase().replace(/:\d*$/, '');
  return (
    !name.includes('.') ||
    isIP(name.replace(/^\[|\]$/g, '')) > 0 ||
    name.endsWith('.localhost') ||
    name === hostname().toLowerCase()
  );
}

export interface TlsFiles {
  cert: Buffer;
  key: Buffer;
  /** With it, a client whose certificate it signed may change things. */
  ca: Buffer | undefined;
}

/** Who may change something over TCP. Loopback earns nothing, since all users of a machine share it. */
export class Access {
  readonly tls: TlsFiles | undefined;
  private readonly token: string | undefined;

  constructor({ token_file, tls }: AgentConfig) {
    this.token = token_file === undefined ? undefined : readToken(token_file);
    if (this.token !== undefined && this.token.length < MIN_TOKEN_LENGTH) {
      throw new InputError(
        `${token_file}: a token needs at least ${MIN_TOKEN_LENGTH} characters`,
        'Make one with `openssl rand -hex 32`.',
      );
    }
    const ca = tls?.client_ca_file === undefined ? undefined : readFileSync(tls.client_ca_file);
    this.tls = tls && { cert: readFileSync(tls.cert_file), key: readFileSync(tls.key_file), ca };
  }

  /** Whether an Authorization header has the token. */
  async accepts(authorization: string | undefined): Promise<boolean> {
    const given = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    if (given === undefined || this.token === undefined) return false;
    const { createHash, timingSafeEqual } = await import('node:crypto');
    const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
    return timingSafeEqual(digest(given), digest(this.token));
  }
}
