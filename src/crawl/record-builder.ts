import { parseHttpDate } from '../http/dates.js';
import { type HttpResponse, header, isRedirect, isTemporary, isUnanswered } from '../http/message.js';
import { describeResponse } from '../http/scheduler.js';
import type { Tokens } from '../learn/tokens.js';
import type { LinkKind } from '../parse/extract/link.js';
import { FLAG, type PageFacts } from '../parse/facts.js';
import { joinLeads, type Leads } from '../parse/leads.js';
import type { ParserPool } from '../parse/pool/pool.js';
import { documentContent } from '../parse/text/content.js';
import { type FetchRecord, isReadable, type Kind, NO_LINKS, packLink } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';
import type { UrlTable } from '../store/url-table.js';
import { normaliseEscapes } from '../url/escapes.js';
import { asKey, isWeb, type KeyList, type SiteUrls, type UrlKey } from '../url/key.js';
import { credibleDates } from './dates.js';
import type { Fetched } from './fetcher.js';
import { signalText, sourceOf } from './parser-input.js';

export interface RecordBuilderParts {
  parsers: ParserPool;
  tokens: Tokens;
  siteUrls: SiteUrls;
  urlTable: UrlTable;
}

/** Following such a link would give some page another depth on every run. */
const RANDOM_PAGE = /[/:=?]random([-_]?(page|post|article))?(\.\w+)?(?:[/&?]|$)/i;

export function plainRecord(kind: Kind, response: HttpResponse, detail?: string): FetchRecord {
  return {
    kind,
    status: response.status,
    flags: 0,
    target: undefined,
    modified: undefined,
    pageDate: undefined,
    fetchedAt: Math.floor(response.sentAt / 1000),
    title: undefined,
    etag: undefined,
    lastModified: undefined,
    notes: detail === undefined ? undefined : { detail },
    links: NO_LINKS,
    leads: undefined,
    blocks: undefined,
    extras: undefined,
    content: undefined,
  };
}

/** A validator that can be sent back as it came. */
export function echoable(response: HttpResponse, name: string): string | undefined {
  const value = header(response.headers, name);
  return value && /^[ -~]{1,200}$/.test(value) ? value : undefined;
}

/** Turns the site's response for a URL into the facts that are stored. */
export class RecordBuilder {
  readonly #parts: RecordBuilderParts;
  /** For each id, the number of the last page that linked to it. */
  readonly #linkedBy = new Integers();
  #pages = 0;

  constructor(parts: RecordBuilderParts) {
    this.#parts = parts;
  }

  async build(key: UrlKey, fetched: Fetched): Promise<FetchRecord> {
    const { siteUrls } = this.#parts;
    const { response, path, setsCookie } = fetched;
    const isRead = response.status === 200 && !response.failure;
    const record = isRead ? await this.#read(key, response) : this.#unread(key, fetched);
    const url = path === key ? undefined : new URL(siteUrls.url(path));
    const spelling = url && siteUrls.of(url) === key ? siteUrls.spelling(url) : key;
    if (spelling !== key && isReadable(record.kind)) record.notes = { ...record.notes, spelling };
    if (setsCookie) record.flags |= FLAG.setsCookie;
    return record;
  }

  #unread(key: UrlKey, { response, location, forbidden }: Fetched): FetchRecord {
    const { siteUrls, urlTable } = this.#parts;
    if (isUnanswered(response)) return plainRecord('unanswered', response, describeResponse(response));
    if (response.failure) return plainRecord('too-large', response, describeResponse(response));
    if (response.status < 300) return plainRecord('other', response, describeResponse(response));
    if (!isRedirect(response.status)) return plainRecord('error', response, describeResponse(response));
    if (!location) return plainRecord('error', response, 'it redirects, but names no valid URL');
    if (!isWeb(location)) return plainRecord('other', response, `it redirects to a ${location.protocol} address`);
    if (isTemporary(response.status) && RANDOM_PAGE.test(key) && !/random/i.test(location.href))
      return plainRecord('other', response, 'it redirects to a page chosen at random');
    const target = forbidden === undefined ? siteUrls.of(location) : asKey(normaliseEscapes(forbidden));
    // The same page on a twin origin: it has moved there, and the crawl stays here.
    const leaves = target === key && location.origin !== siteUrls.names.origin;
    const record = plainRecord('redirect', response);
    record.target = urlTable.id(leaves ? asKey(location.origin + location.pathname + location.search) : target);
    return record;
  }

  async #read(key: UrlKey, response: HttpResponse): Promise<FetchRecord> {
    const { urlTable, parsers } = this.#parts;
    const { kind, type, source } = sourceOf(key, response);
    if (kind === 'other')
      return plainRecord(kind, response, type ? `its type is ${type}` : 'it has no type, and is not HTML');
    const isCredible = credibleDates(response, Date.now());
    const facts = await parsers.read(source);
    if (facts.tooLarge) return plainRecord('too-large', response, facts.tooLarge);

    const record = plainRecord(facts.redirect === undefined ? kind : 'redirect', response);
    const target = facts.redirect ?? facts.canonical;
    if (target !== undefined) record.target = urlTable.id(target);
    record.title = facts.title;
    if (record.kind === 'redirect') return record;

    if (response.browser) await this.#addUnrendered(key, facts, response.browser);
    record.flags = facts.flags;
    record.links = this.#pack(facts.links);
    record.leads = facts.leads;
    record.blocks = facts.blocks;
    record.extras = facts.extras;
    if (facts.references) record.references = facts.references;
    const signals = source.signals && signalText(response);
    if (signals || facts.spellings) record.notes = { signals, spellings: facts.spellings };
    addDates(record, response, facts, isCredible);
    record.content =
      kind === 'document' ? documentContent(key, header(response.headers, 'content-length'), record) : facts.content;
    return record;
  }

  /** A browser must not find less than a plain crawl, so the links that scripts have taken away count too. */
  async #addUnrendered(
    key: UrlKey,
    facts: PageFacts,
    { unrendered, destination }: NonNullable<HttpResponse['browser']>,
  ): Promise<void> {
    const plain = unrendered && (await this.#parts.parsers.read(sourceOf(key, unrendered).source));
    facts.links = facts.links.map((list, kind) => list + (plain?.links[kind] ?? ''));
    const went = destination && JSON.stringify({ guesses: [{ href: destination, kind: 'script' }] } satisfies Leads);
    facts.leads = joinLeads(facts.leads, plain?.leads ?? went);
  }

  /** Each URL once, by the best kind of link to it. */
  #pack(links: PageFacts['links']): Int32Array {
    const { urlTable, tokens } = this.#parts;
    const page = ++this.#pages;
    const packed: number[] = [];
    for (let kind = 0; kind < links.length; kind++) {
      for (const id of urlTable.ids(tokens.stripAll(links[kind] as KeyList))) {
        if (this.#linkedBy.at(id) === page) continue;
        this.#linkedBy.set(id, page);
        packed.push(packLink(id, kind as LinkKind));
      }
    }
    return new Int32Array(packed);
  }
}

function addDates(
  record: FetchRecord,
  response: HttpResponse,
  facts: PageFacts,
  isCredible: (date: number) => boolean,
): void {
  const stated = parseHttpDate(header(response.headers, 'last-modified'));
  const fromHeader = stated !== undefined && isCredible(stated);
  const own = facts.dates.find(isCredible);
  if (own !== undefined) record.pageDate = Math.floor(own / 1000);
  const date = fromHeader ? stated : own;
  if (date !== undefined) record.modified = Math.floor(date / 1000);
  if (date !== undefined && !fromHeader) record.flags |= FLAG.datedByPage;
  // After a 304 the page would not be read again to see that its time has run out.
  if (facts.flags & FLAG.expiry) return;
  record.etag = echoable(response, 'etag');
  // A date that is only the clock, or an epoch that every build repeats, would get a 304 for a changed page.
  if (fromHeader) record.lastModified = echoable(response, 'last-modified');
}
