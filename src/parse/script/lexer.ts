import { HOLE } from './templates.js';

/** Splits JavaScript into tokens. It never fails, since old scripts are often wrong and need only be read roughly. */

export interface Token {
  type: 'string' | 'name' | 'number' | 'regex' | 'mark';
  /** A string's value, a name with the properties that follow it (`top.location.href`), or an operator. */
  text: string;
}

// Each closing mark is optional, so that no text is read twice.
const TOKEN = new RegExp(
  [
    /(\s+|(?:\/\/|<!--).*|\/\*[\s\S]*?(?:\*\/|$))/,
    /(\.?[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*)/,
    /"((?:[^"\\\n]|\\\r?[\s\S])*)"?|'((?:[^'\\\n]|\\\r?[\s\S])*)'?|`((?:[^`\\]|\\[\s\S])*)`?/,
    /(\d[\w.]*)/,
    /[=!]==?|=>|[-+<>]=|\+\+|&&|\|\||[\s\S]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
);
const REGEX_REST = /(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*\/?[a-z]*/y;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|(\r\n|[\s\S]))/g;

function unquoted(literal: string): string {
  if (!literal.includes('\\')) return literal;
  return literal.replace(ESCAPE, (_, byte, unit, other) => {
    if (other === undefined) return String.fromCharCode(Number.parseInt(byte ?? unit, 16));
    return 'nrt'.includes(other) ? ' ' : other.replace(/[\r\n]/g, '');
  });
}

/** A slash after a value divides, and any other starts a regular expression. */
const endsValue = ({ type, text }: Token): boolean =>
  type === 'mark' ? text === ')' || text === ']' || text === '++' : text !== 'return';

export function tokensOf(code: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < code.length; ) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(code) as RegExpExecArray;
    at = TOKEN.lastIndex;
    if (match[1] !== undefined) continue;
    const text = match[0];
    const literal = match[3] ?? match[4] ?? match[5]?.replace(/\$\{[^}]*\}?/g, HOLE);
    if (match[2] !== undefined) tokens.push({ type: 'name', text });
    else if (literal !== undefined) tokens.push({ type: 'string', text: unquoted(literal) });
    else if (match[6] !== undefined) tokens.push({ type: 'number', text });
    else if (text !== '/' || (tokens.length > 0 && endsValue(tokens.at(-1) as Token)))
      tokens.push({ type: 'mark', text });
    else {
      REGEX_REST.lastIndex = at;
      at += REGEX_REST.exec(code)?.[0].length ?? 0;
      tokens.push({ type: 'regex', text });
    }
  }
  return tokens;
}
