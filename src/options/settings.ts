import querystring from 'node:querystring';
import { SitewalkError } from '../errors.js';
import { nearestChoice, suggest } from './suggest.js';
import { type Given, OPTIONS, type Option, type Settled, type Table } from './table.js';
import { typedUrl } from './values.js';

/** With more choices than this, a list of them hides the mistake. */
const MANY_CHOICES = 20;

export interface Progress {
  /** URLs that have their answer. */
  done: number;
  queued: number;
  /** URLs that are broken or unanswered. */
  errors: number;
  /** The URL template with the most URLs waiting, once that is a few hundred. */
  growing: string | null;
  requests: number;
  seconds: number;
}

export interface Hooks {
  /** Aborting rejects with the code `interrupted`, and keeps the work for a later run. So does a hook that throws. */
  signal?: AbortSignal;
  /** Called several times a second while the crawl runs. */
  onProgress?: (progress: Progress) => void;
  /** Called with a sentence about something that the user should know now, such as a Crawl-delay. */
  onNotice?: (message: string) => void;
  /** Called when a request has ended. */
  onRequest?: (request: { url: string; status: number; failure?: string }) => void;
}

/** The command's flags, in camel case. docs/command.md explains each. */
export type CrawlOptions = Given<typeof OPTIONS> & Hooks;
export type Settings = Settled<typeof OPTIONS> & Hooks;

export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** A URL, or text that was meant as one, without its user and password. */
export const withoutLogin = (text: string): string =>
  text.replace(/^(\s*(?:[a-z][a-z\d+.-]*:\/+)?)(?:[^/?#]*|[^/:@]*:[^@]*)@/i, '$1');

/** Checks options against a table and fills in its defaults. `label` names an option as its user wrote it. */
export function settle<Options extends Table>(
  table: Options,
  given: object,
  label = (name: string): string => name,
): Settled<Options> {
  const names = Object.keys(table);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const [name, value] = suggest(unknown, table) ?? [];
    const advice = name
      ? `did you mean ${name}${value ? `: "${value}"` : ''}?`
      : 'the options are the flags in camel case.';
    throw new SitewalkError('usage', `There is no option ${label(unknown)}; ${advice}`);
  }
  const read = (name: string, { kind, secret, default: usual }: Option): unknown => {
    const value = (given as Record<string, unknown>)[name] ?? usual;
    const objection = kind.objection?.(value);
    if (objection) throw new SitewalkError('usage', `${label(name)} ${objection}.`);
    const settled = value === undefined ? undefined : kind.read(value);
    if (settled !== undefined || value === undefined) return settled;
    const wrong = [value].flat().find((item) => kind.read(item) === undefined) ?? value;
    const { choices = [] } = kind;
    const typed =
      String(wrong)
        .split(',')
        .find((part) => !choices.includes(part.trim())) ?? '';
    const meant = choices.length > MANY_CHOICES && nearestChoice(typed, choices);
    if (meant) throw new SitewalkError('usage', `${label(name)} does not take "${typed}"; did you mean ${meant}?`);
    const shown = secret
      ? ''
      : `, not ${typeof wrong === 'string' ? `"${withoutLogin(wrong)}"` : JSON.stringify(wrong)}`;
    throw new SitewalkError('usage', `${label(name)} must be ${kind.expects}${shown}.`);
  };
  return Object.fromEntries(
    Object.entries(table).map(([name, option]) => [name, read(name, option)]),
  ) as Settled<Options>;
}

/** Wraps hooks so that one that throws or rejects aborts the signal. Many are called from timers, where nothing could catch it. */
function guarded(hooks: Hooks): Hooks {
  const failure = new AbortController();
  const fail = (error: unknown): void => failure.abort(error);
  const guard = <Value>(hook: ((value: Value) => void) | undefined): typeof hook =>
    hook &&
    ((value) => {
      try {
        Promise.resolve(hook(value)).catch(fail);
      } catch (error) {
        fail(error);
      }
    });
  return {
    // Node 20 collects an `AbortSignal.timeout` that only `any` refers to, and it then never fires.
    signal: Object.assign(AbortSignal.any([failure.signal, hooks.signal ?? []].flat()), { source: hooks.signal }),
    onProgress: guard(hooks.onProgress),
    onNotice: guard(hooks.onNotice),
    onRequest: guard(hooks.onRequest),
  };
}

export function settingsOf(options: CrawlOptions): Settings {
  const { signal, onProgress, onNotice, onRequest, ...given } = options;
  return { ...settle(OPTIONS, given), ...guarded(options) };
}

/** A start URL, several on one site, or the path of a build folder. */
export type Target = string | URL | readonly (string | URL)[];

export interface Start {
  /** Without user, password or fragment. */
  url: URL;
  schemeTyped: boolean;
  /** USER:PASSWORD, if the URL had them. */
  login?: string;
}

export function startOf(typed: string | URL): Start {
  const parsed = typedUrl(String(typed));
  if (!parsed) {
    throw new SitewalkError(
      'usage',
      `"${withoutLogin(String(typed))}" is not a web address; write it like https://example.com/.`,
    );
  }
  const { url, schemeTyped } = parsed;
  const login =
    url.username || url.password
      ? `${querystring.unescape(url.username)}:${querystring.unescape(url.password)}`
      : undefined;
  return { url: new URL(url.origin + url.pathname + url.search), schemeTyped, login };
}

/** The headers that carry a user's secrets. */
export function credentialsOf({ header, auth, cookie }: Settings, login?: string): Record<string, string> {
  const headers: Record<string, string> = {};
  const basic = auth ?? login;
  if (basic) headers.authorization = `Basic ${Buffer.from(basic).toString('base64')}`;
  for (const [name, value] of header) if (name !== 'cookie') headers[name] = value;
  const cookies = [...cookie, ...header.filter(([name]) => name === 'cookie').map(([, value]) => value)];
  return cookies.length ? { ...headers, cookie: cookies.join('; ') } : headers;
}
