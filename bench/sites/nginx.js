import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { program } from '../harness/machine.js';
import { scratchFolder, start } from '../harness/scratch.js';
import { pageOf } from '../harness/verify.js';
import { freePort, HOST, untilListening } from './ports.js';

/** nginx logs a request after answering it. */
const LOG_DELAY_MS = 50;

function makeCertificate(folder) {
  const key = ['-newkey', 'rsa:2048', '-nodes', '-keyout', 'key.pem'];
  const names = ['-subj', `/CN=${HOST}`, '-addext', `subjectAltName=IP:${HOST}`];
  execFileSync(program('openssl'), ['req', '-x509', ...key, ...names, '-out', 'cert.pem'], {
    cwd: folder,
    stdio: 'pipe',
  });
  return join(folder, 'cert.pem');
}

const configuration = ({ root, port, tls, gzip, folder }) => `
daemon off;
master_process off;
pid nginx.pid;
error_log stderr crit;
events { worker_connections 4096; }
http {
  types { text/html html; text/plain txt; text/css css; text/javascript js; image/png png; image/svg+xml svg; }
  default_type application/octet-stream;
  ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path temp;`).join(' ')}
  log_format traffic '$request_method $status $request_length $bytes_sent $request_uri $sent_http_content_type';
  access_log access.log traffic;
  sendfile on;
  tcp_nopush on;
  gzip_static ${gzip ? 'on' : 'off'};
  keepalive_requests 1000000;
  server {
    listen ${HOST}:${port} ${tls ? 'ssl' : ''};
    ${tls ? 'ssl_certificate cert.pem; ssl_certificate_key key.pem; ssl_protocols TLSv1.2 TLSv1.3;' : ''}
    root "${root}";
    location = /robots.txt { root "${folder}"; }
  }
}`;

async function takeTraffic(log) {
  await sleep(LOG_DELAY_MS);
  const lines = readFileSync(log, 'utf8').split('\n').slice(0, -1);
  truncateSync(log);
  const traffic = { requests: lines.length, bytes: 0, pages: new Set() };
  for (const line of lines) {
    const [method, status, received, sent, path, type] = line.split(' ');
    traffic.bytes += Number(received) + Number(sent);
    // A 304 has no type, and script files get one too.
    const isPage =
      method === 'GET' &&
      ((status === '304' && !/\.js(\?|$)/.test(path)) || (status === '200' && type === 'text/html'));
    if (isPage) traffic.pages.add(pageOf(path));
  }
  return traffic;
}

/**
 * Serves a folder until the row ends.
 * `takeTraffic` tells what was served since its last call: requests, pages, and bytes both ways with headers.
 */
export async function serveFolder(root, { tls = false, gzip = false, robots } = {}) {
  const folder = scratchFolder();
  const port = await freePort();
  const certificate = tls ? makeCertificate(folder) : undefined;
  if (robots) writeFileSync(join(folder, 'robots.txt'), robots);
  writeFileSync(join(folder, 'nginx.conf'), configuration({ root, port, tls, gzip, folder }));
  const { child } = start([program('nginx'), '-p', folder, '-c', 'nginx.conf'], { stdio: ['ignore', 2, 2] });
  await untilListening(port, child);
  const url = `${tls ? 'https' : 'http'}://${HOST}:${port}/`;
  return { url, certificate, takeTraffic: () => takeTraffic(join(folder, 'access.log')) };
}
