import { type UrlRecord, VERDICTS } from '../../analyse/record.js';
import { groupBy } from '../../group.js';
import { grouped } from '../../words.js';
import { badge, legend, type Section, toneBar } from './components.js';
import { box, button, type Child, element, muted } from './dom.js';
import { bandName, depthBand, showUrls } from './filters.js';
import type { Site } from './site.js';
import { countTones, MEANINGS, TONES, toneOf } from './verdicts.js';

const chart = (title: string, ...children: Child[]): HTMLElement =>
  box('card padded chart', element('h3', {}, title), ...children);

const total = (records: UrlRecord[]): HTMLElement => element('b', {}, grouped(records.length));

function verdictChart(site: Site): HTMLElement {
  const groups = groupBy(site.records, (record) => record.verdict);
  const byTone = Object.keys(TONES).flatMap((tone) => VERDICTS.filter((verdict) => toneOf(verdict) === tone));
  const rows = byTone.map((verdict) => {
    const records = groups.get(verdict);
    if (!records) return null;
    const show = () => showUrls({ verdict });
    return button('tally by-verdict', show, badge(verdict), total(records), muted(MEANINGS[verdict][1]));
  });
  return chart('Verdicts', toneBar(countTones(site.records)), ...rows);
}

function depthChart(site: Site): HTMLElement {
  const bands = [...groupBy(site.own, depthBand)].sort(([a], [b]) => a - b);
  const widest = Math.max(...bands.map(([, records]) => records.length));
  const rows = bands.map(([band, records]) => {
    const bar = toneBar(countTones(records));
    bar.style.width = `${(100 * records.length) / widest}%`;
    const name = bandName(band);
    return button('tally by-depth', () => showUrls({ depth: String(band) }), muted(name), bar, total(records));
  });
  return chart(
    'Depth',
    element('small', {}, 'The fewest clicks from the start page to each of the site’s own URLs.'),
    ...rows,
    legend(),
  );
}

export const overview = (site: Site): Section => ({
  id: 'overview',
  title: 'Overview',
  intro: 'Each URL has one verdict, which says why it is in the sitemap or not. Choose a row to see its URLs.',
  body: [box('charts', verdictChart(site), depthChart(site))],
});
