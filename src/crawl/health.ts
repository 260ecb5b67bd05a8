import type { Scheduler } from '../http/scheduler.js';
import type { FetchRecord, UrlId } from '../store/fetch-record.js';
import type { Store } from '../store/store.js';
import type { UrlKey } from '../url/key.js';
import { keepsOwnContent, looksLikeBarrier, signatureOf, titleWording } from './likeness.js';
import { type Answer, RecentAnswers, type Suspects } from './recent-answers.js';

/** This many odd answers in a row bring a check. After a false alarm it takes four times as many. */
const SUSPICIOUS_STREAK = 16;
/** This bounds what has to be fetched again. */
const CHECK_EVERY_ANSWERS = 1000;
/** A check asks again for this many suspects, and one more for every so many answers. */
const SUSPECTS = { least: 3, answersForOneMore: 400 };
/** So many refusals may come from a rate limit that lets some requests through. */
const MANY_REFUSALS = 4;
const WAITS_MS = [1000, 2000, 4000, 8000];
/** A rate limit often counts by the minute. */
const THROTTLED_WAITS_MS = [...WAITS_MS, 16_000, 32_000, 60_000];

export interface HealthParts {
  store: Store;
  scheduler: Scheduler;
  /** Asks for a URL while other requests are held. Undefined when the server says that `stored` still holds. */
  probe(key: UrlKey, stored?: FetchRecord): Promise<FetchRecord | undefined>;
  onNotice?: (message: string) => void;
}

/** A page that worked, and what it gives now. */
interface Lapse {
  witness: Answer;
  record: FetchRecord;
}

const differs = (a: FetchRecord, b: FetchRecord): boolean =>
  a.kind !== b.kind || a.status !== b.status || titleWording(a) !== titleWording(b);

function describe({ kind, status, notes }: FetchRecord): string {
  if (kind === 'page' || (kind === 'other' && status === 200))
    return 'began sending another page in place of those that had worked';
  if (kind === 'redirect') return 'began redirecting pages that had worked';
  const what = kind === 'unanswered' && status !== 429 ? 'stopped answering' : 'began refusing every request';
  return `${what} (${status ? `status ${status}` : notes?.detail})`;
}

/**
 * Notices an outage, a ban, a challenge page or an expired login: pages that worked in this run no longer give their
 * own content. It then waits for the site, and takes the answers that it cannot trust out of the run.
 */
export class HealthMonitor {
  /** How often answers were taken out. A walk during which this grew has to be made again. */
  incidents = 0;
  readonly #parts: HealthParts;
  #recent: RecentAnswers;
  #checking?: Promise<void>;
  #streakLimit = SUSPICIOUS_STREAK;
  /** Since the last answer. */
  #failedTries = 0;
  #hasTimedOut = false;

  constructor(parts: HealthParts) {
    this.#parts = parts;
    this.#recent = new RecentAnswers(parts.store.urlTable);
    // A server that throttles everything would otherwise be asked again and again before any URL was given up.
    parts.scheduler.onFailure = ({ failure }) => {
      this.#hasTimedOut = failure?.kind === 'timeout';
      return ++this.#failedTries >= SUSPICIOUS_STREAK ? this.#check() : undefined;
    };
  }

  /** Takes note of a record of this run. `earlier` is the last run's. It returns a promise while a check is being made. */
  observe(id: UrlId, record: FetchRecord, earlier: FetchRecord | undefined): Promise<void> | undefined {
    const recent = this.#recent;
    // When nothing else was answered between a URL's tries, the whole site may have been down for that moment.
    const isSurprising =
      record.kind === 'unanswered'
        ? this.#failedTries > 1 && !this.#hasTimedOut
        : earlier?.kind === 'page' && differs(earlier, record);
    recent.add(id, record, isSurprising);
    if (record.kind !== 'unanswered') this.#failedTries = 0;
    const isStreak = recent.streak >= this.#streakLimit;
    if (isStreak && !this.#checking) this.#streakLimit *= 4;
    const isDue = isStreak || record.kind === 'unanswered' || recent.size >= CHECK_EVERY_ANSWERS;
    return isDue ? this.#check() : this.#checking;
  }

  /** Takes note of a record from an interrupted run, which may have ended in the midst of interference. */
  recall(id: UrlId, record: FetchRecord): void {
    if (this.#recent.size >= 2 * CHECK_EVERY_ANSWERS && this.#recent.streak === 0)
      this.#recent.accept(this.#recent.size);
    this.#recent.add(id, record);
  }

  /** Checks that a walk did not end because the site shut it out. */
  async finish(): Promise<void> {
    await this.#checking;
    if (this.#recent.size > 0) await this.#check();
  }

  /** Forgets how pages looked, since a new cookie may change any of them. */
  reset(): void {
    this.#recent = new RecentAnswers(this.#parts.store.urlTable);
  }

  #check(): Promise<void> | undefined {
    const { scheduler } = this.#parts;
    const { start } = this.#recent;
    if (!start || scheduler.stopped) return this.#checking;
    this.#checking ??= scheduler.hold(
      this.#examine(start).finally(() => {
        this.#checking = undefined;
        this.#failedTries = 0;
      }),
    );
    return this.#checking;
  }

  async #examine(start: Answer): Promise<void> {
    const { size, streak } = this.#recent;
    const suspects = this.#recent.suspects().slice(0, SUSPECTS.least + Math.ceil(size / SUSPECTS.answersForOneMore));
    if (suspects.length === 0 && (await this.#meetsLapse(undefined, start))) return;
    // Interference that goes on shows in the witnesses. One that is over shows in the suspects themselves.
    const heard = new Set<Answer[]>();
    for (const group of suspects) {
      if (!heard.has(group.all) && (await this.#meetsLapse(group, start))) return;
      heard.add(group.all);
      if (await this.#hasChanged(group.sample)) return;
    }
    // A limit that lets some requests through may have let the first witness pass.
    const refused = suspects.find(({ all, sample }) => all.length >= MANY_REFUSALS && looksLikeBarrier(sample.record));
    if (refused && (await this.#meetsLapse(refused, start))) return;
    if (this.#failedTries > 0 || streak > 0) this.#parts.scheduler.throttle.relax();
    this.#recent.accept(
      size,
      suspects.map(({ sample }) => sample),
    );
  }

  async #hasChanged({ key, record }: Answer): Promise<boolean> {
    const { scheduler, probe } = this.#parts;
    // A stand-in's date alone would get a 304 from the older page that it stood in for.
    const again = await probe(key, record.etag ? record : undefined);
    if (!again || again.kind === 'unanswered' || !differs(record, again)) return false;
    if (looksLikeBarrier(record)) scheduler.throttle.slowDown(Date.now(), true);
    this.#reject(record);
    return true;
  }

  async #meetsLapse(suspects: Suspects | undefined, start: Answer): Promise<boolean> {
    const lapse = await this.#findLapse(suspects, start);
    // The answers that were on their way have come by the end of the wait, and are no better.
    if (lapse) await this.#waitOut(lapse).finally(() => this.#reject(lapse.record));
    return lapse !== undefined;
  }

  /** One page may have broken or been deleted, so it takes two, the start page, or one that has joined the suspects. */
  async #findLapse(suspects: Suspects | undefined, start: Answer): Promise<Lapse | undefined> {
    const lapses: Lapse[] = [];
    for (const witness of suspects?.witnesses ?? []) {
      const lapse = await this.#ask(witness);
      if (!lapse || witness.id === start.id) return lapse;
      if (lapse.record.status === 404 || lapse.record.status === 410) continue;
      const hasJoined = signatureOf(lapse.record, this.#parts.store.urlTable) === suspects?.sample.signature;
      if (lapses.push(lapse) > 1 || (hasJoined && suspects.all.length >= MANY_REFUSALS)) return lapse;
    }
    return this.#ask(start);
  }

  async #ask(witness: Answer): Promise<Lapse | undefined> {
    const record = await this.#parts.probe(witness.key, witness.record);
    const isWell = !record || keepsOwnContent(witness.record, record, this.#recent.otherThan(witness));
    return isWell ? undefined : { witness, record };
  }

  async #waitOut({ witness, record }: Lapse): Promise<void> {
    const { scheduler, onNotice } = this.#parts;
    onNotice?.(`The server ${describe(record)}. Waiting for it.`);
    scheduler.throttle.slowDown(Date.now(), true);
    for (const wait of record.status === 429 ? THROTTLED_WAITS_MS : WAITS_MS) {
      if (scheduler.stopped) return;
      await scheduler.throttle.sleep(wait);
      if (!(await this.#ask(witness))) return;
    }
    scheduler.stopped = `the server ${describe(record)}`;
  }

  #reject(sample: FetchRecord): void {
    const { store } = this.#parts;
    store.forget(this.#recent.reject(sample));
    store.commit();
    this.#streakLimit = SUSPICIOUS_STREAK;
    this.incidents++;
  }
}
