export type { Move, MoveResult } from './analyse/move-record.js';
export {
  type Cause,
  type Change,
  type CopyGroup,
  type Diagnosis,
  type FaultyLink,
  type Finding,
  type LastmodSource,
  type LinkRecord,
  type ReachedBy,
  type Severity,
  type Summary,
  type TrapCut,
  type Unfollowed,
  type UrlRecord,
  VERDICTS,
  type Verdict,
} from './analyse/record.js';
export { type CheckOptions, check, type MoveOptions } from './api/check.js';
export { crawl } from './api/crawl.js';
export type { Site, SiteWriteOptions, SiteWriteResult } from './api/site.js';
export { type Submission, type SubmitOptions, submit } from './api/submit.js';
export { type Explanation, why } from './api/why.js';
export { type ErrorCode, SitewalkError } from './errors.js';
export type { CrawlOptions, Progress } from './options/settings.js';
export type { Changefreq, SitemapEntry, Video, XmlElement } from './sitemap/entry.js';
export type { CheckResult, Problem } from './sitemap/validate/check.js';
export {
  type IndexEntry,
  type IndexOptions,
  type WriteOptions,
  type WriteResult,
  type WrittenFile,
  writeSitemap,
  writeSitemapIndex,
} from './sitemap/write/write.js';
