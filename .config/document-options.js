// Copies each option's help into the type declarations, where editors show it. So it is written only once.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, tableOf } from '../dist/flag-tables.js';

const TABLES = {
  'options/table': tableOf(),
  'api/site': tableOf(),
  'api/check': tableOf('check'),
  'options/submit-table': tableOf('submit'),
};

function commentFor(option) {
  // The library reads no environment variable.
  const help = describe({ ...option, env: undefined }).replace(/--([a-z-]+)/g, (_, flag) => `\`${camelCase(flag)}\``);
  return `/** ${help.charAt(0).toUpperCase()}${help.slice(1).replaceAll('*/', '*\\/')}. */`;
}

const camelCase = (flag) => flag.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());

for (const [module, table] of Object.entries(TABLES)) {
  const path = `dist/types/${module}.d.ts`;
  const documented = readFileSync(path, 'utf8').replace(/^( +)(\w+): \{$/gm, (line, indent, name) =>
    Object.hasOwn(table, name) ? `${indent}${commentFor(table[name])}\n${line}` : line,
  );
  writeFileSync(path, documented);
}
rmSync('dist/flag-tables.js');
