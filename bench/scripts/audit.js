import { crawl } from 'sitewalk';

const [url, connections] = process.argv.slice(2);
const site = await crawl(url, { concurrency: Number(connections), verify: ['assets', 'fragments'] });
await site.write();
for (const _ of site.records());
for (const _ of site.links());
console.log(JSON.stringify(site.summary));
site.close();
