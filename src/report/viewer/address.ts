/**
 * What the reader has chosen lives in the address, as `#section?name=value`, so that a sent link, a reload and Back all
 * show the same. Controls only change the address, and the page follows it.
 */

export type Choices = Record<string, string | null>;

const listeners: (() => void)[] = [];
let shownSection: string | undefined;

function current(): { section: string; choices: URLSearchParams } {
  const [, section = '', query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { section, choices: new URLSearchParams(query) };
}

export const chosen = (name: string): string => current().choices.get(name) ?? '';

/** Null, or an empty value, takes a choice out. */
export function addressWith(changes: Choices, section = current().section): string {
  const { choices } = current();
  for (const [name, value] of Object.entries(changes)) {
    if (value) choices.set(name, value);
    else choices.delete(name);
  }
  const query = String(choices).replaceAll('%2F', '/');
  return `#${section}${query && `?${query}`}`;
}

const scrollTo = (section: string): void => document.getElementById(section)?.scrollIntoView();

function refresh(): void {
  for (const listener of listeners) listener();
  shownSection = current().section;
}

/** Changes the address without moving the page. With `replaces`, Back skips the step before, as for each typed letter. */
export function choose(section: string, changes: Choices, { replaces = false } = {}): void {
  const address = addressWith(changes, section);
  if (address !== location.hash) history[replaces ? 'replaceState' : 'pushState'](null, '', address);
  refresh();
}

/** The same, and then shows the section. */
export function goTo(section: string, changes: Choices = {}): void {
  choose(section, changes);
  document.getElementById(section)?.focus({ preventScroll: true });
  scrollTo(section);
}

/** Calls `listener` at the start, and whenever one of these choices changes. */
export function onChoice(names: string[], listener: () => void): void {
  let last: string | undefined;
  listeners.push(() => {
    const now = JSON.stringify(names.map(chosen));
    if (now !== last) listener();
    last = now;
  });
}

/** Call it once the sections are in the document. */
export function followAddress(): void {
  const arrive = (): void => {
    const { section } = current();
    const hasMoved = section !== shownSection;
    refresh();
    if (hasMoved) scrollTo(section);
  };
  addEventListener('hashchange', arrive);
  arrive();
}
