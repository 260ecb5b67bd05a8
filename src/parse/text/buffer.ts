/** The most characters that can be asked for at once. */
export const BUFFER_LENGTH = 16 * 1024;

const bytes = Buffer.allocUnsafeSlow(BUFFER_LENGTH * 2 + 2);

/**
 * A stretch of one text, as UTF-16. A loop reads it faster than it reads a string, as long as these two are
 * constants of a module: V8 then drops its checks on them.
 */
export const UNITS = new Uint16Array(bytes.buffer);
export const PAIRS = new DataView(bytes.buffer);

export interface UnitReader {
  /** Takes the next stretch of a text from `UNITS`. */
  addUnits(first: number, length: number): void;
}

/** A text that is read a stretch at a time, through the shared buffer. */
export class TextBuffer {
  static #shown = new TextBuffer('');
  readonly text: string;
  /** The range that the buffer holds, which is empty once another text has taken it. */
  #start = 0;
  #end = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Brings a range into the buffer, and returns the index in `UNITS` at which it starts. */
  show(start: number, end: number): number {
    if (start < this.#start || end > this.#end) this.#moveTo(start);
    return start - this.#start;
  }

  /** Shows a range of any length to a reader. */
  feed(reader: UnitReader, start: number, end: number): void {
    for (let from = start; from < end; from += BUFFER_LENGTH) {
      const to = Math.min(end, from + BUFFER_LENGTH);
      reader.addUnits(this.show(from, to), to - from);
    }
  }

  /** A short range. Unlike a slice, it does not keep the whole text alive. */
  copy(start: number, end: number): string {
    const first = this.show(start, end);
    return bytes.toString('utf16le', first * 2, (first + end - start) * 2);
  }

  #moveTo(start: number): void {
    TextBuffer.#shown.#end = 0;
    TextBuffer.#shown = this;
    this.#start = start;
    this.#end = start + BUFFER_LENGTH;
    bytes.write(this.text.slice(start, this.#end), 'utf16le');
  }
}
