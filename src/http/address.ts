import dns from 'node:dns';
import { BlockList, isIP } from 'node:net';
import { promisify } from 'node:util';

/** Loopback, private, shared, link-local, multicast and reserved ranges. */
const PRIVATE_IPV4 = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
];
const PRIVATE_IPV6 = ['::/96', '64:ff9b:1::/48', 'fc00::/7', 'fe80::/9', 'ff00::/8'];

const privateRanges = new BlockList();
for (const [network = '', bits] of [...PRIVATE_IPV4, ...PRIVATE_IPV6].map((range) => range.split('/'))) {
  const isIpv4 = isIP(network) === 4;
  privateRanges.addSubnet(network, Number(bits), isIpv4 ? 'ipv4' : 'ipv6');
  // A NAT64 gateway reaches an IPv4 address under this prefix (RFC 6052).
  if (isIpv4) privateRanges.addSubnet(`64:ff9b::${network}`, 96 + Number(bits), 'ipv6');
}

/** A URL's host without the brackets of an IPv6 address. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'https:' ? 443 : 80);

/** True for an address that is not on the public internet, and for a name that only a local network can have. */
export function isPrivate(host: string): boolean {
  const family = isIP(host);
  if (family) return privateRanges.check(host, family === 4 ? 'ipv4' : 'ipv6');
  return /^[^.]+\.?$|\.(localhost|local|internal|home\.arpa)\.?$/.test(host);
}

/** A host's addresses, with IPv4 and IPv6 taking turns (RFC 8305 section 4). */
export async function addressesOf(host: string): Promise<string[]> {
  if (isIP(host)) return [host];
  const found = await promisify(dns.lookup)(host, { all: true });
  const preferred = found.filter(({ family }) => family === found[0]?.family);
  const others = found.filter((entry) => !preferred.includes(entry));
  return found.flatMap((_, index) => [preferred[index], others[index]].flatMap((entry) => entry?.address ?? []));
}
