import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const TOPICS = `anchor ballast bilge boom bowline cabin capstan cleat compass deck galley halyard hatch helm hull
  jib keel lantern mast mooring oar pennant rigging rudder sextant spinnaker stern tiller transom winch`.split(/\s+/);

export const FILES = ['README', 'Makefile', 'src/boat.c', 'src/tide.c', 'src/chart/depth.c', 'doc/manual.txt'];

export const write = (path, text) => {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, text);
};

/** Edits the files in a checkout, and calls `commit` once for each topic. The first commit has every file. */
export function makeHistory(checkout, topics, commit) {
  for (const [index, topic] of topics.entries()) {
    const changed = index === 0 ? FILES : [FILES[index % FILES.length]];
    for (const file of changed) write(join(checkout, file), `What ${file} has to say of the ${topic}.\n`);
    const date = new Date(Date.UTC(2020, 0, 2 + 7 * index)).toISOString().slice(0, 10);
    commit(`Describe the ${topic}`, date);
  }
}
