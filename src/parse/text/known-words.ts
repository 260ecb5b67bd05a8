import { wordsOf } from './words.js';

/** Why a word says nothing of a page's own, as bits. */
export const IN_CALENDAR = 1;
export const IN_URL = 2;
export const IN_TITLE = 4;

const SLOTS = 4096;
/** No real URL and title have more words. */
const MAX_PAGE_WORDS = 1024;

const words = new Int32Array(SLOTS);
const marks = new Uint8Array(SLOTS);
/** The slots that the current page has marked. */
const marked: number[] = [];

function slotOf(word: number): number {
  let slot = Math.imul(word, 0x9e3779b1) >>> 20;
  while (marks[slot] !== 0 && words[slot] !== word) slot = (slot + 1) & (SLOTS - 1);
  return slot;
}

export const marksOf = (word: number): number => marks[slotOf(word)] as number;

export function markWord(word: number, mark: number): void {
  if (marked.length >= MAX_PAGE_WORDS) return;
  const slot = slotOf(word);
  words[slot] = word;
  marks[slot] = (marks[slot] as number) | mark;
  if (mark !== IN_CALENDAR) marked.push(slot);
}

/** Forgets the last page's words, and marks those of the next one's URL. */
export function startPage(url: string): void {
  for (let slot = marked.pop(); slot !== undefined; slot = marked.pop())
    marks[slot] = (marks[slot] as number) & IN_CALENDAR;
  for (const word of wordsOf(url)) markWord(word, IN_URL);
}

const CALENDAR_NAMES = `january february march april may june july august september october november december
  monday tuesday wednesday thursday friday saturday sunday`.replace(/(\w{3})\w*/g, '$1 $&');

for (const word of wordsOf(CALENDAR_NAMES)) markWord(word, IN_CALENDAR);
