import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_GAP_MS = 10;
const MAX_GAP_MS = { throttling: 30_000, struggling: 2000 };
/** Each success takes this share off the gap, or adds this many requests a second, whichever is less. */
const RECOVERY_SHARE = 0.02;
const RECOVERY_RATE = 0.25;

/** Spaces the starts of requests. It slows at once when the server struggles, and recovers gradually. */
export class Throttle {
  readonly #concurrency: number;
  readonly #signal: AbortSignal;
  /** What `--rate` and Crawl-delay ask for. */
  #leastGapMs = 0;
  /** What the server's answers ask for. */
  #gapMs = 0;
  #latencyMs = 0;
  #lastStart = Number.NEGATIVE_INFINITY;
  #pausedUntil = 0;
  #slowedAt = 0;
  #hasSucceeded = true;
  /** The turn of the last request that is waiting. */
  #lastTurn?: Promise<void>;

  constructor(concurrency: number, signal: AbortSignal) {
    this.#concurrency = concurrency;
    this.#signal = signal;
  }

  keepApart(gapMs: number): void {
    this.#leastGapMs = Math.max(this.#leastGapMs, gapMs);
  }

  /** Takes the next turn. Returns a promise only when there is a wait, which most requests do not have. */
  turn(): Promise<void> | undefined {
    if (!this.#lastTurn && this.#tryToStart() <= 0) return undefined;
    const turn = (this.#lastTurn ?? Promise.resolve()).then(async () => {
      for (let wait = this.#tryToStart(); wait > 0; wait = this.#tryToStart()) await this.sleep(Math.ceil(wait));
      if (this.#lastTurn === turn) this.#lastTurn = undefined;
    });
    this.#lastTurn = turn;
    return turn;
  }

  sleep(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.#signal });
  }

  pause(ms: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + ms);
  }

  /**
   * Halves the pace, unless the request was sent before the last slowdown and so says nothing new. Only a server
   * that is `throttling` is given a second slowdown with no success between: any other may simply be down.
   */
  slowDown(sentAt: number, throttling: boolean): boolean {
    if (sentAt <= this.#slowedAt || !(throttling || this.#hasSucceeded)) return false;
    this.#slowedAt = Date.now();
    this.#hasSucceeded = false;
    const maxGapMs = throttling ? MAX_GAP_MS.throttling : MAX_GAP_MS.struggling;
    const usualGap = Math.max(this.#gapMs, this.#leastGapMs, this.#latencyMs / this.#concurrency);
    this.#gapMs = Math.max(this.#gapMs, Math.min(Math.max(FIRST_GAP_MS, usualGap * 2), maxGapMs));
    return true;
  }

  /** Undoes a slowdown that turned out to be the fault of one page. */
  relax(): void {
    this.#gapMs /= 2;
  }

  succeeded(sentAt: number): void {
    this.#hasSucceeded = true;
    this.#latencyMs += (Date.now() - sentAt - this.#latencyMs) / 8;
    if (this.#gapMs < 1) this.#gapMs = 0;
    else this.#gapMs = Math.max(this.#gapMs * (1 - RECOVERY_SHARE), 1000 / (1000 / this.#gapMs + RECOVERY_RATE));
  }

  /** Counts a start if one is due, and otherwise says how long until it is. */
  #tryToStart(): number {
    const now = performance.now();
    const wait = Math.max(this.#lastStart + Math.max(this.#gapMs, this.#leastGapMs), this.#pausedUntil) - now;
    if (wait <= 0) this.#lastStart = now;
    return wait;
  }
}
