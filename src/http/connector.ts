import { constants } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { isIP, type Socket } from 'node:net';
import type { ConnectionOptions, TLSSocket } from 'node:tls';
import { addressesOf, hostOf, isPrivate, portOf } from './address.js';
import { CHANGED_NETWORK, ConnectError, PRIVATE_ADDRESS, tlsFailure } from './failure.js';
import { openTunnel, proxyPort } from './proxy.js';
import { type Pin, pinnedAddress, proxyFor } from './route.js';
import { connectToAny } from './tcp.js';

export interface ConnectorSettings {
  timeout: number;
  insecure: boolean;
  resolve: readonly Pin[];
  proxy?: string;
  /** Refuses loopback, private and link-local addresses, except those that `resolve` gives. */
  publicOnly?: boolean;
}

/** Browsers accept a server that lacks secure renegotiation (RFC 5746), and OpenSSL 3 does not. */
const BROWSER_TLS: ConnectionOptions = { secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT };
const ANY_TLS: ConnectionOptions = { rejectUnauthorized: false, minVersion: 'TLSv1', ciphers: 'DEFAULT:@SECLEVEL=0' };
const NO_COMMON_PROTOCOL = 'ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL';

/** Opens the sockets to one origin: directly or through a proxy, and with TLS if the origin has it. */
export class Connector {
  readonly proxy?: URL;
  /** Whether requests are handed to the proxy whole. Otherwise it only provides a tunnel. */
  readonly forwards: boolean;
  /**
   * Whether the origin is on a private network. The first connection decides, and later ones must agree, so that a
   * public name cannot be pointed at a private address midway (DNS rebinding).
   */
  isPrivate?: boolean;
  usesHttp2 = false;
  readonly #origin: URL;
  readonly #pinned?: string;
  readonly #settings: ConnectorSettings;
  readonly #attempts = new Set<AbortController>();
  /** HTTP/2 joins repeated headers, which loses their meaning, so only a server that may need it is offered it. */
  #offersHttp2 = false;
  readonly #tlsSessions = new Map<URL, Buffer>();

  constructor(origin: URL, settings: ConnectorSettings) {
    this.#origin = origin;
    this.#settings = settings;
    this.#pinned = pinnedAddress(origin, settings.resolve);
    this.proxy = proxyFor(origin, settings.proxy, process.env, this.#pinned);
    // A proxy that is handed a whole request looks up its host itself, which would defeat the pin.
    this.forwards = /^http/.test(this.proxy?.protocol ?? '') && origin.protocol === 'http:' && !this.#pinned;
    if (settings.publicOnly) this.isPrivate = false;
    else if (this.proxy || this.#pinned) this.isPrivate = isPrivate(hostOf(origin));
  }

  async connect(): Promise<Socket> {
    const attempt = new AbortController();
    setMaxListeners(0, attempt.signal);
    const timer = setTimeout(() => attempt.abort(), this.#settings.timeout);
    this.#attempts.add(attempt);
    try {
      return await (this.#origin.protocol === 'https:' ? this.#openSecure(attempt.signal) : this.#open(attempt.signal));
    } catch (error) {
      // This destroys the sockets that the attempt has opened.
      attempt.abort();
      throw error;
    } finally {
      clearTimeout(timer);
      this.#attempts.delete(attempt);
    }
  }

  /** Ends the attempts that are under way. */
  close(): void {
    for (const attempt of this.#attempts) attempt.abort();
  }

  async #openSecure(signal: AbortSignal): Promise<Socket> {
    const offersHttp2 = this.#offersHttp2;
    const protocols = offersHttp2 ? ['http/1.1', 'h2'] : ['http/1.1'];
    try {
      const socket = await this.#startTls(await this.#open(signal), this.#origin, protocols, signal);
      this.usesHttp2 = socket.alpnProtocol === 'h2';
      if (socket.alpnProtocol || offersHttp2) return socket;
      socket.destroy();
    } catch (error) {
      if (offersHttp2 || ((error as Error).cause as NodeJS.ErrnoException)?.code !== NO_COMMON_PROTOCOL) throw error;
    }
    this.#offersHttp2 = true;
    return this.#openSecure(signal);
  }

  async #open(signal: AbortSignal): Promise<Socket> {
    const [host, port] = [hostOf(this.#origin), portOf(this.#origin)];
    if (this.proxy) return this.#openByProxy(this.proxy, this.#pinned ?? host, port, signal);
    if (this.#pinned) return connectToAny([this.#pinned], port, signal);
    const found = await addressesOf(host);
    const allowed = found.filter((address) => this.isPrivate === undefined || this.isPrivate === isPrivate(address));
    if (allowed.length === 0) throw new ConnectError(this.#settings.publicOnly ? PRIVATE_ADDRESS : CHANGED_NETWORK);
    const socket = await connectToAny(allowed, port, signal);
    this.isPrivate ??= isPrivate(socket.remoteAddress ?? '');
    return socket;
  }

  async #openByProxy(proxy: URL, host: string, port: number, signal: AbortSignal): Promise<Socket> {
    if (this.#settings.publicOnly && !this.#pinned) {
      // Behind a proxy there may be no DNS for outside names, so only a name that is known to be private is refused.
      const known = [host, ...(await addressesOf(host).catch(() => []))];
      if (known.some(isPrivate)) throw new ConnectError(PRIVATE_ADDRESS);
    }
    const plain = await connectToAny(await addressesOf(hostOf(proxy)), proxyPort(proxy), signal);
    const socket = proxy.protocol === 'https:' ? await this.#startTls(plain, proxy, ['http/1.1'], signal) : plain;
    if (!this.forwards) await openTunnel(socket, proxy, host, port);
    return socket;
  }

  async #startTls(socket: Socket, peer: URL, ALPNProtocols: string[], signal: AbortSignal): Promise<TLSSocket> {
    const { connect } = await import('node:tls');
    const { insecure } = this.#settings;
    const host = hostOf(peer);
    // RFC 6066 section 3 allows neither an address nor a final dot as the server's name.
    const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
    const options = { socket, host, servername, ALPNProtocols, session: this.#tlsSessions.get(peer) };
    const secure = connect({ ...BROWSER_TLS, ...(insecure && ANY_TLS), ...options });
    secure.on('session', (session) => this.#tlsSessions.set(peer, session)).on('error', () => {});
    await once(secure, 'secureConnect', { signal }).catch((cause: NodeJS.ErrnoException) => {
      const failure = tlsFailure(cause, insecure);
      throw failure ? new ConnectError(failure, { cause }) : cause;
    });
    return secure;
  }
}
