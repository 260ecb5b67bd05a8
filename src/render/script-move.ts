import { mediaOf } from '../http/media.js';
import { type HttpResponse, whole } from '../http/message.js';
import { LITTLE_TEXT_LENGTH } from '../parse/controls/page-leads.js';
import { collect } from '../parse/html/collector.js';
import { textOf } from '../parse/parser.js';
import { scanScript } from '../parse/script/scan.js';

/**
 * Whether a page that a script left is a page all the same: it has text of its own, or it is a frame that puts itself
 * back into its frameset. `files` are the script files that it loaded, in base64.
 */
export function isPageDespiteMove({ headers, body = [] }: HttpResponse, files: readonly string[]): boolean {
  const { text, controls } = collect(textOf({ body: whole(body), charset: mediaOf(headers).charset }));
  return (
    text.length >= LITTLE_TEXT_LENGTH ||
    controls.scans.some(({ reframes }) => reframes) ||
    files.some((file) => scanScript(Buffer.from(file, 'base64').toString()).reframes)
  );
}
