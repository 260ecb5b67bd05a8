/** Three significant digits, but every digit of a whole number. */
export const figure = (value) =>
  value.toLocaleString('en', Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export function printTable(title, head, rows) {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`${title ? `### ${title}\n\n` : ''}${lines.join('\n')}\n`);
}

export const atLeast = (bound) => ({ words: 'at least', bound, isMet: (value) => value >= bound });
export const atMost = (bound) => ({ words: 'at most', bound, isMet: (value) => value <= bound });
export const under = (bound) => ({ words: 'under', bound, isMet: (value) => value < bound });

/** A line of `printScores`. `isFloor` says that the true value is higher. */
export function score(label, value, unit, target, isFloor = false) {
  const result = `${isFloor ? 'over ' : ''}${figure(value)}${unit}`;
  if (!target) return [label, result, '', ''];
  const verdict = target.isMet(value) ? 'yes' : isFloor ? 'unknown' : '**no**';
  return [label, result, `${target.words} ${figure(target.bound)}${unit}`, verdict];
}

export const speedScore = (ours, peer, target) =>
  score(`Speed of ${ours.name} against ${peer.name}`, peer.seconds / ours.seconds, '×', target, peer.killed);

export const memoryScore = (ours, peer, target) =>
  score(`Memory of ${ours.name} against ${peer.name}`, ours.peakMB / peer.peakMB, '×', target);

export const printScores = (scores) => printTable('', ['Measure', 'Result', 'Target', 'Met'], scores);

const cell = (value, unit = '') => (Number.isNaN(value) ? '' : figure(value) + unit);

/** Prints what `race` returned. */
export function printResults(title, results) {
  const hasTraffic = results.some(({ requests }) => requests > 0);
  const head = ['Command', 'Runs', 'Wall', 'CPU', 'Peak memory', ...(hasTraffic ? ['Requests', 'Served'] : [])];
  const rows = results.map(({ name, runs, killed, seconds, cpuSeconds, peakMB, requests, bytes }) => [
    name,
    runs,
    (killed ? 'over ' : '') + cell(seconds, ' s'),
    cell(cpuSeconds, ' s'),
    cell(peakMB, ' MB'),
    ...(hasTraffic ? [cell(requests), cell(bytes / 1e6, ' MB')] : []),
  ]);
  printTable(title, head, rows);
}
