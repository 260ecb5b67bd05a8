/** What a page tells robots, in its meta elements and its headers. */

export interface Restrictions {
  noindex: boolean;
  nofollow: boolean;
}

export interface Refresh {
  seconds: number;
  href: string;
}

/** A sitemap is for search engines, so what a page tells the largest of them binds us too. */
const HEEDED = /^(robots|sitewalk|googlebot|bingbot)$/;
const RULE_WITH_VALUE = /^(unavailable_after|max-snippet|max-image-preview|max-video-preview)$/;

export const isHeeded = (robot: string): boolean => HEEDED.test(robot);

/** Adds up robots rules. Each line is a meta element's content or one X-Robots-Tag line. */
export function restrictionsOf(lines: readonly string[]): Restrictions {
  const rules = new Set<string>();
  for (const line of lines) {
    let binds = true;
    for (const piece of line.toLowerCase().split(/[,;]/)) {
      const [, prefix, rest = ''] = /^\s*(?:([a-z][\w-]*)\s*:)?(.*)$/s.exec(piece) ?? [];
      if (prefix && RULE_WITH_VALUE.test(prefix)) continue;
      if (prefix) binds = isHeeded(prefix);
      if (binds && !rest.includes(':')) for (const rule of rest.trim().split(/\s+/)) rules.add(rule);
    }
  }
  return { noindex: rules.has('noindex') || rules.has('none'), nofollow: rules.has('nofollow') || rules.has('none') };
}

/** Reads a Refresh value by the HTML standard's grammar. `href` is empty for a reload. */
export function parseRefresh(content: string): Refresh | undefined {
  const [, seconds, rest = ''] = /^\s*(?=[\d.])(\d*)(?:\.[\d.]*)?(?:$|[\s;,]+(?![\s;,])(.*))/s.exec(content) ?? [];
  if (seconds === undefined) return undefined;
  const target = rest.replace(/^url\s*=\s*/i, '');
  const quote = /^['"]/.exec(target)?.[0];
  return { seconds: Number(seconds), href: (quote ? (target.split(quote)[1] ?? '') : target).trim() };
}

/** A refresh that a visitor may meet. An instant one is a redirect, unless it is only for visitors without scripts. */
export interface PageRefresh {
  href: string;
  isRedirect: boolean;
  /** A header's URL is not read against the base element. */
  inHeader: boolean;
}

/** The first valid refresh wins, so those after it are left out. */
export function refreshesOf(
  headers: readonly string[],
  metas: readonly { content: string; inNoscript: boolean }[],
): PageRefresh[] {
  const refreshes: PageRefresh[] = [];
  for (const [index, { content, inNoscript }] of [
    ...headers.map((line) => ({ content: line, inNoscript: false })),
    ...metas,
  ].entries()) {
    const refresh = parseRefresh(content);
    if (refresh?.href)
      refreshes.push({
        href: refresh.href,
        isRedirect: refresh.seconds === 0 && !inNoscript,
        inHeader: index < headers.length,
      });
    if (refresh && !inNoscript) break;
  }
  return refreshes;
}

/** The entries of Link headers that describe the response itself (RFC 8288). */
export function parseLinkHeader(lines: readonly string[]): { href: string; rels: string[]; hreflang?: string }[] {
  return [...lines.join(',').matchAll(/<([^<>]*)>((?:"[^"]*"|[^,"<])*)/g)].flatMap(([, href = '', parameters = '']) => {
    const values = new Map<string, string>();
    for (const [, name = '', quoted, bare] of parameters.matchAll(/;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))/g)) {
      if (!values.has(name.toLowerCase())) values.set(name.toLowerCase(), quoted ?? bare ?? '');
    }
    const rels = (values.get('rel') ?? '').toLowerCase().split(/\s+/);
    return values.has('anchor') ? [] : [{ href, rels, hreflang: values.get('hreflang') }];
  });
}
