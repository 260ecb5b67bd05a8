import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { type Download, readBytes } from './source.js';

/** A file or URL as text. The limit is asked for while reading, since it may depend on what the file turns out to be. */
export const readText = (location: string, limit: () => number, download?: Download): AsyncIterable<string> =>
  pipeline(readBytes(location, limit, download), new DecodeStream({ defaultEncoding: 'utf-8' }), () => {});
