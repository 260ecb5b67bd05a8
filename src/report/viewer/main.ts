import type { Summary } from '../../analyse/record.js';
import { counted, grouped } from '../../words.js';
import { allUrlsSection } from './all-urls.js';
import type { Section } from './components.js';
import { box, element } from './dom.js';
import { fixFirst } from './findings.js';
import { listSections } from './list-sections.js';
import { readJson, readRecords } from './load.js';
import { overview } from './overview.js';
import { readable, Site } from './site.js';
import { structure } from './structure.js';

function pageHeader({ site, crawledAt, urls, verdicts }: Summary): HTMLElement {
  const figure = (tone: string, name: string, count: number) =>
    box(count > 0 ? tone : '', element('dt', {}, name), element('dd', {}, grouped(count)));
  const when = new Date(crawledAt).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short', timeZone: 'UTC' });
  return element(
    'header',
    {},
    element('p', { class: 'eyebrow' }, 'Site audit'),
    element('h1', {}, readable(site).replace(/^https?:\/\/|\/$/g, '')),
    element('p', {}, `Crawled on ${when} UTC`),
    element(
      'dl',
      {},
      figure('', 'URLs seen', urls),
      figure('listed', 'In the sitemap', verdicts.listed),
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
  element('section', { id }, element('h2', {}, title), element('p', {}, intro), ...body);

async function showReport(main: HTMLElement, status: HTMLElement): Promise<void> {
  const summary = readJson<Summary>('summary');
  main.before(pageHeader(summary));
  const records = await readRecords((count) => {
    status.textContent = `Reading ${grouped(count)} of ${counted(summary.urls, 'URL')}…`;
  });
  const site = new Site(summary, records);
  const { section: allUrls, showRecords } = allUrlsSection(site);
  const fixes = fixFirst(site, showRecords, readJson('findings'));
  const sections = [fixes, overview(site, showRecords), structure(site, showRecords), ...listSections(site), allUrls];
  const links = sections.map(({ id, title }) => element('a', { href: `#${id}` }, title));
  main.before(element('nav', { 'aria-label': 'Sections' }, ...links));
  main.replaceChildren(...sections.map(sectionNode));
  main.after(pageFooter(summary));
  // The browser looked for the fragment before there was anything to find.
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

const status = element('p', { role: 'status' });
showReport(document.body.appendChild(element('main', {}, status)), status).catch((error: unknown) => {
  status.textContent = `This report cannot be shown: the file is damaged, or the browser is too old (${error}).`;
});
