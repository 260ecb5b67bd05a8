import { Requester } from '../crawl/requester.js';
import type { Localise } from '../fetch/browser/resources.js';
import { HttpClient } from '../fetch/http.js';
import type { Transport } from '../fetch/reply.js';
import { ReaderThread } from '../page/thread.js';
import { credentialsOf, type Settings } from './settings.js';

/** As many as a browser opens. Without them, one long poll could hold up every page. */
const CONNECTIONS_FOR_SCRIPTS = 6;

/** The means of making requests and reading pages, for one run. */
export interface Session {
  client: HttpClient;
  requester: Requester;
  thread: ReaderThread;
  credentials: Record<string, string>;
  /** By `performance.now`. */
  startedAt: number;
  close(): Promise<void>;
}

/** Pages are rendered only when the settings ask for it and `localise` is given. */
export async function openSession(settings: Settings, login?: string, localise?: Localise): Promise<Session> {
  const startedAt = performance.now();
  const credentials = credentialsOf(settings, login);
  const thread = new ReaderThread();
  const concurrency = settings.concurrency + (settings.render ? CONNECTIONS_FOR_SCRIPTS : 0);
  const client = new HttpClient({ ...settings, concurrency, credentials });
  let transport: Transport = client;
  if (settings.render && localise) {
    const { Renderer } = await import('../fetch/browser/renderer.js');
    const renderer = new Renderer(client, settings, localise);
    await renderer.start();
    transport = renderer;
  }
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    settings.signal?.removeEventListener('abort', close);
    thread.close();
    closing ??= transport.close();
    return closing;
  };
  // Closing the sockets ends the requests that are in flight.
  settings.signal?.addEventListener('abort', close);
  return { client, requester: new Requester(transport, settings), thread, credentials, startedAt, close };
}
