import { isOnSite } from '../../url/key.js';
import type { Markup } from '../html/markup.js';
import { leadsText } from '../leads.js';
import type { PageLinks } from '../links.js';
import type { Move, Scan } from '../script/scan.js';
import { hashOf } from '../text/words.js';
import type { Controls } from './controls.js';

/** A page with less text than this has nothing to say but "this page has moved" or "loading". */
export const LITTLE_TEXT_LENGTH = 200;

/** The first move that needs no click: in the code itself, or in a function that it calls at once or by a timer. */
function firstMove(scans: readonly Scan[]): Move | undefined {
  const movers = new Map(scans.flatMap(({ moves }) => [...moves]));
  for (const { moves, calls, timers, branches } of movers.size > 0 ? scans : []) {
    const name = [...calls, ...timers].find((one) => one !== '' && movers.has(one));
    const move = movers.get(name ?? '');
    if (moves.has('')) return moves.get('');
    if (name && move)
      return { ...move, isConditional: move.isConditional || branches, isDelayed: timers.includes(name) };
  }
  return undefined;
}

/**
 * Where a page leads that only sends the visitor on by script. One that does so only for some visitors is a page for
 * the others, unless it shows them nothing. One that waits first may be a slide or a splash page.
 */
function scriptRedirectOf({ controls, text, links, images }: Markup): string | undefined {
  const move = text.length < LITTLE_TEXT_LENGTH ? firstMove(controls.scans) : undefined;
  const showsMore = images.length + controls.unfollowed.length > 0 || links.size > 1;
  const isBlank = text.length + links.size === 0 && !showsMore;
  return move && (move.isConditional ? isBlank : !move.isDelayed || !showsMore) ? move.href : undefined;
}

/** A page that shows next to nothing, and leads nowhere, until a script file has run. */
const isShell = ({ controls, text, links, images }: Markup): boolean =>
  controls.files.length > 0 &&
  controls.guesses.length + links.size + images.length === 0 &&
  text.length < LITTLE_TEXT_LENGTH;

/** A page's leads, as they are stored. `offered` holds the controls that `--links-in` leaves. */
export function leadsOfPage(markup: Markup, offered: Controls, links: PageLinks): string | undefined {
  const { guesses, invocations, files, unfollowed } = offered;
  const href = scriptRedirectOf(markup);
  if (href === undefined && guesses.length + invocations.length + files.length + unfollowed.length === 0)
    return undefined;
  const { base } = links;
  const redirect = links.key(href);
  const { scans } = markup.controls;
  return leadsText({
    guesses,
    invocations,
    files: files.flatMap((src) => links.key(src) ?? []).filter(isOnSite),
    functions: scans.flatMap(({ functions }) => functions),
    templates: scans.flatMap(({ templates }) => templates),
    controls: isShell(markup) ? [...unfollowed, { kind: 'shell', hash: hashOf(base.key) }] : unfollowed,
    redirect: redirect === base.key ? undefined : redirect,
    base: base.href,
    encoding: guesses.some((guess) => /[^\0-\x7f]/.test(guess.href)) ? base.encoding() : undefined,
  });
}
