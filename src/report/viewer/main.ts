import type { Summary } from '../../analyse/record.js';
import { counted, grouped } from '../../words.js';
import { followAddress, goTo } from './address.js';
import { allUrls } from './all-urls.js';
import type { Section } from './components.js';
import { box, element, isolated } from './dom.js';
import { fixFirst } from './findings.js';
import { coverage } from './learnt.js';
import { listSections } from './list-sections.js';
import { readJson, readRecords } from './load.js';
import { overview } from './overview.js';
import { followPrinting } from './print.js';
import { readable, Site } from './site.js';
import { structure } from './structure.js';

function pageHeader({ site, crawledAt, urls, verdicts, outcome, refusal }: Summary): HTMLElement {
  const figure = (tone: string, name: string, count: number) =>
    box(count > 0 ? tone : '', element('dt', {}, name), element('dd', {}, grouped(count)));
  const when = new Date(crawledAt).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short', timeZone: 'UTC' });
  return element(
    'header',
    {},
    element('p', { class: 'eyebrow' }, 'Site audit'),
    element('h1', {}, readable(site).replace(/^https?:\/\/|\/$/g, '')),
    element('p', {}, `Crawled on ${when} UTC`),
    refusal && element('p', { class: 'refusal', role: 'alert' }, element('b', {}, 'Refused. '), isolated(refusal)),
    element(
      'dl',
      {},
      figure('', 'URLs seen', urls),
      outcome === 'written'
        ? figure('listed', 'In the sitemap', verdicts.listed)
        : figure('', 'Fit to list, not written', verdicts.listed),
      figure('problem', 'Broken or failing', verdicts.broken + verdicts.unanswered + verdicts['soft-404']),
      figure('moved', 'Redirects', verdicts.redirect),
    ),
  );
}

function pageFooter({ requests, bytes, seconds }: Summary): HTMLElement {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${grouped(Math.round(bytes / 1e6))} MB`;
  const time = seconds < 120 ? counted(Math.ceil(seconds), 'second') : counted(Math.round(seconds / 60), 'minute');
  return element('footer', {}, `Made by sitewalk from ${counted(requests, 'request')} and ${size}, in ${time}.`);
}

const sectionNode = ({ id, title, intro, body }: Section): HTMLElement =>
  element('section', { id, tabindex: '-1' }, element('h2', {}, title), element('p', {}, intro), ...body);

function sectionLink({ id, title }: Section): HTMLElement {
  const link = element('a', { href: `#${id}` }, title);
  link.addEventListener('click', (event) => {
    // Following the link itself would drop the reader's choices from the address.
    event.preventDefault();
    goTo(id);
  });
  return link;
}

async function showReport(main: HTMLElement, status: HTMLElement): Promise<void> {
  const summary = readJson<Summary>('summary');
  main.before(pageHeader(summary));
  const records = await readRecords((count) => {
    status.textContent = `Reading ${grouped(count)} of ${counted(summary.urls, 'URL')}…`;
  });
  const site = new Site(summary, records, readJson('names'));
  const sections = [
    fixFirst(site),
    overview(site),
    structure(site),
    ...listSections(site),
    coverage(site),
    allUrls(site),
  ];
  main.before(element('nav', { 'aria-label': 'Sections' }, ...sections.map(sectionLink)));
  main.replaceChildren(...sections.map(sectionNode));
  main.after(pageFooter(summary));
  followPrinting();
  followAddress();
}

// Browsers from before 2024 lack this.
URL.parse ??= (url, base) => (URL.canParse(url, base) ? new URL(url, base) : null);

const status = element('p', { role: 'status' });
showReport(document.body.appendChild(element('main', {}, status)), status).catch((error: unknown) => {
  status.textContent = `This report cannot be shown: the file is damaged, or the browser is too old (${error}).`;
});
