import { grouped } from '../../words.js';
import { EXTENSION_NAMESPACES, quoted, SITEMAP_NAMESPACE } from '../protocol.js';
import { FeedLinks, isFeed } from '../read/feed-entries.js';
import { rootProblem } from '../read/xml-entries.js';
import { restoreAmpersands, type Tag, type XmlFault, type XmlListener } from '../read/xml-reader.js';
import { error, type Report, type Violation, warning } from './problems.js';
import { type ElementRule, EXTENSIONS, INDEX, URLSET } from './schema.js';
import { locUrl, trimmed } from './values.js';

interface OpenElement {
  tag: Tag;
  line: number;
  /** Undefined inside an element that was not recognised. */
  rule: ElementRule | undefined;
  text: string;
  /** The index of the latest child among the rule's children, and that child's name. */
  place: number;
  latest: string;
  /** One bit for each of the rule's children that has occurred. */
  seen: number;
  /** Counts the children whose rule limits their number. */
  counts: Map<ElementRule, number> | undefined;
}

const XMLNS = 'http://www.w3.org/2000/xmlns/';
const SCHEMA_INSTANCE = 'http://www.w3.org/2001/XMLSchema-instance';
const SCHEMA_HINTS = ['schemaLocation', 'noNamespaceSchemaLocation'];
const NAMESPACES_BY_PREFIX = new Map<string, string>(Object.entries(EXTENSION_NAMESPACES));
const LOCATION_DEPTH = 2;

const tagName = ({ name }: { name: string }): string => `<${name.length > 60 ? `${name.slice(0, 60)}…` : name}>`;
const childName = ({ prefix }: Tag, name: string): string => `<${prefix && `${prefix}:`}${name}>`;

/** Validates one XML file against the schema as it is parsed. */
export class Validator implements XmlListener {
  isIndex = false;
  /** True when the root element is not a sitemap's. Nothing further is reported then. */
  hasWrongRoot = false;
  readonly #report: Report;
  /** Set for an RSS or Atom feed, of which only the items' links are checked. */
  #feed: FeedLinks | undefined;
  readonly #onLocation: (url: string, line: number) => void;
  readonly #stack: OpenElement[] = [];
  readonly #unknownNamespaces = new Set<string>();
  /** How often each element that is limited in a file has occurred. */
  readonly #totals = new Map<ElementRule, number>();
  /** The open entry's URL, and the elements in it that must name another. */
  #entry: { loc?: string; others: OpenElement[] } = { others: [] };

  constructor(report: Report, onLocation: (url: string, line: number) => void) {
    this.#report = report;
    this.#onLocation = onLocation;
  }

  get isFeed(): boolean {
    return this.#feed !== undefined;
  }

  open(tag: Tag, line: number): void {
    const parent = this.#stack.at(-1);
    if (!parent && isFeed(tag)) this.#feed = new FeedLinks((url) => this.#addFeedLink(url));
    const rule = parent ? parent.rule && this.#childRule(parent, parent.rule, tag, line) : this.#rootRule(tag, line);
    if (rule) this.#checkAttributes(rule, tag, line);
    if (rule) this.#countInFile(rule, tag, line);
    this.#stack.push({ tag, line, rule, text: '', place: -1, latest: '', seen: 0, counts: undefined });
    this.#feed?.open(tag);
  }

  text(text: string, line: number, isCdata: boolean): void {
    this.#feed?.text(text);
    const element = this.#stack.at(-1);
    if (!element?.rule) return;
    if (element.rule.value) element.text += text;
    else if (isCdata || element.rule.children.length === 0 || trimmed(text) !== '') {
      const message = `${tagName(element.tag)} holds the text ${quoted(trimmed(text))}; remove it`;
      this.#report(error('stray-text', message), line);
    }
  }

  close(): void {
    this.#feed?.close();
    const element = this.#stack.pop();
    if (!element?.rule) return;
    const { tag, rule, text, line } = element;
    if (!rule.value) this.#checkComplete(element, rule);
    const violation = rule.value?.(text, tagName(tag));
    if (violation) this.#report(violation, line);
    if (rule.name === 'loc' && this.#stack.length === LOCATION_DEPTH && tag.uri === this.#stack[0].tag.uri) {
      this.#entry.loc = trimmed(text);
      this.#onLocation(trimmed(text), line);
    }
    if (rule.differsFromLoc) this.#entry.others.push(element);
    if (this.#stack.length === LOCATION_DEPTH - 1) this.#finishEntry();
  }

  fault({ code, message, line }: XmlFault): void {
    if (!this.hasWrongRoot) this.#report(error(code, message), line);
  }

  #addFeedLink(url: string): void {
    const { line } = this.#stack.at(-1) as OpenElement;
    const violation = locUrl(url, 'The link');
    if (violation) this.#report(violation, line);
    this.#onLocation(url, line);
  }

  #finishEntry(): void {
    for (const { tag, text, line } of this.#entry.others) {
      if (trimmed(text) === this.#entry.loc)
        this.#report(error('value', `${tagName(tag)} is the page's own URL; name the video's file or player`), line);
    }
    this.#entry = { others: [] };
  }

  #countInFile(rule: ElementRule, tag: Tag, line: number): void {
    if (rule.maxInFile === undefined) return;
    const total = (this.#totals.get(rule) ?? 0) + 1;
    this.#totals.set(rule, total);
    if (total === rule.maxInFile + 1)
      this.#report(error('too-many', `The file has over ${grouped(rule.maxInFile)} ${tagName(tag)}; split it`), line);
  }

  #rootRule(tag: Tag, line: number): ElementRule | undefined {
    if (this.#feed) return undefined;
    const problem = rootProblem(tag);
    if (problem) {
      this.hasWrongRoot = true;
      return void this.#report(error('root', problem), line);
    }
    if (tag.uri !== SITEMAP_NAMESPACE) this.#report(wrongNamespace(tag, SITEMAP_NAMESPACE), line);
    this.isIndex = tag.local === INDEX.name;
    return this.isIndex ? INDEX : URLSET;
  }

  #childRule(
    parent: OpenElement,
    { children, extensions }: ElementRule,
    tag: Tag,
    line: number,
  ): ElementRule | undefined {
    if (tag.uri !== parent.tag.uri && extensions) {
      this.#checkOrder(parent, extensions === 'first' ? -1 : children.length, tag, line);
      const rule = this.#extensionRule(tag, line);
      if (rule && extensions === 'last') this.#count(parent, rule, tag, line);
      return rule;
    }
    const place = tag.uri === parent.tag.uri ? children.findIndex(({ name }) => name === tag.local) : -1;
    if (place < 0) {
      const allowed = children.map(({ name }) => childName(parent.tag, name)).join(', ');
      const advice = allowed ? `it takes ${allowed}` : 'remove it, or write its < as &lt;';
      const message = `${tagName(tag)} does not belong in ${tagName(parent.tag)}; ${advice}`;
      return void this.#report(error('unknown-tag', message), line);
    }
    const rule = children[place];
    if (rule.max === 1 && parent.seen & (1 << place)) this.#report(tooMany(parent.tag, tag, 1), line);
    else this.#checkOrder(parent, place, tag, line);
    if (rule.max > 1) this.#count(parent, rule, tag, line);
    parent.seen |= 1 << place;
    return rule;
  }

  #extensionRule(tag: Tag, line: number): ElementRule | undefined {
    const rule = EXTENSIONS.get(tag.uri);
    if (rule?.name === tag.local) return rule;
    if (rule) {
      this.#report(error('unknown-tag', `${tagName(tag)} cannot stand here; use ${childName(tag, rule.name)}`), line);
    } else if (!this.#unknownNamespaces.has(tag.uri)) {
      this.#unknownNamespaces.add(tag.uri);
      const meant = intendedNamespace(tag);
      const unchecked = `${tagName(tag)} is in the unknown namespace ${quoted(tag.uri)}, whose elements were not checked`;
      this.#report(meant ? wrongNamespace(tag, meant) : warning('namespace', unchecked), line);
    }
    return undefined;
  }

  #checkOrder(parent: OpenElement, place: number, tag: Tag, line: number): void {
    if (place < parent.place) {
      const message = `${tagName(tag)} comes after ${tagName({ name: parent.latest })}; engines read that, but the schema wants it before`;
      this.#report(warning('order', message), line);
      return;
    }
    parent.place = place;
    parent.latest = tag.name;
  }

  #count(parent: OpenElement, rule: ElementRule, tag: Tag, line: number): void {
    if (rule.max === Number.POSITIVE_INFINITY) return;
    parent.counts ??= new Map();
    const count = (parent.counts.get(rule) ?? 0) + 1;
    parent.counts.set(rule, count);
    if (count === rule.max + 1) this.#report(tooMany(parent.tag, tag, rule.max), line);
  }

  #checkComplete({ tag, line, seen }: OpenElement, { children, needsOneOf }: ElementRule): void {
    const reportMissing = (names: string[]) => {
      const missing = names.map((name) => childName(tag, name)).join(' or ');
      this.#report(error('missing', `${tagName(tag)} has no ${missing}; add one`), line);
    };
    for (let place = 0; place < children.length; place++) {
      if (children[place].min > 0 && !(seen & (1 << place))) reportMissing([children[place].name]);
    }
    if (needsOneOf && !children.some(({ name }, place) => seen & (1 << place) && needsOneOf.includes(name))) {
      reportMissing(needsOneOf);
    }
  }

  #checkAttributes({ attributes, requiredAttributes }: ElementRule, tag: Tag, line: number): void {
    for (const name in tag.attributes) {
      const attribute = tag.attributes[name];
      // The parser trims a namespace, but schema validators do not.
      if (attribute.uri === XMLNS && attribute.value !== attribute.value.trim()) {
        const message = `The namespace ${quoted(attribute.value)} has spaces round it; remove them`;
        this.#report(error('namespace', message), line);
      }
      if (attribute.uri === XMLNS || (attribute.uri === SCHEMA_INSTANCE && SCHEMA_HINTS.includes(attribute.local)))
        continue;
      const violation =
        attributes && Object.hasOwn(attributes, name)
          ? attributes[name](restoreAmpersands(attribute.value), `The ${name} of ${tagName(tag)}`)
          : error('attribute', `${tagName(tag)} takes no attribute ${quoted(name)}; remove it`);
      if (violation) this.#report(violation, line);
    }
    for (const name of requiredAttributes ?? []) {
      if (!tag.attributes[name])
        this.#report(error('attribute', `${tagName(tag)} has no ${name} attribute; add one`), line);
    }
  }
}

/** Guesses the standard namespace that was meant by a mistyped one. It returns undefined for a custom extension. */
function intendedNamespace({ prefix, uri }: Tag): string | undefined {
  const byPrefix = NAMESPACES_BY_PREFIX.get(prefix);
  const byAddress = NAMESPACES_BY_PREFIX.get(
    /(?:sitemap-|w3\.org\/.*)(image|video|news|xhtml)/i.exec(uri.slice(0, 100))?.[1] ?? '',
  );
  return byPrefix ?? byAddress ?? (uri === '' || uri.includes('sitemaps.org') ? SITEMAP_NAMESPACE : undefined);
}

function wrongNamespace(tag: Tag, expected: string): Violation {
  const actual = tag.uri ? `the namespace ${quoted(tag.uri)}` : 'no namespace';
  return error('namespace', `${tagName(tag)} has ${actual}; use ${expected}`);
}

function tooMany(parent: Tag, child: Tag, max: number): Violation {
  return error('too-many', `${tagName(parent)} has too many ${tagName(child)}; keep at most ${grouped(max)}`);
}
