import { isUtf8 } from 'node:buffer';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';

/** The standard looks at 1,024 bytes. Old pages declare their charset later than that, and browsers read on. */
const UTF_8 = { defaultEncoding: 'UTF-8', maxBytes: 1024 };
const LEGACY = { defaultEncoding: 'windows-1252', maxBytes: 16_384 };

/** Only a byte-order mark outranks the header. */
const DECLARED = { maxBytes: 3 };

function sniffing(bytes: Uint8Array, charset?: string): Parameters<typeof getEncoding>[1] {
  const options = charset?.toLowerCase() === 'utf-8' ? DECLARED : isUtf8(bytes) ? UTF_8 : LEGACY;
  return { ...options, transportLayerEncodingLabel: charset };
}

export const decode = (bytes: Uint8Array, charset?: string): string =>
  decodeBuffer(bytes as Buffer, sniffing(bytes, charset));

/** The name of the encoding that `decode` uses. */
export const encodingOf = (bytes: Uint8Array, charset?: string): string => getEncoding(bytes, sniffing(bytes, charset));
