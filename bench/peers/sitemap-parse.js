import { createReadStream } from 'node:fs';
import { parseSitemap } from 'sitemap';

const items = await parseSitemap(createReadStream(process.argv[2]));
console.log(JSON.stringify({ urls: items.length }));
