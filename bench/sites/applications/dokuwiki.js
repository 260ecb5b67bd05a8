import { mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { required } from '../../harness/machine.js';
import { scratchFolder } from '../../harness/scratch.js';
import { HOST } from '../ports.js';
import { commandsOf } from './commands.js';
import { write } from './content.js';

const NAMESPACES = ['parts', 'repairs', 'stories'];
const DATA_FOLDERS = 'attic cache index locks log media media_attic media_meta meta pages tmp'.split(' ');
/** DokuWiki says noindex on a page for five days after an edit. */
const EDITED = new Date('2020-01-01');

/** Gives the wiki its own settings and data, and returns the PHP file that points to them. */
function configure(folder) {
  for (const name of DATA_FOLDERS) mkdirSync(join(folder, name));
  // The last two keep it off the network.
  const settings = { title: 'Harbour', savedir: folder, updatecheck: 0, dnslookups: 0 };
  const lines = Object.entries(settings).map(([name, value]) => `$conf['${name}'] = ${JSON.stringify(value)};`);
  write(join(folder, 'local.php'), `<?php ${lines.join(' ')}`);
  write(join(folder, 'prepend.php'), `<?php define('DOKU_CONF', __DIR__ . '/');`);
  return join(folder, 'prepend.php');
}

/** The real pages are the articles and the start page. */
export async function dokuwiki(topics) {
  const root = required('/usr/share/dokuwiki', 'dokuwiki');
  const folder = scratchFolder();
  const prepend = configure(folder);
  const addPage = (id, links) => {
    const file = join(folder, 'pages', `${id.replace(':', '/')}.txt`);
    write(file, `====== About ${id} ======\n\nSee also:\n${links.map((link) => `  * [[${link}]]\n`).join('')}`);
    utimesSync(file, EDITED, EDITED);
  };
  const ids = topics.map((topic, index) => `${NAMESPACES[index % NAMESPACES.length]}:${topic}`);
  // The links form a tree, so that some articles are several clicks deep.
  const children = (index) => ids.slice(3 * index + 3, 3 * index + 6);
  addPage('start', children(-1));
  for (const [index, id] of ids.entries()) addPage(id, [':start', ...children(index)]);

  const { serve } = commandsOf('php', folder);
  const flags = ['-d', `auto_prepend_file=${prepend}`, '-d', 'opcache.enable_cli=1', '-t', root];
  return {
    title: 'DokuWiki',
    port: await serve((port) => [...flags, '-S', `${HOST}:${port}`]),
    // The start page names the root as its canonical.
    pages: ['/(doku.php(\\?id=start)?)?', ...ids.map((id) => `/doku.php\\?id=${id}`)],
  };
}
