// Tests talk only to their own servers on loopback, so no proxy of the machine's may come between.
for (const name of Object.keys(process.env)) if (/^(https?|all|no)_proxy$/i.test(name)) delete process.env[name];

export default {
  // Most tests spend their time waiting, so more files run at once than a small machine has cores.
  test: { maxWorkers: 3, include: ['test/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000 },
};
