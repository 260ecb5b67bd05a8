import { type SubmitOptions, submit } from '../api/submit.js';
import { flagOf, settle } from '../options/settings.js';
import { SUBMIT_OPTIONS } from '../options/submit-table.js';
import { counted } from '../words.js';
import type { Context } from './crawl-command.js';
import { EXIT } from './exit.js';
import { type Flags, fromEnvironment } from './flags.js';

export async function runSubmit(
  sitemap: string | undefined,
  { json, ...flags }: Flags,
  { terminal, signal }: Context,
): Promise<number> {
  const given = { ...fromEnvironment(SUBMIT_OPTIONS), ...flags };
  const { dryRun } = settle(SUBMIT_OPTIONS, given, flagOf);
  const result = await submit(sitemap, {
    ...(given as SubmitOptions),
    signal,
    onNotice: (message) => terminal.say([message]),
  });
  const { urls, accepted, batches, endpoint, keyUrl, newKeyFile, list } = result;
  if (json) terminal.json(result);
  if (newKeyFile) {
    const where = keyUrl ? `Publish it as ${keyUrl}` : 'Publish it in the site’s root';
    terminal.warn([
      `Made the key file ${newKeyFile}. Nothing was sent, as the engines must find it first.`,
      `${where}, then run this again.`,
    ]);
    return EXIT.failed;
  }
  if (dryRun) {
    if (!json) terminal.print(list);
    terminal.say([
      `Would send ${counted(urls, 'URL')} to ${endpoint} in ${counted(batches.length, 'batch', 'batches')}. Nothing was sent.`,
    ]);
    return EXIT.ok;
  }
  terminal.say(batches.map((batch) => `${counted(batch.urls, 'URL')}: status ${batch.status}. ${batch.explanation}`));
  terminal.say([
    urls ? `${endpoint} accepted ${accepted} of ${counted(urls, 'URL')}.` : 'Nothing has changed, so nothing was sent.',
  ]);
  return accepted === urls ? EXIT.ok : EXIT.failed;
}
