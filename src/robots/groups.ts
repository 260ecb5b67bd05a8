export const MAX_ROBOTS_BYTES = 500 * 1024;

export interface RobotsRule {
  allow: boolean;
  pattern: string;
  line: number;
}

/** What a robots.txt says to one robot. */
export interface RobotsGroup {
  rules: RobotsRule[];
  crawlDelay?: number;
}

/** With the misspellings and the missing colon that Google forgives: whoever wrote them meant the rule. */
const LINE = /^\s*(user[ -]?agent|allow|diss?allow|diss?alow|diasllow|disallaw|crawl-delay|site-?map)(?:\s*:|\s)(.*)/i;

/**
 * Picks out the group for the first of `tokens` that has one, as RFC 9309 section 2.2.1 says.
 * robots-parser ends a group at any other line, overlooks a group with no rules, and copies each rule for each agent.
 */
export function readGroups(text: string, tokens: readonly string[]): RobotsGroup & { sitemaps: string[] } {
  const groups = new Map<string, RobotsGroup>();
  const sitemaps = new Set<string>();
  const addressed = new Set<RobotsGroup>();
  let inRules = false;
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    const [, name = '', rest = ''] = LINE.exec(line.split('#', 1)[0] ?? '') ?? [];
    const field = name.toLowerCase();
    const value = rest.trim();
    if (field.startsWith('user')) {
      if (inRules) addressed.clear();
      inRules = false;
      const token = /^(\*(?=\s|$)|[\w-]*)/.exec(value)?.[0].toLowerCase() ?? '';
      if (!tokens.includes(token)) continue;
      const group = groups.get(token) ?? { rules: [] };
      groups.set(token, group);
      addressed.add(group);
    } else if (field.startsWith('site')) {
      if (value) sitemaps.add(value);
    } else if (field === 'crawl-delay') {
      for (const group of addressed) group.crawlDelay ??= Number.parseFloat(value);
    } else if (field) {
      inRules = true;
      if (value)
        for (const { rules } of addressed) rules.push({ allow: field === 'allow', pattern: value, line: index + 1 });
    }
  }
  const own = tokens.map((token) => groups.get(token)).find(Boolean);
  return { rules: [], ...own, sitemaps: [...sitemaps] };
}
