import { OPTION_GROUPS, type Option } from './table.js';
import { text, yesOrNo } from './values.js';

const { timeout, userAgent, proxy, resolve, insecure } = OPTION_GROUPS.Requests;
const url = text('a URL');

export const SUBMIT_OPTIONS = {
  state: {
    kind: text('a file name'),
    argument: 'FILE',
    help: 'send only what the last crawl added, changed or removed',
  },
  key: { kind: text('a key'), argument: 'KEY', env: 'SITEWALK_INDEXNOW_KEY', help: 'a key that is online already' },
  keyDir: {
    kind: text('a folder'),
    argument: 'FOLDER',
    help: 'where the key file is or will be made (default: beside the sitemap)',
  },
  keyLocation: { kind: url, argument: 'URL', help: 'the key file’s address, if it is not in the site’s root' },
  endpoint: { kind: url, argument: 'URL', help: 'another IndexNow endpoint than the shared one' },
  dryRun: { kind: yesOrNo, default: false, help: 'show what would be sent, and send and make nothing' },
  timeout,
  userAgent,
  proxy,
  resolve,
  insecure,
} satisfies Record<string, Option>;
