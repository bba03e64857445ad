import { execFileSync } from 'node:child_process';
import { scratch } from '../support/scratch.js';

/** An authority, a server and a client that it signed, and a stranger that it did not. */
export function certificates() {
  const folder = scratch();
  const make = (name, more = '') => {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
    const args = `req -x509 ${key} -out ${name}.pem -subj /CN=${name} ${more}`;
    execFileSync('openssl', args.trim().split(' '), { cwd: folder, stdio: 'ignore' });
  };
  make('ca');
  make('stranger');
  make('client', '-CA ca.pem -CAkey ca.key');
  make('server', '-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1,DNS:localhost');
  const [cert_file, key_file, client_ca_file] = ['server.pem', 'server.key', 'ca.pem'].map(
    (name) => `${folder}/${name}`,
  );
  return { folder, tls: { cert_file, key_file, client_ca_file } };
}
