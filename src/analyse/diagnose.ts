import { isDenial } from '../http/message.js';
import { FLAG } from '../parse/facts.js';
import { isReadable, type UrlId } from '../store/fetch-record.js';
import { counted } from '../words.js';
import type { Analysis } from './analyse.js';
import { DiagnosisContext, LITTLE } from './diagnosis-context.js';
import type { Diagnosis, Verdict } from './record.js';
import { findWall } from './wall.js';

const LOGIN = /log[-_]?[io]n|sign[-_]?[io]n|oauth|\bsso\b|\bsaml/i;
const CREDENTIALS = 'Pass --auth USER:PASSWORD, or the --cookie of a logged-in browser.';

/** `lost` is how many pages it removed, where that is not the number of `ids`. */
type Cause = { ids: readonly UrlId[]; lost?: number; cause: string; remedy: string } | undefined;

const urls = (ids: readonly UrlId[]): string => counted(ids.length, 'URL');
const pages = (ids: readonly UrlId[]): string => counted(ids.length, 'page');

/** A check for the URLs of one verdict that names their commonest evidence. */
function byEvidence(verdict: Verdict, what: string, remedy: string): (site: DiagnosisContext) => Cause {
  return (site) => {
    const all = site.with(verdict);
    if (!site.matters(all)) return undefined;
    const [ids, detail] = site.commonest(all);
    return {
      ids,
      lost: all.length,
      cause: `${urls(all)} ${what}. Evidence: ${detail}.`,
      remedy,
    };
  };
}

function noindex(site: DiagnosisContext): Cause {
  const { crawled, graph } = site.analysis;
  // A wiki means its old revisions and other tools to stay out.
  const ids = site.pagesWith('noindex').filter((id) => site.little || !crawled.walk.learner.classifier.isDisowned(id));
  if (!site.matters(ids)) return undefined;
  const byHeaderAlone = ids.filter((id) => !graph.hasFlag(id, FLAG.metaNoindex));
  if (byHeaderAlone.length >= ids.length / 2) {
    const remedy =
      'If this is a staging site, pass --ignore x-robots-tag, which leaves each page’s own noindex in force.';
    return { ids: byHeaderAlone, cause: `The X-Robots-Tag header says noindex on ${pages(byHeaderAlone)}.`, remedy };
  }
  const flag = ids.some((id) => graph.hasFlag(id, crawled.policy.nofollow)) ? 'noindex,nofollow' : 'noindex';
  const remedy = `If they are meant to be found, take that element out, or pass --ignore ${flag} to list them all the same.`;
  return { ids, cause: `A robots meta element says noindex on ${pages(ids)}.`, remedy };
}

function nofollow(site: DiagnosisContext): Cause {
  const { crawled, graph } = site.analysis;
  const lost = site.with('nofollow').filter((id) => !graph.kind(id));
  const ids = [...new Set(lost.map((id) => graph.referrer(id)))];
  // A page that is also noindex, such as a wiki's history, is meant to be a dead end.
  const deliberate = !site.little && ids.every((id) => graph.hasFlag(id, crawled.policy.noindex));
  if (!site.matters(lost) || deliberate) return undefined;
  const flag = ids.some((id) => graph.hasFlag(id, FLAG.metaNofollow)) ? 'nofollow' : 'x-robots-tag';
  const cause = `${pages(ids)} said nofollow, so ${urls(lost)} and all behind them went unvisited.`;
  return { ids, lost: lost.length, cause, remedy: `If the site is yours, pass --ignore ${flag}.` };
}

function foreignCanonicals(site: DiagnosisContext): Cause {
  const [ids, origin] = site.leaving(
    site.with('canonicalised'),
    (id) => site.analysis.verdictTable.originals.get(id) as UrlId,
  );
  if (!site.matters(ids)) return undefined;
  const { crawled, graph, verdictTable } = site.analysis;
  // The public copy may lie in a folder: what its URL has before this page's own path.
  const page = ids.at(-1) as UrlId;
  const [own, canonical] = [
    graph.key(page).slice(crawled.run.names.folder.length),
    crawled.url(verdictTable.originals.get(page) as UrlId),
  ];
  const publicUrl = canonical.endsWith(`/${own}`) ? canonical.slice(0, canonical.length - own.length) : origin;
  const remedy = `If this is its staging copy, pass --public-url ${publicUrl}; if that is an old name of this site, pass --alias ${origin}.`;
  return { ids, cause: `The canonical of ${pages(ids)} is on ${origin}.`, remedy };
}

function foreignRedirects(site: DiagnosisContext): Cause {
  const [ids, origin] = site.leaving(site.with('redirect'), (id) => site.analysis.graph.landing(id).id);
  if (!site.matters(ids)) return undefined;
  return {
    ids,
    cause: `The site redirects ${urls(ids)} to another host, ${origin}.`,
    remedy: `If the site has moved, crawl ${origin} instead.`,
  };
}

function loginWall(site: DiagnosisContext): Cause {
  const { graph } = site.analysis;
  const refused = site.with('broken').filter((id) => isDenial(graph.status(id)));
  if (site.matters(refused)) {
    const status = graph.status(refused[0] as UrlId);
    const remedy =
      status === 401
        ? CREDENTIALS
        : `${CREDENTIALS} If a firewall turns robots away, allow sitewalk or set --user-agent.`;
    return { ids: refused, cause: `The server refuses ${urls(refused)} with status ${status}.`, remedy };
  }
  const isLogin = (id: UrlId): boolean => LOGIN.test(graph.key(id)) || graph.hasFlag(id, FLAG.passwordField);
  const sent = site.with('redirect').filter((id) => isLogin(graph.landing(id).id));
  if (site.matters(sent))
    return { ids: sent, cause: `The site redirects ${urls(sent)} to a login page.`, remedy: CREDENTIALS };
  const forms = site.little ? [...site.pages.slice(0, 1)].filter((id) => graph.hasFlag(id, FLAG.passwordField)) : [];
  return { ids: forms, cause: 'The start page is a login form.', remedy: CREDENTIALS };
}

function wall(site: DiagnosisContext): Cause {
  const id = findWall(site.analysis);
  const remedy = 'Pass the --cookie of a browser that has got past it.';
  const cause = 'The site shows only a page that asks for a consent, an age or a login.';
  return id === undefined ? undefined : { ids: [id], lost: Number.MAX_SAFE_INTEGER, cause, remedy };
}

function scripts(site: DiagnosisContext): Cause {
  const { crawled, graph } = site.analysis;
  const isUnexplained = site.little && site.with('nofollow').length === 0 && !crawled.run.reading.render;
  const ids = isUnexplained ? [...site.pages.slice(0, 1)].filter((id) => graph.hasFlag(id, FLAG.shell)) : [];
  return {
    ids,
    cause: 'The start page is an empty shell that scripts fill in.',
    remedy: 'Pass --render to load pages in a browser.',
  };
}

function hashRoutes(site: DiagnosisContext): Cause {
  const ids = site.little ? [...site.pages].filter((id) => site.analysis.graph.hasFlag(id, FLAG.hashRoutes)) : [];
  const cause = 'The site’s routes come after #, and a sitemap cannot list those.';
  return { ids, cause, remedy: 'Switch its router to real paths (the History API).' };
}

function foreignLinks(site: DiagnosisContext): Cause {
  const { graph, listed } = site.analysis;
  const linked = site
    .with('external')
    .filter(
      (id) => isReadable(graph.kind(graph.referrer(id))) && site.analysis.graph.target(graph.referrer(id)) !== id,
    );
  const [ids, origin] = site.leaving(linked, (id) => id);
  // A large site may rightly cite another far more often than it has pages.
  if (listed.length > LITTLE * 5 || ids.length < 2 || ids.length <= listed.length || ids.length <= linked.length / 2)
    return undefined;
  const remedy = `If that is this site under another name, pass --alias ${origin}, or --public-url ${origin} to publish it under that name.`;
  return { ids, lost: 0, cause: `Most links lead to another host: ${urls(ids)} on ${origin}.`, remedy };
}

function limit(site: DiagnosisContext): Cause {
  const [ids, detail] = site.commonest(site.with('limit'));
  const remedy = ids.some((id) => !site.analysis.crawled.walk.refusal(id))
    ? 'Raise the limit to see the rest.'
    : 'Leave out what is not needed with --exclude.';
  return { ids, cause: `A limit kept out ${urls(ids)}: ${detail}.`, remedy };
}

function broken(site: DiagnosisContext): Cause {
  const others = site.pagesWith('broken').filter((id) => !isDenial(site.analysis.graph.status(id)));
  if (!site.matters(others)) return undefined;
  const [ids, detail] = site.commonest(others);
  if (site.pages.length === 0)
    return {
      ids,
      cause: `The start URL ${site.with('redirect').length ? 'redirects to a broken one' : 'is broken'}: ${detail}.`,
      remedy: 'Check the address.',
    };
  const cause = `Links lead to ${counted(others.length, 'broken URL')}: ${detail}.`;
  return { ids, cause, remedy: 'A report, such as --report audit.html, shows the pages that link there.' };
}

const whenLittle =
  (check: (site: DiagnosisContext) => Cause) =>
  (site: DiagnosisContext): Cause =>
    site.little ? check(site) : undefined;

/** Causes that removed as many pages are told in this order. */
const CHECKS: Record<string, (site: DiagnosisContext) => Cause> = {
  robots: byEvidence(
    'blocked',
    'may not be crawled',
    'If this is a staging site, pass production’s rules with --robots FILE; --ignore robots sets all rules aside.',
  ),
  login: (site) => {
    const cause = loginWall(site);
    return cause?.ids.length ? cause : wall(site);
  },
  'off-host-redirect': foreignRedirects,
  noindex,
  nofollow,
  'off-host-canonical': foreignCanonicals,
  scripts,
  'hash-routes': hashRoutes,
  'off-host-links': foreignLinks,
  unanswered: byEvidence(
    'unanswered',
    'got no answer',
    'Check the server, or ease the load with --concurrency and --rate.',
  ),
  broken,
  'soft-404': byEvidence('soft-404', 'seemed missing', 'If they are real pages, pass --ignore soft-404.'),
  excluded: whenLittle(
    byEvidence(
      'excluded',
      'fell out of scope',
      'Start from the site’s root, or change --include, --exclude or --omit.',
    ),
  ),
  action: whenLittle(
    byEvidence(
      'action',
      'looked unsafe to request',
      'If they change nothing on the site, pass --allow-action PATTERN or --ignore actions.',
    ),
  ),
  'not-a-page': whenLittle(
    byEvidence('not-a-page', 'held no page', 'If they are pages, have the server send them as text/html.'),
  ),
  'too-large': whenLittle(byEvidence('too-large', 'could not be read', 'Start from a smaller page.')),
  limit,
};

export const DIAGNOSIS_CODES = [...Object.keys(CHECKS), 'redirects', 'no-links'];

/** Names the causes when little is listed, or when one cause removed much of the site. The largest comes first. */
export function diagnose(analysis: Analysis): Diagnosis[] {
  const site = new DiagnosisContext(analysis);
  const found = Object.entries(CHECKS)
    .flatMap(([code, check]) => {
      const { ids = [], lost = ids.length, cause = '', remedy = '' } = check(site) ?? {};
      return ids[0] === undefined ? [] : [{ lost, code, cause, example: analysis.crawled.url(ids[0]), remedy }];
    })
    .sort((a, b) => b.lost - a.lost)
    .map(({ lost: _, ...diagnosis }): Diagnosis => diagnosis);
  const [only] = site.pages;
  if (found.length > 0 || only === undefined || site.pages.length > 1 || analysis.crawled.run.stopped) return found;
  const example = analysis.crawled.url(only);
  if (site.with('redirect').some((id) => analysis.graph.depth(id))) {
    const remedy = 'If the site wants a login or a consent first, pass the --cookie of a browser that has given it.';
    return [{ code: 'redirects', cause: 'The start page’s links only redirect back to it.', example, remedy }];
  }
  const remedy = analysis.crawled.run.reading.render
    ? 'Make its menu of <a href> links, as nothing is clicked, or name other pages with --known FILE --list-orphans.'
    : 'If scripts build its menu, pass --render; else name other pages with --known FILE --list-orphans.';
  return [{ code: 'no-links', cause: 'The start page links to no other page of the site.', example, remedy }];
}

export const describeDiagnosis = ({ cause, example, remedy }: Diagnosis): string[] => [
  cause,
  `  Example: ${example}`,
  `  ${remedy}`,
];
