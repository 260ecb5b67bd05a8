import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { page, prose, range, redirect } from './server.js';

// Dynamic sites with known truth, one for each seed. Every name in them is made up, so no list of words can help.

/** What a URL is: `real` must be listed, `may` can be, and anything else must not. */
const real = (title, parts) => ({ truth: 'real', title, parts });
const may = (title, parts) => ({ truth: 'may', title, parts });
const junk = (title, parts) => ({ truth: 'junk', title, parts });

const text = (seed, length) => `<p>${prose(seed, length)}</p>`;
const link = (href, label = 'more') => `<a href="${href.replaceAll('&', '&amp;')}">${label}</a>`;

/** Each section gets helpers for its seed, and returns its front URL and a function from parameters to a page. */
const SECTIONS = {
  articles({ url, name, title, pick }) {
    const [count, perPage] = [pick(15, 40), pick(4, 8)];
    const teasers = (ids) => ids.map((id) => link(url({ id }), title(id)));
    return ({ id, tag, page: number = '1' }) => {
      if (id) return id <= count && real(title(id), [text(name(id), 40), link(url({ tag: name(id % 4) }))]);
      const all = range(count, 1);
      if (tag) return may(`${title(0)} ${tag}`, teasers(all.filter((one) => name(one % 4) === tag)));
      const next = number * perPage < count ? [link(url({ page: Number(number) + 1 }))] : [];
      return real(title(0), [...teasers(all.slice((number - 1) * perPage, number * perPage)), ...next]);
    };
  },

  forum({ url, name, title, pick }) {
    const topics = range(pick(5, 12), 1);
    return ({ id, post, print }) => {
      const topic = Number(id ?? Math.floor(post / 100));
      if (!topic)
        return real(
          title(0),
          topics.map((one) => link(url({ id: one }), title(one))),
        );
      if (!topics.includes(topic)) return undefined;
      const posts = range(2 + (topic % 3), topic * 100);
      const texts = posts.map((one) => text(name(one), 20));
      if (print) return junk(title(topic), texts);
      const parts = [
        ...texts,
        ...posts.map((one) => link(url({ post: one }))),
        link(url({ id: topic, print: name(1) })),
      ];
      return (post ? junk : real)(title(topic), parts);
    };
  },

  wiki({ url, name, title, pick }) {
    const pages = range(pick(6, 15), 1);
    return ({ id, revision }) => {
      if (!id)
        return real(
          title(0),
          pages.map((one) => link(url({ id: one }), title(one))),
        );
      if (!pages.includes(Number(id))) return undefined;
      const words = prose(name(id), 80).split(' ');
      if (revision) words[revision * 7] = name(id + revision);
      const older = Number(revision ?? 0) < 4 ? [link(url({ id, revision: Number(revision ?? 0) + 1 }))] : [];
      return (revision ? junk : real)(title(id), [`<p>${words.join(' ')}</p>`, ...older]);
    };
  },

  shop({ url, name, title, pick }) {
    const goods = range(pick(12, 30), 1);
    const facets = ['colour', 'size', 'brand', 'metal'];
    const traitOf = (id, facet) => name(`${facet}${(id * (facets.indexOf(facet) + 2) + (id >> 2)) % 3}`);
    return ({ id, ...chosen }) => {
      if (id) return id <= goods.length && real(title(id), [text(name(id), 15), link(url({}))]);
      const shown = goods.filter((one) =>
        facets.every((facet) => [undefined, traitOf(one, facet)].includes(chosen[facet])),
      );
      if (chosen.sort) shown.reverse();
      const filters = facets.flatMap((facet) =>
        range(3).map((value) => url({ ...chosen, [facet]: name(facet + value) })),
      );
      const parts = [
        ...shown.map((one) => link(url({ id: one }), title(one))),
        ...[...filters, url({ ...chosen, sort: name(1) })].map((href) => link(href)),
      ];
      const count = Object.keys(chosen).length;
      return (count === 0 ? real : count === 1 && !chosen.sort ? may : junk)(title(0), parts);
    };
  },

  calendar({ url, name, title, pick }) {
    const [start, busy] = [2024 * 12 + pick(0, 11), pick(3, 30)];
    const monthUrl = (month) => url({ date: `${Math.floor(month / 12)}-${String((month % 12) + 1).padStart(2, '0')}` });
    return ({ id, date }) => {
      if (id) return id === '1' && real(title(1), [text(name(1), 20)]);
      if (!date) return real(title(0), [text(name(0), 10), link(monthUrl(start))]);
      const [year, number] = date.split('-').map(Number);
      const month = year * 12 + number - 1;
      const event = month === start + busy ? [link(url({ id: 1 }), title(1))] : [];
      const parts = [link(monthUrl(month - 1)), link(monthUrl(month + 1)), ...event];
      return (month === start || event.length > 0 ? may : junk)(`${name(`month${number}`)} ${year}`, parts);
    };
  },

  search({ url, name, title }) {
    const searches = (seed) => range(3).map((index) => link(url({ query: name(seed + index) })));
    return ({ query }) => {
      if (!query) return real(title(0), [text(name(0), 10), ...searches('')]);
      const isOffered = range(3).some((index) => query === name(String(index)));
      return (isOffered ? may : junk)(`${title(0)} ${query}`, searches(query));
    };
  },
};

const NOISE = {
  none: () => '',
  counter: (visits) => `<p>You are visitor number ${visits}</p>`,
  banner: () => `<div>${prose(Math.random(), 9)}</div>`,
};

/**
 * `respond` answers a request, `truthOf` tells what a path is, and `real` lists the paths that must be listed.
 * A steady site looks the same to every crawl: it has no random token, and its counter never passes for a date.
 */
export function generateSite(seed, { isSteady = false } = {}) {
  const numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 40 });
  const pick = (least, most) => least + (numbers.pop() % (most - least + 1));
  const [isOneScript, hasToken, noise] = [pick(0, 1) === 1, pick(0, 3) === 0, Object.values(NOISE)[pick(0, 2)]];
  const wordFor = (key) => prose(`${seed} ${key}`, 1);
  const keys = ['part', 'id', 'tag', 'page', 'post', 'print', 'revision', 'date', 'query', 'sort', 'token'];
  const meanings = new Map([...keys, 'colour', 'size', 'brand', 'metal'].map((key) => [wordFor(key), key]));

  const sections = new Map();
  for (const [kind, make] of Object.entries(SECTIONS).filter(([kind]) => kind === 'articles' || pick(0, 2) > 0)) {
    const url = (parameters) => {
      const pairs = Object.entries({ ...(isOneScript && { part: wordFor(kind) }), ...parameters });
      const query = pairs.map(([key, value]) => `${wordFor(key)}=${value}`).join('&');
      return `/${isOneScript ? 'index' : wordFor(kind)}.php${query && `?${query}`}`;
    };
    const helpers = { url, pick, name: (key) => wordFor(kind + key), title: (key) => prose(`${seed}${kind}${key}`, 3) };
    sections.set(wordFor(kind), { front: url({}), show: make(helpers) });
  }
  const menu = [link('/'), ...[...sections.values()].map(({ front }) => link(front))];

  function resolve(target) {
    const { pathname, searchParams } = new URL(target, 'http://site.invalid');
    const { part, token, ...parameters } = Object.fromEntries(
      [...searchParams].map(([key, value]) => [meanings.get(key), value]),
    );
    const found =
      pathname === '/'
        ? real(wordFor('home'), [text(seed, 20)])
        : sections.get(pathname === '/index.php' ? part : pathname.slice(1, -4))?.show(parameters);
    return found && token ? { ...found, truth: 'junk' } : found || undefined;
  }

  let visits = isSteady ? 10_000 : 0;
  function respond({ url }) {
    const found = resolve(url);
    if (!found) return url === '/index.php' ? redirect('/') : undefined;
    const html = page(found.title, [...menu, ...found.parts, noise(++visits)].filter(Boolean));
    if (!hasToken || isSteady) return html;
    const token = `${wordFor('token')}=${randomBytes(16).toString('hex')}`;
    return html.replace(/href="([^"]*)"/g, (_, href) => `href="${href}${href.includes('?') ? '&amp;' : '?'}${token}"`);
  }

  // Only a calendar has real pages behind junk, and they lie within three years.
  const reached = new Set(['/']);
  for (const target of reached) {
    const { truth, parts } = resolve(target);
    if (truth === 'junk' && !/=202[4-7]-\d\d$/.test(target)) continue;
    for (const [, href] of [...menu, ...parts].join('').matchAll(/href="([^"]*)"/g))
      reached.add(href.replaceAll('&amp;', '&'));
  }
  const truthOf = (target) => resolve(target)?.truth;
  return { respond, truthOf, real: [...reached].filter((target) => truthOf(target) === 'real') };
}
