/** A request that has been made this often before, unchanged or after a pause, is polling. */
const MAX_POLLS = 2;
const POLL_PAUSE_MS = 200;
/** Timestamps and random numbers, which scripts add to get past caches. */
const CACHE_BUSTER = /\d{10,}|0\.\d{6,}/g;
const MIN_GRACE_MS = 1000;
const GRACE_FACTOR = 3;

/** What all tabs have learnt about how long a path takes, so that a long poll holds up only the first pages. */
export class Delays {
  /** How long a page may take to settle. */
  readonly patienceMs: number;
  readonly #stalled = new Set<string>();
  readonly #slowestMs = new Map<string, number>();

  constructor(patienceMs: number) {
    this.patienceMs = patienceMs;
  }

  answered(path: string, ms: number): void {
    // A slower answer belongs to a long poll, and is not counted.
    if (ms * GRACE_FACTOR < this.patienceMs) this.#slowestMs.set(path, Math.max(ms, this.#slowestMs.get(path) ?? 0));
  }

  stalled(path: string): void {
    this.#stalled.add(path);
  }

  /** How long to wait for a path that has stalled before. It may also serve data, so it is never ignored. */
  graceMs(path: string): number | undefined {
    if (!this.#stalled.has(path)) return undefined;
    return Math.max(MIN_GRACE_MS, (this.#slowestMs.get(path) ?? 0) * GRACE_FACTOR);
  }
}

interface PathUse {
  /** The URLs and bodies that have been sent. */
  variants: Set<string>;
  polls: number;
  endedAt?: number;
}

/** The requests of one page that are worth waiting for. */
export class Traffic {
  /** How many there have been. */
  count = 0;
  readonly #delays: Delays;
  readonly #seen = new Set<string>();
  readonly #uses = new Map<string, PathUse>();
  readonly #pending = new Map<string, { path: string; beganAt: number }>();
  #onIdle?: () => void;

  constructor(delays: Delays) {
    this.#delays = delays;
  }

  /** A request may be reported more than once, and even after its end. */
  begin(id: string, url: string, body = ''): void {
    if (this.#seen.has(id)) return;
    this.#seen.add(id);
    const path = url.replace(/\?.*/s, '');
    if (this.#isPolling(path, `${url.slice(path.length)} ${body}`.replace(CACHE_BUSTER, ''), body !== '')) return;
    this.count++;
    this.#pending.set(id, { path, beganAt: performance.now() });
    const graceMs = this.#delays.graceMs(path);
    if (graceMs !== undefined) this.dropAfter(id, graceMs);
  }

  end(id: string): void {
    const request = this.#pending.get(id);
    if (request) {
      const now = performance.now();
      this.#delays.answered(request.path, now - request.beganAt);
      (this.#uses.get(request.path) as PathUse).endedAt = now;
    }
    this.#drop(id);
  }

  /** Stops waiting for a request whose end may never be reported. */
  dropAfter(id: string, ms: number): void {
    setTimeout(() => this.#drop(id), ms).unref();
  }

  /** Notes that the page's time ran out over what is still pending. */
  giveUp(): void {
    for (const { path } of this.#pending.values()) this.#delays.stalled(path);
  }

  idle(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle = resolve;
      if (this.#pending.size === 0) resolve();
    });
  }

  #drop(id: string): void {
    this.#seen.add(id);
    this.#pending.delete(id);
    if (this.#pending.size === 0) this.#onIdle?.();
  }

  #isPolling(path: string, variant: string, hasBody: boolean): boolean {
    const use = this.#uses.get(path) ?? { variants: new Set(), polls: 0 };
    this.#uses.set(path, use);
    // A poll may carry a cursor in its query. A new body is a new question, as GraphQL's all share one path.
    const followsPause = !hasBody && performance.now() - (use.endedAt ?? Infinity) >= POLL_PAUSE_MS;
    const isRepeat = use.variants.has(variant) || followsPause;
    use.variants.add(variant);
    return isRepeat && ++use.polls > MAX_POLLS;
  }
}
