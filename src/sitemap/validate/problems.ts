export type ProblemCode =
  | 'xml'
  | 'escaping'
  | 'encoding'
  | 'gzip'
  | 'root'
  | 'namespace'
  | 'unknown-tag'
  | 'order'
  | 'missing'
  | 'attribute'
  | 'stray-text'
  | 'url'
  | 'date'
  | 'value'
  | 'too-large'
  | 'too-many'
  | 'foreign-host'
  | 'loopback'
  | 'folder'
  | 'duplicate'
  | 'nested-index'
  | 'unreadable'
  | 'live';

export interface Violation {
  severity: 'error' | 'warning';
  code: ProblemCode;
  message: string;
}

export interface Problem extends Violation {
  /** A path or a URL. */
  file: string;
  line: number;
}

/** Records a violation in the file that is being read. */
export type Report = (violation: Violation, line: number) => void;

export const error = (code: ProblemCode, message: string): Violation => ({ severity: 'error', code, message });
export const warning = (code: ProblemCode, message: string): Violation => ({ severity: 'warning', code, message });

/** A faulty generator repeats one mistake on every line, which must not crowd out the other problems. */
const MAX_PROBLEMS_PER_KIND = 20;

/** Counts every violation, and keeps the first few of each kind. */
export class ProblemLog {
  errors = 0;
  warnings = 0;
  readonly problems: Problem[] = [];
  readonly #counts = new Map<string, number>();

  reporterFor(file: string): Report {
    return ({ severity, code, message }, line) => {
      if (severity === 'error') this.errors++;
      else this.warnings++;
      const kind = `${severity} ${code}`;
      const count = this.#counts.get(kind) ?? 0;
      if (count === MAX_PROBLEMS_PER_KIND) return;
      this.#counts.set(kind, count + 1);
      this.problems.push({ file, line, severity, code, message: `${message}.` });
    };
  }
}
