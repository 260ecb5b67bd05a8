import type { Cause, Finding, Severity } from '../../analyse/record.js';
import { link, type Section } from './components.js';
import { box, type Child, element, isolated, list } from './dom.js';
import { faultyLink } from './faulty-links.js';
import { urlsLink } from './filters.js';
import type { Site } from './site.js';
import type { Tone } from './verdicts.js';

const SEVERITY_TONES: Record<Severity, Tone> = {
  error: 'problem',
  warning: 'doubtful',
  notice: 'moved',
  info: 'omitted',
};

/** A finding about the site as a whole has no list of URLs, though the verdict of its example may. */
function seeAll(site: Site, { code, message, example, isSiteWide }: Finding): Child {
  const verdict = site.find(example)?.verdict;
  if (isSiteWide && (!verdict || verdict === 'listed')) return null;
  const more = urlsLink(isSiteWide ? { verdict } : { finding: code }, 'See all →');
  more.setAttribute('aria-label', `See all: ${message}`);
  return more;
}

function causeLine(site: Site, finding: string, { message, page, verdict }: Cause): Child {
  const filtered = urlsLink({ finding, page, verdict }, message);
  return element('span', {}, filtered, page && ': ', page && link(site, page));
}

function findingItem(site: Site, finding: Finding): HTMLElement {
  const { code, severity, message, remedy, example, causes } = finding;
  const shown = [example && link(site, example), finding.link && faultyLink(site, finding.link)];
  return element(
    'li',
    { class: SEVERITY_TONES[severity] },
    box(
      '',
      element('h3', {}, isolated(message)),
      code === 'cut-short' && element('p', {}, isolated(site.summary.cutShort ?? '')),
      list(
        'causes',
        causes.map((cause) => causeLine(site, code, cause)),
      ),
      element('p', { class: 'muted' }, isolated(remedy)),
    ),
    example && box('examples', list('', shown), seeAll(site, finding)),
  );
}

/** A finding's `advice` is for whoever runs the command, and is not shown. */
export function fixFirst(site: Site): Section {
  const { findings, refusal } = site.summary;
  const refused =
    refusal &&
    element('li', { class: 'problem' }, box('', element('h3', {}, 'The sitemap was refused'), isolated(refusal)));
  const body =
    findings.length > 0 || refused
      ? element('ol', { class: 'card findings' }, refused, ...findings.map((finding) => findingItem(site, finding)))
      : box(
          'card padded all-clear',
          element('h3', {}, 'Nothing to fix'),
          element('p', { class: 'muted' }, 'The crawl found no fault in what it checked. Coverage says what that was.'),
        );
  const intro = 'What the crawl found, with the most serious at the top.';
  return { id: 'fix', title: 'Fix first', intro, body: [body] };
}
