import { combination } from './combination.js';
import { copy } from './copy.js';
import { dated } from './dated.js';
import { details } from './details.js';
import { form } from './form.js';
import { hashed } from './hashed.js';
import { list } from './list.js';
import { pagination } from './pagination.js';
import { print } from './print.js';
import { prose } from './prose.js';
import type { RoleRule } from './rule.js';
import { view } from './view.js';

/** All that can keep a file out. A file that neither decides is content. */
export const FILE_RULES: readonly RoleRule[] = [print, copy];

/** The first rule with an answer decides. A page that none decides is thin. */
export const ROLE_RULES: readonly RoleRule[] = [
  form,
  print,
  prose,
  copy,
  pagination,
  combination,
  view,
  dated,
  details,
  hashed,
  list,
];
