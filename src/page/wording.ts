const MONTHS = 'january february march april may june july august september october november december';
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday';
const CALENDAR_NAMES = `${MONTHS} ${WEEKDAYS}`.split(' ').flatMap((name) => [name, name.slice(0, 3)]);

/** Matches the name of a month or weekday, whole or in three letters. */
export const CALENDAR_NAME = new RegExp(`(?<![a-z])(?:${CALENDAR_NAMES.join('|')})(?![a-z])`, 'gi');

export const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193);

const [LETTER, DIGIT, WIDE] = [1, 2, 4];
const KINDS = Uint8Array.from({ length: 192 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[a-z]/i.test(character) ? LETTER : /\d/.test(character) ? DIGIT : 0;
});
const kindOf = (code: number): number => (code < 192 ? (KINDS[code] as number) : WIDE);

/** Words, by their hashes. Most words are in no mask, and one look at `#maybe` shows that. */
class Mask {
  readonly words: number[];
  readonly #maybe: Int32Array;

  constructor(inherited?: Mask) {
    this.words = inherited ? [...inherited.words] : [];
    this.#maybe = inherited ? inherited.#maybe.slice() : new Int32Array(16);
  }

  add(word: number): void {
    this.words.push(word);
    (this.#maybe[word >>> 28] as number) |= 1 << (word >>> 23);
  }

  has(word: number): boolean {
    return ((this.#maybe[word >>> 28] as number) & (1 << (word >>> 23))) !== 0 && this.words.includes(word);
  }
}

/**
 * Hashes the words of a text, leaving out those that hold a digit and those in the mask; `learn` adds them all to it.
 * A change of script also parts words, since Chinese and Japanese put no space around a number.
 */
export function hashWords(text: string, mask: Mask, learn = false): number {
  let hash = 0;
  for (let index = 0; index < text.length; ) {
    let code = text.charCodeAt(index++);
    let kinds = kindOf(code);
    if (kinds === 0) continue;
    const script = kinds === WIDE ? WIDE : LETTER | DIGIT;
    let word = mix(1, kinds === WIDE ? code : code | 32);
    for (; index < text.length; index++) {
      code = text.charCodeAt(index);
      const kind = kindOf(code);
      if ((kind & script) === 0) break;
      kinds |= kind;
      word = mix(word + 1, kind === WIDE ? code : code | 32);
    }
    if (kinds & DIGIT) continue;
    if (learn) mask.add(word);
    else if (!mask.has(word)) hash = mix(hash + 1, word);
  }
  return hash;
}

function learnt(text: string, inherited?: Mask): Mask {
  const mask = new Mask(inherited);
  hashWords(text, mask, true);
  return mask;
}

/** "amp" is how a page echoes the & of its own URL. */
const ALWAYS_MASKED = learnt(`${CALENDAR_NAMES.join(' ')} amp`);

/** The usual mask, and the words of `text` too. */
export const maskOf = (text: string): Mask => learnt(text, ALWAYS_MASKED);

/** The hash of a text's words alone: two texts that share it differ only in numbers, tokens and dates. */
export const wordingOf = (text: string): number => hashWords(text, ALWAYS_MASKED);
