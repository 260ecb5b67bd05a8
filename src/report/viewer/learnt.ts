import type { Summary } from '../../analyse/record.js';
import { groupBy } from '../../group.js';
import { counted, grouped } from '../../words.js';
import { link, pager, type Section } from './components.js';
import { box, type Child, element, factList, isolated, list, muted } from './dom.js';
import { urlsLink } from './filters.js';
import { onPrint } from './print.js';
import type { Site } from './site.js';
import { WAYS } from './verdicts.js';

/** What the crawl learnt about the site's URLs, and how much of the site it could see. */

const GROUPS_PER_PAGE = 6;

const VERIFIED: Record<Summary['verified'][number], string> = {
  assets: 'Images, scripts and style sheets',
  fragments: 'Links to places within pages',
  external: 'Links to other sites',
};

const item = (tone: string, heading: string, note: string, examples: Child[]): HTMLElement =>
  element(
    'li',
    { class: tone },
    box('', element('h3', {}, isolated(heading)), muted(isolated(note))),
    box('examples', list('', examples)),
  );

function pagedCard(items: HTMLElement[]): HTMLElement {
  const target = element('ul', { class: 'findings plain' });
  const pages = pager<HTMLElement>(target, GROUPS_PER_PAGE, (node) => node);
  pages.show(items);
  onPrint(pages.redraw);
  return box('card', target, items.length > GROUPS_PER_PAGE && pages.node);
}

export function traps(site: Site): Section | null {
  const items = site.summary.traps.map(({ pattern, evidence, endless, example, urls }) =>
    item(
      endless ? 'doubtful' : 'omitted',
      site.shorten(pattern),
      `${endless ? 'Never ends' : 'Not worth fetching'}: ${evidence}.`,
      [`${counted(urls, 'URL')} left out, such as`, link(site, example)],
    ),
  );
  const intro = 'Kinds of address that brought no new pages, so that the crawl stopped following them.';
  const body = [pagedCard(items), element('p', {}, urlsLink({ verdict: 'trap' }, 'See these URLs →'))];
  return items.length > 0 ? { id: 'traps', title: 'Traps', intro, body } : null;
}

export function copies(site: Site): Section | null {
  const { copies: groups, tokens } = site.summary;
  const items = groups.map(({ pattern, urls, example, original }) =>
    item('moved', site.shorten(pattern), `${counted(urls, 'URL')} left out as ${urls === 1 ? 'a copy' : 'copies'}.`, [
      link(site, example),
      element('span', {}, 'repeats ', link(site, original)),
    ]),
  );
  const why = 'Each visitor gets another value, so it was taken out of every address.';
  items.unshift(...tokens.map((name) => item('moved', name, why, [])));
  const intro = 'Ways in which the site gives one page several addresses. Only the plainest is kept.';
  const all = groups.length > 0 && element('p', {}, urlsLink({ verdict: 'duplicate' }, 'See these URLs →'));
  return items.length > 0 ? { id: 'copies', title: 'Copies', intro, body: [pagedCard(items), all] } : null;
}

export function coverage(site: Site): Section {
  const { unfollowed, scriptOnly, cutShort, verified } = site.summary;
  const listed = groupBy(
    site.records.filter(({ verdict }) => verdict === 'listed'),
    ({ reachedBy }) => reachedBy,
  );
  const ways = [...listed].flatMap(([via, { length }]) =>
    via ? urlsLink({ via }, `${WAYS[via]}: ${grouped(length)}`) : [],
  );
  const kinds = Object.entries(VERIFIED);
  const namesOf = (wasChecked: boolean): string[] =>
    kinds.filter(([kind]) => verified.some((one) => one === kind) === wasChecked).map(([, name]) => name);
  const facts: Record<string, Child[]> = {
    Checked: ['Links between the site’s pages', ...namesOf(true)],
    'Not checked': [...(cutShort ? [isolated(`Part of the site. ${cutShort}`)] : []), ...namesOf(false)],
    'Pages reached by': ways,
    'Behind scripts': scriptOnly
      ? [urlsLink({ finding: 'script-only-page' }, `${counted(scriptOnly, 'page')} that no plain link leads to`)]
      : [],
    'Not followed': unfollowed.map(({ count, what, example }) =>
      element('span', {}, `${grouped(count)} ${what}, as on `, link(site, example)),
    ),
  };
  const lists = Object.entries(facts).map(([name, values]) => [name, values.length > 0 && list('', values)]);
  const intro = 'What this report can speak for, and what it cannot.';
  return { id: 'coverage', title: 'Coverage', intro, body: [box('card padded', factList(Object.fromEntries(lists)))] };
}
