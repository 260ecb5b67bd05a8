export type Child = Node | string | null | false;
type Attributes = Record<string, string>;

export const withoutBlanks = (children: Child[]): (Node | string)[] =>
  children.filter((child) => child !== null && child !== false);

/** Strings become text nodes. Nothing in the viewer parses HTML, so a site's text cannot become markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...withoutBlanks(children));
  return node;
}

export const box = (className: string, ...children: Child[]): HTMLElement =>
  element('div', { class: className }, ...children);

export const muted = (...children: Child[]): HTMLElement => element('span', { class: 'muted' }, ...children);

/** Isolates text from the site, so that its writing direction cannot reorder the text around it. */
export const isolated = (text: string): HTMLElement => element('bdi', {}, text);

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const node = element('button', { type: 'button', class: className }, ...children);
  node.addEventListener('click', onClick);
  return node;
}

export const list = (className: string, items: Child[]): HTMLElement =>
  element('ul', { class: className }, ...withoutBlanks(items).map((item) => element('li', {}, item)));

/** Named values. Those that are empty are left out. */
export function factList(facts: Record<string, Child>): HTMLElement {
  const rows = Object.entries(facts).flatMap(([name, value]) =>
    value ? [element('dt', {}, name), element('dd', {}, value)] : [],
  );
  return element('dl', { class: 'facts' }, ...rows);
}
