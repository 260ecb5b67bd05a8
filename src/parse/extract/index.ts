import { anchor } from './anchor.js';
import { frame } from './frame.js';
import type { LinkExtractor } from './link.js';
import { pager } from './pager.js';

export const EXTRACTORS: readonly LinkExtractor[] = [anchor, frame, pager];
