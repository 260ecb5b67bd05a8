import type { UrlId } from '../store/fetch-record.js';
import { VERDICTS, type Verdict } from './record.js';

export type Decision = [verdict: Verdict, detail: string, original?: UrlId];

/** The verdict, evidence and warnings of every URL, as they are decided. */
export class VerdictTable {
  /** The URL that stands for a canonicalised or duplicate one. */
  readonly originals = new Map<UrlId, UrlId>();
  readonly #verdicts: Uint8Array;
  readonly #details: string[];
  /** A line each, from the first warning on. Pages with the same single warning share one string. */
  #warnings: string[] = [];

  constructor(size: number) {
    this.#verdicts = new Uint8Array(size);
    this.#details = new Array(size).fill('');
  }

  set(id: UrlId, [verdict, detail, original]: Decision): void {
    if (original !== undefined) this.originals.set(id, original);
    this.#verdicts[id] = VERDICTS.indexOf(verdict) + 1;
    this.#details[id] = detail;
  }

  warn(id: UrlId, warning: string): void {
    if (this.#warnings.length === 0) this.#warnings = new Array(this.#details.length).fill('');
    const line = warning.replaceAll('\n', ' ');
    this.#warnings[id] = this.#warnings[id] ? `${this.#warnings[id]}\n${line}` : line;
  }

  /** Undefined for a URL that this run did not see. */
  verdict(id: UrlId): Verdict | undefined {
    const code = this.#verdicts[id];
    return code ? VERDICTS[code - 1] : undefined;
  }

  detail(id: UrlId): string {
    return this.#details[id] as string;
  }

  warnings(id: UrlId): string[] | undefined {
    return this.#warnings[id] ? this.#warnings[id].split('\n') : undefined;
  }
}
