import type { SiteUrls, UrlKey } from './key.js';

/** The keys that a person may mean by a URL or path, with or without its scheme or first slash. The likeliest is first. */
export function keysMeantBy(typed: string, siteUrls: SiteUrls): UrlKey[] {
  const text = typed.trim();
  const path = text.replace(/^\.\//, '');
  const others = [`https://${text}`, `http://${text}`, siteUrls.names.folder + path, `/${path}`];
  return (/^(\/|https?:\/\/)/i.test(text) ? [text] : [text, ...others]).map((form) => siteUrls.ofText(form));
}
