/** With two requests in flight, the server has the next one at hand when it finishes a page. */
const MIN_LIMIT = 2;
const MIN_WINDOW = 8;
/** A shorter wait in the server's queue troubles no visitor. */
const MIN_QUEUEING_MS = 100;
/**
 * Half as many requests are enough if the crawl slows by at most this factor. A server that works in parallel gives 2,
 * and one that queues gives 1, or somewhat more when it also serves visitors.
 */
const MAX_SLOWDOWN = 1.3;
/** Requests that wait in one queue take about equally long, however much their pages differ. */
const MAX_SPREAD = 1.8;
/** Above this share of busy time, answers wait for this process and not for the server. */
const MAX_OWN_LOAD = 0.5;
/** The windows between two trials. Their number doubles with each trial that fails. */
const FIRST_PAUSE = 16;
const MAX_PAUSE = 256;

interface Sample {
  latencyMs: number;
  inFlight: number;
}

function quantile(samples: Sample[], share: number, measure: (sample: Sample) => number): number {
  return samples.map(measure).sort((a, b) => a - b)[Math.floor((samples.length - 1) * share)] as number;
}

/** By Little's law, this is the inverse of the throughput. */
const msPerAnswer = (samples: Sample[], share = 0.5): number =>
  quantile(samples, share, ({ latencyMs, inFlight }) => latencyMs / inFlight);

/**
 * Lowers a queue's concurrency when more requests in flight only make answers slower. Slow answers alone prove
 * nothing, since pages differ, so it tries a lower limit for one window of answers and compares the throughput.
 * From time to time it tries a higher limit in the same way.
 */
export class ConcurrencyLimit {
  readonly #queue: { concurrency: number };
  readonly #max: number;
  readonly #window: Sample[] = [];
  #inFlight = 0;
  #fastestMs = Number.POSITIVE_INFINITY;
  /** The time of an answer that did not queue. It is the second fastest, since the home page is often cached. */
  #unqueuedMs = Number.POSITIVE_INFINITY;
  #load = performance.eventLoopUtilization();
  /** During a trial, the limit that held before it and how that did. */
  #before?: { limit: number; msPerAnswer: number };
  /** The limit that last proved too low. */
  #tooLow = 0;
  #pause = FIRST_PAUSE;
  #windowsToWait = 0;
  #raisesNext = false;

  constructor(queue: { concurrency: number }) {
    this.#queue = queue;
    this.#max = queue.concurrency;
  }

  /** Notes that a request starts. Call the result when it ends, and say whether its time is that of a page. */
  start(): (isPage: boolean) => void {
    const startedAt = performance.now();
    const limit = this.#queue.concurrency;
    const inFlight = ++this.#inFlight;
    return (isPage) => {
      this.#inFlight--;
      if (!isPage) return;
      const latencyMs = performance.now() - startedAt;
      this.#unqueuedMs = Math.min(this.#unqueuedMs, Math.max(this.#fastestMs, latencyMs));
      this.#fastestMs = Math.min(this.#fastestMs, latencyMs);
      // Only a request that was sent under this limit, and near it, says anything about the limit.
      if (limit === this.#queue.concurrency && inFlight > limit / 2) this.#add({ latencyMs, inFlight }, limit);
    };
  }

  #add(sample: Sample, limit: number): void {
    const count = this.#window.push(sample);
    const isFull = count >= Math.max(MIN_WINDOW, limit);
    const before = this.#before;
    // A limit that is too low costs time, so its trial may fail after any round of requests.
    if (before && (isFull || (limit < before.limit && count % limit === 0))) {
      const allowedMs = before.msPerAnswer * MAX_SLOWDOWN ** Math.log2(before.limit / limit);
      const succeeded = msPerAnswer(this.#window) <= allowedMs;
      if (isFull || !succeeded) this.#endTrial(before.limit, limit, succeeded);
    }
    if (isFull && this.#window.length > 0) this.#considerTrial(this.#window.splice(0), limit);
  }

  #considerTrial(window: Sample[], limit: number): void {
    const isBusy = performance.eventLoopUtilization(this.#load).utilization > MAX_OWN_LOAD;
    this.#load = performance.eventLoopUtilization();
    if (this.#windowsToWait-- > 0 || (isBusy && limit === this.#max)) return;
    // In a queue, even the quick answers are late.
    const queuedMs = quantile(window, 0.25, ({ latencyMs }) => latencyMs) - this.#unqueuedMs;
    const isEven = msPerAnswer(window, 0.9) < msPerAnswer(window, 0) * MAX_SPREAD;
    const isQueueing = isEven && queuedMs > Math.max(MIN_QUEUEING_MS, this.#unqueuedMs / 2);
    const mayLower = limit > MIN_LIMIT && !isBusy && isQueueing;
    const workers = Math.round(this.#unqueuedMs / msPerAnswer(window));
    const lower = Math.max(MIN_LIMIT, workers + 1, Math.min(this.#tooLow * 2, Math.ceil(limit / 2)));
    const raises = limit < this.#max && (this.#raisesNext || !mayLower || lower >= limit);
    if (!raises && !(mayLower && lower < limit)) return;
    // A lower limit must match the better part of this window, so that a few slow pages do not pass for a queue.
    this.#before = { limit, msPerAnswer: msPerAnswer(window, raises ? 0.5 : 0.25) };
    this.#queue.concurrency = raises ? Math.min(limit * 2, this.#max) : lower;
  }

  #endTrial(former: number, tried: number, succeeded: boolean): void {
    const wasRaised = tried > former;
    this.#before = undefined;
    // A lower limit may have passed by chance, so a higher one is tried next.
    this.#raisesNext = succeeded || !wasRaised;
    if (succeeded) this.#pause = FIRST_PAUSE;
    // A server that has become quicker gets its requests back without a pause.
    this.#windowsToWait = succeeded && wasRaised ? 0 : this.#pause;
    if (succeeded) return;
    if (!wasRaised) this.#tooLow = tried;
    this.#pause = Math.min(this.#pause * 2, MAX_PAUSE);
    this.#queue.concurrency = former;
    this.#window.length = 0;
  }
}
