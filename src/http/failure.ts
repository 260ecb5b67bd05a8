import type { Failure } from './message.js';

const CHECK_SERVER = 'check that the server is running and that the address and port are right';
const CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/;
/** What OpenSSL says when the two sides share no version, cipher or key size. */
const OLD_TLS =
  /UNSUPPORTED_PROTOCOL|PROTOCOL_VERSION|HANDSHAKE_FAILURE|TOO_SMALL|SIGNATURE_TYPE|INSUFFICIENT_SECURITY|LEGACY/;

export const PRIVATE_ADDRESS: Failure = { kind: 'setup', code: 'PRIVATE_ADDRESS', reason: 'its address is private' };
export const CHANGED_NETWORK: Failure = {
  kind: 'network',
  reason: 'the host name has moved between a public and a private address',
  remedy: 'pass --resolve to choose one',
};

/** A failure to connect that is already put into words. */
export class ConnectError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure, options?: ErrorOptions) {
    super(failure.reason, options);
    this.failure = failure;
  }
}

const KNOWN: Record<string, Failure> = {
  ENOTFOUND: { kind: 'network', reason: 'the host name is unknown', remedy: 'check its spelling, or pass --resolve' },
  EAI_AGAIN: {
    kind: 'network',
    reason: 'the host name could not be looked up',
    remedy: 'check its spelling and your network',
  },
  ECONNREFUSED: { kind: 'network', reason: 'the connection was refused', remedy: CHECK_SERVER },
  EHOSTUNREACH: { kind: 'network', reason: 'there is no route to the host', remedy: 'check your network' },
  ENETUNREACH: { kind: 'network', reason: 'the network is unreachable', remedy: 'check your network' },
  ETIMEDOUT: { kind: 'timeout', reason: 'the connection timed out', remedy: CHECK_SERVER },
  ABORT_ERR: { kind: 'timeout', reason: 'the connection timed out', remedy: CHECK_SERVER },
  ECONNRESET: { kind: 'reset', reason: 'the server reset the connection', remedy: CHECK_SERVER },
  EPIPE: { kind: 'reset', reason: 'the server closed the connection', remedy: CHECK_SERVER },
  UND_ERR_SOCKET: { kind: 'reset', reason: 'the server closed the connection', remedy: CHECK_SERVER },
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: { kind: 'network', reason: 'the body was not as long as the server announced' },
  UND_ERR_HEADERS_OVERFLOW: { kind: 'too-large', reason: 'the headers are too large' },
};

export const proxyRefusal = (status: number): Failure => ({
  kind: status < 500 ? 'setup' : 'network',
  reason: `the proxy answered ${status}`,
  remedy:
    status === 407
      ? 'check the login in the proxy’s URL'
      : 'check --proxy and the proxy variables, or name the host in no_proxy',
});

/** Says why TLS failed. Undefined for an error of another kind. The code NO_TLS lets a bare host name fall back to http. */
export function tlsFailure({ code = '', message }: NodeJS.ErrnoException, insecure: boolean): Failure | undefined {
  const failure = (reason: string, remedy: string, as = 'NO_TLS'): Failure => ({
    kind: 'setup',
    code: as,
    reason,
    remedy,
  });
  if (code === 'ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED')
    return failure('the server asks for a client certificate', 'crawl an address that needs none', code);
  if (CERTIFICATE.test(code) && !insecure) {
    const reason = `the certificate is not trusted (${message.replace(/[:;].*/s, '')})`;
    return failure(reason, 'mend it, or pass --insecure if you trust this server', code);
  }
  if (!/^ERR_SSL|^EPROTO$/.test(code)) return undefined;
  if (!OLD_TLS.test(code))
    return failure('no usable TLS service answers there', 'mend its https, or use http:// if it serves pages that way');
  return insecure
    ? failure('the server accepts no TLS handshake that we can make', 'check its TLS settings for this host name')
    : failure('the server accepts no modern TLS handshake', 'update its TLS, or pass --insecure to allow old versions');
}

/** Says in plain words why a request failed. */
export function describeError(error: NodeJS.ErrnoException): Failure {
  if (error instanceof ConnectError) return { ...error.failure };
  const { message } = error;
  const code = error.name === 'AbortError' ? 'ABORT_ERR' : String(error.code ?? '');
  const known = KNOWN[code] ?? tlsFailure(error, false);
  if (known) return { code, ...known };
  if (isParseError(error))
    return { kind: 'network', code, reason: 'the reply is not valid HTTP', remedy: CHECK_SERVER };
  return { kind: 'network', code, reason: message.split('\n')[0] || 'the request failed' };
}

/** Whether one HTTP parser rejected what the other may accept. "bad response" is undici meeting an unasked 100. */
export function isParseError(error: NodeJS.ErrnoException): boolean {
  return error.name === 'HTTPParserError' || String(error.code).startsWith('HPE_') || error.message === 'bad response';
}
