import { normaliseEscapes } from './escapes.js';

/**
 * A pattern on path and query, read as robots.txt reads one: it matches from the start, `*` is any
 * run of characters and a final `$` is the end. One that starts with neither `/` nor `*` may match anywhere.
 */
export class Glob {
  readonly text: string;
  readonly #pieces: string[];
  readonly #toEnd: boolean;

  constructor(text: string) {
    this.text = text;
    const path = text.replace(/^https?:\/\/[^/]*\/?/i, '/');
    this.#toEnd = path.endsWith('$');
    this.#pieces = `${path.startsWith('/') ? '' : '*'}${path.replace(/\$$/, '')}`.split('*').map(normaliseEscapes);
  }

  // Searching for each piece in turn stays linear, where a regular expression would backtrack.
  matches(key: string): boolean {
    let position = 0;
    for (const [index, piece] of this.#pieces.entries()) {
      const last = this.#toEnd && index === this.#pieces.length - 1;
      const found = last ? key.length - piece.length : key.indexOf(piece, position);
      if (found < position || (index === 0 && found > 0) || !key.startsWith(piece, found)) return false;
      position = found + piece.length;
    }
    return true;
  }
}

/** A value for the URLs that match, or for all when there is no pattern. */
export interface Override<Value> {
  pattern?: Glob;
  value: Value;
}
