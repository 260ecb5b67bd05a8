import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { unescape as unescaped } from 'node:querystring';
import { hostOf, portOf } from './address.js';
import { ConnectError, proxyRefusal } from './failure.js';

export const proxyPort = (proxy: URL): number =>
  proxy.protocol === 'socks5:' ? Number(proxy.port) || 1080 : portOf(proxy);

/** The login in an HTTP proxy's URL, as a header. As in curl, either half may be empty, and a stray % stays. */
export function proxyHeaders({ username, password }: URL): Record<string, string> {
  const login = Buffer.from(`${unescaped(username)}:${unescaped(password)}`).toString('base64');
  return username || password ? { 'proxy-authorization': `Basic ${login}` } : {};
}

/** Asks the proxy at the other end of `socket` to join it to a host. */
export async function openTunnel(socket: Socket, proxy: URL, host: string, port: number): Promise<void> {
  if (proxy.protocol === 'socks5:') return openSocksTunnel(socket, proxy, host, port);
  const { request } = await import('node:http');
  const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const headers = { host: path, connection: 'keep-alive', ...proxyHeaders(proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [{ statusCode = 0 }] = (await once(asking, 'connect')) as [IncomingMessage];
  if (statusCode >= 300) throw new ConnectError(proxyRefusal(statusCode));
}

async function openSocksTunnel(socket: Socket, proxy: URL, host: string, port: number): Promise<void> {
  const { SocksClient } = await import('socks');
  const login = { userId: unescaped(proxy.username), password: unescaped(proxy.password) };
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    proxy: { type: 5, host: hostOf(proxy), port: proxyPort(proxy), ...login },
    destination: { host, port },
  }).catch(({ message }: Error) => {
    throw new ConnectError({ ...proxyRefusal(502), reason: `the proxy made no connection (${message})` });
  });
}
