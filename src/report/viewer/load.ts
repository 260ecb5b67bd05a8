import type { UrlRecord } from '../../analyse/record.js';

export const readJson = <Value>(id: string): Value => JSON.parse(document.getElementById(id)?.textContent ?? '');

async function unpack(base64: string): Promise<UrlRecord[]> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  const lines = await new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'))).text();
  return JSON.parse(`[${lines.trimEnd().replaceAll('\n', ',')}]`);
}

// Unlike a timer, a message is not slowed in a background tab.
const letPagePaint = (): Promise<unknown> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });

const PAINT_EVERY_MS = 200;

export async function readRecords(onProgress: (count: number) => void): Promise<UrlRecord[]> {
  const records: UrlRecord[] = [];
  let paintedAt = 0;
  for (const block of document.querySelectorAll('script[type="application/gzip"]')) {
    for (const record of await unpack(block.textContent ?? '')) records.push(record);
    block.remove();
    if (performance.now() - paintedAt < PAINT_EVERY_MS) continue;
    onProgress(records.length);
    await letPagePaint();
    paintedAt = performance.now();
  }
  return records;
}
