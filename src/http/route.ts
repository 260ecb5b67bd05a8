import { BlockList, isIP, type LookupFunction } from 'node:net';
import { SitewalkError } from '../errors.js';

/** One `--resolve` entry. */
export interface Pin {
  host: string;
  port: number;
  address: string;
}

const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'https:' ? 443 : 80);

/** A DNS stand-in for an origin that `--resolve` pins. */
export function pinnedLookup(origin: URL, pins: readonly Pin[]): LookupFunction | undefined {
  const pin = pins.find(({ host, port }) => (host === '*' || host === origin.hostname) && port === portOf(origin));
  if (!pin) return undefined;
  const { address } = pin;
  const family = isIP(address);
  return (_, { all }, done) =>
    process.nextTick(() => (all ? done(null, [{ address, family }]) : done(null, address, family)));
}

function inNetwork(host: string, network: string, bits: number): boolean {
  const family = isIP(host);
  if (!family || isIP(network) !== family || !(bits >= 0 && bits <= (family === 4 ? 32 : 128))) return false;
  const type = family === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, bits, type);
  return list.check(host, type);
}

function isExempt(origin: URL, noProxy: string): boolean {
  const host = origin.hostname.replace(/^\[|\]$|\.$/g, '');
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
  env: NodeJS.ProcessEnv = process.env,
): URL | undefined {
  const byScheme = origin.protocol === 'https:' ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy;
  const proxy = given ?? (byScheme || env.all_proxy || env.ALL_PROXY);
  if (!proxy || isExempt(origin, env.no_proxy || env.NO_PROXY || '')) return undefined;
  const url = URL.parse(proxy.includes('://') ? proxy.replace(/^socks5h:/, 'socks5:') : `http://${proxy}`);
  if (url && /^(https?|socks5):$/.test(url.protocol)) return url;
  const source = given === undefined ? 'A proxy variable' : '--proxy';
  throw new SitewalkError('usage', `${source} holds no http, https or socks5 address; write it as http://host:port.`);
}
