import { counted, grouped } from '../../words.js';
import { legend, type Section, toneBar } from './components.js';
import { box, button, element, isolated, list, muted } from './dom.js';
import type { ShowRecords, Site } from './site.js';
import { type Branch, clickTree, folderTree, MIN_TILE_ROWS, type Tile, tiles } from './tree.js';
import { countTones, TONES, type Tone } from './verdicts.js';

const MAX_TILES_HIGH = 16;

const TREES = { 'By folder': folderTree, 'By click path': clickTree };

function tileButton({ branch, path, row, rows }: Tile, onClick: () => void): HTMLElement {
  const counts = countTones(branch.records);
  const tones = (Object.keys(counts) as Tone[]).filter((tone) => counts[tone] > 0);
  const [commonest = 'omitted'] = tones.toSorted((a, b) => counts[b] - counts[a]);
  const size = branch.records.length;
  const className = `branch level-${path.length} ${commonest}${branch.isGroup ? ' group' : ''}`;
  const node = button(className, onClick, isolated(branch.name), muted(grouped(size)), toneBar(counts));
  const shares = tones.map((tone) => `${TONES[tone]}: ${grouped(counts[tone])}`);
  node.title = [`${branch.name} (${counted(size, 'URL')})`, ...shares].join('\n');
  node.style.gridArea = `${row + 1} / ${path.length + 1} / span ${rows}`;
  return node;
}

/** Draws the last branch of `trail`, which is the path from the root to that branch. */
function draw(frame: HTMLElement, trail: Branch[], showRecords: ShowRecords): void {
  const top = trail[trail.length - 1];
  const zoom = (next: Branch[]) => {
    draw(frame, next, showRecords);
    frame.querySelector<HTMLElement>('[aria-current]')?.focus();
  };
  const show = (branch: Branch) => showRecords(branch.name, branch.records);
  const open = ({ branch, path }: Tile) =>
    path.length > 0 && branch.children().length > 0 ? zoom([...trail, ...path]) : show(branch);
  const crumbs = trail.map((branch, index) =>
    button('link', () => zoom(trail.slice(0, index + 1)), isolated(branch.name)),
  );
  crumbs[crumbs.length - 1].setAttribute('aria-current', 'true');
  const rows = MIN_TILE_ROWS * (top.children().length > 0 ? Math.min(MAX_TILES_HIGH, top.records.length) : 2);
  const placed = tiles({ path: [], branch: top, row: 0, rows });
  const showAll = button('link', () => show(top), `List ${counted(top.records.length, 'URL')} →`);
  frame.replaceChildren(
    box('row spread', list('crumbs row', crumbs), showAll),
    box('tree', ...placed.map((tile) => tileButton(tile, () => open(tile)))),
    legend(),
  );
}

export function structure(site: Site, showRecords: ShowRecords): Section {
  const frame = element('div', { class: 'card padded chart' });
  const switches = Object.entries(TREES).map(([name, tree], chosen) => {
    const choose = () => {
      for (const [index, node] of switches.entries()) node.setAttribute('aria-pressed', String(index === chosen));
      draw(frame, [tree(site)], showRecords);
    };
    return button('control', choose, name);
  });
  // A site with no folders opens on the click tree, since its folder tree is a single block.
  switches[site.own.some(({ url }) => url.includes('/', site.root.length)) ? 0 : 1].click();
  return {
    id: 'structure',
    title: 'Structure',
    intro: 'The site from left to right. Taller blocks hold more URLs; choose one to look inside it.',
    body: [box('filters row', ...switches), frame],
  };
}
