import { CheerioCrawler, Configuration } from '@crawlee/cheerio';

const [url, connections] = process.argv.slice(2);
const crawler = new CheerioCrawler(
  {
    minConcurrency: Number(connections),
    maxConcurrency: Number(connections),
    maxRequestRetries: 0,
    respectRobotsTxtFile: true,
    async requestHandler({ request, enqueueLinks }) {
      console.log(request.loadedUrl);
      await enqueueLinks({ strategy: 'same-origin' });
    },
  },
  new Configuration({ persistStorage: false, logLevel: 'OFF' }),
);
await crawler.run([url]);
