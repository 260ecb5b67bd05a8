import { isTemporary } from '../http/message.js';
import { FLAG } from '../parse/facts.js';
import { BlockCursor } from '../parse/text/blocks.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import { StoredRecords } from '../store/stored-records.js';
import type { Analysis } from './analyse.js';

/** A wall may link to a few open pages, such as the terms and the privacy notice. */
const MAX_PAGES_AROUND = 5;
/** A page that says more than this is worth listing, whatever form it has. */
const MAX_WORDS = 100;
/** A parameter that holds the way back, as in `?next=/` or `?return=https%3A…`. */
const RETURN_PARAMETER = /[?&][^=&]+=(?:\/|%2F|https?(?::|%3A))/i;

function wordsOn({ crawled }: Analysis, id: UrlId): number {
  const blocks = new StoredRecords(crawled.store.db).load(id)?.record.blocks;
  let words = 0;
  if (blocks) for (const block = new BlockCursor(blocks); block.next(); ) words += block.words;
  return words;
}

/** The consent, age or login page that the crawl began at and never got past, if there is one. */
export function findWall(analysis: Analysis): UrlId | undefined {
  const { crawled, graph, listed, verdictTable } = analysis;
  const { home, missingPages } = crawled.walk.learner.classifier;
  if (home === NONE || listed.length > MAX_PAGES_AROUND + 1) return undefined;
  const senders = graph.where((id) => isTemporary(graph.status(id)) && graph.landing(id).id === home);
  const isSentThere = senders.some((id) => graph.depth(id) === 0);
  if (isSentThere && RETURN_PARAMETER.test(graph.key(home))) return home;
  if (!graph.hasFlag(home, FLAG.postForm | FLAG.passwordField)) return undefined;
  const isLogin = graph.hasFlag(home, FLAG.passwordField);
  const standsForOthers =
    senders.length > 1 || missingPages.length > 0 || [...verdictTable.originals.values()].includes(home);
  const isAlone = listed.every((id) => id === home);
  const signs = [isSentThere, isAlone, isLogin || standsForOthers].filter(Boolean).length;
  return signs >= 2 && wordsOn(analysis, home) <= MAX_WORDS ? home : undefined;
}
