import { parseHttpDate, parseIsoDate } from '../http/dates.js';
import type { Markup } from './html/markup.js';

/** What a page tells robots, in its meta elements and its headers. */

export interface Restrictions {
  noindex: boolean;
  nofollow: boolean;
  hasExpiry: boolean;
}

export interface Refresh {
  seconds: number;
  href: string;
}

/** A sitemap is for search engines, so what a page tells the largest of them binds us too. */
const HEEDED = /^(robots|sitewalk|googlebot|bingbot)$/;
const RULE_WITH_VALUE = /^(unavailable_after|max-snippet|max-image-preview|max-video-preview)$/;
/** A page that moves on this soon, and has less text than this, holds only a notice that it is moving on. */
const NOTICE = { seconds: 5, textLength: 150 };
/** Nobody can read a page in this time, however much its layout says. Next.js streams its redirects so. */
const INSTANT_SECONDS = 1;

/** The date may lack its time, and an hour's error from a zone such as PST does not matter. */
function expiryOf(text: string): number | undefined {
  const withTime = text.includes(':') ? text.trim().replace(/(:\d\d) [a-z]{3,4}$/, '$1') : `${text.trim()} 00:00:00`;
  return parseIsoDate(text) ?? parseHttpDate(withTime);
}

export const isHeeded = (robot: string): boolean => HEEDED.test(robot);

/** Adds up robots rules. Each line is a meta element's content or one X-Robots-Tag line. */
export function restrictionsOf(lines: readonly string[]): Restrictions {
  const rules = new Set<string>();
  let hasExpiry = false;
  for (const line of lines) {
    let binds = true;
    // The comma after a weekday parts no rules.
    for (const piece of line
      .toLowerCase()
      .replace(/(?<=unavailable_after\s*:)\s*[a-z]+,/g, '')
      .split(/[,;]/)) {
      const [, prefix, rest = ''] = /^\s*(?:([a-z][\w-]*)\s*:)?(.*)$/s.exec(piece) ?? [];
      const hasValue = prefix !== undefined && RULE_WITH_VALUE.test(prefix);
      if (prefix && !hasValue) binds = isHeeded(prefix);
      const expiry = binds ? expiryOf(/unavailable_after\s*:(.*)/s.exec(piece)?.[1] ?? '') : undefined;
      hasExpiry ||= expiry !== undefined;
      if (expiry !== undefined && expiry < Date.now()) rules.add('noindex');
      if (binds && !hasValue && !rest.includes(':')) for (const rule of rest.trim().split(/\s+/)) rules.add(rule);
    }
  }
  return {
    noindex: rules.has('noindex') || rules.has('none'),
    nofollow: rules.has('nofollow') || rules.has('none'),
    hasExpiry,
  };
}

/** Reads a Refresh value by the HTML standard's grammar. `href` is empty for a reload. */
export function parseRefresh(content: string): Refresh | undefined {
  const [, seconds, rest = ''] = /^\s*(?=[\d.])(\d*)(?:\.[\d.]*)?(?:$|[\s;,]+(?![\s;,])(.*))/s.exec(content) ?? [];
  if (seconds === undefined) return undefined;
  const target = rest.replace(/^url\s*=\s*/i, '');
  const quote = /^['"]/.exec(target)?.[0];
  return { seconds: Number(seconds), href: (quote ? (target.split(quote)[1] ?? '') : target).trim() };
}

/**
 * A refresh that a visitor may meet. An instant one is a redirect, and so is a short one on a page with
 * nothing else, unless it is only for visitors without scripts.
 */
export interface PageRefresh {
  href: string;
  isRedirect: boolean;
  /** A header's URL is not read against the base element. */
  inHeader: boolean;
}

/** The first valid refresh wins, so those after it are left out. */
export function refreshesOf(headers: readonly string[], markup: Markup | undefined): PageRefresh[] {
  const isNotice = markup !== undefined && markup.text.length < NOTICE.textLength && markup.images.length === 0;
  const refreshes: PageRefresh[] = [];
  for (const [index, { content, inNoscript }] of [
    ...headers.map((line) => ({ content: line, inNoscript: false })),
    ...(markup?.refreshes ?? []),
  ].entries()) {
    const refresh = parseRefresh(content);
    if (refresh?.href)
      refreshes.push({
        href: refresh.href,
        isRedirect: refresh.seconds <= (isNotice ? NOTICE.seconds : INSTANT_SECONDS) && !inNoscript,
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
