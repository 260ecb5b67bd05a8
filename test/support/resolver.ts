import dns from 'node:dns';
import net from 'node:net';
import { onTestFinished, vi } from 'vitest';

/** Replaces DNS until the test ends. A value is a list of addresses, or a function that returns one. */
export function stubResolver(names) {
  const spy = vi.spyOn(dns, 'lookup').mockImplementation((name, _, done) => {
    const addresses = typeof names[name] === 'function' ? names[name]() : names[name];
    if (!addresses) return done(Object.assign(new Error(name), { code: 'ENOTFOUND' }));
    done(
      null,
      addresses.map((address) => ({ address, family: net.isIP(address) })),
    );
  });
  onTestFinished(() => spy.mockRestore());
}

/**
 * Replaces the network until the test ends, so that nothing leaves loopback. An address in `delays` leads to 127.0.0.1
 * after that many milliseconds, and any other is unreachable. Returns the addresses that were tried, with their ports.
 */
export function stubNetwork(delays) {
  const tried = [];
  const spy = vi.spyOn(net, 'connect').mockImplementation(({ host, port, signal }) => {
    tried.push(`${host} ${port}`);
    const socket = Object.defineProperty(new net.Socket({ signal }), 'remoteAddress', { value: host });
    const timer = setTimeout(() => {
      if (host in delays) socket.connect(port, '127.0.0.1');
      else socket.destroy(Object.assign(new Error(host), { code: 'ENETUNREACH' }));
    }, delays[host]);
    return socket.on('close', () => clearTimeout(timer));
  });
  onTestFinished(() => spy.mockRestore());
  return tried;
}
