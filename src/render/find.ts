import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { SitewalkError } from '../errors.js';

const COMMANDS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'microsoft-edge-stable',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const WINDOWS_APPS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The browser that was named, by path or by command, or else the first one that is installed. */
export function findBrowser(named: string | undefined, env: NodeJS.ProcessEnv = process.env): string {
  const onPath = (command: string): string[] =>
    (env.PATH ?? '')
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => join(folder, command));
  const windows = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].flatMap((root) =>
    root ? WINDOWS_APPS.map((app) => join(root, app)) : [],
  );
  const found = (named ? [named, ...onPath(named)] : [...COMMANDS.flatMap(onPath), ...MAC_APPS, ...windows]).find(
    isProgram,
  );
  if (found) return found;
  throw new SitewalkError(
    'usage',
    named
      ? `There is no program at ${named}; give --browser the path of Chrome, Chromium or Edge.`
      : '--render needs a browser and none was found; install Chrome, Chromium or Edge, or name one with --browser PATH.',
  );
}
