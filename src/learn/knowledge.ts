import type { Policy } from '../rules/policy.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { Budget } from './budget.js';
import type { Classifier } from './classifier.js';
import type { Experiments, Records } from './experiments.js';
import type { Hashes } from './hashes.js';
import type { Noise } from './noise.js';
import type { Revisits } from './revisits.js';
import type { TemplateTable } from './template-table.js';

/** All that a walk knows of its site, and its means of finding out more. */
export interface Knowledge {
  graph: LinkGraph;
  policy: Policy;
  source: Records;
  classifier: Classifier;
  templates: TemplateTable;
  hashes: Hashes;
  budget: Budget;
  noise: Noise;
  experiments: Experiments;
  revisits: Revisits;
}
