import { FolderTransport } from '../crawl/folder/transport.js';
import { HttpClient } from '../http/client.js';
import type { Transport } from '../http/message.js';
import { Scheduler } from '../http/scheduler.js';
import { credentialsOf, type Settings } from '../options/settings.js';
import { ParserThread } from '../parse/pool/thread.js';
import type { Localise } from '../render/resources.js';

/** As many as a browser opens. Without them, one long poll could hold up every page. */
const CONNECTIONS_FOR_SCRIPTS = 6;

/** The means of making requests and reading pages, for one run. */
export interface CrawlContext {
  client: HttpClient;
  scheduler: Scheduler;
  thread: ParserThread;
  credentials: Record<string, string>;
  /** By `performance.now`. */
  startedAt: number;
  close(): Promise<void>;
}

/** For requests to another site than the one that the user gave credentials for. */
export const withoutCredentials = (settings: Settings): Settings => ({
  ...settings,
  auth: undefined,
  header: [],
  cookie: [],
});

/** Pages are rendered only when the settings ask for it and `localise` is given. `files` stand in for the public site. */
export async function openContext(
  settings: Settings,
  login?: string,
  localise?: Localise,
  files?: ReadonlyMap<string, string>,
): Promise<CrawlContext> {
  const startedAt = performance.now();
  const credentials = credentialsOf(settings, login);
  const thread = new ParserThread();
  const concurrency = settings.concurrency + (settings.render ? CONNECTIONS_FOR_SCRIPTS : 0);
  const client = new HttpClient({ ...settings, concurrency, credentials });
  let transport: Transport = files ? new FolderTransport(new URL(settings.publicUrl as string), files, client) : client;
  if (settings.render && localise) {
    const { Renderer } = await import('../render/renderer.js');
    const renderer = new Renderer(transport, settings, localise);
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
  return { client, scheduler: new Scheduler(transport, settings), thread, credentials, startedAt, close };
}
