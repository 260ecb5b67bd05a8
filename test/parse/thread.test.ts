import { availableParallelism } from 'node:os';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PageParser } from '../../src/parse/parser.js';
import { ParserThread } from '../../src/parse/pool/thread.js';
import { page, range, word } from '../support/server.js';

const settingsFor = (drop) => ({
  names: { origin: 'https://example.com', folder: '/', formerOrigins: [], aliases: [], parameters: { drop, keep: [] } },
  trackContent: true,
  extras: true,
});

/** A page of about this size, in pieces that cut characters in two. */
function sourceOf(number, bytes) {
  const body = Buffer.from(bytes ? page(word(number), ['<p>é '.repeat(bytes / 6), `/${number}?a=1&b=2`]) : '');
  const pieces = range(Math.ceil(body.length / 1001)).map((index) => body.subarray(index * 1001, (index + 1) * 1001));
  return { key: `/${number}`, body: pieces, xhtml: false, charset: undefined, signals: undefined };
}

const readHere = (source, drop) =>
  new PageParser(settingsFor(drop)).read({ ...source, body: Buffer.concat(source.body) });

async function readyThread() {
  const thread = new ParserThread();
  onTestFinished(() => thread.close());
  thread.configure(settingsFor([]));
  await vi.waitUntil(() => thread.isReady, { timeout: 30_000 });
  return thread;
}

describe.runIf(availableParallelism() > 1)('the reading thread', () => {
  test('gives each page its own facts, whatever its size and however often its buffers are used', async () => {
    const thread = await readyThread();
    const sizes = [0, 600, 120_000, 0, 250_000, 600, 300_000, 60_000, 60_000, 60_000];
    for (const round of range(3)) {
      const sources = sizes.map((bytes, index) => sourceOf(round * 100 + index, bytes));
      const facts = await Promise.all(sources.map((source) => thread.read(source)));
      expect(facts).toEqual(sources.map((source) => readHere(source, [])));
    }
    expect([thread.waitingPages, thread.waitingBytes]).toEqual([0, 0]);
  });

  test('takes new settings from the next page on', async () => {
    const thread = await readyThread();
    const before = thread.read(sourceOf(1, 600));
    thread.configure(settingsFor(['a']));
    const facts = await Promise.all([before, thread.read(sourceOf(1, 600))]);
    expect(facts).toEqual([[], ['a']].map((drop) => readHere(sourceOf(1, 600), drop)));
    expect(facts[0].links).not.toEqual(facts[1].links);
  });

  test('leaves nobody waiting when it is closed', async () => {
    const thread = await readyThread();
    const facts = thread.read(sourceOf(1, 600));
    thread.close();
    await expect(facts).rejects.toThrow('closed');
  });
});
