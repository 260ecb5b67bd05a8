import { isAbsolute } from 'node:path';

/** Only our own source is joined, because a few files load faster than two hundred. Packages stay as published. */
const forNode = { platform: 'node', external: (id) => !id.startsWith('.') && !isAbsolute(id), tsconfig: false };

export default [
  {
    ...forNode,
    input: { cli: './src/cli.ts', 'chunks/main': './src/cli/main.ts', index: './src/index.ts' },
    output: {
      dir: 'dist',
      cleanDir: true,
      chunkFileNames: 'chunks/[name].js',
      codeSplitting: { groups: [{ name: 'core', tags: ['$initial'], minShareCount: 2 }] },
      comments: false,
    },
  },
  { ...forNode, input: './src/parse/pool/worker.ts', output: { file: 'dist/page-worker.js', comments: false } },
  // For document-options.js, which deletes it.
  { ...forNode, input: './src/cli/tables.ts', output: { file: 'dist/flag-tables.js', codeSplitting: false } },
  { input: './src/report/viewer/main.ts', output: { file: 'dist/report-viewer.js', format: 'iife' } },
];
