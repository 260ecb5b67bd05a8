import { BlockList, isIP } from 'node:net';
import { SitewalkError } from '../errors.js';
import { hostOf, portOf } from './address.js';

/** One `--resolve` entry. */
export interface Pin {
  host: string;
  port: number;
  address: string;
}

/** The address that `--resolve` gives an origin. As in curl, it replaces only names. */
export function pinnedAddress(origin: URL, pins: readonly Pin[]): string | undefined {
  if (isIP(hostOf(origin))) return undefined;
  return pins.find(({ host, port }) => (host === '*' || host === origin.hostname) && port === portOf(origin))?.address;
}

function inNetwork(host: string, network: string, bits: number): boolean {
  const family = isIP(host);
  if (!family || isIP(network) !== family || !(bits >= 0 && bits <= (family === 4 ? 32 : 128))) return false;
  const type = family === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, bits, type);
  return list.check(host, type);
}

function isExempt(host: string, noProxy: string): boolean {
  return noProxy.split(/[\s,]+/).some((entry) => {
    const [name = '', bits] = entry
      .toLowerCase()
      .replace(/^\.|\.$|[[\]]/g, '')
      .split('/');
    if (bits) return inNetwork(host, name, Number(bits));
    return name === '*' || name === host || (name !== '' && host.endsWith(`.${name}`));
  });
}

/** The proxy for an origin, chosen as curl chooses: upper-case HTTP_PROXY is not read, since CGI lets a visitor set it. */
export function proxyFor(
  origin: URL,
  given: string | undefined,
  env: Record<string, string | undefined> = process.env,
  pinned?: string,
): URL | undefined {
  const byScheme = origin.protocol === 'https:' ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy;
  const proxy = given ?? (byScheme || env.all_proxy || env.ALL_PROXY);
  const hosts = [hostOf(origin).replace(/\.$/, ''), pinned ?? []].flat();
  if (!proxy || hosts.some((host) => isExempt(host, env.no_proxy || env.NO_PROXY || ''))) return undefined;
  const url = URL.parse(proxy.includes('://') ? proxy.replace(/^socks5h:/, 'socks5:') : `http://${proxy}`);
  if (url?.hostname && /^(https?|socks5):$/.test(url.protocol)) return url;
  const source = given === undefined ? 'A proxy variable' : '--proxy';
  throw new SitewalkError('usage', `${source} holds no http, https or socks5 address; write it as http://host:port.`);
}
