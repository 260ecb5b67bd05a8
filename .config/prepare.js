// For a global install from git, npm runs `prepare` in a clone without installing the tools that the build needs.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/rolldown')) {
  execSync('npm ci --ignore-scripts --include=dev --global=false --location=project --prefix .', { stdio: 'inherit' });
}
