import { DIAGNOSIS_CODES } from '../../analyse/diagnose.js';
import type { SiteRule } from '../rule.js';

const PLAIN_LINKS = 'Search engines follow plain links. Give every page one.';
const OTHER_HOST = 'Check that the other host is the one that should be found.';

/** A diagnosis's own remedy is for whoever runs the command. These are for the site's owner. */
const REMEDIES: Record<string, string> = {
  robots: 'If these pages should be found, take the rule out of robots.txt.',
  login: 'Search engines cannot get past it either. Leave open the pages that should be found.',
  noindex: 'If these pages should be found, stop marking them noindex.',
  nofollow: 'If what lies behind them should be found, stop marking them nofollow.',
  'off-host-redirect': OTHER_HOST,
  'off-host-canonical': OTHER_HOST,
  'off-host-links': OTHER_HOST,
  scripts: PLAIN_LINKS,
  'no-links': PLAIN_LINKS,
  'hash-routes': 'Switch its router to real paths (the History API).',
  unanswered: 'Look in the server’s error log.',
  broken: 'Check the address, or bring the page back.',
  'soft-404': 'Correct the links, and have the server answer 404 for what is missing.',
  'not-a-page': 'If they are pages, have the server send them as text/html.',
};
const USUAL_REMEDY = 'These URLs are left out of the sitemap. Check that this is what you want.';

/**
 * Each cause that kept much of the site out of the sitemap is a finding, except many broken links, which have their own.
 * The prefix keeps its code apart from a verdict's.
 */
export const diagnoses: SiteRule = {
  codes: DIAGNOSIS_CODES.map((code) => `site-${code}`),
  findings: ({ summary }) =>
    summary.diagnoses
      .filter(({ code }) => code !== 'broken' || summary.verdicts.listed === 0)
      .map(({ code, cause, remedy, example }) => ({
        code: `site-${code}`,
        severity: code === 'limit' ? 'warning' : 'error',
        count: 1,
        message: cause,
        example,
        remedy: REMEDIES[code] ?? USUAL_REMEDY,
        advice: remedy,
      })),
};
