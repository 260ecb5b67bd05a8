import { createHash } from 'node:crypto';
import { page } from '../support/server.js';

/** A page with a paragraph that no other name gives. */
export function article(name: string, markup = '', head = ''): string {
  const letters = createHash('shake256', { outputLength: 150 }).update(name).digest('hex');
  const words = letters.replace(/\d/g, (digit) => 'ghijklmnop'[Number(digit)]).match(/.{6}/g) ?? [];
  return page(words[0], [`<p>${words.join(' ')}.</p>${markup}`], head);
}

export const code = (text: string): string => `<script>${text}</script>`;

export const javascript = (body: string, headers = {}) => ({
  headers: { 'content-type': 'text/javascript', ...headers },
  body,
});
