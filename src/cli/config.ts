import { readFile } from 'node:fs/promises';
import { fileError, SitewalkError } from '../errors.js';
import { settle } from '../options/settings.js';
import type { Table } from '../options/table.js';
import { several, text } from '../options/values.js';
import { decode } from '../parse/decode.js';

/** The parser's own message quotes the file, which may hold a password. */
function syntaxProblem(json: string, { message }: Error): string {
  const position = /at position (\d+)/.exec(message)?.[1];
  const where = position === undefined ? '' : ` near line ${json.slice(0, Number(position)).split('\n').length}`;
  return `is not valid JSON${where}; use double quotes, and no comments or trailing commas`;
}

/** Reads a JSON file of options, and checks it as flags are checked. It may also name the `url`, or several. */
export async function readConfig(path: string, table: Table): Promise<Record<string, unknown>> {
  const json = decode(await readFile(path).catch((error) => Promise.reject(fileError('read', path, error))));
  let config: unknown;
  try {
    config = JSON.parse(json);
  } catch (error) {
    throw new SitewalkError('usage', `${path} ${syntaxProblem(json, error as Error)}.`);
  }
  if (typeof config !== 'object' || config === null || Array.isArray(config)) {
    throw new SitewalkError('usage', `${path} must hold one JSON object, such as { "concurrency": 4 }.`);
  }
  settle(
    { ...table, url: { kind: several(text('a URL or a folder')), help: '' } },
    config,
    (name) => `"${name}" in ${path}`,
  );
  return Object.fromEntries(Object.entries(config).filter(([, value]) => value !== null));
}
