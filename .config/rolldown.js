import { isAbsolute } from 'node:path';

export default [
  {
    // One file loads several times faster than the hundred that it is made from.
    input: { cli: 'src/cli.ts', index: 'src/index.ts', 'page-worker': 'src/page/worker.ts' },
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    output: { dir: 'dist', cleanDir: true, chunkFileNames: 'chunks/[name].js' },
  },
  {
    input: 'src/report/viewer/main.ts',
    output: { file: 'dist/report-viewer.js', format: 'iife' },
  },
];
