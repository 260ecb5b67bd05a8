import type { Failure } from './message.js';

const CHECK_SERVER = 'check that the server is running and that the address and port are right';
const CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|UND_ERR_PRX_TLS/;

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
  UND_ERR_CONNECT_TIMEOUT: { kind: 'timeout', reason: 'the connection timed out', remedy: CHECK_SERVER },
  ECONNRESET: { kind: 'reset', reason: 'the server reset the connection', remedy: CHECK_SERVER },
  EPIPE: { kind: 'reset', reason: 'the server closed the connection', remedy: CHECK_SERVER },
  UND_ERR_SOCKET: { kind: 'reset', reason: 'the server closed the connection', remedy: CHECK_SERVER },
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: { kind: 'network', reason: 'the body was not as long as the server announced' },
  UND_ERR_HEADERS_OVERFLOW: { kind: 'too-large', reason: 'the headers are too large' },
};

/** Says in plain words why a request failed. */
export function describeError(error: Error): Failure {
  const { code = '', message } = error as NodeJS.ErrnoException;
  const known = KNOWN[code];
  if (known) return { ...known, code };
  if (CERTIFICATE.test(code)) {
    const reason = `the certificate is not trusted (${message.replace(/[:;].*/s, '')})`;
    return { kind: 'setup', code, reason, remedy: 'mend it, or pass --insecure if you trust this server' };
  }
  if (/^ERR_SSL|^EPROTO$/.test(String(code))) {
    return {
      kind: 'setup',
      code: 'NO_TLS',
      reason: 'no usable TLS service answers there',
      remedy: 'try http:// instead',
    };
  }
  const proxyStatus = /^Proxy .*\((\d+)\)/.exec(message)?.[1];
  if (proxyStatus) {
    const kind = proxyStatus.startsWith('4') ? 'setup' : 'network';
    return { kind, reason: `the proxy answered ${proxyStatus}`, remedy: 'check --proxy and the proxy variables' };
  }
  if (isParseError(error))
    return { kind: 'network', code, reason: 'the reply is not valid HTTP', remedy: CHECK_SERVER };
  return { kind: 'network', code, reason: message.split('\n')[0] || 'the request failed' };
}

/** Whether one HTTP parser rejected what the other may accept. "bad response" is undici meeting an unasked 100. */
export function isParseError(error: NodeJS.ErrnoException): boolean {
  return error.name === 'HTTPParserError' || String(error.code).startsWith('HPE_') || error.message === 'bad response';
}
