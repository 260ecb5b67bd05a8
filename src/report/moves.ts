import { escapeUTF8 as text } from 'entities/escape';
import { byProblem, describeMove, MOVE_PROBLEMS, type MoveResult } from '../analyse/move-record.js';
import { replaceFile } from '../sitemap/files.js';
import { counted } from '../words.js';
import { csvHeader, csvRow } from './csv.js';
import { batched, jsonLines } from './lines.js';
import { formatOf } from './write.js';

const STYLE = `:root{color-scheme:light dark}
body{max-width:80rem;margin:0 auto;padding:1rem 1.5rem 3rem;font:1rem/1.5 system-ui,sans-serif}
table{width:100%;border-collapse:collapse;table-layout:fixed;overflow-wrap:anywhere}
th,td{padding:.3rem 1rem .3rem 0;border-bottom:1px solid #8886;text-align:left;vertical-align:top}`;

const COLUMNS = ['url', 'finalUrl', 'statuses', 'severity', 'problems', 'detail'];

function* csvLines({ moves }: MoveResult): Generator<string> {
  yield csvHeader(COLUMNS);
  for (const { url, finalUrl, redirects, problems } of moves) {
    const statuses = redirects.map(({ status }) => status).join(' ');
    const detail = problems.map(({ message }) => message).join(' | ');
    yield csvRow([url, finalUrl, statuses, problems[0]?.severity ?? '', problems.map(({ code }) => code), detail]);
  }
}

function* htmlLines(result: MoveResult): Generator<string> {
  const title = `Move to ${text(result.site)}`;
  yield `<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="robots" content="noindex">
<meta name="viewport" content="width=device-width, initial-scale=1">\n<title>${title}</title>\n<style>${STYLE}</style>
<main>\n<h1>${title}</h1>\n<p>${text(describeMove(result))}.</p>\n`;
  for (const [code, found] of byProblem(result.moves)) {
    const { severity, remedy } = MOVE_PROBLEMS[code];
    yield `<h2>${code}: ${counted(found.length, severity)}</h2>\n<p>${text(remedy)}</p>\n`;
    yield '<table>\n<tr><th scope="col">Old URL</th><th scope="col">What happens</th></tr>\n';
    for (const { url, message } of found)
      yield `<tr><td><a href="${text(url)}" rel="noreferrer">${text(url)}</a></td><td>${text(message)}</td></tr>\n`;
    yield '</table>\n';
  }
  yield '</main>\n</html>\n';
}

const FORMATS = new Map<string, (result: MoveResult) => Iterable<string>>([
  ['.html', htmlLines],
  ['.csv', csvLines],
  ['.jsonl', ({ moves }) => jsonLines(moves)],
]);

export const writeMoveReport = (path: string, result: MoveResult): Promise<void> =>
  replaceFile(path, batched(formatOf(path, FORMATS)(result)));
