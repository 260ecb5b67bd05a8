import { groupBy } from '../../group.js';
import type { UrlId } from '../../store/fetch-record.js';
import type { LinkGraph } from '../../store/link-graph.js';
import type { BuildFolder } from '../../store/run.js';
import { STAGE, type Walk } from '../walk.js';
import { INDEX_FILE, Layout } from './layout.js';

const NUMBERED = /^(?<folder>(?:.*\/)?)(?<number>\d+)(?:\/index)?\.\w+$/;
/** What hosts show for an error, or in place of an application's routes. */
const FOR_ERRORS = /(^|\/)(200|[45]\d\d|[45][\dx]x|[_+]?not-found|_error|_global-error)(\/index)?\.\w+$/;
/** What search engines and others fetch as proof of who owns a site. */
const PROOF_OF_OWNER = /^(google[\da-f]{16}|(yandex|baidu_verify|naver|pinterest)[_-]?[\w-]*\d[\w-]*)\.html$/;

/** The pages of a build folder, and how a walk came to them. */
export class FolderPages {
  readonly #names: readonly string[];
  readonly #ownFiles: ReadonlySet<string>;
  readonly #layout: Layout;
  /** The folders whose pages are numbered, so that 404 is just one of them. */
  readonly #series = new Set<string>();

  constructor({ pages, outputs }: BuildFolder, mount: string) {
    this.#names = pages;
    this.#ownFiles = new Set(outputs);
    this.#layout = new Layout(mount, pages);
    for (const name of pages) {
      const folder = NUMBERED.exec(name)?.groups?.folder;
      if (folder !== undefined && !FOR_ERRORS.test(name)) this.#series.add(folder);
    }
  }

  /** The name of the page file that a URL is served from. */
  nameAt(key: string): string | undefined {
    return this.#layout.locate(key)?.name;
  }

  /** What a file is, if it is not meant to be found. A page that is linked may well be about a number or an error. */
  purposeOf(name: string, isLinked: boolean): string | undefined {
    const folder = NUMBERED.exec(name)?.groups?.folder;
    const isError = FOR_ERRORS.test(name) && !(folder !== undefined && this.#series.has(folder));
    if (isError && (!isLinked || /^404\b/.test(name))) return 'it is an error page';
    return !isLinked && PROOF_OF_OWNER.test(name) ? 'it only proves who owns the site' : undefined;
  }

  /** The URLs that lead to each page file, among those that pass a test. */
  spellings(graph: LinkGraph, test: (id: UrlId) => boolean): Map<string | undefined, UrlId[]> {
    const groups = groupBy(graph.where(test), (id) => this.nameAt(graph.key(id)));
    groups.delete(undefined);
    return groups;
  }

  /** The pages that a walk has not come to so far, spelt as the site's links spell the others. */
  unreached(walk: Walk): UrlId[] {
    const { graph } = walk;
    const reached = this.spellings(graph, (id) => walk.stage(id) > STAGE.nofollowPage);
    // Positive where more pages are linked by a clean URL than by their file's name.
    const lead = { index: 0, other: 0 };
    const kindOf = (name: string): keyof typeof lead => (INDEX_FILE.test(name) ? 'index' : 'other');
    for (const [name = '', ids] of reached)
      for (const id of ids.filter((id) => graph.inlinks.at(id) > 0))
        lead[kindOf(name)] += graph.key(id) === this.#layout.keyOf(name) ? -1 : 1;
    const isClean = { index: lead.index >= 0, other: lead.other > 0 };
    const isWanted = (name: string): boolean =>
      !this.#ownFiles.has(name) && !/(^|\/)node_modules\//.test(name) && !this.purposeOf(name, false);
    return this.#names
      .filter((name) => !reached.has(name) && isWanted(name))
      .map((name) =>
        graph.urlTable.id(isClean[kindOf(name)] ? this.#layout.cleanKeyOf(name) : this.#layout.keyOf(name)),
      );
  }
}
