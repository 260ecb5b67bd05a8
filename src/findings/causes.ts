import type { Cause } from '../analyse/record.js';
import { groupBy } from '../group.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import { grouped } from '../words.js';
import type { FindingContext } from './context.js';
import type { Blamed } from './link-faults.js';

const MAX_CAUSES = 3;
/** A page is a cause when it alone has this many of the faults, and this share of them. */
const MANY = { urls: 5, share: 0.1 };

const largest = <Key>(groups: Map<Key, UrlId[]>): [Key, UrlId[]][] =>
  [...groups].sort(([, a], [, b]) => b.length - a.length);

/** The pages whose mending would each clear much of a finding. */
export function causesByPage(blamed: Blamed, { analysis }: FindingContext): Cause[] {
  // A copy of a page, such as its index.html, is mended with it.
  const mainPage = (page: UrlId): UrlId => analysis.verdictTable.originals.get(page) ?? page;
  const onlyPage = (id: UrlId): UrlId => {
    const pages = new Set(blamed.get(id)?.map(mainPage));
    return pages.size === 1 ? [...pages][0] : NONE;
  };
  const byPage = groupBy(blamed.keys(), onlyPage);
  byPage.delete(NONE);
  return largest(byPage)
    .filter(([, { length }]) => length >= MANY.urls && length >= blamed.size * MANY.share)
    .slice(0, MAX_CAUSES)
    .map(([page, { length: count }]) => ({
      count,
      message: `${grouped(count)} of the ${grouped(blamed.size)} come from one page`,
      page: analysis.crawled.url(page),
      verdict: null,
    }));
}

export function causesByVerdict(ids: UrlId[], site: FindingContext): Cause[] {
  return largest(groupBy(ids, (id) => site.verdict(id) ?? 'unchecked')).map(([verdict, { length: count }]) => ({
    count,
    message: `${grouped(count)} ${verdict === 'unchecked' ? 'no longer linked' : verdict}`,
    page: null,
    verdict,
  }));
}
