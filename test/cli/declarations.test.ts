import { execFile } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CHECK_OPTIONS } from '../../src/api/check.js';
import { SUBMIT_OPTIONS } from '../../src/options/submit-table.js';
import { OPTIONS } from '../../src/options/table.js';
import { folder, ROOT } from '../support/run.js';

const PROGRAM = `
import { check, crawl, submit, why, writeSitemap } from 'sitewalk';

export async function main(): Promise<unknown[]> {
  const site = await crawl(['example.com/a/', 'example.com/b/'], { timeout: '3s', exclude: ['/c'], lastmod: 'page' });
  const { files } = await site.write({ output: 'map.html', minUrls: 2 });
  // @ts-expect-error
  await crawl('example.com', { lastmod: 'never' });
  const { problems } = await check('map.xml', { live: true });
  const { moves } = await check('map.xml', { movedTo: 'example.org' });
  await writeSitemap(site.entries());
  return [files[0].path, problems[0].line, moves[0].finalUrl, why('/', { state: 's.db' }), await submit('map.xml')];
}
`;

test('the declarations compile under --strict with no other package, not even Node’s types', async () => {
  const cwd = folder();
  for (const name of ['package.json', 'dist/types'])
    cpSync(join(ROOT, name), join(cwd, 'node_modules/sitewalk', name), { recursive: true });
  writeFileSync(join(cwd, 'program.ts'), PROGRAM);
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  const { stdout } = await promisify(execFile)(tsc, ['--strict', '--noEmit', 'program.ts'], { cwd }).catch(
    (run) => run,
  );
  expect(stdout).toBe('');
});

test.for([
  ['options/table', OPTIONS],
  ['api/check', CHECK_OPTIONS],
  ['options/submit-table', SUBMIT_OPTIONS],
])('every option in %s has a comment for editors', ([module, table]) => {
  const declarations = readFileSync(join(ROOT, `dist/types/${module}.d.ts`), 'utf8');
  expect(Object.keys(table).filter((name) => !new RegExp(`\\. \\*/\\n +${name}: \\{`).test(declarations))).toEqual([]);
});
