import SitemapGenerator from 'sitemap-generator';

const [url, connections] = process.argv.slice(2);
// By default it starts one request every 250 ms.
SitemapGenerator(url, { maxConcurrency: Number(connections), interval: 1, lastMod: true }).start();
