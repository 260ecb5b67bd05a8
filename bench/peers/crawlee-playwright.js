import { Configuration, PlaywrightCrawler } from '@crawlee/playwright';

const [url, tabs, executablePath, waitsFor] = process.argv.slice(2);
const args = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--blink-settings=imagesEnabled=false',
];
const waits = {
  network: (page) => page.waitForLoadState('networkidle'),
  // The quickest wait there is, but it takes knowledge of the app.
  content: (page) =>
    page.waitForFunction(() => document.querySelector('h1') && !/Loading/.test(document.body.innerText)),
};

const crawler = new PlaywrightCrawler(
  {
    minConcurrency: Number(tabs),
    maxConcurrency: Number(tabs),
    launchContext: { launchOptions: { executablePath, args } },
    browserPoolOptions: { useFingerprints: false },
    async requestHandler({ page, enqueueLinks }) {
      await waits[waitsFor](page);
      console.log(page.url());
      await enqueueLinks({ strategy: 'same-origin' });
    },
  },
  new Configuration({ persistStorage: false, logLevel: 'OFF' }),
);
await crawler.run([url]);
