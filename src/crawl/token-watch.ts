import type { Scheduler } from '../http/scheduler.js';
import type { Markup } from '../parse/html/markup.js';
import { layoutOf } from '../parse/missing.js';
import type { Policy } from '../rules/policy.js';
import { SiteUrls, type UrlKey } from '../url/key.js';
import { looksLikeToken, nameAndValue, parametersOf } from '../url/parameters.js';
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
  readonly #scheduler: Scheduler;
  readonly #siteUrls: SiteUrls;
  readonly #policy: Policy;
  readonly #counts = new Map<string, number>();
  readonly #tested = new Set<string>();

  constructor(scheduler: Scheduler, siteUrls: SiteUrls, policy: Policy) {
    this.#scheduler = scheduler;
    this.#siteUrls = siteUrls;
    this.#policy = policy;
  }

  /** Weighs a page that was just downloaded. */
  async observe(key: UrlKey, title: string | undefined, referrer: UrlKey): Promise<void> {
    for (const parameter of parametersOf(key)) {
      const [name, value] = nameAndValue(parameter);
      if (!value || this.#tested.has(name)) continue;
      const isToken = looksLikeToken(value);
      const label = isToken ? name : `${key.replace(parameter, name)} ${title}`;
      const count = (this.#counts.get(label) ?? 0) + 1;
      if (this.#counts.size >= MAX_COUNTS) this.#counts.clear();
      this.#counts.set(label, count);
      if (count < (isToken ? TOKEN_PAGES : ALIKE_PAGES)) continue;
      this.#tested.add(name);
      if (await this.#isVolatile(name, key, referrer)) this.found ??= name;
    }
  }

  /** A new visitor gets the same link with another value, and the page is the same without it. */
  async #isVolatile(name: string, key: UrlKey, referrer: UrlKey): Promise<boolean> {
    const { names } = this.#siteUrls;
    const without = new SiteUrls({
      ...names,
      parameters: { ...names.parameters, drop: [...names.parameters.drop, name] },
    });
    const bare = without.ofText(key);
    if (bare === key || this.#policy.refusal(bare)) return false;
    const markup = await this.#read(referrer, true);
    const base = URL.parse(markup?.base ?? '', this.#siteUrls.url(referrer))?.href;
    const links = [...(markup?.links.keys() ?? [])].flatMap((href) => URL.parse(href, base) ?? []);
    const alike = links.filter((url) => without.of(url) === bare).map((url) => this.#siteUrls.of(url));
    if (alike.length === 0 || alike.includes(key)) return false;

    const [page, barePage] = [await this.#read(key), await this.#read(bare)];
    if (!page || !barePage || wording(page) !== wording(barePage) || page.images.join() !== barePage.images.join())
      return false;
    // Numbers may differ only on a page whose numbers never stand still.
    return (
      page.text.hash.value === barePage.text.hash.value ||
      page.text.hash.value !== (await this.#read(key))?.text.hash.value
    );
  }

  async #read(path: UrlKey, newVisitor = false): Promise<Markup | undefined> {
    return markupOf(
      await this.#scheduler.get({ origin: this.#siteUrls.names.origin, path, read: 'pages', newVisitor }),
    );
  }
}
