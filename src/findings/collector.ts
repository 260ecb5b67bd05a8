import type { Summary, UrlRecord } from '../analyse/record.js';
import { counted } from '../words.js';
import type { Finding, RecordRule, Redirects } from './finding.js';
import { FINDING_RULES, RECORD_RULES } from './list.js';

const MAX_EXAMPLES = 2;

/** Works out the findings in one pass over the records. It keeps only counts, a few examples and the redirects. */
export class FindingCollector {
  readonly #summary: Summary;
  readonly #redirects: Redirects = new Map();
  readonly #matches = new Map<RecordRule, { count: number; examples: UrlRecord[] }>();

  constructor(summary: Summary) {
    this.#summary = summary;
  }

  add(record: UrlRecord): void {
    const { url, redirect, from } = record;
    if (redirect) this.#redirects.set(url, { url, redirect, from });
    for (const rule of RECORD_RULES) {
      if (!rule.test(record, this.#summary)) continue;
      const { count = 0, examples = [] } = this.#matches.get(rule) ?? {};
      const ranked = [...examples, record].sort((a, b) => (rule.rank ? rule.rank(b) - rule.rank(a) : 0));
      this.#matches.set(rule, { count: count + 1, examples: ranked.slice(0, MAX_EXAMPLES) });
    }
  }

  findings(): Finding[] {
    return FINDING_RULES.flatMap((rule) =>
      typeof rule === 'function' ? rule(this.#summary, this.#redirects) : this.#findingOf(rule),
    ).map((finding) => ({ ...finding, examples: finding.examples.slice(0, MAX_EXAMPLES) }));
  }

  #findingOf(rule: RecordRule): Finding[] {
    const matches = this.#matches.get(rule);
    if (!matches) return [];
    const { code, severity, remedy } = rule;
    const message = counted(matches.count, ...rule.message);
    return [{ code, severity, message, remedy, examples: matches.examples.map(({ url }) => url) }];
  }
}
