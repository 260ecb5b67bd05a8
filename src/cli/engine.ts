import type { Hooks } from '../site/settings.js';

/** From this version of Node on, a quicker compiler comes before the optimising one. */
const FIRST_WITH_MAGLEV = 24;
const FLAGS = '--max-inlined-bytecode-size-cumulative=300 --no-turbo-loop-peeling';

/**
 * Has V8's optimising compiler do less for each function: it runs anew for each thread, and takes a third of a short
 * crawl's processor time. It waits for the first answer, since a changed flag voids the code cache of Node's modules.
 */
export function withLighterCompiler(hooks: Hooks): Hooks {
  let isDue = Number.parseInt(process.versions.node, 10) < FIRST_WITH_MAGLEV;
  return {
    ...hooks,
    onRequest(request) {
      if (isDue) process.getBuiltinModule('node:v8').setFlagsFromString(FLAGS);
      isDue = false;
      hooks.onRequest?.(request);
    },
  };
}
