import type { UrlRule } from '../url-rule.js';

/** Cloudflare, Imperva, Sucuri, Akamai, Fastly, SiteGround and Vercel answer these themselves, for browsers alone. */
const CDN_PATH =
  /^\/(?:cdn-cgi\/|_Incapsula_Resource|sucuri_cloudproxy_|_sec\/cp_challenge\/|akam\/\d+\/|_fs-ch-|\.well-known\/(?:sgcaptcha|vercel)\/|_vercel\/)/;

export const cdn: UrlRule = {
  bindsSeeds: false,
  prepare: () => (key) =>
    CDN_PATH.test(key) ? { verdict: 'excluded', detail: 'it belongs to the CDN in front of the site' } : undefined,
};
