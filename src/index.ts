export type { Progress } from './crawl/crawler.js';
export { type ErrorCode, SitewalkError } from './errors.js';
export {
  type Change,
  type Diagnosis,
  type LastmodSource,
  type Summary,
  type TrapCut,
  type UrlRecord,
  VERDICTS,
  type Verdict,
} from './judge/record.js';
export { type CheckOptions, check } from './site/check.js';
export { crawl } from './site/crawl.js';
export type { CrawlOptions } from './site/settings.js';
export type { Site, SiteWriteOptions, SiteWriteResult } from './site/site.js';
export { type Submission, type SubmitOptions, submit } from './site/submit.js';
export { type Explanation, why } from './site/why.js';
export type { CheckResult, Problem } from './sitemap/check.js';
export type { Changefreq, SitemapEntry, Video, XmlElement } from './sitemap/entry.js';
export {
  type IndexEntry,
  type IndexOptions,
  type WriteOptions,
  type WriteResult,
  type WrittenFile,
  writeSitemap,
  writeSitemapIndex,
} from './sitemap/write.js';
