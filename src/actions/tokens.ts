import type { UrlParts } from './url-parts.js';

/** Every name of a CSRF token holds one of these. */
export const TOKEN_HINT = '[cx]srf|nonce|token|sesskey|sectok|form_?key|formhash|post_key|auth=';

const TOKEN_NAME =
  /[cx]srf|(?:^|[-_]|wp)nonce$|^(?:_|_xf|authenticity_|security|form_?|_*request(?:verification)?)token$|^(?:sesskey|sectok|form_?key|formhash|my_post_key)$/i;

/** True for random characters, as opposed to words, a number, or a `0x` address on a blockchain. */
export const isRandom = (text: string, minLength: number): boolean =>
  text.length >= minLength &&
  /^(?!0x)[\w +/=.:-]+$/.test(text) &&
  /^(?=.*\d)(?=.*[a-f])[\da-f-]+$|\d[a-zA-Z]+\d|[A-Z][a-z]?[A-Z][a-z]?[A-Z].*[a-z]|[a-z][A-Z]+\d/.test(text);

/** A site puts a CSRF token only in a link that changes something. This returns the token's name. */
export function tokenName({ segments, parameters }: UrlParts): string | undefined {
  const inQuery = parameters.find(
    ([name, value]) => TOKEN_NAME.test(name) || ((name === 'token' || name === 'auth') && isRandom(value, 20)),
  );
  // Joomla makes the token the parameter's name.
  if (parameters.some(([name, value]) => value === '1' && /^[\da-f]{32}$/.test(name))) return 'as a parameter’s name';
  // In a path the name may be an article's subject, so a random value must follow it.
  const pieces = segments.flatMap((segment) => segment.split(/[;:=]/));
  return inQuery?.[0] ?? pieces.find((name, index) => TOKEN_NAME.test(name) && isRandom(pieces[index + 1] ?? '', 8));
}
