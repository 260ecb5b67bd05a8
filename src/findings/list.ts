import type { RecordRule, SiteRule } from './finding.js';
import { brokenLink } from './rules/broken-link.js';
import { cutShort } from './rules/cut-short.js';
import { deadKnownUrl } from './rules/dead-known-url.js';
import { deadRedirect } from './rules/dead-redirect.js';
import { diagnoses } from './rules/diagnoses.js';
import { endlessTrap } from './rules/endless-trap.js';
import { flaggedUrl } from './rules/flagged-url.js';
import { nothingListed } from './rules/nothing-listed.js';
import { orphanPage } from './rules/orphan-page.js';
import { possibleOrphan } from './rules/possible-orphan.js';
import { redirectChain } from './rules/redirect-chain.js';
import { scriptOnlyPage } from './rules/script-only-page.js';
import { soft404 } from './rules/soft-404.js';
import { unansweredLink } from './rules/unanswered-link.js';
import { unfollowedControl } from './rules/unfollowed-control.js';

/** Findings are reported in this order. */
export const FINDING_RULES: readonly (RecordRule | SiteRule)[] = [
  diagnoses,
  cutShort,
  nothingListed,
  brokenLink,
  unansweredLink,
  soft404,
  deadRedirect,
  orphanPage,
  deadKnownUrl,
  endlessTrap,
  scriptOnlyPage,
  unfollowedControl,
  possibleOrphan,
  redirectChain,
  flaggedUrl,
];

export const RECORD_RULES: readonly RecordRule[] = FINDING_RULES.filter((rule) => typeof rule !== 'function');
