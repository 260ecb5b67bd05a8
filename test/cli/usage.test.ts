import { expect, test } from 'vitest';
import { crawl } from '../../src/index.js';
import { sitewalk } from '../support/run.js';
import { serve } from '../support/server.js';

test.for([
  ['chek map.xml', 'did you mean sitewalk check?'],
  ['validate map.xml --live', 'did you mean sitewalk check?'],
  ['crawl URL', 'write sitewalk URL'],
  ['URL --depth 2', 'did you mean --max-depth?'],
  ['URL --ignore-robots', 'did you mean --ignore robots?'],
  ['URL --no-robots-txt', 'did you mean --ignore robots?'],
  ['URL --hostname=a', 'did you mean --public-url?'],
  ['URL --output-file a', 'did you mean --output?'],
  ['URL --zebra', 'see sitewalk --help'],
  ['check map.xml --moved URL', 'did you mean --moved-to?'],
  ['URL -o urls.csv', '--report urls.csv'],
  ['URL -o urls.json.gz', 'end it in .xml, .txt or .html'],
  ['URL --exclude /tmp /usr', 'quote it'],
])('sitewalk %s says "%s", and makes no request', async ([line, advice]) => {
  const site = await serve({});
  const run = await sitewalk(line.replace('URL', site.origin).split(' '));
  expect([run.code, run.stderr, site.requests]).toEqual([2, expect.stringContaining(advice), []]);
});

test('-h fits one screen, and --help has more', async () => {
  const [short, long, ofCheck] = await Promise.all([['-h'], ['--help'], ['check', '-h']].map((args) => sitewalk(args)));
  const lines = short.stdout.split('\n');
  expect([short.code, lines.length <= 24, lines.filter((line) => line.length > 80)]).toEqual([0, true, []]);
  expect([short, long].map(({ stdout }) => stdout.includes('--keep-param'))).toEqual([false, true]);
  expect(ofCheck.stdout).toContain('--moved-to');
});

test('the library says how to write an option', async () => {
  const { origin } = await serve({});
  await expect(crawl(origin, { timeout: 3000 })).rejects.toThrow('3000 means 50 minutes; write "3000ms" or 3.');
  await expect(crawl(origin, { ignoreRobots: true })).rejects.toThrow('did you mean ignore: "robots"?');
});
