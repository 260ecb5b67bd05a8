const MARKS = /<!(?=--)|-->|<\/?script(?=[\s/>])/gi;

/**
 * Where the end tag of a script whose text begins at `start` stands. Inside `<!--`, an inner `<script>` keeps the next
 * `</script>` from ending it (HTML's "script data double escaped state"), which htmlparser2 does not know.
 */
export function scriptEnd(html: string, start: number): number {
  let state: 'plain' | 'escaped' | 'inner' = 'plain';
  MARKS.lastIndex = start;
  for (let mark = MARKS.exec(html); mark; mark = MARKS.exec(html)) {
    const text = mark[0].toLowerCase();
    if (text === '</script' && state !== 'inner') return mark.index;
    if (text === '-->') state = 'plain';
    else if (text === '</script' || (text === '<!' && state === 'plain')) state = 'escaped';
    else if (text === '<script' && state === 'escaped') state = 'inner';
  }
  return html.length;
}
