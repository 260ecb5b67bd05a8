import { randomBytes } from 'node:crypto';
import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { walk } from '../support/run.js';
import { page, serve } from '../support/server.js';

const zip = (member) => `PK\x03\x04${'\0'.repeat(26)}${member}`;
const file = (start, type = 'application/octet-stream') => ({
  headers: { 'content-type': type },
  body: Buffer.from(start, 'latin1'),
});
const listedOf = async (files) =>
  (await walk((await serve({ '/': page('Home', Object.keys(files)), ...files })).origin, { retries: 0 })).listed.slice(
    1,
  );

test('a file of a generic type is listed only if it starts as a document does', async () => {
  const compound = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';
  const documents = {
    '/a.doc': file(compound),
    '/b.docx': file(zip('[Content_Types].xml')),
    '/c.odt': file(zip('mimetypeapplication/vnd.oasis.opendocument.text')),
    '/d.pdf': file('%PDF-1.4', 'binary/octet-stream'),
    '/e': file('\r\n%PDF-1.7', 'application/force-download'),
  };
  const others = {
    '/empty.pdf': file(''),
    '/saved.html': file(page('Saved', ['/hidden'])),
    '/setup.msi': file(compound),
    '/tool.zip': file(zip('tool.exe')),
  };
  expect(await listedOf({ ...documents, ...others })).toEqual(Object.keys(documents));
});

test('only the start of such a file is read, however large it is', async () => {
  const unfinished = (headers, start) => (_, response) => {
    response.writeHead(200, headers).write(start);
    return true;
  };
  const generic = { 'content-type': 'application/octet-stream' };
  const pdf = Buffer.concat([Buffer.from('%PDF-1.4'), randomBytes(100_000)]);
  const site = await serve({
    '/': page('Home', ['/huge.pdf', '/packed.pdf', '/untyped.pdf', '/disk.iso']),
    '/huge.pdf': unfinished({ ...generic, 'content-length': 1e9 }, pdf.subarray(0, 2000)),
    '/packed.pdf': unfinished({ ...generic, 'content-encoding': 'gzip' }, zlib.gzipSync(pdf)),
    '/untyped.pdf': unfinished({}, pdf),
    '/disk.iso': unfinished(generic, Buffer.alloc(2000)),
  });
  const { listed, verdicts } = await walk(site.origin, { timeout: '10m' });
  expect([listed, verdicts['/disk.iso']]).toEqual([['/', '/huge.pdf', '/packed.pdf', '/untyped.pdf'], 'not-a-page']);
});

test('a long page with no type is read to its end', async () => {
  const long = (_, response) => Boolean(response.end(page('Long', [`<p>${'word '.repeat(50_000)}</p>`, '/last'])));
  const site = await serve({ '/': long, '/last': page('Last') });
  expect((await walk(site.origin)).listed).toEqual(['/', '/last']);
});

test('zstd is decoded where Node can do that, and is otherwise refused by name', async () => {
  const text = Buffer.from(page('Packed'));
  // This frame has one block that is stored as it is (RFC 8878).
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, text.length, 0, 0, 0]);
  header.writeUIntLE(text.length * 8 + 1, 6, 3);
  const packed = { headers: { 'content-encoding': 'zstd' }, body: Buffer.concat([header, text]) };
  const site = await serve({ '/': page('Home', ['/packed']), '/packed': packed });
  expect((await walk(site.origin)).records['/packed']).toMatchObject(
    zlib.zstdDecompressSync ? { title: 'Packed' } : { verdict: 'unanswered', detail: expect.stringContaining('zstd') },
  );
});
