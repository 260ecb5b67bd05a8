import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { Parser } from 'htmlparser2';
import { MAX_URL_LENGTH } from '../url/escapes.js';
import type { UrlKey } from '../url/key.js';
import { withoutSecrets } from '../url/parameters.js';
import { refreshesOf } from './directives.js';
import { type AssetKind, assetsOf, isAsset } from './extract/assets.js';
import { EXTRACTORS } from './extract/index.js';
import { type Element, matches } from './extract/link.js';
import { MAX_LINKS, type Markup } from './html/markup.js';
import type { PageLinks } from './links.js';

/** What a page refers to, in the detail that its author needs to find the place. Only an audit pays for this reading. */

export type ReferenceKind = 'link' | 'area' | 'frame' | 'rel' | 'canonical' | 'refresh' | AssetKind;

export type Reference = [kind: ReferenceKind, href: string, text: string, key: UrlKey];

export interface References {
  /** In the page's order. */
  references: Reference[];
  /** The names that a fragment can point to. */
  anchors: string[];
}

interface Written {
  kind: ReferenceKind;
  href: string;
  text: string;
  /** Stands in when the link shows no text. */
  label?: string;
}

const MAX_TEXT_LENGTH = 200;
const LINK_KINDS: Record<string, ReferenceKind> = { area: 'area', frame: 'frame', iframe: 'frame', link: 'rel' };

function linksOf(name: string, element: Element): Pick<Written, 'kind' | 'href'>[] {
  const href = name === 'link' ? element.attribute('href') : undefined;
  if (href && matches(element.attribute('rel'), /(^|\s)canonical(\s|$)/i)) return [{ kind: 'canonical', href }];
  if (href && element.attribute('hreflang')) return [{ kind: 'rel', href }];
  const links = [];
  for (const { elements, extract } of EXTRACTORS) {
    const link = elements.includes(name) ? extract(element) : undefined;
    if (link) links.push({ kind: LINK_KINDS[name] ?? 'link', href: link.href });
  }
  return links;
}

/** The elements whose ends the reader must hear of. */
const CONTAINERS = new Set(['a', 'noframes', 'script', 'style', 'template']);
const MAX_DEPTH = 500;

/** The parser's time for a tag grows with the nesting, so on a page that never closes its tags they stop nesting. */
class ShallowParser extends Parser {
  isTooDeep = false;

  protected override isVoidElement(name: string): boolean {
    return this.isTooDeep ? !CONTAINERS.has(name) : super.isVoidElement(name);
  }
}

class ReferenceReader {
  readonly written: Written[] = [];
  readonly anchors = new Set<string>();
  #link: Written | undefined;
  /** For each open template, whether it is hidden. A declarative shadow root is not. */
  readonly #templates: boolean[] = [];
  /** The open element whose text is not shown. */
  #raw = '';
  #noframes = '';
  #depth = 0;
  #parser!: ShallowParser;

  read(html: string, xhtml: boolean): this {
    new ShallowParser(this, { recognizeSelfClosing: xhtml }).end(html);
    // The parser takes what is in noframes for text.
    if (this.#noframes) new ShallowParser(this).end(this.#noframes);
    return this;
  }

  onparserinit(parser: Parser): void {
    this.#parser = parser as ShallowParser;
  }

  onopentag(name: string, attributes: Record<string, string | undefined>): void {
    if (++this.#depth > MAX_DEPTH) this.#parser.isTooDeep = true;
    if (name === 'template') this.#templates.push(attributes.shadowrootmode === undefined);
    if (this.#templates.includes(true)) return;
    if (name === 'script' || name === 'style' || name === 'noframes') this.#raw = name;
    if (attributes.id) this.anchors.add(attributes.id);
    if (name === 'a' && attributes.name) this.anchors.add(attributes.name);
    const element: Element = { attribute: (attribute) => attributes[attribute] };
    const label = attributes.alt ?? attributes['aria-label'] ?? attributes.title;
    const first = this.written.length;
    for (const { kind, href } of linksOf(name, element)) this.written.push({ kind, href, text: '', label });
    if (name === 'a') this.#link = this.written[first];
    else for (const { kind, href } of assetsOf(name, element)) this.written.push({ kind, href, text: '', label });
    if (this.#link && name === 'img') this.#link.label ||= label;
    if (this.#link && name === 'br') this.#link.text += ' ';
  }

  ontext(text: string): void {
    if (this.#raw === 'noframes') this.#noframes += text;
    else if (this.#link && !this.#raw && this.#link.text.length < MAX_TEXT_LENGTH)
      this.#link.text = (this.#link.text + text).replace(/\s+/g, ' ');
  }

  onclosetag(name: string): void {
    this.#depth--;
    if (name === 'template') this.#templates.pop();
    if (name === 'a') this.#link = undefined;
    this.#raw = '';
  }
}

/** Packed, since a site's links as text would be most of its state file. */
export function readReferences(html: string, xhtml: boolean, markup: Markup, links: PageLinks): Uint8Array {
  const { written, anchors } = new ReferenceReader().read(html, xhtml);
  for (const { href } of refreshesOf([], markup)) written.push({ kind: 'refresh', href, text: '' });
  const references: Reference[] = [];
  for (const { kind, href, text, label = '' } of written.slice(0, MAX_LINKS)) {
    const key = (isAsset(kind) ? links.media(href) : undefined) ?? links.anyKey(href);
    const shown = (text.trim() || label.trim()).slice(0, MAX_TEXT_LENGTH);
    if (key !== undefined) references.push([kind, withoutSecrets(href.slice(0, MAX_URL_LENGTH)), shown, key]);
  }
  const json = JSON.stringify({ references, anchors: [...anchors] } satisfies References);
  // A copy does not carry zlib's whole output buffer to the other thread.
  return new Uint8Array(deflateRawSync(json, { level: 1 }));
}

export const unpackReferences = (packed: Uint8Array): References => JSON.parse(inflateRawSync(packed).toString());
