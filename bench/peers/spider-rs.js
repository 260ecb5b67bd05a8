import { Website } from '@spider-rs/spider-rs';

// It has no setting for connections. A page callback would slow it, as each body would be copied into JavaScript.
const website = new Website(process.argv[2]).withRespectRobotsTxt(true).build();
await website.crawl();
console.log(website.getLinks().join('\n'));
