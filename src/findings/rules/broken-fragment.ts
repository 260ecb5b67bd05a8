import type { PageLink } from '../../analyse/page-links.js';
import { FLAG } from '../../parse/facts.js';
import { unescaped } from '../../url/escapes.js';
import type { LinkRule } from '../rule.js';

/** Scripts keep routes and settings in such fragments. They are not meant to name an element. */
const FOR_SCRIPTS = /^[!/?]|^[\w-]+=/;

/** An index has as little text outside its links as a shell has. */
const MAX_LINKS_OF_SHELL = 10;

/** Without what the URL parser drops, and without a text directive, which the browser takes for itself. */
const fragmentOf = ({ href }: Pick<PageLink, 'href'>): string =>
  /#(.*?)(?::~:|$)/s.exec(href?.trim().replace(/[\t\n\r]/g, '') ?? '')?.[1] ?? '';

export const brokenFragment: LinkRule = {
  code: 'broken-fragment',
  severity: 'error',
  needs: ['fragments'],
  blames(link, site) {
    const fragment = link.href?.includes('#') ? fragmentOf(link) : '';
    if (/^(top)?$/i.test(fragment) || FOR_SCRIPTS.test(fragment)) return undefined;
    const { graph } = site.analysis;
    const page = site.destination(link);
    // A refresh does not pass the fragment on.
    const isRefresh = page !== link.id && graph.status(link.id) === 200;
    const isBuiltByScripts = graph.hasFlag(page, FLAG.shell) && graph.links(page).length <= MAX_LINKS_OF_SHELL;
    if (graph.kind(page) !== 'page' || isRefresh || isBuiltByScripts) return undefined;
    if (site.verdict(page) === 'soft-404') return undefined;
    return site.lacksAnchor(page, fragment) && site.lacksAnchor(page, unescaped(fragment)) ? page : undefined;
  },
  part: (link) => unescaped(fragmentOf(link)),
  message: ['linked place within a page is missing', 'linked places within pages are missing'],
  remedy: 'Visitors land at the top of the page instead. Correct what follows the #, or give the element that id.',
};
