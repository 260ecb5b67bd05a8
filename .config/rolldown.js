import { isAbsolute } from 'node:path';

/** Only our own source is joined, because a few files load faster than two hundred. Packages stay as published. */
const forNode = { platform: 'node', external: (id) => !id.startsWith('.') && !isAbsolute(id), tsconfig: false };

/** `base` is what the help and `check` need, with its imports. `core` is the rest of what the library starts with. */
const GROUPS = [
  { name: 'base', test: /src.(options.|api.check\.ts|sitemap.file)/, priority: 1 },
  { name: 'core', test: /src.(?!cli)/, tags: ['$initial'], minShareCount: 2 },
];

export default [
  {
    ...forNode,
    input: { cli: './src/cli.ts', 'chunks/main': './src/cli/main.ts', index: './src/index.ts' },
    output: {
      dir: 'dist',
      cleanDir: true,
      chunkFileNames: 'chunks/[name].js',
      codeSplitting: { groups: GROUPS },
      comments: false,
    },
  },
  { ...forNode, input: './src/parse/pool/worker.ts', output: { file: 'dist/page-worker.js', comments: false } },
  // For document-options.js, which deletes it.
  { ...forNode, input: './src/cli/tables.ts', output: { file: 'dist/flag-tables.js', codeSplitting: false } },
  { input: './src/report/viewer/main.ts', output: { file: 'dist/report-viewer.js', format: 'iife' } },
];
