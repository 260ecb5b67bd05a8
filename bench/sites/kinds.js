import { listen } from './generated.js';
import { seeded, wordsFrom } from './pages.js';

/** Sites that give each feature work. A kind takes a path and the number of pages, and gives a body or `{ movedTo }`. */

const MENU_LINKS = 30;
const DATED = 'Last-Modified: Mon, 01 Jan 2024 00:00:00 GMT\r\n';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const lastNumber = (path) => Number(/(\d+)\D*$/.exec(path)?.[1] ?? 0);
const childrenOf = (number, count) =>
  Array.from({ length: 10 }, (_, index) => number * 10 + index + 1).filter((child) => child < count);
const linksTo = (numbers, pathOf) => numbers.map((number) => `<a href="${pathOf(number)}">Item ${number}</a>`).join('');

/** About 5 kB: a menu that every page has, text of its own, and `extra`. */
function page(number, menuPath, extra) {
  const words = wordsFrom(seeded(number));
  const title = words(3);
  const menu = times(MENU_LINKS, (item) => `<li class="menu"><a href="${menuPath(item)}">Menu ${item}</a></li>`);
  const text = times(8, (part) => `<h2 id="part-${part}">${words(2)}</h2><p>${words(30)}<em>${words(5)}</em></p>`);
  return `<!doctype html><html lang="en"><head><title>${title}</title><link rel="stylesheet" href="/site.css"></head>
<body><nav><ul>${menu}</ul></nav><main><h1>${title}</h1>${text}${extra}</main></body></html>`;
}

export const itemPath = (number) => (number === 0 ? '/' : `/shop/item-${number}/details.html`);

/** Files with fragments and pictures. One page in five has a dead link and a moved one, and every footer has both. */
export function neglected(path, count) {
  const number = lastNumber(path);
  if (path.startsWith('/old/')) return { movedTo: itemPath(number) };
  if (/\.(css|png)$/.test(path)) return number % 50 === 49 ? undefined : 'file';
  if (path !== itemPath(number) || number >= count) return undefined;
  const random = seeded(number);
  const related = times(10, (part) => `<a href="${itemPath(Math.floor(random() * count))}#part-${part}">See</a>`);
  const faults = `<a href="/Shop/item-${number}/details.html">Dead</a><a href="/old/${number}.html">Moved</a>`;
  const footer = '<a href="/gone.html">Terms</a><a href="/old/1.html">Contact</a>';
  const own = `${linksTo(childrenOf(number, count), itemPath)}<img src="/pictures/${number >> 2}.png" alt="">`;
  return page(number, itemPath, related + own + (number % 5 === 4 ? faults : '') + footer);
}

/** No page has a plain link. Each has scripts of its own, and half are named only by a long script or a long select. */
export function scripted(path, count) {
  const pathOf = (number) => (number === 0 ? '/' : `/pages/${number}.htm`);
  const [half, quarter] = [count / 2, count / 4];
  if (path === '/menu.js')
    return `var items = [${times(quarter, (item) => `['Item ${item}', '${pathOf(half + item)}'],\n`)}];`;
  if (path.endsWith('.js'))
    return `function show(n) { location.href = '/pages/' + n + '.htm'; }
${times(1000, (part) => `function part${part}(a, b) { if (a > ${part}) return confirm('Sure?'); return a.concat(b); }\n`)}`;
  const number = lastNumber(path);
  if (path !== pathOf(number) || number >= count) return undefined;
  const buttons = childrenOf(number, half).map((child) => `<button onclick="show('${child}')">Item</button>`);
  const [first, options] = number === 0 ? [half + quarter, quarter] : [0, 100];
  const select = times(options, (option) => `<option value="${pathOf(first + option)}">Item ${option}</option>`);
  const scripts = `<script src="/menu.js"></script><script src="/js/part-${number % 8}.js"></script>
<script>var page = ${number}; function up() { location.href = '${pathOf(number >> 1)}'; }</script>`;
  return page(
    number,
    () => '#',
    `${scripts}${buttons.join('')}<select onchange="location = this.value">${select}</select>`,
  );
}

const topicPath = (number) => (number === 0 ? '/' : `/topic.php?id=${number}`);

/** Query URLs with no dates, so that all text is weighed. */
export function dynamic(path, count, extra = '') {
  const number = lastNumber(path);
  if (path !== topicPath(number) || number >= count) return undefined;
  return page(number, topicPath, linksTo(childrenOf(number, count), topicPath) + extra);
}

/** The same, where every page leads into an endless calendar and to a copy of itself. */
export function trapped(path, count) {
  const number = lastNumber(path);
  const day = (offset) =>
    `<a href="/calendar.php?day=${new Date((number + offset) * 864e5).toISOString().slice(0, 10)}&n=${number + offset}">Day</a>`;
  if (path.startsWith('/calendar.php')) return `<!doctype html><title>Calendar</title>${day(1)}${day(30)}`;
  return dynamic(
    path.replace('print=yes&', ''),
    count,
    `${day(0)}<a href="/topic.php?print=yes&id=${number}">Print</a>`,
  );
}

/** Sends every URL on to another site, one in ten to a page that is not there. */
export const movedTo = (site) => (path) => ({
  movedTo: new URL(lastNumber(path) % 10 === 9 ? `/lost${path}` : path, site),
});

/** Serves a kind of site until the row ends, and returns its URL. */
export function serveKind(kind, count) {
  return listen((head, socket) => {
    const [method, path] = head.split(' ', 2);
    const answer = kind(path, count);
    const body = typeof answer === 'string' ? answer : '';
    const status = answer?.movedTo ? `301 Moved\r\nLocation: ${answer.movedTo}` : body ? '200 OK' : '404 Not Found';
    const type = body.startsWith('<') ? 'text/html' : 'application/octet-stream';
    const headers = `Content-Type: ${type}\r\nContent-Length: ${body.length}\r\n${path.includes('?') ? '' : DATED}`;
    socket.write(`HTTP/1.1 ${status}\r\n${headers}\r\n${method === 'HEAD' ? '' : body}`, 'latin1');
  });
}
