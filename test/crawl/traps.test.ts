import { createHash, randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { ContentIndex } from '../../src/learn/content-index.js';
import { NONE } from '../../src/store/fetch-record.js';
import { walk } from '../support/run.js';
import { page, prose, range, redirect, serve, word } from '../support/server.js';

const ENGLISH = 'January February March April May June July August September October November December'.split(' ');
const GERMAN = 'Januar Februar März April Mai Juni Juli August September Oktober November Dezember'.split(' ');
const two = (number) => String(number).padStart(2, '0');
const query = (request) => Object.fromEntries(new URL(request.url, 'http://x').searchParams);

/** A month view that links to the months beside it, and to whatever `more` gives. */
function month(year, number, link, { names = ENGLISH, more = [] } = {}) {
  const beside = [-1, 1]
    .map((step) => new Date(Date.UTC(year, number - 1 + step)))
    .map((date) => link(date.getUTCFullYear(), date.getUTCMonth() + 1));
  return page(`${names[number - 1]} ${year}`, ['/', ...beside, ...more]);
}

const dated = (body) => ({ body, headers: { 'last-modified': 'Mon, 01 Jan 2024 00:00:00 GMT' } });
const sha = (text) => createHash('sha1').update(String(text)).digest('hex').slice(0, 12);

describe('endless spaces are cut', () => {
  test('pages that are made up, though they have a date as files do', async () => {
    const site = await serve(({ url }) => {
      const links = range(3).map((index) => `/find/${prose(url + index, 1)}`);
      return url === '/' || url.startsWith('/find/') ? dated(page(`Results for ${url}`, links)) : undefined;
    });
    expect((await walk(site.origin)).listed.length).toBeLessThan(20);
    expect(site.requests.length).toBeLessThan(1500);
  });

  test.for([
    ['a query', (y, m) => `/cal?m=${m}&y=${y}`, /m=(?<m>\d\d?)&y=(?<y>\d{4})$/, ENGLISH],
    ['a path', (y, m) => `/events/${y}/${two(m)}/`, /\/(?<y>\d{4})\/(?<m>\d\d)\/$/, ENGLISH],
    ['one number, in German', (y, m) => `/kalender.php?d=${y}${two(m)}`, /d=(?<y>\d{4})(?<m>\d\d)$/, GERMAN],
  ])('a calendar that runs both ways, in %s', async ([, link, pattern, names]) => {
    const site = await serve(({ url }) => {
      const { y, m } = pattern.exec(url)?.groups ?? {};
      if (y)
        return month(Number(y), Number(m), link, { names, more: y === '2025' && Number(m) === 9 ? ['/fair'] : [] });
      return { '/': page('Home', [link(2024, 5)]), '/fair': page('Fair') }[url];
    });
    const { listed, summary } = await walk(site.origin);
    expect(listed).toEqual(expect.arrayContaining(['/', '/fair', link(2024, 5)]));
    expect(listed.length).toBeLessThan(20);
    expect(summary.traps).toHaveLength(1);
    expect(site.requests.length).toBeLessThan(300);
  });

  test('a calendar that runs back to years that look like no date, and refuses far-off ones', async () => {
    const link = (y, m) => `/cal/${y}-${two(m)}`;
    const site = await serve(({ url }) => {
      const [, y, m] = /^\/cal\/(\d{4})-(\d\d)$/.exec(url)?.map(Number) ?? [];
      if (y) return page(`${ENGLISH[m - 1]} ${y}`, [link(y - 1, m)]);
      return url === '/' ? page('Home', [link(1920, 5)]) : undefined;
    });
    expect((await walk(site.origin)).listed.length).toBeLessThan(5);
    expect(site.requests.length).toBeLessThan(300);
  });

  test('a calendar whose months link to their days', async () => {
    const link = (y, m) => `/cal/${y}/${m}`;
    const site = await serve(({ url }) => {
      const [, , y, m, d] = url.split('/').map(Number);
      if (d) return page(`Nothing on ${d} ${ENGLISH[m - 1]} ${y}`, [link(y, m)]);
      if (m) return month(y, m, link, { more: range(5, 1).map((day) => `${link(y, m)}/${day}`) });
      return url === '/' ? page('Home', [link(2024, 5)]) : undefined;
    });
    const { listed } = await walk(site.origin);
    expect(listed.length).toBeLessThan(5);
    expect(site.requests.length).toBeLessThan(1500);
  });

  test('a calendar with foreign month names in its URLs, behind links that redirect', async () => {
    const names = GERMAN.map((name) => encodeURIComponent(name.toLowerCase()));
    const site = await serve(({ url }) => {
      const [, , year, name, end] = url.split('/');
      if (!names.includes(name)) return url === '/' ? page('Home', ['/kalender/2024/mai/']) : undefined;
      if (end === undefined) return redirect(`${url}/`);
      return month(Number(year), names.indexOf(name) + 1, (y, m) => `/kalender/${y}/${names[m - 1]}`, {
        names: GERMAN,
      });
    });
    expect((await walk(site.origin)).listed.length).toBeLessThan(5);
    expect(site.requests.length).toBeLessThan(500);
  });

  test('a calendar that grows wide, by links to years and days', async () => {
    const link = (y, m) => `/cal?y=${y}&m=${m}`;
    const site = await serve((request) => {
      const [y, m, d] = ['y', 'm', 'd'].map((name) => Number(query(request)[name]));
      if (d) return page('No events');
      if (m)
        return month(y, m, link, {
          more: [link(y - 1, m), link(y + 1, m), ...range(20, 1).map((day) => `${link(y, m)}&d=${day}`)],
        });
      return request.url === '/' ? page('Home', [link(2024, 5)]) : undefined;
    });
    expect((await walk(site.origin)).listed.length).toBeLessThan(5);
    expect(site.requests.length).toBeLessThan(6000);
  });

  test('a cache buster below the home page', async () => {
    let counter = 100;
    const site = await serve(({ url }) => {
      const links = [...'abc'].map((name) => `/shop/${name}?rnd=${counter++}`);
      return url === '/'
        ? page('Home', ['/shop/a'])
        : /^\/shop\/[abc]/.test(url)
          ? page(url.slice(0, 7), links)
          : undefined;
    });
    const { listed, summary } = await walk(site.origin);
    expect(listed).toEqual(['/', '/shop/a', '/shop/b', '/shop/c']);
    expect(summary.tokens).toEqual(['rnd']);
  });

  test('a day view by Unix time, inside a site that is one script', async () => {
    const site = await serve((request) => {
      const { day, item } = query(request);
      if (day)
        return page(`Diary for ${new Date(day * 1000).toDateString()}`, [`/index.php?day=${Number(day) + 86400}`]);
      if (item)
        return item <= 150
          ? page(`Item ${item}`, item < 150 ? [`/index.php?item=${Number(item) + 1}`] : [])
          : undefined;
      return request.url === '/' ? page('Home', ['/index.php?day=1700000000', '/index.php?item=1']) : undefined;
    });
    const { listed } = await walk(site.origin);
    expect(listed.filter((path) => path.includes('item'))).toHaveLength(150);
    expect(listed.filter((path) => path.includes('day'))).toEqual(['/index.php?day=1700000000']);
  });

  test('empty list pages after the last real one, which stay listed', async () => {
    const site = await serve((request) => {
      const number = Number(query(request).page);
      if (number)
        return page(`Invoices ${number}`, [
          `/list?page=${number + 1}`,
          ...(number <= 130 ? [`/invoice/${number}`] : []),
        ]);
      if (request.url.startsWith('/invoice/')) return page('Invoice', [`<p>${prose(request.url)}</p>`]);
      return request.url === '/' ? page('Home', ['/list?page=1']) : undefined;
    });
    const { listed } = await walk(site.origin);
    expect(listed.filter((path) => path.startsWith('/invoice'))).toHaveLength(130);
    expect(listed.filter((path) => path.startsWith('/list'))).toHaveLength(130);
  });

  test('facets in a fixed order, which name themselves in the text', async () => {
    const FACETS = { brand: 4, colour: 4, metal: 4, shape: 4, size: 4, use: 4 };
    const shop = (chosen) => {
      const links = Object.entries(FACETS).flatMap(([name, count]) =>
        range(count).map(
          (value) => `/shop?${new URLSearchParams(Object.entries({ ...chosen, [name]: word(value) }).sort())}`,
        ),
      );
      return page(`Shop: ${Object.values(chosen).join(', ')}`, ['/kettle', ...links]);
    };
    const site = await serve((request) =>
      request.url.startsWith('/shop')
        ? shop(query(request))
        : { '/': page('Home', ['/shop']), '/kettle': page('Kettle') }[request.url],
    );
    const { listed } = await walk(site.origin);
    expect(listed).toContain('/kettle');
    expect(listed.filter((path) => path.includes('&'))).toEqual([]);
    expect(site.requests.length).toBeLessThan(500);
  });

  test('a return URL that nests', async () => {
    const site = await serve(({ url }) => {
      const links = ['en', 'de'].map((lang) => `/switch?lang=${lang}&back=${encodeURIComponent(url)}`);
      return url === '/' || url.startsWith('/switch') ? page(url === '/' ? 'Home' : 'Language', links) : undefined;
    });
    const { listed, summary } = await walk(site.origin);
    expect(summary.traps.length).toBeLessThan(3);
    expect(listed.filter((path) => path.includes('%252525'))).toEqual([]);
    expect(listed.length).toBeLessThan(10);
    expect(site.requests.length).toBeLessThan(150);
  });

  test('relative links on a server that answers any path, and echoes it', async () => {
    const site = await serve(({ url }) =>
      url.startsWith('/shop/')
        ? page(`You are in ${url}`, ['tools/', 'offers/', 'news/', 'help/', 'terms.html'])
        : url === '/'
          ? page('Home', ['/shop/'])
          : undefined,
    );
    const { listed } = await walk(site.origin);
    expect(listed.length).toBeLessThan(10);
    expect(site.requests.length).toBeLessThan(300);
  });

  test('a path that grows by a folder before a file name', async () => {
    const site = await serve(({ url }) =>
      url.startsWith('/view.php')
        ? page('View', ['img/big.html'])
        : url === '/'
          ? page('Home', ['/view.php/'])
          : undefined,
    );
    const { listed } = await walk(site.origin);
    expect(listed).toEqual(['/', '/view.php/']);
    expect(site.requests.length).toBeLessThan(40);
  });

  test('wiki views behind nofollow links', async () => {
    const views = (title) =>
      range(30).map((old) => `<a rel="nofollow" href="/w.php?title=${title}&amp;oldid=${old}">old</a>`);
    const articles = range(20).map((number) => `/w.php?title=${word(number)}`);
    const site = await serve((request) =>
      request.url === '/'
        ? page('Home', articles)
        : query(request).title && page(query(request).title, views(query(request).title)),
    );
    const { listed } = await walk(site.origin);
    expect(listed).toEqual(['/', ...articles].sort());
    expect(site.requests.length).toBeLessThan(100);
  });

  test('views that every page has, and that are all dead ends', async () => {
    const names = range(60).map(word);
    const site = await serve(({ url }) => {
      const name = /^\/wiki\/(\w+)$/.exec(url)?.[1];
      if (name) return page(name, [`/w.php?title=${name}&action=history`, `/wiki/${name}/talk`, '/Special:Random']);
      if (url === '/Special:Random') return redirect('/wiki/unlinked', 302);
      // One talk page is real, so all of them are asked for.
      if (/\/(wd|whl)\/talk/.test(url)) return page(url);
      if (/history|talk/.test(url)) return page(url, ['/'], '<meta name="robots" content="noindex,nofollow">');
      return url === '/'
        ? page(
            'Home',
            names.map((one) => `/wiki/${one}`),
          )
        : undefined;
    });
    const { listed, summary } = await walk(site.origin);
    expect(listed).toHaveLength(63);
    expect(summary).toMatchObject({ diagnoses: [], traps: [{ pattern: '/w.php?title=*&action=history' }] });
    expect(site.targets().filter((target) => target.includes('history')).length).toBeLessThan(30);
  });

  test('the archives, folders and files of every commit', async () => {
    const commits = range(40).map(sha);
    const names = range(12).map((number) => `${word(number)}.c`);
    const site = await serve(({ url }) => {
      const [, view, hash, name] = url.split('/');
      const number = 100 + commits.indexOf(hash);
      const text = (key) => `<p>${prose(key, 40)}</p>`;
      if (url === '/')
        return page('Log', [...commits.map((one) => `/commit/${one}`), ...names.map((one) => `/src/${one}`)]);
      if (view === 'src') return page(hash, [text(hash)]);
      if (view === 'commit') return page(word(number), [text(hash), `/tree/${hash}`, `/zip/${hash}`, `/tar/${hash}`]);
      if (view === 'zip' || view === 'tar') return { body: 'data', headers: { 'content-type': 'application/zip' } };
      if (view !== 'tree') return undefined;
      // The number of the revision is all that a folder has of its own.
      if (!name) return page('Files', [`<p>Revision ${number}</p>`, ...names.map((one) => `/tree/${hash}/${one}`)]);
      return page(name, [text(name)]);
    });
    const { listed } = await walk(site.origin);
    expect(listed.filter((path) => /^\/(commit|src)\//.test(path))).toHaveLength(52);
    const count = (pattern) => site.targets().filter((target) => pattern.test(target)).length;
    expect(count(/^\/(zip|tar)\//)).toBeLessThan(25);
    expect(count(/^\/tree\/\w+\//)).toBeLessThan(25);
  });

  test('one list that many dated URLs show again', async () => {
    const links = range(10).flatMap((name) => range(20, 1).map((day) => `/log?${word(name)}=2024-05-${two(day)}`));
    const site = await serve(({ url }) => {
      if (url === '/') return page('Home', ['/log', ...links]);
      return url.startsWith('/log') ? page('Log', [`<p>${prose('log', 40)}</p>`]) : undefined;
    });
    expect((await walk(site.origin)).listed).toEqual(['/', '/log']);
    expect(site.requests.length).toBeLessThan(90);
  });

  test('the empty days of months that link to their events themselves', async () => {
    const link = (y, m) => `/cal/${y}/${m}`;
    const site = await serve(({ url }) => {
      const [, , y, m, d] = url.split('/').map(Number);
      if (url.startsWith('/event/')) return page(word(url), [`<p>${prose(url)}</p>`]);
      if (d) return page(`Nothing on ${d} ${ENGLISH[m - 1]} ${y}`, [link(y, m)]);
      const days = range(28, 1).map((day) => `${link(y, m)}/${day}`);
      if (m) return page(`${ENGLISH[m - 1]} ${y}`, [`/event/${word(m)}`, ...days]);
      return url === '/'
        ? page(
            'Home',
            range(12, 1).map((number) => link(2024, number)),
          )
        : undefined;
    });
    expect((await walk(site.origin)).listed.filter((path) => path.startsWith('/event/'))).toHaveLength(12);
    expect(site.requests.length).toBeLessThan(90);
  });

  test('a session id with a name of its own', async () => {
    const site = await serve(({ url }) => {
      const links = ['/', '/a', '/b'].map((path) => `${path}?visitor=${randomBytes(15).toString('hex')}a1`);
      return /^\/[ab]?(\?|$)/.test(url) ? page(url.slice(0, 2), links) : undefined;
    });
    expect((await walk(site.origin)).listed).toEqual(['/', '/a', '/b']);
  });
});

describe('real pages stay', () => {
  test('files that only quote other files, or share their name', async () => {
    const names = range(40).map(word);
    const site = await serve(({ url }) => {
      const [, folder, name] = /^\/(api|api\/uses|old)\/(w\w+)\.html$/.exec(url) ?? [];
      if (url === '/')
        return dated(
          page(
            'Home',
            names.flatMap((one) => [`/api/${one}.html`, `/old/${one}.html`]),
          ),
        );
      if (!names.includes(name)) return undefined;
      const text = `<p>${prose(name, 60)}</p>`;
      const parts = { api: [text, `uses/${name}.html`], old: [text, '<p>Deprecated</p>'], 'api/uses': [] };
      return dated(page(name, parts[folder]));
    });
    expect((await walk(site.origin)).listed).toHaveLength(121);
  });

  test('a photo whose variants in other languages show it too', async () => {
    const photos = ['1af9032ce5', '5d78e4c4fe'].map((id) => `/photo.php?id=${id}`);
    const site = await serve((request) => {
      const { id, language = '' } = query(request);
      const switches = ['de', 'fr', 'es'].map((one) => `/photo.php?id=${id}&language=${one}`);
      if (id)
        return page('Photo', [
          `<img src="/${word(id)}.jpg">`,
          ...switches,
          `<p>${prose(language + (language && id))}</p>`,
        ]);
      return request.url === '/' ? page('Home', [...photos, `<p>${prose('')}</p>`]) : undefined;
    });
    expect((await walk(site.origin)).listed).toEqual(expect.arrayContaining(photos));
  });

  test('a plain page whose text a commit showed first', async () => {
    const text = prose('file', 60);
    const site = await serve({
      '/': page('Home', ['/repo/commit?h=stable', '/repo/tree']),
      '/repo/commit?h=stable': page('Add a file', [`<pre>+ ${text}</pre>`]),
      '/repo/tree': page('Files', ['/repo/tree/notes.txt']),
      '/repo/tree/notes.txt': page('notes.txt', [`<pre>${text}</pre>`]),
    });
    expect((await walk(site.origin)).listed).toContain('/repo/tree/notes.txt');
  });

  test('records of numbers below a hash, and behind a pager of links alone', async () => {
    const base = `/survey/${sha('survey')}`;
    const site = await serve(({ url }) => {
      const [, kind, number] = /(page|plot)\/(\d+)$/.exec(url) ?? [];
      if (url === '/') return page('Home', [base]);
      if (url === base) return page('Survey', [`<p>${prose(url)}</p>`, `${base}/page/1`]);
      if (kind === 'plot') return page('Plot', [`<p>Area ${5000 + number * 7}.5</p>`]);
      const plots = range(3, number * 3).map((one) => `${base}/plot/${one}`);
      return number <= 50 ? page('Plots', [...plots, `${base}/page/${Number(number) + 1}`]) : undefined;
    });
    expect((await walk(site.origin)).listed.filter((path) => path.includes('/plot/'))).toHaveLength(150);
  });

  test('the newest item under its own id, though half the URLs of its kind are copies', async () => {
    const hashes = range(20).map(sha);
    const site = await serve(({ url }) => {
      const hash = url === '/info/tip' ? hashes[0] : hashes.find((one) => url.startsWith(`/info/${one}`));
      if (hash) return page(word(hash), [`<p>${prose(hash)}</p>`, `/info/${hash}00ff`]);
      return url === '/' ? page('Home', ['/info/tip', ...hashes.map((one) => `/info/${one}`)]) : undefined;
    });
    expect((await walk(site.origin)).listed).toEqual(['/', ...hashes.map((hash) => `/info/${hash}`).sort()]);
  });

  test('files behind a query and a hash, whose text a commit showed first', async () => {
    const names = range(24).map(word);
    const file = (name) => `/?view=file&name=${name}&id=${sha(name)}&at=head`;
    const text = (name) => `<pre>${prose(name, 30)}</pre>`;
    const commit = `/?view=commit&id=${sha('first')}`;
    const site = await serve((request) => {
      const { view, name } = query(request);
      if (view === 'commit') return page('Add all files', [...names.map(text), ...names.map(file)]);
      if (view === 'file') return page(name, [text(name)]);
      return request.url === '/' ? page('Home', [commit]) : undefined;
    });
    expect((await walk(site.origin)).listed).toEqual(expect.arrayContaining(names.map(file)));
  });

  test('a page that was read before its counter was known, and has a second address', async () => {
    const hashes = range(6).map(sha);
    let visits = 1000;
    const site = await serve(({ url }) => {
      const [, view, hash] = url.split('/');
      const parts = [`<p>${prose(hash, 4)}</p>`, `<p>Visitor ${visits++}</p>`, `/ci/${hash}`];
      if (view === 'info' || view === 'ci') return page(prose(hash + 1, 2), parts);
      return url === '/'
        ? page(
            'Home',
            hashes.map((one) => `/info/${one}`),
          )
        : undefined;
    });
    expect((await walk(site.origin)).listed).toEqual(['/', ...hashes.map((hash) => `/info/${hash}`).sort()]);
  });

  test('a few words on one day in twenty, under the title of the diary itself', async () => {
    const days = range(600).map((number) => new Date(Date.UTC(2020, 0, 1 + number)).toISOString().slice(0, 10));
    const site = await serve((request) => {
      const { day } = query(request);
      if (!request.url.startsWith('/diary')) return request.url === '/' ? page('Home', ['/diary']) : undefined;
      if (!day)
        return page(
          'Diary',
          days.map((one) => `/diary?day=${one}`),
        );
      return days.indexOf(day) % 20 ? page(day) : page('Diary', [`<p>${prose(day, 4)}</p>`]);
    });
    const busy = days.filter((_, index) => index % 20 === 0).map((day) => `/diary?day=${day}`);
    expect((await walk(site.origin)).listed).toEqual(expect.arrayContaining(busy));
  });

  test('a pager that shows its last page for any number', async () => {
    const site = await serve((request) => {
      const number = Math.min(Number(query(request).page ?? 1), 250);
      return request.url.match(/^\/($|\?)/)
        ? page(
            `Page ${number}`,
            [number - 1, number + 1].filter((n) => n > 1 && n <= 250).map((n) => `/?page=${n}`),
          )
        : undefined;
    });
    const { listed, summary } = await walk(site.origin);
    expect(summary.traps).toEqual([]);
    expect(listed).toHaveLength(250);
  });

  test('a gallery in which only the picture differs, though any number answers', async () => {
    const site = await serve(({ url }) => {
      const number = Number(url.slice(7));
      const picture = number <= 200 ? [`<img src="/img/DSC${number * 7}.jpg">`] : [];
      return url === '/'
        ? page('Home', ['/photo/1'])
        : number
          ? page('Photo', [...picture, `/photo/${number + 1}`])
          : undefined;
    });
    expect((await walk(site.origin)).listed).toHaveLength(201);
  });

  test.for([
    [1, 1],
    [150, -1],
  ])('a gallery from %i on that shows something for any number, but ends', async ([first, step]) => {
    const site = await serve((request) => {
      const number = Number(query(request).n);
      const beside = [number > 1 && number - 1, number < 150 && number + 1].filter(
        (n) => n && (step > 0 || n < number),
      );
      if (number) return page('Photo', [`<img src="/img/${number}.jpg">`, ...beside.map((n) => `/photo.php?n=${n}`)]);
      return request.url === '/' ? page('Home', [`/photo.php?n=${first}`]) : undefined;
    });
    expect((await walk(site.origin)).listed).toHaveLength(151);
  });

  test('a folder whose first children are all dead ends', async () => {
    const site = await serve(({ url }) => {
      if (url === '/jobs')
        return page(
          'Jobs',
          range(40, 1).map((number) => `/jobs/${number}`),
        );
      const number = Number(url.slice(6));
      return number ? page(word(number), [], number <= 15 ? '<meta name="robots" content="none">' : '') : undefined;
    });
    expect((await walk(`${site.origin}/jobs`, { concurrency: 1 })).listed).toHaveLength(26);
  });

  test('an id that is picked at random for each visitor, and selects content', async () => {
    let visits = 0;
    const site = await serve((request) => {
      const { isbn } = query(request);
      if (isbn) return page(`${request.url[1]} ${word(isbn)}`);
      if (request.url !== '/') return page('Pick a book');
      const featured = 9780000000000 + visits++;
      return page('Home', [`/book?isbn=${featured}`, `/reviews?isbn=${featured}`]);
    });
    expect((await walk(site.origin)).listed).toEqual(['/', '/book?isbn=9780000000000', '/reviews?isbn=9780000000000']);
  });

  test('an archive by year, month and day in one script', async () => {
    const site = await serve(({ url }) => {
      const next = ['?y=', '&m=', '&d='][url.split('=').length - 1];
      return url.startsWith('/archive')
        ? page('Archive', next ? range(6, 1).map((value) => url + next + value) : [`<p>${prose(url)}</p>`])
        : undefined;
    });
    expect((await walk(`${site.origin}/archive`)).listed).toHaveLength(1 + 6 + 36 + 216);
  });

  test('folders named alike at every level, which end', async () => {
    const site = await serve(({ url }) =>
      /^\/([ab]\/){0,5}$/.test(url) ? page(`Index of ${url}`, url.length < 11 ? ['a/', 'b/'] : []) : undefined,
    );
    expect((await walk(site.origin)).listed).toHaveLength(63);
  });

  test('nofollow links to pages of a usual form, or that are their own canonical', async () => {
    const nofollow = (href) => `<a rel="nofollow" href="${href}">x</a>`;
    const site = await serve({
      '/': page('Home', ['/p?id=1', ...['/p?id=2', '/q?own=1', '/plain', '/p?id=1&print=1'].map(nofollow)]),
      '/p?id=1': page('One'),
      '/p?id=2': page('Two'),
      '/q?own=1': page('Own', [], '<link rel="canonical" href="/q?own=1">'),
      '/plain': page('Plain'),
      '/p?id=1&print=1': page('Print'),
    });
    const { listed, verdicts } = await walk(site.origin);
    expect(listed).toEqual(['/', '/p?id=1', '/p?id=2', '/plain', '/q?own=1']);
    expect(verdicts['/p?id=1&print=1']).toBe('nofollow');
  });

  test('ids that only look like tokens', async () => {
    const links = range(3).map((number) => `/${word(number)}?doc=${'ab12'.repeat(7)}${number}`);
    const site = await serve({
      '/': page('Home', links),
      ...Object.fromEntries(links.map((link) => [link, page(link)])),
    });
    expect((await walk(site.origin)).listed).toEqual(['/', ...links]);
  });

  test('the entries of a collection that shows them whole, but not the permalinks into a thread', async () => {
    const whole = (title, numbers, folder) =>
      page(title, ['/', ...numbers.map((n) => `<p>${prose(title + n)}</p><p><a href="${folder}/${n}">${n}</a></p>`)]);
    const site = await serve(({ url }) => {
      const [, folder, number] = /^(\/plants|\/thread\/4)(?:\/(\d\d?))?$/.exec(url) ?? [];
      if (!folder) return url === '/' ? page('Home', ['/plants', '/thread/4']) : undefined;
      return number > 40
        ? undefined
        : whole(folder === '/plants' ? 'Plants' : 'Frost', number ? [number] : range(40, 1), folder);
    });
    const entries = range(40, 1).map((number) => `/plants/${number}`);
    expect((await walk(site.origin)).listed.toSorted()).toEqual(['/', '/plants', ...entries, '/thread/4'].toSorted());
  });

  test('pages whose text has the same hash as the whole of another page', () => {
    const index = new ContentIndex(
      () => false,
      () => {},
    );
    const blocksOf = (...texts) => Int32Array.from(texts.flatMap((text) => [0, 0, text, 0, 0]));
    // The signature of a page is one more than the sum of the squares of these.
    index.addBlocks(0, blocksOf(51));
    expect(index.addWhole(1, blocksOf(5, 5))).toBe(NONE);
    expect(index.addWhole(2, blocksOf(3, 11))).toBe(NONE);
    expect(index.addWhole(3, blocksOf(7, 9))).toBe(NONE);
    expect(index.addWhole(4, blocksOf(11, 3))).toBe(2);
  });
});

describe('junk is left out', () => {
  test('diffs with old words that no other page has', async () => {
    const pages = ['/wiki/roses', '/wiki/tulips'];
    const site = await serve(({ url }) => {
      const [path, view] = url.split('?');
      const text = prose(path, 60);
      if (!pages.includes(path)) return url === '/' ? page('Home', pages) : undefined;
      if (!view) return page(path.slice(6), [`<p>${text}</p>`, '?view=log']);
      if (view === 'view=log') return page(path.slice(6), ['?change=812']);
      const lines = [prose(url, 12), `${text.split(' ', 14).join(' ')} perhaps`];
      return page(
        `${path.slice(6)}: changes`,
        lines.map((line) => `<p>${line}</p>`),
      );
    });
    expect((await walk(site.origin)).listed.filter((path) => !path.endsWith('=log'))).toEqual(['/', ...pages]);
  });

  test('a page size that differs from another by a number, and is no further page', async () => {
    const rows = range(8).map((number) => `<p>${prose(number, 8)}</p>`);
    const site = await serve((request) => {
      const size = Number(query(request).size ?? 8);
      if (!/^\/(log\?|$)/.test(request.url)) return undefined;
      return page('Log', [...rows.slice(0, size), ...(size > 2 ? [`/log?size=${size / 2}`] : [])]);
    });
    expect((await walk(site.origin)).listed).toEqual(['/']);
  });

  test("a script's not-found page, though some dead links look like views of the script", async () => {
    const [live, dead] = [range(8).map(word), range(6, 20).map(word)];
    const item = (name) => `/shop.php?item=${name}`;
    const front = (title, links) => page(title, [`<p>${prose(title)}</p>`, ...links]);
    const site = await serve((request) => {
      const { item: name } = query(request);
      if (request.url === '/') return page('Home', [...dead.slice(0, 2).map(item), '/shop.php']);
      if (request.url === '/shop.php') return front('Shop', [...live.map(item), item(dead[2]), '/shop.php?page=2']);
      if (request.url === '/shop.php?page=2') return front('Shop 2', dead.map(item));
      return name && front(live.includes(name) ? name : 'Nicht gefunden', [`<p>${name}</p>`]);
    });
    const { verdicts } = await walk(site.origin);
    expect(dead.map((name) => verdicts[item(name)])).toEqual(dead.map(() => 'soft-404'));
  });

  test('the home page in other languages, though their boxes of links are the first to show some posts', async () => {
    const site = await serve(({ url }) => {
      const footer = `<p>${prose('footer')}</p>`;
      if (url.startsWith('/post/')) return page(url, [`<p>${prose(url)}</p>`, footer]);
      const box = range(3).map((number) => `/post/${prose(url + number, 1)}`);
      return /^\/(\?|$)/.test(url) ? page('Home', ['/?language=de', '/?language=fr', ...box, footer]) : undefined;
    });
    const { listed } = await walk(site.origin);
    expect(listed).toHaveLength(10);
    expect(listed.filter((path) => path.includes('?'))).toEqual([]);
  });

  test('the further pages of a list that is named by a hash, though other URLs with hashes are copies', async () => {
    const hashOf = (number) => createHash('sha1').update(String(number)).digest('hex').slice(0, 10);
    const [list, items] = [`/shelf/${hashOf('shelf')}/`, range(60).map((number) => `/item/${hashOf(number)}/`)];
    const site = await serve(({ url }) => {
      const item = items.find((one) => url.startsWith(one));
      if (item)
        return page(prose(item, 3), [`<p>${prose(item)}</p>`, ...range(3).map((n) => `${item}?skin=${word(n)}`)]);
      const number = url === list ? 1 : Number(/^page\/(\d+)\/$/.exec(url.slice(list.length))?.[1]);
      const pager = range(29, 2).map((other) => `${list}page/${other}/`);
      if (number <= 30) return page('Shelf', [...items.slice(number * 2 - 2, number * 2), ...pager]);
      // Only the list's ninth page links to this item.
      return url === '/' ? page('Home', [...items.toSpliced(16, 1), list]) : undefined;
    });
    expect((await walk(site.origin)).listed).toEqual(expect.arrayContaining(items));
  });
});
