import { type FaultyLink, isDead, type UrlRecord } from '../analyse/record.js';
import { RULE_OF_CODE } from './list.js';

/** What `--fail-on` matches in one record. */
export interface Failure {
  /** A verdict or a finding's code. */
  name: string;
  url: string;
  /** The page to mend, if a link is at fault. */
  page: string | null;
  link?: FaultyLink;
}

/** The fields that every release's JSON Lines report has, and those that came later. */
export type ReportedRecord = Pick<UrlRecord, 'url' | 'verdict'> & Partial<UrlRecord>;

/** What only the site's own sitemap leads to has findings of its own, and a verdict is not held against it. */
function verdictNames({ verdict, orphan, knownFrom, linkedFrom = [] }: ReportedRecord): string[] {
  const isLinkedDead = isDead(verdict) && linkedFrom.length > 0;
  if (orphan && verdict !== 'orphan' && !isLinkedDead && knownFrom && !knownFrom.includes('list')) return [];
  // To a visitor, a not-found page is a broken link whatever its status.
  return verdict === 'soft-404' ? [verdict, 'broken'] : [verdict];
}

function failuresOf(record: ReportedRecord): Failure[] {
  const { url, verdict, from = null, findings = [], faultyLinks = [], linkedFrom = [] } = record;
  const byLink = (name: string, links: FaultyLink[], pages: (string | null)[]): Failure[] =>
    links.length > 0
      ? links.map((link) => ({ name, url, page: link.page, link }))
      : pages.map((page) => ({ name, url, page }));
  const deadPages = isDead(verdict) && linkedFrom.length > 0 ? linkedFrom : undefined;
  const linksOf = (name: string): FaultyLink[] => faultyLinks.filter(({ code }) => code === name);
  return [
    ...verdictNames(record).flatMap((name) => byLink(name, deadPages ? faultyLinks : [], deadPages ?? [from])),
    ...findings.flatMap((name) => byLink(name, linksOf(name), [null])),
  ];
}

/** The faults of an earlier report. URLs are compared without the site's origin, which differs from build to build. */
export class Baseline {
  readonly #faults = new Set<string>();
  /** A report from before there were findings has only verdicts to compare. */
  #hasCodes = false;

  add(record: ReportedRecord, origin: string): void {
    this.#hasCodes ||= record.findings !== undefined;
    for (const failure of failuresOf(record)) this.#faults.add(identity(failure, record, origin));
  }

  has(failure: Failure, record: UrlRecord, origin: string): boolean {
    const isComparable = this.#hasCodes || !record.findings.includes(failure.name);
    if (!isComparable && record.verdict === 'listed') return false;
    return this.#faults.has(identity(isComparable ? failure : { ...failure, name: record.verdict }, record, origin));
  }
}

/** A further page with a broken link is news. One with a lesser fault is not, and nor is another example of a site's. */
function identity({ name, url, page, link }: Failure, { verdict }: ReportedRecord, origin: string): string {
  const rule = RULE_OF_CODE.get(name);
  if (rule && 'codes' in rule) return name;
  const local = (address: string): string =>
    address.startsWith(`${origin}/`) ? address.slice(origin.length) : address;
  const isBrokenLink = rule ? 'blames' in rule && rule.severity === 'error' : isDead(verdict);
  const part = rule && 'blames' in rule && link ? rule.part?.(link) : undefined;
  return JSON.stringify([name, local(url), isBrokenLink && page ? local(page) : null, part]);
}

/** For each record that has one of these verdicts or codes and that the baseline does not excuse, the first reason. */
export function* findFailures(
  records: Iterable<UrlRecord>,
  { failOn, origin, baseline }: { failOn: readonly string[]; origin: string; baseline?: Baseline },
): Generator<Failure> {
  for (const record of records) {
    const failure = failuresOf(record).find((one) => failOn.includes(one.name) && !baseline?.has(one, record, origin));
    if (failure) yield failure;
  }
}
