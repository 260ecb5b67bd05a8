import zlib from 'node:zlib';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

/** Node has zstd from 22.15 on. It is never asked for, but a cache that ignores Vary may send it. */
const { zstdDecompressSync } = zlib as { zstdDecompressSync?: (body: Buffer, options: object) => Buffer };

/** A real coding that cannot be undone here. */
export class UnsupportedCoding extends Error {}

/** Browsers show as much of a stream as decodes, so a missing trailer is no error. */
function undo(coding: string, body: Buffer, maxOutputLength: number): Buffer {
  const options = { maxOutputLength, finishFlush: zlib.constants.Z_SYNC_FLUSH, chunkSize: 64 * 1024 };
  switch (coding) {
    case 'gzip':
    case 'x-gzip':
      // A header with no optional fields is ten bytes. Skipping it lets junk after the stream pass, such as a PHP notice.
      return body.readUInt32BE(0) === 0x1f8b0800
        ? zlib.inflateRawSync(body.subarray(10), options)
        : zlib.gunzipSync(body, options);
    case 'deflate':
      // Old IIS leaves out the zlib header, whose first byte ends in 8.
      return (body.readUInt8(0) & 0x0f) === 8 ? zlib.inflateSync(body, options) : zlib.inflateRawSync(body, options);
    case 'br':
      return zlib.brotliDecompressSync(body, { ...options, finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH });
    case 'zstd':
      if (zstdDecompressSync) return zstdDecompressSync(body, { maxOutputLength });
      throw new UnsupportedCoding('the server sent zstd unasked, which needs Node 22.15 or later');
    case 'compress':
    case 'x-compress':
    case 'dcb':
    case 'dcz':
      throw new UnsupportedCoding(`the server sent the coding ${coding} unasked, which cannot be read`);
    default:
      // Servers put all sorts of things here, such as "UTF-8" and "none".
      return body;
  }
}

/** Undoes Content-Encoding. Throws ERR_BUFFER_TOO_LARGE past `maxBytes`, or zlib's error for damaged data. */
export function decompress(body: Buffer, codings: string[], maxBytes: number): Buffer {
  return codings
    .flatMap((line) => line.toLowerCase().split(','))
    .reduceRight((bytes, coding) => (bytes.length ? undo(coding.trim(), bytes, maxBytes) : bytes), body);
}
