import { distance } from 'fastest-levenshtein';

const COMMON_SCHEMES = ['http', 'https', 'mailto'];
/** `http` or `https` with letters lost, doubled or swapped. */
const JUMBLED_HTTP = /^(?=.*t)(?=.*[hp])[htps]{2,}$/;
/** A host and its port read as a scheme and a path. */
const HOST_AND_PORT = /^(?:localhost|[\w-]+(?:\.[\w-]+)+):\d+(?:[/?]|$)/i;

/** Why a link can work for no visitor, if its scheme shows that. Other schemes may belong to some program. */
export function schemeFault(href: string): string | undefined {
  const scheme = /^([a-z][a-z\d+.-]*):/i.exec(href)?.[1]?.toLowerCase();
  if (scheme === undefined || COMMON_SCHEMES.includes(scheme)) return undefined;
  if (scheme === 'file' || /^[a-z]:[\\/]/i.test(href)) return 'it names a file on its author’s computer';
  if (HOST_AND_PORT.test(href)) return 'it lacks http:// or https://';
  const isTypo = JUMBLED_HTTP.test(scheme) || COMMON_SCHEMES.some((common) => distance(scheme, common) === 1);
  return isTypo ? `its scheme, ${scheme}:, is mistyped` : undefined;
}
