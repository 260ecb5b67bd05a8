import { readFileSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';

/**
 * These two look at every byte of a page, and are built here from their own TypeScript. Their published JavaScript
 * keeps its `const enum`s as objects, which turns each state machine's jump table into a chain of lookups.
 */
const FROM_SOURCE = ['htmlparser2', 'encoding-sniffer'];
const INLINED = [...FROM_SOURCE, 'entities'];

const isInlined = (id) => INLINED.includes(id.split('/')[0]);

const licences = {
  name: 'licences',
  generateBundle() {
    const texts = INLINED.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`);
    this.emitFile({ type: 'asset', fileName: 'LICENSES.txt', source: texts.join('\n\n') });
  },
};

export default [
  {
    // A few files load several times faster than the hundred that they are made from.
    input: { cli: 'src/cli.ts', index: 'src/index.ts', 'page-worker': 'src/page/worker.ts' },
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id) && !isInlined(id),
    resolve: {
      alias: Object.fromEntries(FROM_SOURCE.map((name) => [name, resolve(`node_modules/${name}/src/index.ts`)])),
    },
    tsconfig: false,
    treeshake: { moduleSideEffects: false },
    plugins: [licences],
    output: {
      dir: 'dist',
      cleanDir: true,
      chunkFileNames: 'chunks/[name].js',
      comments: { jsdoc: false },
    },
  },
  {
    input: 'src/report/viewer/main.ts',
    output: { file: 'dist/report-viewer.js', format: 'iife' },
  },
];
