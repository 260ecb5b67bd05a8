export type Child = Node | string | null | false;
type Attributes = Record<string, string>;

export const present = (children: Child[]): (Node | string)[] =>
  children.filter((child) => child !== null && child !== false);

/** Strings become text nodes. Nothing in the viewer parses HTML, so a site's text cannot become markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...present(children));
  return node;
}

export const box = (className: string, ...children: Child[]): HTMLElement =>
  element('div', { class: className }, ...children);

export const soft = (...children: Child[]): HTMLElement => element('span', { class: 'soft' }, ...children);

/** A site's own words, whose writing direction must not leak into ours. */
export const quoted = (text: string): HTMLElement => element('bdi', {}, text);

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const node = element('button', { type: 'button', class: className }, ...children);
  node.addEventListener('click', onClick);
  return node;
}

export const list = (className: string, items: Child[]): HTMLElement =>
  element('ul', { class: className }, ...present(items).map((item) => element('li', {}, item)));
