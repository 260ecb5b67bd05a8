import { parseHttpDate } from '../fetch/dates.js';
import { header, isRedirect, isTemporary, isUnanswered, type Reply } from '../fetch/reply.js';
import { type PageFacts, TRAIT } from '../page/facts.js';
import { hashOf } from '../page/hash.js';
import type { LinkKind } from '../page/link-kind.js';
import type { Readers } from '../page/readers.js';
import type { AddressBook } from '../store/address-book.js';
import { type Answer, isReadable, type Kind, packLink } from '../store/answer.js';
import { Integers } from '../store/integers.js';
import { type Address, type Addresses, type AddressList, isWeb } from '../url/address.js';
import { normaliseEscapes } from '../url/escapes.js';
import type { Asked, Asker } from './asker.js';
import { credibleDates } from './modified.js';
import { describeReply } from './requester.js';
import { signalText, sourceOf } from './source.js';

export interface AnswererParts {
  asker: Asker;
  readers: Readers;
  addresses: Addresses;
  book: AddressBook;
}

/** Following such a link would give some page another depth on every run. */
const RANDOM_PAGE = /[/:=?]random([-_]?(page|post|article))?(\.\w+)?(?:[/&?]|$)/i;

function plainAnswer(kind: Kind, reply: Reply, detail?: string): Answer {
  return {
    kind,
    status: reply.status,
    traits: 0,
    target: undefined,
    fingerprint: 0,
    modified: undefined,
    fetchedAt: Math.floor(reply.sentAt / 1000),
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
function echoable(reply: Reply, name: string): string | undefined {
  const value = header(reply.headers, name);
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
  async answer(address: Address, stored?: Answer, firstSpelling?: string): Promise<Answer> {
    const { asker, addresses } = this.#parts;
    const asked = await asker.ask(address, stored, firstSpelling);
    if (!asked) return stored as Answer;
    const { reply, path, setsCookie } = asked;
    const answer =
      reply.status === 200 && !reply.failure ? await this.#read(address, reply) : this.#unread(address, asked);
    const spelling = path === address ? address : addresses.spelling(new URL(addresses.url(path)));
    if (spelling !== address && isReadable(answer.kind)) answer.notes = { ...answer.notes, spelling };
    if (setsCookie) answer.traits |= TRAIT.setsCookie;
    return answer;
  }

  /** What an address holds, without storing anything. */
  async peek(address: Address): Promise<PageFacts | undefined> {
    const reply = (await this.#parts.asker.ask(address))?.reply;
    return reply?.status === 200 && reply.body ? this.#parts.readers.read(sourceOf(address, reply).source) : undefined;
  }

  #unread(address: Address, { reply, location, forbidden }: Asked): Answer {
    const { addresses, book } = this.#parts;
    if (isUnanswered(reply)) return plainAnswer('unanswered', reply, describeReply(reply));
    if (reply.failure) return plainAnswer('too-large', reply, describeReply(reply));
    if (reply.status < 300) return plainAnswer('other', reply, describeReply(reply));
    if (!isRedirect(reply.status)) return plainAnswer('error', reply, describeReply(reply));
    if (!location) return plainAnswer('error', reply, 'it redirects, but names no valid URL');
    if (!isWeb(location)) return plainAnswer('other', reply, `it redirects to a ${location.protocol} address`);
    if (isTemporary(reply.status) && RANDOM_PAGE.test(address) && !/random/i.test(location.href))
      return plainAnswer('other', reply, 'it redirects to a page chosen at random');
    const target = forbidden === undefined ? addresses.of(location) : normaliseEscapes(forbidden);
    // The same page on a twin origin: it has moved there, and the crawl stays here.
    const leaves = target === address && location.origin !== addresses.names.origin;
    const answer = plainAnswer('redirect', reply);
    answer.target = book.id(leaves ? location.origin + location.pathname + location.search : target);
    return answer;
  }

  async #read(address: Address, reply: Reply): Promise<Answer> {
    const { book, readers } = this.#parts;
    const { kind, type, source } = sourceOf(address, reply);
    if (kind === 'other')
      return plainAnswer(kind, reply, type ? `its type is ${type}` : 'it has no type, and is not HTML');
    const isCredible = credibleDates(reply, Date.now());
    const facts = await readers.read(source);
    if (facts.tooLarge) return plainAnswer('too-large', reply, facts.tooLarge);

    const answer = plainAnswer(facts.redirect === undefined ? kind : 'redirect', reply);
    const target = facts.redirect ?? facts.canonical;
    if (target !== undefined) answer.target = book.id(target);
    answer.title = facts.title;
    if (answer.kind === 'redirect') return answer;

    answer.traits = facts.traits;
    answer.fingerprint = facts.fingerprint;
    answer.links = this.#pack(facts.links);
    answer.shapes = facts.shapes;
    answer.extras = facts.extras;
    const signals = source.signals && signalText(reply);
    if (signals || facts.spellings) answer.notes = { signals, spellings: facts.spellings };
    addDates(answer, reply, facts, isCredible);
    answer.content = kind === 'document' ? documentContent(address, reply, answer.modified) : facts.content;
    return answer;
  }

  /** Each address once, by the best kind of link to it. */
  #pack(links: PageFacts['links']): number[] {
    const { book } = this.#parts;
    const page = ++this.#pages;
    const packed: number[] = [];
    for (let kind = 0; kind < links.length; kind++) {
      for (const id of book.ids(links[kind] as AddressList)) {
        if (this.#linkedBy.at(id) === page) continue;
        this.#linkedBy.set(id, page);
        packed.push(packLink(id, kind as LinkKind));
      }
    }
    return packed;
  }
}

/** A document's body is not downloaded, so its length, or else its date, stands for its content. */
function documentContent(address: Address, { headers }: Reply, modified: number | undefined): number[] {
  const version = header(headers, 'content-length') ?? modified;
  return [1, hashOf(`${address} ${version}`), hashOf(address)];
}

function addDates(answer: Answer, reply: Reply, facts: PageFacts, isCredible: (date: number) => boolean): void {
  const stated = parseHttpDate(header(reply.headers, 'last-modified'));
  const fromHeader = stated !== undefined && isCredible(stated);
  const date = fromHeader ? stated : facts.dates.find(isCredible);
  if (date !== undefined) answer.modified = Math.floor(date / 1000);
  if (date !== undefined && !fromHeader) answer.traits |= TRAIT.datedByPage;
  answer.etag = echoable(reply, 'etag');
  // A date that is only the clock, or an epoch that every build repeats, would get a 304 for a changed page.
  if (fromHeader) answer.lastModified = echoable(reply, 'last-modified');
}
