import type { Rule } from './rule.js';
import { brokenAsset } from './rules/broken-asset.js';
import { brokenExternal } from './rules/broken-external.js';
import { brokenFragment } from './rules/broken-fragment.js';
import { brokenLink } from './rules/broken-link.js';
import { cutShort } from './rules/cut-short.js';
import { deadEnd } from './rules/dead-end.js';
import { deadKnownUrl } from './rules/dead-known-url.js';
import { deadRedirect } from './rules/dead-redirect.js';
import { diagnoses } from './rules/diagnoses.js';
import { droppedPage } from './rules/dropped-page.js';
import { endlessTrap } from './rules/endless-trap.js';
import { flaggedUrl } from './rules/flagged-url.js';
import { linkToRedirect } from './rules/link-to-redirect.js';
import { missingFromSitemap } from './rules/missing-from-sitemap.js';
import { nothingListed } from './rules/nothing-listed.js';
import { orphanPage } from './rules/orphan-page.js';
import { possibleOrphan } from './rules/possible-orphan.js';
import { redirectChain } from './rules/redirect-chain.js';
import { scriptOnlyPage } from './rules/script-only-page.js';
import { soft404 } from './rules/soft-404.js';
import { staleSitemapEntry } from './rules/stale-sitemap-entry.js';
import { unansweredLink } from './rules/unanswered-link.js';
import { unfollowedControl } from './rules/unfollowed-control.js';
import { unverifiedLink } from './rules/unverified-link.js';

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

export const FINDING_CODES: readonly string[] = RULES.flatMap((rule) => ('codes' in rule ? rule.codes : rule.code));
