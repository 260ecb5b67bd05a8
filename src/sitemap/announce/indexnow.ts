import { randomBytes } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError, SitewalkError } from '../../errors.js';
import { ifPresent, replaceFile } from '../files.js';
import { isWebUrl, legalUrl, rootOf, URL_ADVICE } from '../loc.js';
import { folderUrlOf, quoted } from '../protocol.js';

const INDEXNOW_ENDPOINT = 'https://api.indexnow.org/indexnow';
const BATCH_URLS = 10_000;
/** Bing's error code for the first submissions after a key has gone online. */
const PENDING = 'SiteVerificationNotCompleted';
const KEY = /^[a-z\d-]{8,128}$/i;

/** The status is 0 when no answer came. */
export interface Answer {
  status: number;
  text: string;
}

/** Sends a JSON body. It throws a SitewalkError when there is no answer. */
export type Post = (url: string, json: string) => Promise<Answer>;

export interface KeyFile {
  key: string;
  path: string;
  /** A new file is not online yet: deploy it before submitting. */
  created: boolean;
}

export interface SubmitOptions {
  key: string;
  /** The key file's URL. Default: `/<key>.txt` on the URLs' site. In a folder, it covers only that folder. */
  keyLocation?: string;
  /** Default: the endpoint that all participating engines share. */
  endpoint?: string;
  /** Checks and counts the URLs, and makes no request. */
  dryRun?: boolean;
  post: Post;
  /** If given, the key file is fetched first, and nothing is sent when it is missing or wrong. */
  get?: (url: string) => Promise<Answer>;
  onNotice?: (message: string) => void;
}

export interface SubmittedBatch {
  urls: number;
  /** Null in a dry run. */
  status: number | null;
  accepted: boolean;
  explanation: string;
}

export interface SubmitResult {
  endpoint: string;
  /** Where the engines look for the key. Null when there was nothing to send. */
  keyUrl: string | null;
  /** How many distinct URLs there were to send. */
  urls: number;
  /** How many of them were accepted. Sending stops at the first batch that is not. */
  accepted: number;
  batches: SubmittedBatch[];
}

/** The key file in a folder: one named `<key>.txt` that holds its own key. */
export async function findKeyFile(folder: string): Promise<KeyFile | undefined> {
  const names = await ifPresent(readdir(folder)).catch((error) => {
    throw fileError('read', folder, error);
  });
  for (const name of names?.sort() ?? []) {
    const key = name.slice(0, -'.txt'.length);
    if (!name.endsWith('.txt') || !KEY.test(key)) continue;
    const path = join(folder, name);
    if ((await readFile(path, 'utf8').catch(() => '')).trim() === key) return { key, path, created: false };
  }
  return undefined;
}

/** Finds the key file in the folder that is served as the site's root, or makes one there. */
export async function ensureKeyFile(folder: string): Promise<KeyFile> {
  const found = await findKeyFile(folder);
  if (found) return found;
  const key = randomBytes(16).toString('hex');
  const path = join(folder, `${key}.txt`);
  await replaceFile(path, [key]);
  return { key, path, created: true };
}

/** Tells IndexNow about added, changed or deleted URLs of one host. All are checked before any is sent. */
export async function submitUrls(
  source: Iterable<string> | AsyncIterable<string>,
  options: SubmitOptions,
): Promise<SubmitResult> {
  const { key, endpoint = INDEXNOW_ENDPOINT, dryRun, post, get, onNotice } = options;
  checkOptions(options, endpoint);
  const keyLocation = legalUrl(options.keyLocation);
  const urls = await collectUrls(source, keyLocation);
  if (urls.length === 0) return { endpoint, keyUrl: null, urls: 0, accepted: 0, batches: [] };
  const keyUrl = keyLocation ?? `${rootOf(urls[0])}${key}.txt`;
  const isOnline = get !== undefined && !dryRun && confirmsKey(await get(keyUrl), keyUrl, key);
  if (get && !dryRun && !isOnline)
    onNotice?.(`Could not confirm that ${keyUrl} is online, so the engines will have to.`);

  const result: SubmitResult = { endpoint, keyUrl, urls: urls.length, accepted: 0, batches: [] };
  for (let start = 0; start < urls.length; start += BATCH_URLS) {
    const urlList = urls.slice(start, start + BATCH_URLS);
    const body = { host: new URL(keyUrl).host, key, keyLocation, urlList };
    const answer = dryRun ? undefined : await post(endpoint, JSON.stringify(body));
    const status = answer?.status ?? null;
    const accepted = status === 200 || status === 202;
    result.batches.push({ urls: urlList.length, status, accepted, explanation: explain(answer, keyUrl, isOnline) });
    if (accepted) result.accepted += urlList.length;
    else if (!dryRun) break;
  }
  return result;
}

function checkOptions({ key, keyLocation }: SubmitOptions, endpoint: string): void {
  if (typeof key !== 'string' || !KEY.test(key)) {
    throw new SitewalkError('usage', 'That is not an IndexNow key; use 8 to 128 letters, digits and hyphens.');
  }
  for (const url of keyLocation === undefined ? [endpoint] : [endpoint, keyLocation]) {
    if (!isWebUrl(url) || !legalUrl(url)) throw new SitewalkError('usage', `Cannot use ${quoted(url)}; ${URL_ADVICE}.`);
  }
}

async function collectUrls(source: Iterable<string> | AsyncIterable<string>, keyLocation?: string): Promise<string[]> {
  // IndexNow accepts http and https URLs in one submission.
  const withoutScheme = (url: string) => url.slice(url.indexOf('//') + 2);
  const urls = new Set<string>();
  let scope = keyLocation && withoutScheme(folderUrlOf(keyLocation));
  for await (const written of source) {
    const url = legalUrl(written);
    if (!url) throw new SitewalkError('input', `Cannot submit ${quoted(written)}; ${URL_ADVICE}.`);
    scope ??= withoutScheme(rootOf(url));
    if (!withoutScheme(url).startsWith(scope)) {
      const problem = `the key covers only ${scope}; submit it separately`;
      throw new SitewalkError('input', `Cannot submit ${quoted(url)}: ${problem}.`);
    }
    urls.add(url);
  }
  return [...urls];
}

/** Throws when the key is surely not online. A firewall that turns us away, or no answer, shows nothing. */
function confirmsKey({ status, text }: Answer, keyUrl: string, key: string): boolean {
  if (status === 200 && text.trim() === key) return true;
  if (![200, 404, 410].includes(status)) return false;
  const problem = status === 200 ? 'does not hold the key' : `answers ${status}`;
  throw new SitewalkError(
    'refused',
    `Nothing was sent, as ${keyUrl} ${problem}; deploy the key file, then submit again.`,
  );
}

function explain(answer: Answer | undefined, keyUrl: string, isOnline: boolean): string {
  if (!answer) return 'Not sent, as this is a dry run.';
  const { status, text } = answer;
  if (status === 403 && text.includes(PENDING))
    return 'The engine is still verifying the site; wait some minutes, and submit again with the same key.';
  if (status === 403 && isOnline)
    return `The key is online, but the engine did not accept it; let its robot fetch ${keyUrl}, and try again later.`;
  if (status >= 500) return 'The endpoint failed; try again later.';
  const meanings: Record<number, string> = {
    200: 'Received.',
    202: `Received; the key is still to be checked, so keep ${keyUrl} online.`,
    400: 'The endpoint found the request malformed; check that it is an IndexNow endpoint.',
    403: `The key was not found, or did not match; deploy the key file so that ${keyUrl} serves it.`,
    422: "The URLs are not on the key's host, or the key is badly formed; check both.",
    429: 'Too many submissions; wait, and then send only the URLs that changed.',
  };
  return meanings[status] ?? 'IndexNow does not define this answer; check the endpoint.';
}
