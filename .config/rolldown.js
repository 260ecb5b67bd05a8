import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { relative, resolve } from 'node:path';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/**
 * These two look at every byte of a page, and are built here from their own TypeScript. Their published JavaScript
 * keeps its `const enum`s as objects, which turns each state machine's jump table into a chain of lookups.
 */
const FROM_SOURCE = ['htmlparser2', 'encoding-sniffer'];

const packageOf = (path) => /^(@[^/]+\/)?[^/]+/.exec(path)?.[0];

/** Writes the licences of the packages that a bundle holds. */
const licences = (fileName) => ({
  name: 'licences',
  generateBundle() {
    const ids = [...this.getModuleIds()].map((id) => relative('.', id).replaceAll('\\', '/'));
    const paths = ids.flatMap((id) => /^node_modules\/(.+)/.exec(id)?.[1] ?? []);
    const texts = [...new Set(paths.map(packageOf))].sort().map((name) => {
      const file = readdirSync(`node_modules/${name}`).find((one) => /^licen[cs]e/i.test(one));
      return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
    });
    this.emitFile({ type: 'asset', fileName, source: texts.join('\n\n') });
  },
});

const UNUSED = '\0unused';

/** A bundler cannot drop unused exports of CommonJS, and loading these of undici's takes as long as a small crawl. */
const withoutUnusedUndici = {
  name: 'without-unused-undici',
  resolveId: (id, importer) =>
    /undici.index\.js$/.test(importer) && /^\.\/lib\/(web|mock|cache|interceptor|global)\b/.test(id) ? UNUSED : null,
  // The entry makes one instance as it loads.
  load: (id) => (id === UNUSED ? 'exports.CacheStorage = class {};' : null),
};

/** The tables of the multi-byte encodings stay a file of their own, which few sites need. */
const tablesApart = {
  name: 'tables-apart',
  resolveId(id, importer) {
    if (!id.endsWith('multi-byte.encodings.json')) return null;
    this.emitFile({ type: 'asset', fileName: 'encodings.json', source: readFileSync(resolve(importer, '..', id)) });
    return { id: '#encodings', external: true };
  },
};

/** A few files load several times faster than the hundreds that they are made from. */
const forNode = {
  platform: 'node',
  external: (id) => isBuiltin(id) || id.startsWith('#') || packageOf(id) in dependencies,
  resolve: {
    alias: Object.fromEntries(FROM_SOURCE.map((name) => [name, resolve(`node_modules/${name}/src/index.ts`)])),
  },
  tsconfig: false,
  // The decoder's entry registers the multi-byte encodings as it loads.
  treeshake: { moduleSideEffects: (id) => id.includes('@exodus') },
};

export default [
  {
    ...forNode,
    input: { cli: 'src/cli.ts', index: 'src/index.ts' },
    plugins: [tablesApart, licences('LICENSES.txt')],
    output: {
      dir: 'dist',
      cleanDir: true,
      chunkFileNames: 'chunks/[name].js',
      codeSplitting: { groups: [{ name: 'core', tags: ['$initial'], minShareCount: 2 }] },
      comments: false,
    },
  },
  {
    ...forNode,
    input: 'src/page/worker.ts',
    plugins: [tablesApart],
    output: { file: 'dist/page-worker.cjs', format: 'cjs', comments: false },
  },
  {
    ...forNode,
    input: 'src/fetch/undici.ts',
    plugins: [withoutUnusedUndici, licences('undici.LICENSE.txt')],
    output: { file: 'dist/undici.cjs', format: 'cjs', comments: false },
  },
  {
    input: 'src/report/viewer/main.ts',
    output: { file: 'dist/report-viewer.js', format: 'iife' },
  },
];
