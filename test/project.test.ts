import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { demoRoutes } from '../fixtures/demo-site.js';
import { VERDICTS } from '../src/index.js';
import { flagOf } from '../src/options/settings.js';
import { OPTIONS } from '../src/options/table.js';
import { folder, ROOT, sitewalk } from './support/run.js';
import { serve } from './support/server.js';

const node = (args, cwd) => promisify(execFile)(process.execPath, args, { cwd });
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const blocks = (path, language) =>
  [...read(path).matchAll(/^```(\w+)\n(.*?)^```/gms)].filter((block) => block[1] === language).map((block) => block[2]);
const serveDemo = () => serve(({ url, headers }) => demoRoutes(url, headers));
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

describe('the manual', () => {
  test('shows what the demo prints', async () => {
    const general = (text) =>
      text
        .replace(/:\d+(?=[/,])/g, '')
        .replace(/^.* done, .*\n/gm, '')
        .replace(/\(\d+ requests.*\)/, '');
    const { stderr } = await node([join(ROOT, 'fixtures/demo.js')], folder());
    expect(general(stderr)).toBe(general(blocks('README.md', 'text')[0]));
  });

  test.for(['README.md', 'docs/recipes.md', 'docs/reports.md'])('has commands that work, in %s', async (path) => {
    const { origin } = await serveDemo();
    const cwd = folder();
    const lines = blocks(path, 'sh')
      .flatMap((block) => block.split('\n'))
      .filter((line) => line.startsWith('sitewalk '));
    expect(lines).not.toEqual([]);
    for (const line of lines) {
      const [, first, ...rest] = line.replace(/(?<=--moved-to )\S+/, origin).split(' ');
      const isCommand = ['why', 'check', 'submit'].includes(first);
      const run = await sitewalk([isCommand ? first : origin, ...rest], { cwd });
      expect(run.code, `${line}\n${run.stderr}`).toBe(0);
    }
  });

  test.for(['README.md', 'docs/library.md'])('has programs that work, in %s', async (path) => {
    const { origin } = await serveDemo();
    expect(blocks(path, 'js')).not.toEqual([]);
    for (const program of blocks(path, 'js')) {
      const cwd = folder();
      mkdirSync(join(cwd, 'node_modules'));
      symlinkSync(ROOT, join(cwd, 'node_modules/sitewalk'));
      writeFileSync(join(cwd, 'example.mjs'), program.replaceAll('https://example.com', origin));
      await node(['example.mjs'], cwd);
      expect(['sitemap.xml', 'public/sitemap.xml'].some((name) => existsSync(join(cwd, name)))).toBe(true);
    }
  });

  test('has the flags and defaults of --help, and no others', async () => {
    const flags = (text) => [...new Set(text.match(/(?<![\w-])--[a-z][a-z-]+/g))].sort();
    const helps = await Promise.all(
      [[], ['why'], ['check'], ['submit']].map((command) => sitewalk([...command, '--help'])),
    );
    const manual = read('docs/command.md');
    expect(flags(manual.replace('--install-links', ''))).toEqual(flags(helps.map(({ stdout }) => stdout).join()));
    for (const [name, option] of Object.entries(OPTIONS)) {
      const row = manual
        .split('\n')
        .find((line) => line.startsWith('|') && line.split(' | ')[0].includes(`\`${flagOf(name)}`));
      const hasDefault = ['string', 'number'].includes(typeof option.default) && name !== 'userAgent';
      expect(row, name).toContain(hasDefault ? `\`${option.default}\`` : flagOf(name));
    }
  });

  test('explains every verdict', () => {
    expect([...read('docs/rules.md').matchAll(/^\| `([\w-]+)` /gm)].map((row) => row[1])).toEqual(VERDICTS);
  });

  test.for(PAGES)('links only to files and headings that exist, in %s', (path) => {
    const exists = ([, file, anchor]) => {
      const target = join(dirname(path), file);
      return (
        existsSync(join(ROOT, target)) &&
        (!anchor || new RegExp(`^#+ ${anchor.replaceAll('-', '.+')}$`, 'im').test(read(target)))
      );
    };
    expect(
      [...read(path).matchAll(/\]\((?!http)([^)#]+)#?([^)]*)\)/g)]
        .filter((link) => !exists(link))
        .map(([link]) => link),
    ).toEqual([]);
  });
});

describe('the source', () => {
  const LAYERS = [
    'cli.ts',
    'cli',
    'index.ts',
    'api',
    'options',
    'report',
    'findings',
    'verify',
    'analyse',
    'crawl',
    'learn',
    'store',
    'sitemap',
    'render',
    'rules',
    'robots',
    'parse',
    'actions',
    'http',
    'url',
  ];
  const source = join(ROOT, 'src');
  const files = readdirSync(source, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const importsOf = (file) =>
    [...read(`src/${file}`).matchAll(/(?:from |import\()'(\.[^']+)\.js'/g)].map(([, path]) =>
      relative(source, join(source, dirname(file), `${path}.ts`)),
    );

  test('imports only from layers further down', () => {
    const layerOf = (file) => (LAYERS.indexOf(file.split('/')[0]) + LAYERS.length + 1) % (LAYERS.length + 1);
    expect(
      files.flatMap((file) =>
        importsOf(file)
          .filter((other) => layerOf(other) < layerOf(file))
          .map((other) => `${file} → ${other}`),
      ),
    ).toEqual([]);
  });

  test('has no cycles', () => {
    const left = new Set(files);
    for (let size = 0; size !== left.size; ) {
      size = left.size;
      for (const file of left) if (!importsOf(file).some((other) => left.has(other))) left.delete(file);
    }
    expect([...left]).toEqual([]);
  });

  test('has a lock file with no registry address and no install script', () => {
    const { packages } = JSON.parse(read('package-lock.json'));
    // fsevents is vite's, for macOS, and ships built.
    expect(
      Object.keys(packages).filter(
        (name) => packages[name].resolved || (packages[name].hasInstallScript && !name.endsWith('fsevents')),
      ),
    ).toEqual([]);
  });
});
