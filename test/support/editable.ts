import { createHash } from 'node:crypto';
import { serve } from './server.js';

/**
 * Serves files that a test can edit, with validators as a static server has them. `dates` holds each
 * file's Last-Modified; `dates.all` stands for the rest, and without it none is sent.
 */
export async function serveFiles(files, dates = {}) {
  const site = await serve((request) => {
    const file = typeof files[request.url] === 'function' ? files[request.url](request) : files[request.url];
    if (file === undefined || file.status) return file;
    const { body, headers: own } = typeof file === 'string' ? { body: file } : file;
    const date = dates[request.url] ?? dates.all;
    const etag = `"${createHash('md5').update(`${body}${date}`).digest('hex')}"`;
    const headers = {
      etag,
      'content-length': Buffer.byteLength(body),
      ...(date && { 'last-modified': new Date(date).toUTCString() }),
      ...own,
    };
    return request.headers['if-none-match'] === etag ? { status: 304, headers } : { headers, body };
  });
  return { ...site, files, dates };
}
