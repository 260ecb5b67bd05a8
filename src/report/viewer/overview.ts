import { type UrlRecord, VERDICTS } from '../../analyse/record.js';
import { groupBy } from '../../group.js';
import { counted, grouped } from '../../words.js';
import { badge, legend, type Section, toneBar } from './components.js';
import { box, button, type Child, element, muted } from './dom.js';
import type { ShowRecords, Site } from './site.js';
import { countTones, MEANINGS, TONES, toneOf } from './verdicts.js';

const LAST_SINGLE_DEPTH = 9;

const chart = (title: string, ...children: Child[]): HTMLElement =>
  box('card padded chart', element('h3', {}, title), ...children);

const total = (records: UrlRecord[]): HTMLElement => element('b', {}, grouped(records.length));

function verdictChart(site: Site, showRecords: ShowRecords): HTMLElement {
  const groups = groupBy(site.records, (record) => record.verdict);
  const byTone = Object.keys(TONES).flatMap((tone) => VERDICTS.filter((verdict) => toneOf(verdict) === tone));
  const rows = byTone.map((verdict) => {
    const records = groups.get(verdict);
    if (!records) return null;
    const show = () => showRecords(`Verdict: ${verdict}`, records);
    return button('tally by-verdict', show, badge(verdict), total(records), muted(MEANINGS[verdict][1]));
  });
  return chart('Verdicts', toneBar(countTones(site.records)), ...rows);
}

/** Deep levels are grouped by powers of ten, so that a long pagination does not make a thousand bars. */
function depthBand({ depth }: UrlRecord): number {
  if (depth === null) return Number.MAX_SAFE_INTEGER;
  return depth <= LAST_SINGLE_DEPTH ? depth : 10 ** Math.floor(Math.log10(depth));
}

function bandName(band: number): string {
  if (band === Number.MAX_SAFE_INTEGER) return 'Not linked';
  if (band > LAST_SINGLE_DEPTH) return `${grouped(band)}–${grouped(band * 10 - 1)}`;
  return band === 0 ? 'Start page' : counted(band, 'click');
}

function depthChart(site: Site, showRecords: ShowRecords): HTMLElement {
  const bands = [...groupBy(site.own, depthBand)].sort(([a], [b]) => a - b);
  const widest = Math.max(...bands.map(([, records]) => records.length));
  const rows = bands.map(([band, records]) => {
    const bar = toneBar(countTones(records));
    bar.style.width = `${(100 * records.length) / widest}%`;
    const name = bandName(band);
    return button('tally by-depth', () => showRecords(`Depth: ${name}`, records), muted(name), bar, total(records));
  });
  return chart('Depth', element('small', {}, 'The fewest clicks from the start page to each URL.'), ...rows, legend());
}

export const overview = (site: Site, showRecords: ShowRecords): Section => ({
  id: 'overview',
  title: 'Overview',
  intro: 'Each URL has one verdict, which says why it is in the sitemap or not. Choose a row to see its URLs.',
  body: [box('charts', verdictChart(site, showRecords), depthChart(site, showRecords))],
});
