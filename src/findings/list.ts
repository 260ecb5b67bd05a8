import type { Rule } from './rule.js';
import { brokenFragment } from './rules/broken-fragment.js';
import { cutShort } from './rules/cut-short.js';
import { brokenLink, deadRedirect, soft404, unansweredLink } from './rules/dead-links.js';
import { diagnoses } from './rules/diagnoses.js';
import { endlessTrap } from './rules/endless-trap.js';
import { nothingListed } from './rules/nothing-listed.js';
import { deadKnownUrl, orphanPage, possibleOrphan } from './rules/orphans.js';
import { missingFromSitemap, staleSitemapEntry } from './rules/own-sitemap.js';
import { deadEnd, droppedPage, flaggedUrl, scriptOnlyPage } from './rules/pages.js';
import { linkToRedirect, redirectChain } from './rules/redirects.js';
import { unfollowedControl } from './rules/unfollowed-control.js';
import { brokenAsset, brokenExternal, unverifiedLink } from './rules/verified.js';

/** Findings are reported in this order. */
export const RULES: readonly Rule[] = [
  diagnoses,
  cutShort,
  nothingListed,
  brokenLink,
  unansweredLink,
  soft404,
  deadRedirect,
  brokenAsset,
  brokenFragment,
  brokenExternal,
  droppedPage,
  staleSitemapEntry,
  missingFromSitemap,
  orphanPage,
  deadKnownUrl,
  endlessTrap,
  scriptOnlyPage,
  unfollowedControl,
  possibleOrphan,
  redirectChain,
  linkToRedirect,
  deadEnd,
  unverifiedLink,
  flaggedUrl,
];

export const RULE_OF_CODE: ReadonlyMap<string, Rule> = new Map(
  RULES.flatMap((rule) => ('codes' in rule ? rule.codes : [rule.code]).map((code) => [code, rule])),
);
