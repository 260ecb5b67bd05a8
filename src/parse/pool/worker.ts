import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { PageParser } from '../parser.js';
import { unpack } from './batch.js';
import type { ThreadMessage } from './thread.js';

const port: MessagePort = workerData;
let reader: PageParser;

port.on('message', (order: ThreadMessage) => {
  if ('labels' in order) port.postMessage(unpack(order).map((source) => reader.read(source)));
  else reader = new PageParser(order);
});
parentPort?.postMessage('ready');
