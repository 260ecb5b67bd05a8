import { counted, grouped } from '../words.js';

const error = (remedy: string) => ({ severity: 'error' as const, remedy });
const warning = (remedy: string) => ({ severity: 'warning' as const, remedy });

/** What can be wrong with the way from an old URL to its new page. docs/sitemaps.md explains each. */
export const MOVE_PROBLEMS = {
  dead: error('Redirect each to the page that replaces it.'),
  'not-moved': error('Add a permanent redirect to the new site.'),
  home: error('Redirect each to its own page; engines take a redirect to the home page as not found.'),
  noindex: error('Take noindex off the new page.'),
  blocked: error('Allow the URL in robots.txt, or engines never see the redirect or the page.'),
  unlistable: error('Redirect to the page that the new sitemap lists.'),
  elsewhere: error('Redirect to the new site.'),
  loop: error('Remove the rule that sends the URL back.'),
  temporary: error('Use status 301 or 308.'),
  chain: warning('Redirect straight to the last URL.'),
  refresh: warning('Use status 301 or 308 where the host allows it.'),
  'not-checked': warning('Check these by hand.'),
};

export type MoveCode = keyof typeof MOVE_PROBLEMS;

/** One hop: a URL, and the status with which it redirects. A refresh has 200. */
export interface Redirect {
  url: string;
  status: number;
}

/** What became of one old URL. */
export interface Move {
  url: string;
  /** Where its redirects end. */
  finalUrl: string;
  redirects: Redirect[];
  /** Empty when one permanent redirect leads to a listable page. */
  problems: { code: MoveCode; severity: 'error' | 'warning'; message: string }[];
}

export interface MoveResult {
  /** The new site. */
  site: string;
  /** How many old URLs there were. */
  urls: number;
  /** How many of them have an error, and how many others have a warning. */
  errors: number;
  warnings: number;
  moves: Move[];
}

/** The old URLs that have each problem, the gravest problem first. */
export function byProblem(moves: readonly Move[]): [code: MoveCode, found: { url: string; message: string }[]][] {
  const all = moves.flatMap(({ url, problems }) => problems.map((problem) => ({ url, ...problem })));
  return (Object.keys(MOVE_PROBLEMS) as MoveCode[]).flatMap((code) => {
    const found = all.filter((problem) => problem.code === code);
    return found.length ? [[code, found]] : [];
  });
}

export const describeMove = ({ site, urls, errors, warnings }: MoveResult): string =>
  `Checked the move of ${counted(urls, 'URL')} to ${site}: ` +
  (errors + warnings ? `${grouped(errors)} with errors, ${grouped(warnings)} with warnings only` : 'no problems');
