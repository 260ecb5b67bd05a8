import { join } from 'node:path';
import { scratchFolder } from '../../harness/scratch.js';
import { HOST } from '../ports.js';
import { commandsOf } from './commands.js';
import { FILES, makeHistory, write } from './content.js';

const REPOSITORY = '.repository';

/** The real pages are the check-ins, the newest files, the wiki pages and the tickets. */
export async function fossil(topics) {
  const folder = scratchFolder();
  const { run, serve } = commandsOf('fossil', folder);
  run('init', REPOSITORY, '--project-name', 'Harbour', '--date-override', '2020-01-01');
  run('open', REPOSITORY, '--force');
  // Without "h", a visitor who has not logged in gets links only through a script.
  run('user', 'capabilities', 'nobody', 'ghjorz');

  const checkIns = [];
  makeHistory(folder, topics, (message, date) => {
    run('add', ...FILES);
    checkIns.push(/New_Version: (\w{10})/.exec(run('commit', '-m', message, '--date-override', date))[1]);
  });

  const few = topics.slice(0, topics.length / 5);
  const tickets = few.map((topic) => {
    const added = run('ticket', 'add', 'title', `The ${topic} is loose`, 'status', 'Open', 'type', 'Code_Defect');
    return /\b[\da-f]{10}/.exec(added)[0];
  });
  const addWikiPage = (name, text) => {
    write(join(folder, name), text);
    run('wiki', 'create', name, name);
  };
  for (const topic of few) addWikiPage(topic, `How to look after the ${topic}.`);
  addWikiPage('Harbour', few.map((topic) => `[${topic}]`).join(', '));

  const newest = `(tip|trunk|${checkIns.at(-1)}\\w*)`;
  return {
    title: 'Fossil',
    port: await serve((port) => ['server', REPOSITORY, '--port', `${HOST}:${port}`, '--nojail']),
    pages: [
      ...checkIns.map((id) => `/(info|vinfo|ci)/${id}\\w*`),
      ...FILES.map((file) => `/file\\?(name=${file}(&ci=${newest})?|ci=${newest}&name=${file})`),
      ...few.map((topic) => `/wiki\\?name=${topic}(&p=?)?`),
      ...tickets.map((id) => `/(info|tktview)(/|\\?name=)${id}\\w*`),
    ],
  };
}
