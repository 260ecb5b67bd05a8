import { counted, grouped } from '../../words.js';
import { choose, chosen, onChoice } from './address.js';
import { legend, type Section, toneBar } from './components.js';
import { box, button, element, isolated, list, muted } from './dom.js';
import { showUrls, urlsLink } from './filters.js';
import type { Site } from './site.js';
import { findBranch, type Tile, tiles } from './tree.js';
import { countTones, TONES, type Tone, toneOf } from './verdicts.js';

const ID = 'structure';
/** The picture is as high as this many tiles that just have room for their names. */
const MAX_TILES_HIGH = 18;
const TILE_HEIGHT_REM = 2.1;

const TREES = { folder: 'By folder', clicks: 'By click path' };

function tileButton({ id, branch, level, offset }: Tile, total: number, zoom: (id: string) => void): HTMLElement {
  const { name, records, page, isGroup } = branch;
  const counts = countTones(records);
  const tones = (Object.keys(counts) as Tone[]).filter((tone) => counts[tone] > 0);
  // A page has its own colour, whatever lies behind it. The bar shows the mixture.
  const tone = page ? toneOf(page.verdict) : tones.length === 1 ? tones[0] : 'mixed';
  const open = (): void => (level > 0 && branch.children().length > 0 ? zoom(id) : showUrls({ part: id }));
  const className = `branch level-${level} ${tone}${isGroup ? ' group' : ''}`;
  const node = button(className, open, isolated(name), muted(grouped(records.length)), toneBar(counts));
  const shares = tones.map((each) => `${TONES[each]}: ${grouped(counts[each])}`);
  node.title = [`${name} (${counted(records.length, 'URL')})`, ...shares].join('\n');
  node.style.gridColumn = `${level + 1} / span 1`;
  node.style.top = `${(100 * offset) / total}%`;
  node.style.height = `${(100 * records.length) / total}%`;
  return node;
}

function draw(site: Site, frame: HTMLElement, id: string): void {
  const trail = findBranch(site, id);
  const top = trail[trail.length - 1];
  const zoom = (tree: string): void => {
    choose(ID, { tree });
    frame.querySelector<HTMLElement>('[aria-current]')?.focus();
  };
  const idOf = (index: number): string => id.split('.', index + 1).join('.');
  const crumbs = trail.map((branch, index) => button('link', () => zoom(idOf(index)), isolated(branch.name)));
  crumbs[crumbs.length - 1].setAttribute('aria-current', 'true');
  const total = top.records.length;
  const tilesHigh = Math.max(2, top.children().length > 0 ? Math.min(MAX_TILES_HIGH, total) : 0);
  const placed = tiles({ id, branch: top, level: 0, offset: 0 }, total / tilesHigh);
  const levels = Math.max(...placed.map(({ level }) => level));
  const picture = box(`tree levels-${levels}`, ...placed.map((tile) => tileButton(tile, total, zoom)));
  picture.style.height = `${tilesHigh * TILE_HEIGHT_REM}rem`;
  const showAll = urlsLink({ part: id }, `List ${counted(total, 'URL')} →`);
  frame.replaceChildren(box('row spread', list('crumbs row', crumbs), showAll), picture, legend());
}

export function structure(site: Site): Section {
  const frame = element('div', { class: 'card padded chart' });
  const switches = Object.entries(TREES).map(([tree, name]) => button('control', () => choose(ID, { tree }), name));
  // A site with no folders opens on the click tree, since its folder tree is a single block.
  const usual = site.own.some(({ url }) => url.includes('/', site.root.length)) ? 'folder' : 'clicks';
  onChoice(['tree'], () => {
    const id = chosen('tree') || usual;
    for (const [index, tree] of Object.keys(TREES).entries())
      switches[index].setAttribute('aria-pressed', String(id.startsWith(tree)));
    draw(site, frame, id);
  });
  const outside = site.records.length - site.own.length;
  const rest = outside > 0 ? ` It leaves out ${counted(outside, 'URL')} on other sites.` : '';
  return {
    id: ID,
    title: 'Structure',
    intro: `The site from left to right. A block is as tall as the URLs that it holds; choose one to look inside.${rest}`,
    body: [box('filters row', ...switches), frame],
  };
}
