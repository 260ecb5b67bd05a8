/** A request that a page makes. */
export interface PageRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: Buffer;
  /** Whether it is for a script or a style sheet, which is the same on every page. */
  isCode: boolean;
}

/** A request as the DevTools protocol reports it. */
export interface BrowserRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  postData?: string;
  postDataEntries?: { bytes?: string }[];
}

/** Requests of these types bring no links, or never end. The crawl fetches documents itself. */
const SKIPPED_TYPE = /^(Document|Image|Font|Media|TextTrack|Manifest|EventSource|Ping|Prefetch|CSPViolationReport)$/;
/** An icon, a prefetch and an event stream that is read by `fetch` can be recognised only by their headers. */
const SKIPPED_HEADER = /^(accept: (image\/|text\/event-stream$)|(sec-)?purpose: prefetch)/i;

export function isWanted({ url, headers }: BrowserRequest, type = ''): boolean {
  return (
    /^https?:/.test(url) &&
    !SKIPPED_TYPE.test(type) &&
    !Object.entries(headers).some(([name, value]) => SKIPPED_HEADER.test(`${name}: ${value}`))
  );
}

export function pageRequestOf({ url, method, headers, postDataEntries }: BrowserRequest, type: string): PageRequest {
  const body = postDataEntries && Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
  return { url, method, headers, body, isCode: type === 'Script' || type === 'Stylesheet' };
}
