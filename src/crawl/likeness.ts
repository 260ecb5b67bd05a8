import { titleOf } from '../learn/titles.js';
import { FLAG } from '../parse/facts.js';
import { BLOCK, BlockCursor } from '../parse/text/blocks.js';
import { hashOf, mix } from '../parse/text/words.js';
import type { FetchRecord } from '../store/fetch-record.js';
import type { UrlTable } from '../store/url-table.js';
import type { UrlKey } from '../url/key.js';
import { fileExtensionOf, pathOf } from '../url/parameters.js';

const NOINDEX = FLAG.metaNoindex | FLAG.headerNoindex;

/** Equal for answers that differ only as a stock page does: by the URL that it echoes, and by reference numbers. */
export function signatureOf({ kind, status, target, blocks, links, notes }: FetchRecord, urlTable: UrlTable): number {
  if (kind === 'redirect' && target !== undefined) return mix(status, hashOf(pathOf(urlTable.key(target))));
  if (!blocks) return kind === 'other' ? mix(status, hashOf(notes?.detail ?? '')) : status;
  let signature = mix(status, links.length);
  for (const block = new BlockCursor(blocks); block.next(); ) {
    // A dead end is known by its title, since a challenge may make up the rest for each request.
    if (links.length <= 1 && block.bits & BLOCK.title && block.gist && !(block.bits & BLOCK.figures))
      return mix(status, block.gist);
    signature = mix(signature, block.bits & BLOCK.figures ? block.words : block.gist);
  }
  return signature;
}

/** True for an answer that looks like being turned away even when it comes alone. It may yet be the URL's true answer. */
export function looksLikeBarrier({ kind, status, flags, links, blocks }: FetchRecord): boolean {
  if (kind === 'page' && !blocks?.length && links.length === 0) return true;
  if (kind === 'page') return links.length <= 1 && (flags & (NOINDEX | FLAG.shell | FLAG.passwordField)) !== 0;
  return kind === 'error' ? status !== 404 && status !== 410 : kind === 'other' && status !== 200;
}

/** True for plain text or JSON at a URL that is no file's, which is how some firewalls and broken apps say no. */
export const isMessage = (key: UrlKey, { notes }: FetchRecord): boolean =>
  /text\/plain|json|no type/.test(notes?.detail ?? '') && !fileExtensionOf(key);

export const titleWording = ({ blocks }: FetchRecord): number => (blocks ? titleOf(blocks).wording : 0);

function textsOf({ blocks }: FetchRecord): number[] {
  const texts = [];
  if (blocks) for (const block = new BlockCursor(blocks); block.next(); ) texts.push(block.wording || block.text);
  return texts;
}

const partsOf = (record: FetchRecord): Set<number> => new Set([...record.links, ...textsOf(record)]);

/**
 * Whether a page still shows something of its own, which is whatever `other`, another page of the site, lacks.
 * Little is asked, because a healthy page may change much between two requests.
 */
export function keepsOwnContent(before: FetchRecord, now: FetchRecord, other?: FetchRecord): boolean {
  if (now.kind !== 'page' || now.flags & ~before.flags & (NOINDEX | FLAG.passwordField)) return false;
  const [all, present, shared] = [[...partsOf(before)], partsOf(now), other && partsOf(other)];
  // Every link may carry a token that is new each time, so beside the same text their number is enough.
  if (now.links.length === before.links.length && textsOf(before).every((text) => present.has(text))) return true;
  const own = all.filter((part) => !shared?.has(part));
  if (own.length > 0 && own.some((part) => present.has(part))) return true;
  // All that was its own may have been a rotating box. Then it is still the same page if nothing else is missing.
  const kept = all.filter((part) => present.has(part)).length;
  return all.length === 0 || (own.length <= 1 && kept > 0 && kept >= all.length - 1);
}
