import { crawl } from 'sitewalk';

const [url, connections] = process.argv.slice(2);
const site = await crawl(url, { concurrency: Number(connections) });
await site.write();
site.close();
