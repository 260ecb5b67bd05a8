import type { Crawled } from '../analyse/crawled.js';
import { Cookies } from '../http/cookies.js';
import { kindOfBody } from '../http/media.js';
import { type HttpResponse, isRedirect, locationOf, MAX_REDIRECTS } from '../http/message.js';
import { describeResponse, type Scheduler } from '../http/scheduler.js';
import type { Check } from '../store/audit.js';
import { isMalformed, isOnSite, isWeb, type UrlKey } from '../url/key.js';
import type { Outside } from './outside.js';

/** What it takes to ask the site itself. */
export interface SiteAccess {
  scheduler: Scheduler;
  gateCookies: Cookies;
}

type Judgement = Pick<Check, 'result' | 'detail'>;

function judgeOwnFile(response: HttpResponse, mayBePage: boolean): Judgement {
  const { status, body } = response;
  if (status === 200 && !mayBePage && body && kindOfBody(body) === 'html')
    return { result: 'broken', detail: 'the server sends a web page in its place' };
  const isUnknown = status === 0 || status === 429 || status === 503;
  return { result: isUnknown ? 'unknown' : status < 300 ? 'works' : 'broken', detail: describeResponse(response) };
}

/** Follows one URL to its end. Each hop is asked of the site under its rules, or else of `Outside`. */
export class Checker {
  readonly #crawled: Crawled;
  readonly #site: SiteAccess;
  readonly #outside: Outside;

  constructor(crawled: Crawled, site: SiteAccess, outside: Outside) {
    this.#crawled = crawled;
    this.#site = site;
    this.#outside = outside;
  }

  async check(start: UrlKey, mayBePage: boolean): Promise<Check> {
    const { siteUrls, policy } = this.#crawled;
    const unasked = { status: null, finalUrl: siteUrls.url(start) };
    if (isMalformed(start)) return { result: 'broken', detail: policy.refusal(start)?.detail ?? '', ...unasked };
    let url = new URL(siteUrls.url(start));
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const key = siteUrls.of(url);
      const finalUrl = siteUrls.url(key);
      const response = await (isOnSite(key) ? this.#getOwn(key, url) : this.#getOutside(url));
      if (typeof response === 'string')
        return { result: 'unknown', detail: `it was not requested: ${response}`, status: null, finalUrl };
      const next = isRedirect(response.status) ? locationOf(response, url.href) : null;
      if (next && isWeb(next)) {
        url = next;
        continue;
      }
      const { result, detail } = isOnSite(key) ? judgeOwnFile(response, mayBePage) : this.#outside.judge(url, response);
      const way = hops > 0 ? `it redirects to ${finalUrl}, where ` : '';
      return { result, detail: way + detail, status: response.status || null, finalUrl };
    }
    // A browser keeps cookies, and may get out of the loop.
    return { result: 'unknown', detail: 'its redirects do not end', ...unasked };
  }

  #getOutside(url: URL): Promise<HttpResponse | string> | string {
    return this.#crawled.siteUrls.isPublic(url) ? 'the public host is left alone' : this.#outside.get(url);
  }

  #getOwn(key: UrlKey, url: URL): Promise<HttpResponse> | string {
    const { siteUrls, policy, run } = this.#crawled;
    if (run.folder && !key.startsWith(run.names.folder)) return 'it lies outside the build folder';
    if (!policy.allowsFile(key)) return policy.refusal(key)?.detail ?? 'the rules of this crawl forbid it';
    const { scheduler, gateCookies } = this.#site;
    const path = siteUrls.spelling(url) ?? key;
    return scheduler.get({ origin: siteUrls.names.origin, path, read: 'pages', cookies: new Cookies(gateCookies) });
  }
}
