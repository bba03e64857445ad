import { createHmac, randomBytes } from 'node:crypto';

/** Gives each name one stand-in throughout a snapshot. The key is thrown away, so none can be traced back. */
export class Pseudonyms {
  private readonly key = randomBytes(32);
  private readonly users = new Map<string, string>();
  private readonly serials = new Set<string>();

  digest(text: string, digits: number): string {
    return createHmac('sha256', this.key).update(text).digest('hex').slice(0, digits);
  }

  /** A 64-bit id in hex. Zero means that there is none, and stays. */
  hexId(id: string): string {
    if (/^0*$/.test(id)) return id;
    const serial = id.toLowerCase().padStart(16, '0');
    this.serials.add(serial);
    return this.digest(serial, 16);
  }

  decimalId(id: string): string {
    return BigInt(`0x0${this.hexId(BigInt(id).toString(16))}`).toString();
  }

  /** A mask may name a GPU by the start of its id. */
  idPrefix(prefix: string): string {
    const serial = [...this.serials].find((each) => each.startsWith(prefix.toLowerCase()));
    return this.digest(serial ?? prefix, prefix.length);
  }

  host(name: string): string {
    return `host-${this.digest(name.toLowerCase().split('.')[0] ?? '', 6)}`;
  }

  user(name: string): string {
    if (name === 'root' || name === '') return name;
    const pseudonym = this.users.get(name) ?? `user${this.users.size + 1}`;
    this.users.set(name, pseudonym);
    return pseudonym;
  }
}
