export const EXIT = { ok: 0, failed: 1, usage: 2, found: 3, SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
