import type { Markup } from '../page/markup.js';
import { layoutOf } from '../page/missing.js';
import type { Policy } from '../rules/policy.js';
import { type Address, Addresses } from '../url/address.js';
import { looksLikeToken, nameAndValue, parametersOf } from '../url/parameters.js';
import type { Requester } from './requester.js';
import { markupOf } from './source.js';

/** How many pages make a parameter suspect: with a value like a token, or else alike but for its value. */
const TOKEN_PAGES = 2;
const ALIKE_PAGES = 20;
const MAX_COUNTS = 10_000;

const wording = (markup: Markup): string => layoutOf(markup).join();

/** Finds session ids and cache busters whose names are on no list. Each suspect name is put to the test once. */
export class TokenWatch {
  /** The name of such a parameter, once one is found. Every address with it is then wrong, so the crawl starts again. */
  found?: string;
  readonly #requester: Requester;
  readonly #addresses: Addresses;
  readonly #policy: Policy;
  readonly #counts = new Map<string, number>();
  readonly #tested = new Set<string>();

  constructor(requester: Requester, addresses: Addresses, policy: Policy) {
    this.#requester = requester;
    this.#addresses = addresses;
    this.#policy = policy;
  }

  /** Weighs a page that was just downloaded. */
  async observe(address: Address, title: string | undefined, referrer: Address): Promise<void> {
    for (const parameter of parametersOf(address)) {
      const [name, value] = nameAndValue(parameter);
      if (!value || this.#tested.has(name)) continue;
      const isToken = looksLikeToken(value);
      const key = isToken ? name : `${address.replace(parameter, name)} ${title}`;
      const count = (this.#counts.get(key) ?? 0) + 1;
      if (this.#counts.size >= MAX_COUNTS) this.#counts.clear();
      this.#counts.set(key, count);
      if (count < (isToken ? TOKEN_PAGES : ALIKE_PAGES)) continue;
      this.#tested.add(name);
      if (await this.#isVolatile(name, address, referrer)) this.found ??= name;
    }
  }

  /** A new visitor gets the same link with another value, and the page is the same without it. */
  async #isVolatile(name: string, address: Address, referrer: Address): Promise<boolean> {
    const { names } = this.#addresses;
    const without = new Addresses({
      ...names,
      parameters: { ...names.parameters, drop: [...names.parameters.drop, name] },
    });
    const bare = without.ofText(address);
    if (bare === address || this.#policy.refusal(bare)) return false;
    const markup = await this.#read(referrer, true);
    const base = URL.parse(markup?.base ?? '', this.#addresses.url(referrer))?.href;
    const links = [...(markup?.links.keys() ?? [])].flatMap((href) => URL.parse(href, base) ?? []);
    const alike = links.filter((url) => without.of(url) === bare).map((url) => this.#addresses.of(url));
    if (alike.length === 0 || alike.includes(address)) return false;

    const [page, barePage] = [await this.#read(address), await this.#read(bare)];
    if (!page || !barePage || wording(page) !== wording(barePage) || page.images.join() !== barePage.images.join())
      return false;
    // Numbers may differ only on a page whose numbers never stand still.
    return (
      page.text.hash.value === barePage.text.hash.value ||
      page.text.hash.value !== (await this.#read(address))?.text.hash.value
    );
  }

  async #read(path: Address, newVisitor = false): Promise<Markup | undefined> {
    return markupOf(
      await this.#requester.get({ origin: this.#addresses.names.origin, path, read: 'pages', newVisitor }),
    );
  }
}
