import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { buildApp, startApp } from '../../fixtures/app/serve.js';
import { describeWithChromium } from '../support/chromium.js';
import { folder, locs, sitewalk, walk } from '../support/run.js';

let built: string;
beforeAll(async () => {
  built = mkdtempSync(join(tmpdir(), 'app-'));
  await buildApp(built);
  return () => rmSync(built, { recursive: true });
});

async function serveApp(products) {
  const app = await startApp(built, { products });
  onTestFinished(app.close);
  return app;
}

test('without --render, the shell is diagnosed with the hint', async () => {
  const { origin } = await serveApp(1);
  const { stderr, read } = await sitewalk([origin]);
  expect(locs(read('sitemap.xml'), origin)).toEqual(['/']);
  expect(stderr).toContain('The start page is an empty shell');
  expect(stderr).toContain('Pass --render');
});

describeWithChromium('a React Router app', () => {
  test('is mapped completely, without its dead route, its redirect or its pictures', async () => {
    const app = await serveApp(22);
    const { code, read } = await sitewalk([app.origin, '--render', '--report', 'report.jsonl']);
    expect(code).toBe(0);
    expect(locs(read('sitemap.xml'), app.origin)).toEqual(app.pages);
    const rows = read('report.jsonl').trim().split('\n');
    const row = (path) => rows.map((line) => JSON.parse(line)).find(({ url }) => url === app.origin + path);
    expect(row('/summer-sale').verdict).toBe('soft-404');
    expect(row('/company')).toMatchObject({ verdict: 'redirect', redirect: `${app.origin}/about` });
    expect(row('/about').title).toBe('About us');
    expect(row('/products/item-b').depth).toBe(2);
    const targets = app.requests.map(({ target }) => target);
    expect(targets.filter((target) => /pictures|favicon/.test(target))).toEqual([]);
    expect(targets.filter((target) => target.startsWith('/assets/index'))).toHaveLength(1);
  });

  test('gets a lastmod only where its data changed, though its shell would answer 304', async () => {
    const app = await serveApp(3);
    const state = join(folder(), 'state.db');
    const { headers } = await fetch(app.origin);
    expect((await fetch(app.origin, { headers: { 'if-none-match': headers.get('etag') } })).status).toBe(304);
    // A plain crawl leaves the shell's validator in the state file.
    await walk(app.origin, { state });
    const dated = async () => {
      const { entries, listed } = await walk(app.origin, { render: true, state });
      expect(listed).toEqual(app.pages);
      return listed.filter((path) => entries[path].lastmod);
    };
    expect(await dated()).toEqual([]);
    app.data.get('/products/item-a').description = 'Now with a handle of oak.';
    expect(await dated()).toEqual(['/products/item-a']);
  });
});
