import { isIP } from 'node:net';
import type { Pin } from '../http/route.js';
import { isSelector } from '../parse/html/select.js';
import { Glob, type Override } from '../url/glob.js';
import { isWeb } from '../url/key.js';
import { grouped } from '../words.js';

/** Reads an option's value, typed as a flag or given by a program. `In` is only for the type of the public options. */
export interface Kind<In, Out> {
  /** Returns undefined for a value that it does not accept. */
  read(value: unknown): Out | undefined;
  /** Completes "… must be". */
  expects: string;
  /** Completes the option's name, for a value that needs more said than `expects` does. */
  objection?(value: unknown): string | undefined;
  choices?: readonly string[];
  repeats?: boolean;
  readonly input?: In;
}

const fromText = <Out>(expects: string, read: (text: string) => Out | undefined): Kind<string, Out> => ({
  expects,
  read: (value) => (typeof value === 'string' && value.trim() ? read(value) : undefined),
});

export const text = (expects: string): Kind<string, string> => fromText(expects, (value) => value);

export const yesOrNo: Kind<boolean, boolean> = {
  expects: 'true or false',
  read: (value) => (typeof value === 'boolean' ? value : undefined),
};

/** A number with an optional unit. `units['']` is what a bare number means. */
function measure(
  expects: string,
  units: Record<string, number>,
  fits: (amount: number) => boolean,
): Kind<number | string, number> {
  return {
    expects,
    read(value) {
      if (typeof value !== 'string' && typeof value !== 'number') return undefined;
      const plain = String(value).replace(/(?<=[1-9]\d*)[,_](?=\d{3}(?!\d))/g, '');
      const [, digits, unit = ''] = /^\s*(\d+\.?\d*|\.\d+) ?([a-z/]*)\s*$/i.exec(plain) ?? [];
      const amount = Number(digits) * (units[unit.toLowerCase()] ?? Number.NaN);
      return Number.isFinite(amount) && fits(amount) ? amount : undefined;
    },
  };
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): Kind<number, number> {
  const range = most === Number.MAX_SAFE_INTEGER ? `, ${least} or more` : ` from ${least} to ${grouped(most)}`;
  const fits = (n: number): boolean => Number.isInteger(n) && n >= least && n <= most;
  return measure(`a whole number${range}`, { '': 1 }, fits) as Kind<number, number>;
}

const HOUR_MS = 3_600_000;
const BYTES = { '': 1, b: 1, k: 1e3, kb: 1e3, kib: 2 ** 10, m: 1e6, mb: 1e6, mib: 2 ** 20 };

const anyDuration = measure(
  'a time up to an hour, such as 30s, 500ms or 2m (a bare number is seconds)',
  { '': 1000, ms: 1, s: 1000, m: 60_000, min: 60_000, h: HOUR_MS },
  (ms) => ms >= 1 && ms <= HOUR_MS,
);
/** In milliseconds. Most libraries take a number as that, so a large one is surely not meant as seconds. */
export const duration: Kind<number | string, number> = {
  ...anyDuration,
  objection: (value) =>
    typeof value === 'number' && value >= 1000 && Number.isFinite(value)
      ? `is in seconds, so ${value} means ${Math.round(value / 60)} minutes; write "${value}ms" or ${value / 1000}`
      : undefined,
};
const anySize = measure('a size such as 5MB, 50MiB or 500000', BYTES, (bytes) => bytes >= 1);
export const size: Kind<number | string, number> = {
  ...anySize,
  read: (value) => Math.round(anySize.read(value) ?? 0) || undefined,
};
export const perSecond = measure(
  'requests a second, such as 5 or 0.5',
  { '': 1, '/s': 1, '/m': 1 / 60, '/min': 1 / 60 },
  (rate) => rate >= 1e-5,
);
export const fraction = measure('a number from 0 to 1', { '': 1 }, (n) => n <= 1);

export function oneOf<const Choice extends string>(choices: readonly Choice[]): Kind<Choice, Choice> {
  return {
    expects: `one of ${choices.join(', ')}`,
    choices,
    read: (value) => choices.find((choice) => choice === value),
  };
}

/** One value or several. Where `commas` is set, one text may hold several. */
export function several<In, Out>(kind: Kind<In, Out>, { commas = false } = {}): Kind<In | readonly In[], Out[]> {
  const split = (value: unknown): unknown[] =>
    commas && typeof value === 'string' ? value.split(',').map((part) => part.trim()) : [value];
  return {
    expects: kind.expects,
    choices: kind.choices,
    repeats: true,
    read(value) {
      const items = [value].flat().flatMap(split).map(kind.read);
      return items.includes(undefined) ? undefined : (items as Out[]);
    },
  };
}

/** `VALUE` or `PATTERN=VALUE`. A pattern may hold `=` itself, so the last one parts them. */
export function override<In, Out>(kind: Kind<In, Out>): Kind<In | string, Override<Out>> {
  return {
    expects: `VALUE or PATTERN=VALUE, where VALUE is ${kind.expects}`,
    read(given) {
      const [, pattern, rest = given] = (typeof given === 'string' && /^(.+)=(.*)$/.exec(given)) || [];
      const value = kind.read(rest);
      return value === undefined ? undefined : { pattern: pattern ? new Glob(pattern) : undefined, value };
    },
  };
}

/** A URL as people type it: https is assumed. */
export function typedUrl(typed: string): { url: URL; schemeTyped: boolean } | undefined {
  const trimmed = typed.trim();
  const schemeTyped = /^[a-z][a-z\d+.-]*:\//i.test(trimmed);
  if (!schemeTyped && /^[./\\]|^(mailto|javascript|data|https?):(?!\d)/i.test(trimmed)) return undefined;
  const url = URL.parse(schemeTyped ? trimmed : `https://${trimmed}`);
  return url && isWeb(url) && /^[\w.[\]:-]+$/.test(url.hostname) ? { url, schemeTyped } : undefined;
}

export const folderUrl = fromText('a URL with no query, such as https://example.com/', (value) => {
  const url = typedUrl(value)?.url;
  return url && !url.search && !url.hash ? url.origin + url.pathname.replace(/\/?$/, '/') : undefined;
});

export const origin = fromText('a host, such as old.example.com', (value) => {
  const url = typedUrl(value)?.url;
  return url?.pathname === '/' ? url.origin : undefined;
});

export const selector = fromText('a CSS selector', (value) => (isSelector(value) ? value : undefined));

export const pin = fromText('HOST:PORT:ADDRESS, such as example.com:443:192.0.2.1', (value): Pin | undefined => {
  const [, host = '', port, address = ''] = /^([^:]+):(\d{1,5}):\[?([^\]]+)\]?$/.exec(value) ?? [];
  const hostname = host === '*' ? host : URL.parse(`http://${host}`)?.hostname;
  return hostname && isIP(address) ? { host: hostname, port: Number(port), address } : undefined;
});

/** Headers go out as Latin-1, so other text is sent as its UTF-8 bytes. */
const headerText = (value: string): string | undefined =>
  /\p{Cc}/u.test(value.trim()) ? undefined : Buffer.from(value.trim()).toString('latin1');

export const headerValue = fromText('one line of text', headerText);

export const cookie = fromText('NAME=VALUE, or several parted by semicolons', (value) =>
  value.includes('=') ? headerText(value.replace(/^\s*cookie:/i, '')) : undefined,
);

export const headerLine = fromText(
  '"Name: value" on one line, and not about the connection or the body',
  (line): [string, string] | undefined => {
    const [, name = '', rest = ''] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:(.*)$/s.exec(line) ?? [];
    const value = headerText(rest);
    const isOurs =
      /^(connection|keep-alive|upgrade|expect|transfer-encoding|content-length|accept-encoding|proxy-authorization)$/i.test(
        name,
      );
    return name && value !== undefined && !isOurs ? [name.toLowerCase(), value] : undefined;
  },
);

export const login = fromText('USER:PASSWORD', (value) => (value.includes(':') ? value : undefined));
