import { createWriteStream } from 'node:fs';
import { Readable, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { SitemapAndIndexStream, SitemapStream } from 'sitemap';
import { entries, ORIGIN } from '../scripts/entries.js';

const [count, output] = process.argv.slice(2);
const BATCH_ENTRIES = 500;

/** Entry by entry, each write to gzip or to a file would be a trip to the thread pool. */
function batcher() {
  const chunks = [];
  const take = () => Buffer.concat(chunks.splice(0));
  return new Transform({
    transform: (chunk, _encoding, done) => done(null, chunks.push(chunk) === BATCH_ENTRIES ? take() : undefined),
    flush: (done) => done(null, take()),
  });
}

function save(stream, name) {
  const file = createWriteStream(name);
  const done = pipeline(stream, batcher(), ...(name.endsWith('.gz') ? [createGzip()] : []), file);
  return { file, done };
}

const index = new SitemapAndIndexStream({
  limit: 50_000,
  getSitemapStream(number) {
    const name = output.replace('.', `-${number}.`);
    const part = new SitemapStream();
    return [`${ORIGIN}/${name}`, part, save(part, name).file];
  },
});
await save(Readable.from(entries(Number(count))).pipe(index), output).done;
