import { isRandom } from './tokens.js';
import { isId, type Sign, type Strength, type UrlParts } from './url-parts.js';
import {
  fold,
  isCart,
  isHelpFolder,
  isManualFolder,
  isObject,
  isPlainVerb,
  isSession,
  isTitleFolder,
  type Verb,
  verbOf,
  verbsIn,
} from './vocabulary.js';

const MAX_LOGIN_DEPTH = 3;

/** True after /2019/11. A year alone may also be an id, as in /posts/2019. */
function followsDate(folders: string[]): boolean {
  const path = `/${folders.join('/')}`;
  return /\/(?:19|20)\d\d(?:\/\d\d){1,2}$/.test(path) || (/\/(?:19|20)\d\d$/.test(path) && !isObject(folders.at(-2)));
}

/** True where a site puts the subject of a page: in a manual, after /tag/ or after a date. */
export const isSubject = (folders: string[]): boolean =>
  folders.some(isHelpFolder) || isTitleFolder(folders.at(-1)) || followsDate(folders);

/** Judges a verb that has an id before it, after it or in the query. */
function besideId({ kind, object }: Verb, folders: string[], hasCredentials: boolean): Strength | undefined {
  if (followsDate(folders)) return undefined;
  if (folders.some(isManualFolder)) return hasCredentials && isPlainVerb(kind) ? 'likely' : undefined;
  // This is a page of a tag, such as /tag/reset/2.
  if (isTitleFolder(folders.at(-1)) && kind === 'ambiguous') return undefined;
  const owner = folders.findLast((folder) => !isId(folder)) ?? '';
  // In /topic/731/delete-account the object is not what the id names, so the words are probably a title.
  if (object && isId(folders.at(-1)) && isTitleFolder(owner) && !fold(owner).startsWith(object)) return 'weak';
  return kind !== 'ambiguous' || object || isObject(owner) ? 'likely' : 'weak';
}

function verbStrength(verb: Verb, url: UrlParts, index: number, hasCredentials: boolean): Strength | undefined {
  const { kind } = verb;
  const folders = url.segments.slice(0, index);
  const [word, next, afterNext] = url.segments.slice(index);
  const isLast = next === undefined;
  const isManual = folders.some(isManualFolder);
  if (isLast && url.isScript && url.parameters.length > 0 && kind !== 'ambiguous') return 'certain';
  if (!isManual && folders.slice(-2).some(isCart) && !isSession(kind) && !url.isStatic) return 'certain';
  const isIdNext =
    isId(next) ||
    isRandom(next ?? '', 20) ||
    (isId(afterNext) && (next === 'id' || (isObject(next) && next !== 'page')));
  if (isId(folders.at(-1)) || isIdNext || (isLast && url.hasId)) return besideId(verb, folders, hasCredentials);
  // An application may be mounted at /wiki or /help, and a logout there would spoil the rest of the crawl.
  if (isSubject(folders)) return kind === 'logout' && hasCredentials ? 'certain' : undefined;
  if (kind === 'logout' && (isLast || !url.isStatic)) return 'certain';
  // Applications mark their own routes with an underscore, to keep them apart from the names of files.
  if (word.startsWith('_') && !isLast && kind !== 'ambiguous') return 'certain';
  if (url.isStatic) return undefined;
  // A login page lies near the root. A deeper one is a subject, and is harmless to request if it is not.
  if (kind === 'login') return isLast && index <= MAX_LOGIN_DEPTH ? 'certain' : undefined;
  if (!isPlainVerb(kind)) return 'weak';
  const hasTarget = isObject(folders.at(-1)) || (isLast && (index > 1 || url.isScript || url.parameters.length > 0));
  return kind === 'cart' || hasTarget ? 'likely' : 'weak';
}

/** True for the name of a handler, such as `forum_delete.php` or `wikiedit`, that is given something to act on. */
function isHandler({ segments, isScript, isStatic, parameters }: UrlParts, index: number): boolean {
  const [word, next] = segments.slice(index);
  // Words joined by hyphens are a title, unless they name a script.
  if (isStatic || (word.includes('-') && !(isScript && next === undefined))) return false;
  const isInSubject = isSubject(segments.slice(0, index));
  // Logging out needs nothing to act on.
  if (next === undefined && !isInSubject && verbOf(word.split(/[-_]/).at(-1) ?? '')?.kind === 'logout') return true;
  if (next === undefined ? parameters.length === 0 : !isId(next)) return false;
  if (!isScript && isInSubject) return false;
  return verbsIn(word).some(isPlainVerb) || /^[a-z]+(?:delete|(?<!cr)edit)$/.test(word);
}

export function pathSigns(url: UrlParts, hasCredentials: boolean): Sign[] {
  return url.segments.flatMap((word, index) => {
    const verb = verbOf(word);
    const strength = verb ? verbStrength(verb, url, index, hasCredentials) : isHandler(url, index) && 'likely';
    if (!strength) return [];
    const isScript = url.isScript && index === url.segments.length - 1;
    return { strength, word, evidence: isScript ? `its script is ${url.file}` : `its path has the command ${word}` };
  });
}
