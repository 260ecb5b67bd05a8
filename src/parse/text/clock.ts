/** Longer markup than this holds a sentence, and no clock. */
const MAX_CLOCK_LENGTH = 200;
const MAX_WORDS = 10;
const TIME = /\b\d\d?:\d\d(?::\d\d)?/g;
/** Words that speak of the present, in the main languages of the web. */
const PRESENT =
  /\b(?:ago|today|now|heute|vor|aujourd|il y a|hoy|hace|hoje|oggi|vandaag|geleden)\b|назад|сегодня|今日|今天|前/i;
const DAY_MS = 86_400_000;

/** It may be yesterday or tomorrow where the server stands. */
function showsToday(text: string): boolean {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  return [-DAY_MS, 0, DAY_MS].some((offset) => {
    const day = new Date(Date.now() + offset);
    return numbers.includes(day.getUTCFullYear()) && numbers.includes(day.getUTCDate());
  });
}

/** Whether a short block may tell the time, the date or an age. Two times are opening hours. */
export function mayBeClock(html: string): boolean {
  if (html.length > MAX_CLOCK_LENGTH) return false;
  const text = html.replace(/<[^>]*>/g, ' ').trim();
  if (text.split(/\s+/).length > MAX_WORDS) return false;
  const times = text.match(TIME)?.length ?? 0;
  return (
    times === 1 ||
    (times === 0 && ((PRESENT.test(text) && !/\p{Sc}|%|\d[.,]\d\d\b(?!\.)/u.test(text)) || showsToday(text)))
  );
}
