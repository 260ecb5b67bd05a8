import { pathSigns } from './path-signs.js';
import { isId, partsOf, type Sign, type Strength, type UrlParts } from './url-parts.js';
import { isCart, isCommandName, isHelpFolder, isPlainVerb, isSession, verbOf, verbsIn } from './vocabulary.js';

const ACTION_PARAMETER = /^(?:ve|fuse|sub|\w+[-_])?action$/i;
/** A front controller takes a page's name, or a whole path, in one of these. */
const ROUTE_PARAMETER = /^(?:page|main_page|route|r|q|p|view|module|controller)$/i;
/** The value of these is a subject, or the place that the visitor came from, whatever the word. */
const SUBJECT_PARAMETER = /^(?:title|name|tag|topic|word|term|q|s|query|search|keywords?|slug|id|ref|from|source)$/i;

/** Judges a parameter whose name is the verb, as in `?add-to-cart=12`. */
function nameStrength(name: string, value: string): Strength | undefined {
  if (/^(?:0|false|no)$/.test(value)) return undefined;
  if (/^reply[-_]?to(?:com)?$/i.test(name)) return 'certain';
  const kind = verbOf(name.replace(/id$/i, ''))?.kind;
  // With a value such as bob, `login` names a user whose page this is.
  if (kind === 'login') return /^(?:1|true|yes)?$/.test(value) ? 'certain' : undefined;
  if (isPlainVerb(kind) || (kind === 'change' && isId(value))) return 'certain';
  return kind && isId(value) ? 'weak' : undefined;
}

/** Judges a parameter whose value is a command, as in `?action=delete`. */
function commandStrength(name: string, value: string, url: UrlParts, hasCredentials: boolean): Strength | undefined {
  const kinds = verbsIn(value);
  if (kinds.length === 0) return undefined;
  const hasTarget = url.parameters.length > 1 || url.segments.some(isId);
  // A help page that is given only a command explains that command.
  if (!hasTarget && isHelpFolder(url.segments.at(-1)) && !(hasCredentials && kinds.includes('logout')))
    return undefined;
  if (kinds.some(isSession) || isCart(url.segments.at(-1))) return 'certain';
  if (kinds.some((kind) => kind !== 'ambiguous')) return hasTarget ? 'certain' : 'likely';
  // A mode often chooses what a search shows, as in mode=buy.
  return url.hasId && name !== 'mode' && verbOf(value) ? 'certain' : 'weak';
}

function valueStrength(name: string, value: string, url: UrlParts, hasCredentials: boolean): Strength | undefined {
  if (ACTION_PARAMETER.test(name) || isCommandName(name)) return commandStrength(name, value, url, hasCredentials);
  // A search takes its words in `q` too.
  const isRoute = ROUTE_PARAMETER.test(name) && !(name === 'q' && !/^(?:index\.php)?$/.test(url.file));
  if (isRoute && value.includes('/')) {
    const signs = pathSigns({ ...partsOf(value), hasId: url.hasId }, hasCredentials);
    return signs.some(({ strength }) => strength !== 'weak') ? 'certain' : signs[0]?.strength;
  }
  const kind = verbOf(value)?.kind;
  if (isRoute && isSession(kind)) return 'certain';
  if (!isPlainVerb(kind) || kind === 'login' || SUBJECT_PARAMETER.test(name)) return undefined;
  return url.hasId || kind === 'logout' ? 'certain' : 'weak';
}

export function querySigns(url: UrlParts, hasCredentials: boolean): Sign[] {
  return url.parameters.flatMap(([name, value]) => {
    const strength = nameStrength(name, value) ?? valueStrength(name, value, url, hasCredentials);
    return strength ? { strength, word: value, evidence: `it has the parameter ${name}${value && `=${value}`}` } : [];
  });
}
