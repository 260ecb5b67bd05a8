import type { UrlRecord, Verdict } from '../../analyse/record.js';
import { counted } from '../../words.js';
import { box, button, element, list, quoted } from './dom.js';
import { link, type Section } from './parts.js';
import type { ShowRecords, Site } from './site.js';
import { isDead, type Tone } from './verdicts.js';

const EXAMPLES = 2;

interface Finding {
  tone: Tone;
  headline: string;
  remedy: string;
  examples: string[];
  /** The id of the section that says more, or else the records to show in the table. */
  more?: string | UrlRecord[];
}

/** One finding about some records, or none when there are none. */
function about(
  records: UrlRecord[],
  [one, many]: [string, string],
  rest: Pick<Finding, 'tone' | 'remedy' | 'more'>,
): Finding[] {
  if (records.length === 0) return [];
  const examples = records.slice(0, EXAMPLES).map((record) => record.url);
  return [{ headline: counted(records.length, one, many), examples, more: records, ...rest }];
}

function crawlFindings({ summary: { diagnoses, cutShort, verdicts } }: Site): Finding[] {
  const findings = diagnoses.map(
    ({ cause, remedy, example }): Finding => ({ tone: 'problem', headline: cause, remedy, examples: [example] }),
  );
  if (cutShort) {
    findings.push({
      tone: 'doubtful',
      headline: 'The crawl did not see the whole site',
      remedy: cutShort,
      examples: [],
    });
  }
  if (findings.length === 0 && verdicts.listed === 0) {
    const remedy = 'The verdicts below say why each URL was left out.';
    findings.push({ tone: 'problem', headline: 'No page can be listed', remedy, examples: [] });
  }
  return findings;
}

function linkFindings(site: Site): Finding[] {
  const dead = (verdict: Verdict, nouns: [string, string], remedy: string) =>
    about(
      site.brokenLinks.filter((record) => record.verdict === verdict),
      nouns,
      { tone: 'problem', remedy, more: 'broken' },
    );
  return [
    ...dead(
      'broken',
      ['linked URL is broken', 'linked URLs are broken'],
      'Visitors who follow these links meet an error. Correct each link, or redirect the address to the right page.',
    ),
    ...dead(
      'unanswered',
      ['URL gave no proper answer', 'URLs gave no proper answer'],
      'The server failed or took too long. Look in its error log, then crawl again.',
    ),
    ...dead(
      'soft-404',
      ['missing page claims to work', 'missing pages claim to work'],
      'The server shows its “not found” page but reports success. Make it answer 404, and correct the links.',
    ),
    ...dead(
      'redirect',
      ['redirect leads to a dead end', 'redirects lead to a dead end'],
      'Point each redirect at a page that works.',
    ),
  ];
}

function orphanFindings({ records, summary }: Site): Finding[] {
  // After a crawl cut short, the links to these pages may simply not have been seen.
  if (!summary.orphans?.conclusive) return [];
  const orphans = records.filter((record) => record.orphan);
  const live = orphans.filter(({ verdict }) => verdict === 'orphan' || verdict === 'listed');
  return [
    ...about(live, ['page cannot be reached by links', 'pages cannot be reached by links'], {
      tone: 'doubtful',
      remedy: 'Link to the ones that matter, and retire the rest.',
      more: 'orphans',
    }),
    ...about(orphans.filter(isDead), ['known URL is dead', 'known URLs are dead'], {
      tone: 'doubtful',
      remedy: 'An old sitemap or list still names these. Redirect those that have moved, and drop the others.',
    }),
  ];
}

function upkeepFindings({ summary, chains, flagged }: Site): Finding[] {
  const traps = summary.traps.filter(({ endless }) => endless);
  const longChains = [...chains].filter(([, chain]) => chain.length > 2).map(([first]) => first);
  const trapFinding: Finding = {
    tone: 'doubtful',
    headline: counted(traps.length, 'part of the site never ends', 'parts of the site never end'),
    remedy: 'Search engines spend their visits there instead of on real pages. Bound the links, or use robots.txt.',
    examples: traps.slice(0, EXAMPLES).map((trap) => trap.example),
    more: 'traps',
  };
  return [
    ...(traps.length > 0 ? [trapFinding] : []),
    ...about(longChains, ['redirect takes more than one hop', 'redirects take more than one hop'], {
      tone: 'moved',
      remedy: 'Each hop slows the visit. Link and redirect straight to the final address.',
      more: 'redirects',
    }),
    ...about(flagged, ['URL has a warning', 'URLs have a warning'], {
      tone: 'omitted',
      remedy: 'Check that each is as you meant it.',
      more: 'warnings',
    }),
  ];
}

function findingItem(site: Site, showRecords: ShowRecords, finding: Finding): HTMLElement {
  const { tone, headline, remedy, examples, more } = finding;
  const shown = examples.filter(Boolean).map((url) => link(site, url));
  const onward =
    typeof more === 'string'
      ? element('a', { class: 'link', href: `#${more}` }, 'See all →')
      : more && button('link', () => showRecords(headline, more), 'See all →');
  onward?.setAttribute('aria-label', `See all: ${headline}`);
  return element(
    'li',
    { class: tone },
    box('', element('h3', {}, quoted(headline)), element('p', { class: 'soft' }, quoted(remedy))),
    shown.length > 0 && box('examples', list('', shown), onward ?? null),
  );
}

export function fixFirst(site: Site, showRecords: ShowRecords): Section {
  const findings = [crawlFindings, linkFindings, orphanFindings, upkeepFindings].flatMap((find) => find(site));
  const items = findings.map((finding) => findingItem(site, showRecords, finding));
  const body =
    items.length > 0
      ? element('ol', { class: 'card findings' }, ...items)
      : box(
          'card padded all-clear',
          element('h3', {}, 'Nothing to fix'),
          element('p', { class: 'soft' }, 'The crawl met no broken link, redirect chain or endless run of pages.'),
        );
  return {
    id: 'fix',
    title: 'Fix first',
    intro: 'What the crawl found, with the most serious at the top.',
    body: [body],
  };
}
