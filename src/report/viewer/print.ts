/** A browser lays out no more rows than this in reasonable time. */
export const MAX_PRINTED_ROWS = 5000;

const listeners: (() => void)[] = [];
let printing = false;

export const isPrinting = (): boolean => printing;

/** Calls `listener` when printing starts and when it ends. Paper has no Next button, so lists must then be whole. */
export function onPrint(listener: () => void): void {
  listeners.push(listener);
}

function setPrinting(now: boolean): void {
  if (now === printing) return;
  printing = now;
  for (const listener of listeners) listener();
}

export function followPrinting(): void {
  const media = matchMedia('print');
  addEventListener('beforeprint', () => setPrinting(true));
  addEventListener('afterprint', () => setPrinting(media.matches));
  media.addEventListener('change', () => setPrinting(media.matches));
  setPrinting(media.matches);
}
