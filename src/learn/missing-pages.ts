import { BlockCursor, type Blocks } from '../parse/text/blocks.js';
import { type FetchRecord, linkId, type UrlId } from '../store/fetch-record.js';
import type { UrlKey } from '../url/key.js';
import type { Experiments } from './experiments.js';
import type { Noise } from './noise.js';

/** What a server sends with status 200 for a URL that was invented. */
export interface MissingPage {
  blocks: Blocks;
  links: Set<UrlId>;
  /** Where the invented URL redirects to, if it does. */
  landing: UrlKey | undefined;
}

/** Asks for an invented URL and, if that answers with a page, for a second one to see what varies between them. */
export async function probeMissingPage(
  invent: (variant: 0 | 1) => UrlKey,
  experiments: Experiments,
  noise: Noise,
): Promise<MissingPage | undefined> {
  const first = await experiments.follow(invent(0));
  const blocks = first?.record.blocks;
  if (!blocks) return undefined;
  // Asking for the same one again tells a reference number from text that the server makes up for each URL.
  const again = (await experiments.follow(invent(0)))?.record.blocks;
  if (again) noise.learn(blocks, again);
  const other = (await experiments.follow(invent(1)))?.record.blocks;
  if (other && !noise.areAlike(blocks, other)) return undefined;
  const links = new Set(Array.from(first.record.links, linkId));
  return { blocks, links, landing: first.key === invent(0) ? undefined : first.key };
}

function hasGist(blocks: Blocks): boolean {
  for (const block = new BlockCursor(blocks); block.next(); ) if (block.gist !== 0) return true;
  return false;
}

/** Relative links lead elsewhere from every URL, so a page differs only if it has more links. */
export function isLike(missing: MissingPage, { blocks, links }: FetchRecord, noise: Noise): boolean {
  if (blocks === undefined || links.length > missing.links.size + noise.links + 1) return false;
  // A landing page that only says its own name is not like every other page that does.
  if (missing.landing !== undefined && !hasGist(missing.blocks)) return String(blocks) === String(missing.blocks);
  return noise.areAlike(missing.blocks, blocks);
}
