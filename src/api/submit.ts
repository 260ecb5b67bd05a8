import { dirname } from 'node:path';
import { interruption, SitewalkError } from '../errors.js';
import { follow, requestFor, unreachable } from '../http/download.js';
import { type HttpRequest, type HttpResponse, whole } from '../http/message.js';
import { type Hooks, settingsOf, settle } from '../options/settings.js';
import { SUBMIT_OPTIONS } from '../options/submit-table.js';
import type { Given, Settled } from '../options/table.js';
import { decode } from '../parse/decode.js';
import type { Answer, KeyFile, Post, SubmitResult } from '../sitemap/announce/indexnow.js';
import { isWebUrl } from '../sitemap/loc.js';
import { changedKeys } from '../store/verdicts.js';
import { SiteUrls } from '../url/key.js';
import { type CrawlContext, openContext } from './context.js';
import { readKnown } from './known.js';
import { StateFile } from './state-file.js';

const MAX_ANSWER_BYTES = 4096;

export type SubmitOptions = Given<typeof SUBMIT_OPTIONS> & Pick<Hooks, 'signal' | 'onNotice'>;

export interface Submission extends SubmitResult {
  /** The URLs that were to be sent. */
  list: string[];
  /** Set when a key file had to be made. Nothing is sent until it is online. */
  newKeyFile?: string;
}

function changedUrls(state: string): string[] {
  const file = new StateFile(state, 'read');
  try {
    const { names, hasBaseline, stage } = file.storedRun({ needsVerdicts: true });
    if (stage !== 'finished')
      throw new SitewalkError('state', `The last crawl in ${state} wrote no sitemap; crawl again before submitting.`);
    const siteUrls = new SiteUrls(names);
    return changedKeys(file.db, hasBaseline).map((key) => siteUrls.published(key));
  } finally {
    file.close();
  }
}

async function keyFor(
  sitemap: string | undefined,
  { key, keyDir, dryRun }: Settled<typeof SUBMIT_OPTIONS>,
): Promise<Omit<KeyFile, 'path'> & { path?: string }> {
  if (key !== undefined) return { key, created: false };
  const { ensureKeyFile, findKeyFile } = await import('../sitemap/announce/indexnow.js');
  const folder = keyDir ?? (sitemap === undefined || isWebUrl(sitemap) ? '.' : dirname(sitemap));
  return dryRun ? ((await findKeyFile(folder)) ?? { key: 'key-not-made-yet', created: false }) : ensureKeyFile(folder);
}

const shortAnswerFrom = (url: URL): HttpRequest => ({
  ...requestFor(url, 'all'),
  maxBytes: MAX_ANSWER_BYTES,
  truncate: true,
  anonymous: true,
});

const answerOf = ({ status, body = [] }: HttpResponse): Answer => ({ status, text: decode(whole(body)) });

function poster({ client }: CrawlContext): Post {
  return async (endpoint, body) => {
    const target = new URL(endpoint);
    const headers = { accept: '*/*', 'content-type': 'application/json; charset=utf-8' };
    const response = await client.send({
      ...shortAnswerFrom(target),
      method: 'POST',
      headers,
      body,
    });
    if (response.failure) throw unreachable(target, response);
    return answerOf(response);
  };
}

async function get({ scheduler }: CrawlContext, url: string): Promise<Answer> {
  const last = await follow(scheduler, new URL(url), shortAnswerFrom, 0);
  return last ? answerOf(last.response) : { status: 0, text: '' };
}

/**
 * Tells IndexNow about a sitemap's URLs or, with `state`, about those that the last crawl changed.
 * @example await submit('public/sitemap.xml', { dryRun: true });
 */
export async function submit(sitemap: string | undefined, options: SubmitOptions = {}): Promise<Submission> {
  const { signal, onNotice, ...given } = options;
  const own = settle(SUBMIT_OPTIONS, given);
  const { state, key: _, keyDir: __, keyLocation, endpoint, dryRun, ...requests } = given;
  if (sitemap === undefined && state === undefined)
    throw new SitewalkError('usage', 'Name the sitemap to submit, or a crawl with --state FILE.');
  const settings = settingsOf({ ...requests, signal, onNotice });
  const context = await openContext(settings);
  try {
    const list =
      state === undefined ? (await readKnown(sitemap as string, settings, context.scheduler)).urls : changedUrls(state);
    settings.signal?.throwIfAborted();
    const { key, path, created } = await keyFor(sitemap, own);
    const { submitUrls } = await import('../sitemap/announce/indexnow.js');
    const result = await submitUrls(list, {
      key,
      keyLocation,
      endpoint,
      dryRun: dryRun || created,
      post: poster(context),
      get: (url) => get(context, url),
      onNotice: settings.onNotice,
    });
    return { ...result, list, newKeyFile: created ? path : undefined };
  } catch (error) {
    throw interruption(error, settings.signal);
  } finally {
    await context.close();
  }
}
