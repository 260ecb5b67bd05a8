import { kindOfBody, mediaOf } from '../http/media.js';
import { escapeHeaderBytes, type Headers, type HttpResponse, headerLines, whole } from '../http/message.js';
import { collect } from '../parse/html/collector.js';
import type { Markup } from '../parse/html/markup.js';
import { type Signals, type Source, textOf } from '../parse/parser.js';
import { asKey, type UrlKey } from '../url/key.js';

export function signalsOf(headers: Headers): Signals | undefined {
  if (!headers['x-robots-tag'] && !headers.link && !headers.refresh) return undefined;
  const lines = (name: string): string[] => headerLines(headers, name).map(escapeHeaderBytes);
  return { robots: lines('x-robots-tag'), link: lines('link'), refresh: lines('refresh') };
}

/** What a 200 holds, and the part of it that the page reader needs. */
export function sourceOf(
  key: UrlKey,
  { headers, body }: HttpResponse,
): { kind: 'page' | 'document' | 'other'; type: string; source: Source<Buffer[]> } {
  const { kind: stated, type, charset } = mediaOf(headers);
  const found = stated === 'unknown' ? (body ? kindOfBody(body) : 'other') : stated;
  const kind = found === 'html' || found === 'xhtml' ? 'page' : found;
  const source = {
    key,
    body: (kind === 'page' && body) || [],
    xhtml: found === 'xhtml',
    charset,
    signals: signalsOf(headers),
  };
  return { kind, type, source };
}

/** The markup of a reply that is a page, for the few that are looked at before the crawl. */
export function markupOf(response: HttpResponse): Markup | undefined {
  if (response.status !== 200 || !response.body) return undefined;
  const { kind, source } = sourceOf(asKey('/'), response);
  return kind === 'page'
    ? collect(textOf({ ...source, body: whole(source.body) }), { xhtml: source.xhtml })
    : undefined;
}

/** The headers that change a verdict, as one text. Hints such as preload vary, and are left out. */
export function signalText(response: HttpResponse): string | undefined {
  const signals = signalsOf(response.headers);
  const links = signals?.link.filter((line) => /canonical|hreflang|next|prev/i.test(line)) ?? [];
  return (signals && [...signals.robots, ...links, ...signals.refresh].join('\n')) || undefined;
}
