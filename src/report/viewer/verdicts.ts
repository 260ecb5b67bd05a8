import type { ReachedBy, UrlRecord, Verdict } from '../../analyse/record.js';

/** A tone is a group of verdicts that share a colour. The values are the legend's labels. */
export const TONES = {
  listed: 'Fit for the sitemap',
  problem: 'Broken',
  doubtful: 'Worth a look',
  moved: 'Found at another URL',
  omitted: 'Left out by a rule',
} as const;

export type Tone = keyof typeof TONES;

export const MEANINGS: Record<Verdict, [tone: Tone, meaning: string]> = {
  listed: ['listed', 'A working page or document that belongs in the sitemap.'],
  redirect: ['moved', 'Sends visitors on to another address.'],
  broken: ['problem', 'Missing or refused, a redirect loop, or a malformed address.'],
  unanswered: ['problem', 'The server failed, was too busy or took too long.'],
  blocked: ['omitted', 'The site’s robots.txt asks crawlers to stay out.'],
  noindex: ['omitted', 'The page asks search engines not to list it.'],
  nofollow: ['omitted', 'Reached only by links that crawlers are asked not to follow.'],
  canonicalised: ['moved', 'The page names another address as its main one.'],
  duplicate: ['moved', 'The same page as one at a plainer address.'],
  'soft-404': ['problem', 'A “not found” page that the server passes off as working.'],
  trap: ['doubtful', 'One of an endless or needless run of addresses, such as a calendar.'],
  action: ['omitted', 'Would do something, such as log out or delete. Never requested.'],
  excluded: ['omitted', 'Left out by the settings of this crawl.'],
  'not-a-page': ['omitted', 'An image, archive or other file that a sitemap does not list.'],
  'too-large': ['doubtful', 'Too big to read.'],
  limit: ['doubtful', 'Not checked: beyond one of the limits of this crawl.'],
  external: ['omitted', 'On another site, and not crawled.'],
  orphan: ['doubtful', 'A working page that no link leads to.'],
  'wrong-guess': ['omitted', 'Looked like an address in a script or form, but is no page.'],
  unchecked: ['doubtful', 'Not checked, so it may or may not work.'],
};

export const WAYS: Record<ReachedBy, string> = {
  link: 'A link',
  redirect: 'A redirect',
  script: 'A script that opens it or writes a link to it',
  'script-text': 'Its address in a script, such as a menu’s data',
  'script-redirect': 'A script that sends the visitor on',
  'jump-menu': 'An option of a drop-down menu',
  'data-attribute': 'A data attribute',
  form: 'A form',
  embed: 'An embedded object, or its parameter',
};

export const toneOf = (verdict: Verdict): Tone => MEANINGS[verdict][0];

export function countTones(records: UrlRecord[]): Record<Tone, number> {
  const counts = { listed: 0, problem: 0, doubtful: 0, moved: 0, omitted: 0 };
  for (const record of records) counts[toneOf(record.verdict)]++;
  return counts;
}
