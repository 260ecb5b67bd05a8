import { page } from '../support/server.js';

/** A page that runs `code`, in which `link(href)` adds a link and `text(url)` fetches a body. */
export const scripted = (title, code, links = []) =>
  page(title, [
    ...links,
    `<script>
      const link = (href) => document.body.append(Object.assign(document.createElement('a'), { href, text: 'link' }));
      const text = async (url, options) => (await fetch(url, options)).text();
      const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      (async () => { ${code} })();
    </script>`,
  ]);

export const typed = (type, body, headers = {}) => ({ headers: { 'content-type': type, ...headers }, body });
export const data = (body, headers) => typed('text/plain', body, headers);
export const script = (body, headers) => typed('text/javascript', body, headers);

/** A route that never answers. */
export const silence = () => true;

/** Longer than a test may run, so a test that passes with it has not waited for the deadline. */
export const ENDLESS = '10m';

/** The links that rendered pages have to `/found/…`, which tests use to carry a result out of the browser. */
export const found = ({ records }) =>
  Object.keys(records)
    .filter((path) => path.startsWith('/found/'))
    .map((path) => decodeURIComponent(path.slice('/found/'.length)))
    .sort();
