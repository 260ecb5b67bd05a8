import { isUtf8 } from 'node:buffer';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';

/** The standard looks at 1,024 bytes, but browsers go on through the head, and old pages declare late. */
const SNIFFED_BYTES = 8192;

function sniffing(bytes: Uint8Array, charset: string | undefined): Parameters<typeof getEncoding>[1] {
  const defaultEncoding = isUtf8(bytes) ? 'UTF-8' : 'windows-1252';
  return { transportLayerEncodingLabel: charset, defaultEncoding, maxBytes: SNIFFED_BYTES };
}

export const decode = (bytes: Uint8Array, charset?: string): string =>
  decodeBuffer(bytes as Buffer, sniffing(bytes, charset));

/** The name of the encoding that `decode` uses. */
export const encodingOf = (bytes: Uint8Array, charset?: string): string => getEncoding(bytes, sniffing(bytes, charset));
