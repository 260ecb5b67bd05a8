import { parseHttpDate } from '../http/dates.js';
import { type HttpResponse, header, isRedirect, isTemporary, isUnanswered } from '../http/message.js';
import { describeResponse } from '../http/scheduler.js';
import { FLAG, type PageFacts } from '../parse/facts.js';
import { hashOf } from '../parse/hash.js';
import type { LinkKind } from '../parse/link-kind.js';
import type { ParserPool } from '../parse/pool/pool.js';
import { type FetchRecord, isReadable, type Kind, packLink } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';
import type { UrlTable } from '../store/url-table.js';
import { normaliseEscapes } from '../url/escapes.js';
import { isWeb, type KeyList, type SiteUrls, type UrlKey } from '../url/key.js';
import type { Asked, Asker } from './asker.js';
import { credibleDates } from './dates.js';
import { signalText, sourceOf } from './source.js';

export interface AnswererParts {
  asker: Asker;
  readers: ParserPool;
  siteUrls: SiteUrls;
  urlTable: UrlTable;
}

/** Following such a link would give some page another depth on every run. */
const RANDOM_PAGE = /[/:=?]random([-_]?(page|post|article))?(\.\w+)?(?:[/&?]|$)/i;

function plainAnswer(kind: Kind, response: HttpResponse, detail?: string): FetchRecord {
  return {
    kind,
    status: response.status,
    flags: 0,
    target: undefined,
    fingerprint: 0,
    modified: undefined,
    fetchedAt: Math.floor(response.sentAt / 1000),
    title: undefined,
    etag: undefined,
    lastModified: undefined,
    notes: detail === undefined ? undefined : { detail },
    links: [],
    shapes: undefined,
    extras: undefined,
    content: undefined,
  };
}

/** A validator that can be sent back as it came. */
function echoable(response: HttpResponse, name: string): string | undefined {
  const value = header(response.headers, name);
  return value && /^[ -~]{1,200}$/.test(value) ? value : undefined;
}

/** Turns the site's reply for an address into the facts that are stored. */
export class Answerer {
  readonly #parts: AnswererParts;
  /** For each id, the number of the last page that linked to it. */
  readonly #linkedBy = new Integers();
  #pages = 0;

  constructor(parts: AnswererParts) {
    this.#parts = parts;
  }

  /** Returns `stored` itself when the server says that it still holds. */
  async answer(key: UrlKey, stored?: FetchRecord, firstSpelling?: string): Promise<FetchRecord> {
    const { asker, siteUrls } = this.#parts;
    const asked = await asker.ask(key, stored, firstSpelling);
    if (!asked) return stored as FetchRecord;
    const { response, path, setsCookie } = asked;
    const answer =
      response.status === 200 && !response.failure ? await this.#read(key, response) : this.#unread(key, asked);
    const spelling = path === key ? key : siteUrls.spelling(new URL(siteUrls.url(path)));
    if (spelling !== key && isReadable(answer.kind)) answer.notes = { ...answer.notes, spelling };
    if (setsCookie) answer.flags |= FLAG.setsCookie;
    return answer;
  }

  /** What an address holds, without storing anything. */
  async peek(key: UrlKey): Promise<PageFacts | undefined> {
    const response = (await this.#parts.asker.ask(key))?.response;
    return response?.status === 200 && response.body
      ? this.#parts.readers.read(sourceOf(key, response).source)
      : undefined;
  }

  #unread(key: UrlKey, { response, location, forbidden }: Asked): FetchRecord {
    const { siteUrls, urlTable } = this.#parts;
    if (isUnanswered(response)) return plainAnswer('unanswered', response, describeResponse(response));
    if (response.failure) return plainAnswer('too-large', response, describeResponse(response));
    if (response.status < 300) return plainAnswer('other', response, describeResponse(response));
    if (!isRedirect(response.status)) return plainAnswer('error', response, describeResponse(response));
    if (!location) return plainAnswer('error', response, 'it redirects, but names no valid URL');
    if (!isWeb(location)) return plainAnswer('other', response, `it redirects to a ${location.protocol} address`);
    if (isTemporary(response.status) && RANDOM_PAGE.test(key) && !/random/i.test(location.href))
      return plainAnswer('other', response, 'it redirects to a page chosen at random');
    const target = forbidden === undefined ? siteUrls.of(location) : normaliseEscapes(forbidden);
    // The same page on a twin origin: it has moved there, and the crawl stays here.
    const leaves = target === key && location.origin !== siteUrls.names.origin;
    const answer = plainAnswer('redirect', response);
    answer.target = urlTable.id(leaves ? location.origin + location.pathname + location.search : target);
    return answer;
  }

  async #read(key: UrlKey, response: HttpResponse): Promise<FetchRecord> {
    const { urlTable, readers } = this.#parts;
    const { kind, type, source } = sourceOf(key, response);
    if (kind === 'other')
      return plainAnswer(kind, response, type ? `its type is ${type}` : 'it has no type, and is not HTML');
    const isCredible = credibleDates(response, Date.now());
    const facts = await readers.read(source);
    if (facts.tooLarge) return plainAnswer('too-large', response, facts.tooLarge);

    const answer = plainAnswer(facts.redirect === undefined ? kind : 'redirect', response);
    const target = facts.redirect ?? facts.canonical;
    if (target !== undefined) answer.target = urlTable.id(target);
    answer.title = facts.title;
    if (answer.kind === 'redirect') return answer;

    answer.flags = facts.flags;
    answer.fingerprint = facts.fingerprint;
    answer.links = this.#pack(facts.links);
    answer.shapes = facts.shapes;
    answer.extras = facts.extras;
    const signals = source.signals && signalText(response);
    if (signals || facts.spellings) answer.notes = { signals, spellings: facts.spellings };
    addDates(answer, response, facts, isCredible);
    answer.content = kind === 'document' ? documentContent(key, response, answer.modified) : facts.content;
    return answer;
  }

  /** Each address once, by the best kind of link to it. */
  #pack(links: PageFacts['links']): number[] {
    const { urlTable } = this.#parts;
    const page = ++this.#pages;
    const packed: number[] = [];
    for (let kind = 0; kind < links.length; kind++) {
      for (const id of urlTable.ids(links[kind] as KeyList)) {
        if (this.#linkedBy.at(id) === page) continue;
        this.#linkedBy.set(id, page);
        packed.push(packLink(id, kind as LinkKind));
      }
    }
    return packed;
  }
}

/** A document's body is not downloaded, so its length, or else its date, stands for its content. */
function documentContent(key: UrlKey, { headers }: HttpResponse, modified: number | undefined): number[] {
  const version = header(headers, 'content-length') ?? modified;
  return [1, hashOf(`${key} ${version}`), hashOf(key)];
}

function addDates(
  answer: FetchRecord,
  response: HttpResponse,
  facts: PageFacts,
  isCredible: (date: number) => boolean,
): void {
  const stated = parseHttpDate(header(response.headers, 'last-modified'));
  const fromHeader = stated !== undefined && isCredible(stated);
  const date = fromHeader ? stated : facts.dates.find(isCredible);
  if (date !== undefined) answer.modified = Math.floor(date / 1000);
  if (date !== undefined && !fromHeader) answer.flags |= FLAG.datedByPage;
  answer.etag = echoable(response, 'etag');
  // A date that is only the clock, or an epoch that every build repeats, would get a 304 for a changed page.
  if (fromHeader) answer.lastModified = echoable(response, 'last-modified');
}
