import type { Leads } from '../../parse/leads.js';
import type { Policy } from '../../rules/policy.js';
import type { FetchRecord } from '../../store/fetch-record.js';
import type { UrlTable } from '../../store/url-table.js';
import { asKey } from '../../url/key.js';
import { pathOf } from '../../url/parameters.js';
import type { RecordSource } from '../record-source.js';
import { scriptKey } from '../script-files.js';

/** A script file's name often says that it holds a menu, or that it is someone's packaged library. */
const NAMED_AS_MENU = /menu|nav(?!igator)|tree|toc|link|item|sitemap|head|foot/i;
const PACKAGED =
  /[.-](?:min|pack|bundle|chunk)\.|\d\.\d|[.-](?=[a-z]{0,7}\d)[\w-]{8,}\.m?js$|\/(?:vendor|libs?|node_modules|plugins?|dist|chunks|third.?party)\//i;
/**
 * For each kind of file, how many may be read in vain before the rest are left. A stamped file has a query, which a
 * framework adds to get it past caches. The last two kinds share their count, and add to it whatever they hold.
 */
const LIMITS = { menu: 32, plain: 12, stamped: 3, packaged: 3 };
/** A larger site gets this many for each page, if that is more. */
const FILES_PER_PAGE = 0.01;
const MAX_HOPS = 3;

type FileKind = keyof typeof LIMITS;

function kindOf(key: string): FileKind {
  const path = pathOf(key);
  if (NAMED_AS_MENU.test(path.slice(path.lastIndexOf('/')))) return 'menu';
  return PACKAGED.test(path) ? 'packaged' : fileName(key) === key ? 'plain' : 'stamped';
}

/** Whether a file is likely the work of a build tool, and not a menu that a person wrote. */
export const isBuilt = (key: string): boolean => kindOf(key) === 'stamped' || kindOf(key) === 'packaged';

/** The query of a static file only gets it past caches. */
export const fileName = (key: string): string => (/\.m?js$/i.test(pathOf(key)) ? pathOf(key) : key);

export interface ScriptLibraryParts {
  urlTable: UrlTable;
  policy: Policy;
  source: RecordSource;
}

/** The site's script files. Each is read once, the likeliest first, for as long as that is worth the requests. */
export class ScriptLibrary {
  /** Whether the server failed to send one, so that pages may be missing. */
  hasFailure = false;
  /** The files that are too large, forbidden or beyond the limits, less the packaged ones. */
  readonly unread = new Set<string>();
  readonly #parts: ScriptLibraryParts;
  readonly #files = new Map<string, Leads | undefined>();
  readonly #spent = new Map<string, number>();

  constructor(parts: ScriptLibraryParts) {
    this.#parts = parts;
  }

  /** Undefined for a file that was not read. */
  get(key: string): Leads | undefined {
    return this.#files.get(fileName(key));
  }

  /** `pages` is the size of the site so far. */
  async read(keys: Iterable<string>, pages: number): Promise<void> {
    const fresh = [...keys].filter((key) => !this.#files.has(fileName(key)));
    for (const [kind, limit] of Object.entries(LIMITS)) {
      for (const key of fresh.filter((one) => kindOf(one) === kind)) {
        if (this.#files.has(fileName(key))) continue;
        const account = isBuilt(key) ? 'built' : kind;
        const spent = this.#spent.get(account) ?? 0;
        const isSpent = spent >= Math.max(limit, pages * FILES_PER_PAGE);
        const record = isSpent ? undefined : await this.#fetch(key);
        const leads: Leads | undefined = record?.leads ? JSON.parse(record.leads) : undefined;
        this.#files.set(fileName(key), leads);
        this.hasFailure ||= record?.kind === 'unanswered';
        const isUnread = isSpent || record?.kind === 'too-large' || this.#parts.policy.blocked(key);
        if (isUnread && kind !== 'packaged') this.unread.add(fileName(key));
        if (record && (isBuilt(key) || !leads?.guesses)) this.#spent.set(account, spent + 1);
      }
    }
  }

  async #fetch(start: string): Promise<FetchRecord | undefined> {
    const { urlTable, policy, source } = this.#parts;
    for (let key = asKey(start), hops = 0; hops <= MAX_HOPS && policy.allowsFile(key); hops++) {
      const record = await source.get(urlTable.id(scriptKey(key)));
      if (record?.target === undefined) return record;
      key = urlTable.key(record.target);
    }
    return undefined;
  }
}
