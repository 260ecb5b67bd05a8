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
/** For each of those three kinds, how many files may name no page before the rest are left unread. */
const BARREN_FILES = { menu: 32, plain: 12, packaged: 2 };
/** A larger site may have this many more for each page. */
const BARREN_FILES_PER_PAGE = 0.01;
const MAX_HOPS = 3;

type FileKind = keyof typeof BARREN_FILES;
const ORDER = Object.keys(BARREN_FILES) as FileKind[];

function kindOf(key: string): FileKind {
  const path = pathOf(key);
  return NAMED_AS_MENU.test(path.slice(path.lastIndexOf('/'))) ? 'menu' : PACKAGED.test(path) ? 'packaged' : 'plain';
}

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
  /** The files that are too large or forbidden. */
  readonly unreadable = new Set<string>();
  readonly #parts: ScriptLibraryParts;
  readonly #files = new Map<string, Leads | undefined>();
  readonly #barren = { menu: 0, plain: 0, packaged: 0 };

  constructor(parts: ScriptLibraryParts) {
    this.#parts = parts;
  }

  /** Undefined for a file that was not read. */
  get(key: string): Leads | undefined {
    return this.#files.get(fileName(key));
  }

  /** `pages` is the size of the site so far. */
  async read(keys: Iterable<string>, pages: number): Promise<void> {
    const unread = [...keys].filter((key) => !this.#files.has(fileName(key)));
    for (const kind of ORDER) {
      for (const key of unread.filter((one) => kindOf(one) === kind)) {
        if (this.#barren[kind] >= BARREN_FILES[kind] + pages * BARREN_FILES_PER_PAGE) break;
        if (this.#files.has(fileName(key))) continue;
        const record = await this.#fetch(key);
        const leads: Leads | undefined = record?.leads ? JSON.parse(record.leads) : undefined;
        this.#files.set(fileName(key), leads);
        this.hasFailure ||= record?.kind === 'unanswered';
        if (record?.kind === 'too-large' || this.#parts.policy.blocked(key)) this.unreadable.add(fileName(key));
        if (record && !leads?.guesses?.length) this.#barren[kind]++;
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
