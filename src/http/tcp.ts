import net from 'node:net';

const ATTEMPT_DELAY_MS = 250;
const SOCKET_OPTIONS = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000, highWaterMark: 64 * 1024 };
/** These only say that this machine lacks IPv4 or IPv6, so another address's error is the better one to report. */
const NO_ROUTE = /^(ENETUNREACH|EHOSTUNREACH|EADDRNOTAVAIL|EAFNOSUPPORT)$/;

/**
 * Connects to whichever address answers first (RFC 8305). Node's own version drops each attempt when it starts the
 * next, so it never reaches a host that is more than 250 ms away.
 */
export function connectToAny(addresses: string[], port: number, signal: AbortSignal): Promise<net.Socket> {
  return new Promise((resolve, reject) => {
    const sockets: net.Socket[] = [];
    const errors: NodeJS.ErrnoException[] = [];
    let timer: NodeJS.Timeout | undefined;
    const tryNext = (): void => {
      clearTimeout(timer);
      const host = addresses[sockets.length];
      if (errors.length === addresses.length) reject(errors.find(({ code = '' }) => !NO_ROUTE.test(code)) ?? errors[0]);
      else if (signal.aborted) reject(signal.reason);
      if (host === undefined || signal.aborted) return;
      const socket = net.connect({ ...SOCKET_OPTIONS, host, port, signal });
      sockets.push(socket);
      timer = setTimeout(tryNext, ATTEMPT_DELAY_MS);
      const onError = (error: Error): void => {
        errors.push(error);
        tryNext();
      };
      socket.once('error', onError).once('connect', () => {
        clearTimeout(timer);
        for (const other of sockets) if (other !== socket) other.destroy();
        // Whoever uses the socket hears of its errors, but there is a moment before they listen.
        resolve(socket.off('error', onError).on('error', () => {}));
      });
    };
    tryNext();
  });
}
