import { expect, test } from 'vitest';
import { generateSite } from '../support/generated-site.js';
import { walk } from '../support/run.js';
import { range, serve } from '../support/server.js';

const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);

test.for(range(Number(process.env.PROPERTY_RUNS ?? 16), FIRST_SEED))(
  'generated site %i gives its real pages, little else, and ends',
  async (seed) => {
    const { respond, truthOf, real } = generateSite(seed);
    const site = await serve(respond);
    const { listed, summary } = await walk(site.origin);
    expect(summary.cutShort).toBeNull();
    expect(real.filter((path) => !listed.includes(path))).toEqual([]);
    expect(listed.filter((path) => truthOf(path) === 'junk').slice(2)).toEqual([]);
    expect(site.requests.length).toBeLessThan(3 * real.length + 500);
  },
);
