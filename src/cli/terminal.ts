import { setImmediate } from 'node:timers/promises';
import { fileError } from '../errors.js';
import type { Hooks, Progress } from '../options/settings.js';
import { print } from '../sitemap/files.js';
import { counted, grouped } from '../words.js';

const PLAIN_PROGRESS_SECONDS = 5;
const RATE_WINDOW_SECONDS = 3;
const CLEAR_LINE = '\r\x1b[K';

/** Control and direction characters from a site would act on the terminal, so they are shown as escapes. */
const visible = (line: string): string =>
  line.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const textOf = (lines: string[]): string => `${lines.map(visible).join('\n')}\n`;

/** Everything that the command prints goes through here. */
export class Terminal {
  quiet = false;
  verbose = false;
  readonly #live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  readonly #recent: Progress[] = [];
  readonly #printing: Promise<void>[] = [];
  #stdoutError?: Error;
  #showsProgress = false;
  #lastPlainSecond = 0;

  constructor() {
    // The help text is written straight to the stream. A reader such as `head` may leave early.
    process.stdout.on('error', (error) => {
      if (error.code !== 'EPIPE') this.#stdoutError ??= error;
    });
    // A failure of stderr cannot be reported anywhere.
    process.stderr.on('error', () => {});
  }

  /** Waits for what was printed, and throws if any of it was lost. */
  async flush(): Promise<void> {
    await Promise.all([...this.#printing, setImmediate()]);
    if (this.#stdoutError) throw fileError('write', 'to stdout', this.#stdoutError);
  }

  /** The library's hooks, joined to this terminal. */
  hooks(signal: AbortSignal): Hooks {
    return {
      signal,
      onProgress: (progress) => this.#progress(progress),
      onNotice: (message) => this.say([message]),
      onRequest: this.verbose
        ? ({ url, status, failure }) => this.say([`${status || '---'} ${url}${failure ? ` (${failure})` : ''}`])
        : undefined,
    };
  }

  /** To stderr, unless quiet. */
  say(lines: string[]): void {
    if (!this.quiet) this.warn(lines);
  }

  /** To stderr. */
  warn(lines: string[]): void {
    this.clearProgress();
    if (lines.length > 0) process.stderr.write(textOf(lines));
  }

  /** To stdout. */
  print(lines: string[]): void {
    this.clearProgress();
    if (lines.length === 0) return;
    const printing = print(process.stdout, textOf(lines)).catch((error: Error) => {
      this.#stdoutError ??= error;
    });
    this.#printing.push(printing);
  }

  json(value: unknown): void {
    this.print(JSON.stringify(value, null, 2).split('\n'));
  }

  clearProgress(): void {
    if (this.#showsProgress) process.stderr.write(CLEAR_LINE);
    this.#showsProgress = false;
  }

  #progress(progress: Progress): void {
    if (this.quiet) return;
    const { done, queued, errors, growing, seconds } = progress;
    this.#recent.push(progress);
    while (this.#recent.length > 2 && seconds - (this.#recent[0] as Progress).seconds > RATE_WINDOW_SECONDS)
      this.#recent.shift();
    const before = this.#recent.length > 1 ? (this.#recent[0] as Progress) : { done: 0, seconds: 0 };
    const rate = (done - before.done) / Math.max(seconds - before.seconds, 0.001);
    const line = `${grouped(done)} done, ${grouped(queued)} queued, ${rate < 10 ? rate.toFixed(1) : grouped(Math.round(rate))}/s, ${counted(errors, 'error')}${growing ? `; growing: ${visible(growing)}` : ''}`;
    if (this.#live) {
      process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
      this.#showsProgress = true;
    } else if (seconds - this.#lastPlainSecond >= PLAIN_PROGRESS_SECONDS) {
      this.#lastPlainSecond = seconds;
      this.say([line]);
    }
  }
}
