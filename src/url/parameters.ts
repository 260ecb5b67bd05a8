/** The user's say on query parameters. Names are compared without case, and may hold `*`. */
export interface ParameterRules {
  drop: readonly string[];
  keep: readonly string[];
}

type Sign = readonly [name: RegExp, value: RegExp];

const ANY = /^/;
const DIRECTION = /^(asc|desc)(ending)?$/i;
const SORT_KEY =
  /^-?(name|title|date|price|size|rating|popularity|popular|newest|oldest|latest|relevance|position)$|(^|[_.:+-]|%2C|%3A|%20)(asc|desc)$/i;

const SESSION_NAME = /^(phpsessid|jsessionid|aspsessionid\w*|asp\.net_sessionid|cfid|cftoken|oscsid|zenid|cgisessid)$/i;

/** Names that always say who is visiting, and never what is shown. Other tokens are found by experiment. */
const VISITOR_SIGNS: readonly Sign[] = [
  [/^(utm_\w+|(pk|mtm)_(campaign|source|medium|content|kwd|keyword|cid)|mc_[ce]id|_ga|_gl|_hsenc|_hsmi)$/i, ANY],
  [/^(gclid|gclsrc|dclid|gbraid|wbraid|fbclid|msclkid|yclid|ttclid|twclid|igshid|mkt_tok|srsltid)$/i, ANY],
  [SESSION_NAME, ANY],
];

/** Parameters that show the same things in another order. */
const SORT_SIGNS: readonly Sign[] = [
  [/^(sort|order)[_-]?(by|dir|direction|field|col|column)$|^sort[_-]?order$|^product_list_(order|dir)$/i, ANY],
  [/^(sort|order|ordering|sorting)$/i, SORT_KEY],
  [/^(dir|direction)$/i, DIRECTION],
];

/** The column links of an Apache, nginx or lighttpd directory listing. */
const LISTING_SORT = /^(C=[NMSD][;&]O=[AD]([;&]F=\d)?|[NMSD]=[AD])$/;
/** Servlet containers and ASP.NET put the session in the path when they doubt cookies. */
const PATH_SESSION = /;(jsessionid|phpsessid)=[^/;?#]*|\/\((?:[A-Z]\([\w-]{20,}\))+\)(?=\/)/gi;

/** A link as it was written, but with no login or session id that would let a reader of a report in. */
export const withoutSecrets = (href: string): string =>
  href
    .replace(/(?<=^[^/?#]*\/\/)[^/?#]*@/, '…@')
    .replace(PATH_SESSION, (session) => session.replace(/(?<==).*|[\w-]{20,}/g, '…'))
    .replace(/(?<=[?&;])([\w.]+)=[^&;#?]+/g, (parameter, name) => (SESSION_NAME.test(name) ? `${name}=…` : parameter));

/** Splits `name=value`; a bare name has an empty value. */
export function nameAndValue(parameter: string): [name: string, value: string] {
  const equals = parameter.indexOf('=');
  return equals < 0 ? [parameter, ''] : [parameter.slice(0, equals), parameter.slice(equals + 1)];
}

export function pathOf(key: string): string {
  const mark = key.indexOf('?');
  return mark < 0 ? key : key.slice(0, mark);
}

const PAGE_EXTENSION = /^(?:[sx]?html?|php\d?|aspx?|ashx|jsp|cgi|pl|cfm|do|action)$/;

/** The extension in lower case, if it is not one that pages have. */
export function fileExtensionOf(key: string): string | undefined {
  const extension = /\.([a-z][a-z\d]{1,5})$/i.exec(pathOf(key))?.[1]?.toLowerCase();
  return extension && !PAGE_EXTENSION.test(extension) ? extension : undefined;
}

/** The `name=value` pieces of an address's query. Old Perl scripts part them with semicolons. */
export function parametersOf(key: string): string[] {
  const mark = key.indexOf('?');
  return mark < 0 ? [] : key.slice(mark + 1).split(/[&;]/);
}

export const parameterNames = (key: string): string[] => parametersOf(key).map((one) => nameAndValue(one)[0]);

export function namePattern(names: readonly string[]): RegExp {
  const choices = names.map((name) => name.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*'));
  return new RegExp(choices.length ? `^(${choices.join('|')})$` : '(?!)', 'i');
}

/** Takes out of an address what does not select content, and leaves the rest in its order. */
export class ParameterFilter {
  readonly #drop: RegExp;
  readonly #keep: RegExp;

  constructor(rules: ParameterRules) {
    this.#drop = namePattern(rules.drop);
    this.#keep = namePattern(rules.keep);
  }

  /** Without session ids, campaign tags and what the user drops. */
  anonymous(key: string): string {
    const path = pathOf(key);
    const clean = path.replace(PATH_SESSION, '');
    if (clean === path) return this.#without(VISITOR_SIGNS, key);
    // What is left may be a dot segment.
    return this.anonymous(new URL(`http://site${clean}`).pathname + key.slice(path.length));
  }

  /** Without sort orders too. */
  essential(key: string): string {
    const rest = this.#without(SORT_SIGNS, this.anonymous(key));
    const path = pathOf(rest);
    const query = rest.slice(path.length + 1);
    return path.endsWith('/') && LISTING_SORT.test(query) && !this.#keep.test(query.charAt(0)) ? path : rest;
  }

  #without(signs: readonly Sign[], key: string): string {
    const path = pathOf(key);
    if (path === key) return key;
    let kept = '';
    let dropped = false;
    // Each piece keeps the separator before it, so that what stays is spelt as it was.
    for (const piece of `&${key.slice(path.length + 1)}`.split(/(?=[&;])/)) {
      if (this.#goes(signs, ...nameAndValue(piece.slice(1)))) dropped = true;
      else kept += piece;
    }
    const query = dropped ? kept.replace(/^[&;]+|(?<![&;])[&;]+$/g, '') : kept.slice(1);
    return query ? `${path}?${query}` : path;
  }

  #goes(signs: readonly Sign[], name: string, value: string): boolean {
    const bare = name.replace(/%5B.*/i, '');
    if (this.#keep.test(bare)) return false;
    return this.#drop.test(bare) || signs.some(([names, values]) => names.test(name) && values.test(value));
  }
}
