import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus, release, totalmem, type } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The absolute form of a path given from bench/. */
export const benchPath = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const readJson = (path) => JSON.parse(readFileSync(benchPath(path), 'utf8'));
const PEERS = readJson('peers/package.json').dependencies;
const DEBIAN_PACKAGES = { hg: 'mercurial', nginx: 'nginx-light', php: 'php-cli' };
const usedPackages = new Set();

/** Returns the path, or says which Debian package would provide it. */
export function required(path, debianPackage) {
  if (!path || !existsSync(path)) throw new Error(`This row needs a Debian package: apt install ${debianPackage}`);
  usedPackages.add(debianPackage);
  return path;
}

export function program(name) {
  const folders = [...process.env.PATH.split(delimiter), '/usr/sbin'];
  return required(folders.map((folder) => join(folder, name)).find(existsSync), DEBIAN_PACKAGES[name] ?? name);
}

function isInstalled([name, version]) {
  const manifest = `peers/node_modules/${name}/package.json`;
  return existsSync(benchPath(manifest)) && readJson(manifest).version === version;
}

/** The path of a peer's script. The peers are installed on first use. */
export function peerScript(name) {
  if (!Object.entries(PEERS).every(isInstalled)) {
    const flags = ['--no-package-lock', '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', ...flags], { cwd: benchPath('peers'), stdio: ['ignore', 2, 2] });
  }
  return benchPath(`peers/${name}.js`);
}

function debianVersion(name) {
  try {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is dpkg's syntax
    return execFileSync('dpkg-query', ['-W', '-f=${Version}', name], { encoding: 'utf8', stdio: 'pipe' });
  } catch {
    return '(not from Debian)';
  }
}

/** The hardware, and the versions of what the rows so far have used. */
export function describeMachine() {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const peers = Object.entries(PEERS).map((peer) => peer.join(' '));
  const packages = [...usedPackages].sort().map((name) => `${name} ${debianVersion(name)}`);
  return [
    `- ${availableParallelism()} cores of ${cpus()[0].model}, ${memory}, ${type()} ${release()}; servers share the cores`,
    `- sitewalk ${readJson('../package.json').version} on Node.js ${process.versions.node}`,
    `- Peers: ${peers.join(', ')}`,
    `- System: ${packages.join(', ')}`,
  ].join('\n');
}
