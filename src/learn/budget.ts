import type { UrlId } from '../store/fetch-record.js';

/** What a request costs its accounts when it brings no new page. */
export const COST = { free: 0, empty: 1, doubtful: 2, copy: 8 } as const;

/** So a kind of URL is given up after 128 empty pages or 16 copies. */
const STARTING_CREDIT = 128;
const MAX_CREDIT = 8192;
/** Each new page in a row lets this many more requests be queued before their results are in. */
const PLACES_PER_SUCCESS = 4;

/** The record of one kind of URL: a template, a parameter, or all that lies behind one template's barren pages. */
export class Account {
  readonly pattern: string;
  /** A request that costs less is not charged here. */
  readonly leastCost: number;
  credit = STARTING_CREDIT;
  fetched = 0;
  /** How many of its pages had content of their own, or led to some. */
  successes = 0;
  /** Whether one of those was more than a variant of a known page. */
  hasOriginals = false;
  /** How many of its URLs are queued. */
  pending = 0;
  streak = 0;
  /** What it has spent on empty pages since its last success. */
  gap = 0;
  /** The URLs that wait here, from `firstHeld` on. Some may have been let in by another way since. */
  held: UrlId[] = [];
  firstHeld = 0;
  samples = 0;

  constructor(pattern: string, leastCost: number) {
    this.pattern = pattern;
    this.leastCost = leastCost;
  }

  /** Variants prove a kind of URL only while they keep coming, or are most of it. */
  get isProven(): boolean {
    return this.credit > 0 && (this.hasOriginals || this.streak > 0 || this.successes * 2 > this.fetched);
  }

  get isHopeless(): boolean {
    return !this.hasOriginals && this.credit === 0;
  }

  /** How many of its URLs are queued or held. */
  get waiting(): number {
    return this.pending + this.held.length - this.firstHeld;
  }

  get hasRoom(): boolean {
    return this.credit > 0 && this.pending < this.credit / COST.copy + this.streak * PLACES_PER_SUCCESS;
  }
}

/**
 * Lets a URL into the frontier while its kind still brings new pages. When a kind has spent its credit, its URLs are
 * held and only sampled, and one success lets them in again.
 */
export class Budget {
  readonly #accounts = new Map<string, Account>();
  readonly #admit: (id: UrlId) => void;
  /** The accounts of URLs that are held or queued. The first is the template's. */
  readonly #open = new Map<UrlId, Account[]>();
  readonly #heldAt = new Map<UrlId, Account>();

  constructor(admit: (id: UrlId) => void) {
    this.#admit = admit;
  }

  get accounts(): Iterable<Account> {
    return this.#accounts.values();
  }

  get held(): UrlId[] {
    return [...this.#heldAt.keys()];
  }

  account(name: string, pattern = name, leastCost: number = COST.free): Account {
    let account = this.#accounts.get(name);
    if (!account) {
      account = new Account(pattern, leastCost);
      this.#accounts.set(name, account);
    }
    return account;
  }

  /** Where a URL waits, if it does. */
  holder(id: UrlId): Account | undefined {
    return this.#heldAt.get(id);
  }

  /** Admits or holds a URL. With no accounts it is free. A held URL may be offered again with others. */
  offer(id: UrlId, accounts: Account[], isTrial = false): void {
    const [template] = accounts;
    // A template that has proved itself answers for its URLs alone.
    const isAlone = template !== undefined && (isTrial ? template.credit > 0 : template.isProven);
    const payers = isAlone ? [template] : accounts;
    // What never brought a page holds its URLs in one place, so that they are sampled once and not for every template.
    const full =
      payers.find((account, index) => index > 0 && account.isHopeless) ??
      payers.findLast((account) => !account.hasRoom);
    if (template) this.#open.set(id, accounts);
    else this.#open.delete(id);
    if (!full) this.#letIn(id);
    else if (this.#heldAt.get(id) !== full) {
      this.#heldAt.set(id, full);
      full.held.push(id);
    }
  }

  /** Ends a URL's turn, and returns its accounts. */
  close(id: UrlId): Account[] {
    const accounts = this.#open.get(id) ?? [];
    this.#open.delete(id);
    for (const account of accounts) {
      account.pending--;
      account.fetched++;
    }
    return accounts;
  }

  charge(accounts: Account[], cost: number): void {
    for (const account of accounts) {
      if (cost < account.leastCost) continue;
      account.credit = Math.max(0, account.credit - cost);
      if (cost === COST.empty) account.gap += cost;
      if (cost > 0) account.streak = 0;
    }
    for (const account of accounts) this.#release(account);
  }

  /**
   * A new page restores the credit. A variant of a known page pays only for one copy, and for the empty pages before it.
   * A gap that was crossed once will be met again, so the credit then covers a wider one.
   */
  reward(accounts: Account[], isVariant = false): void {
    for (const account of accounts) {
      const restored = isVariant ? account.credit + account.gap : STARTING_CREDIT;
      account.credit = Math.min(MAX_CREDIT, Math.max(account.credit + COST.copy, restored, account.gap * 3));
      account.successes++;
      account.streak++;
      account.gap = 0;
      if (isVariant) continue;
      account.hasOriginals = true;
      account.samples = 0;
    }
    for (const account of accounts) this.#release(account);
  }

  /** Lets in a few of each account's held URLs: the newest, which lies deepest, and others evenly spread. Returns how many. */
  sample(): number {
    const { size } = this.#heldAt;
    for (const account of this.#accounts.values()) {
      if (account.firstHeld === account.held.length) continue;
      const waiting = account.held.slice(account.firstHeld).filter((id) => this.#heldAt.get(id) === account);
      const allowed = 2 + Math.log2(account.held.length - account.firstHeld);
      for (; account.samples < allowed && waiting.length > 0; account.samples++) {
        const place = account.samples % 3 === 0 ? 0.999999 : (account.samples * 0.618) % 1;
        this.#letIn(waiting.splice(Math.floor(place * waiting.length), 1)[0] as UrlId);
      }
    }
    return size - this.#heldAt.size;
  }

  #letIn(id: UrlId): void {
    this.#heldAt.delete(id);
    for (const account of this.#open.get(id) ?? []) account.pending++;
    this.#admit(id);
  }

  #release(account: Account): void {
    while (account.firstHeld < account.held.length && account.hasRoom) {
      const id = account.held[account.firstHeld++] as UrlId;
      if (this.#heldAt.get(id) !== account) continue;
      this.#heldAt.delete(id);
      this.offer(id, this.#open.get(id) ?? []);
    }
    if (account.firstHeld === account.held.length) account.held.length = account.firstHeld = 0;
  }
}
