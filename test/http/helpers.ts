import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { onTestFinished } from 'vitest';
import { folder } from '../support/run.js';
import { page } from '../support/server.js';

const pair = await generate([{ name: 'commonName', value: 'site.test' }], {
  algorithm: 'sha256',
  extensions: [
    { name: 'basicConstraints', cA: true },
    {
      name: 'subjectAltName',
      altNames: [
        { type: 2, value: 'site.test' },
        { type: 7, ip: '127.0.0.1' },
      ],
    },
  ],
});

export const tls = { key: pair.private, cert: pair.cert };
export const PAGES = { '/': page('Home', ['/a']), '/a': page('A') };

/** Options that make the command trust the test certificate. */
export function trusting(env = {}) {
  const authority = join(folder(), 'ca.pem');
  writeFileSync(authority, tls.cert);
  return { env: { NODE_EXTRA_CA_CERTS: authority, ...env } };
}

/** Starts any server on loopback until the test ends, and returns its port. */
export async function listen(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}
