#!/usr/bin/env node
import module from 'node:module';

// Node 22.8 and later can keep compiled code between runs, but only for what is loaded after this call.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();
const { main } = await import('./cli/main.js');

process.exitCode = await main(process.argv.slice(2));
