import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { required } from '../../harness/machine.js';
import { scratchFolder } from '../../harness/scratch.js';
import { HOST } from '../ports.js';
import { commandsOf } from './commands.js';
import { FILES, makeHistory } from './content.js';

/** Every stock page says nofollow, which stops sitewalk at the first. An owner who wants a sitemap takes that out. */
function followableTemplates() {
  const folder = scratchFolder();
  const stock = required('/usr/lib/python3/dist-packages/mercurial/templates', 'mercurial');
  cpSync(stock, folder, { recursive: true });
  const header = join(folder, 'paper/header.tmpl');
  writeFileSync(header, readFileSync(header, 'utf8').replace('index, nofollow', 'index'));
  return folder;
}

/** The real pages are the changesets and the newest files. */
export async function hgweb(topics) {
  const folder = scratchFolder();
  const { run, serve } = commandsOf('hg', folder);
  run('init');
  makeHistory(folder, topics, (message, date) => run('commit', '-A', '-u', 'skipper', '-m', message, '-d', date));
  const [newest, ...older] = run('log', '--template', '{node|short} ').split(' ');
  const tip = `(tip|default|${newest})`;
  const templates = followableTemplates();
  return {
    title: 'hgweb',
    port: await serve((port) => ['serve', '-a', HOST, '-p', port, '-n', 'Harbour', '--templates', templates]),
    pages: [...[tip, ...older].map((id) => `/rev/${id}`), ...FILES.map((file) => `/file/${tip}/${file}`)],
  };
}
