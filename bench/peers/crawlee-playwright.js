import { Configuration, PlaywrightCrawler } from '@crawlee/playwright';

const [url, tabs, executablePath] = process.argv.slice(2);
const args = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--blink-settings=imagesEnabled=false',
];
const isShown = () => document.querySelector('h1') && !document.body.textContent.includes('Loading');

const crawler = new PlaywrightCrawler(
  {
    minConcurrency: Number(tabs),
    maxConcurrency: Number(tabs),
    launchContext: { launchOptions: { executablePath, args } },
    browserPoolOptions: { useFingerprints: false },
    async requestHandler({ page, enqueueLinks }) {
      // This takes knowledge of the app, but waiting for an idle network misses links on a busy machine.
      await page.waitForFunction(isShown);
      console.log(page.url());
      await enqueueLinks({ strategy: 'same-origin' });
    },
  },
  new Configuration({ persistStorage: false, logLevel: 'OFF' }),
);
await crawler.run([url]);
