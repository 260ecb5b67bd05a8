export type { Move, MoveResult } from './analyse/move-record.js';
export {
  type Change,
  type CopyGroup,
  type Diagnosis,
  type LastmodSource,
  type ReachedBy,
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
