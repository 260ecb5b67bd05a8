import type { Finding, Severity } from '../../findings/finding.js';
import { RECORD_RULES } from '../../findings/list.js';
import { link, type Section } from './components.js';
import { box, button, element, isolated, list } from './dom.js';
import type { ShowRecords, Site } from './site.js';
import type { Tone } from './verdicts.js';

const SEVERITY_TONES: Record<Severity, Tone> = {
  error: 'problem',
  warning: 'doubtful',
  notice: 'moved',
  info: 'omitted',
};

/** The id of the section that lists a finding's URLs, by the finding's code. */
const SECTIONS: Record<string, string> = {
  'broken-link': 'broken',
  'unanswered-link': 'broken',
  'soft-404': 'broken',
  'dead-redirect': 'broken',
  'orphan-page': 'orphans',
  'endless-trap': 'traps',
  'redirect-chain': 'redirects',
  'flagged-url': 'warnings',
};

/** Leads to the finding's own section, or else filters the table of all URLs by its rule. */
function seeAll(site: Site, showRecords: ShowRecords, { code, message }: Finding): HTMLElement | null {
  if (SECTIONS[code]) return element('a', { class: 'link', href: `#${SECTIONS[code]}` }, 'See all →');
  const rule = RECORD_RULES.find((each) => each.code === code);
  if (!rule) return null;
  const matches = () => site.records.filter((record) => rule.test(record, site.summary));
  return button('link', () => showRecords(message, matches()), 'See all →');
}

export function fixFirst(site: Site, showRecords: ShowRecords, findings: Finding[]): Section {
  const items = findings.map((finding) => {
    const examples = finding.examples.map((url) => link(site, url));
    const more = seeAll(site, showRecords, finding);
    more?.setAttribute('aria-label', `See all: ${finding.message}`);
    return element(
      'li',
      { class: SEVERITY_TONES[finding.severity] },
      box('', element('h3', {}, isolated(finding.message)), element('p', { class: 'muted' }, isolated(finding.remedy))),
      examples.length > 0 && box('examples', list('', examples), more),
    );
  });
  const body =
    items.length > 0
      ? element('ol', { class: 'card findings' }, ...items)
      : box(
          'card padded all-clear',
          element('h3', {}, 'Nothing to fix'),
          element('p', { class: 'muted' }, 'The crawl met no broken link, redirect chain or endless run of pages.'),
        );
  const intro = 'What the crawl found, with the most serious at the top.';
  return { id: 'fix', title: 'Fix first', intro, body: [body] };
}
