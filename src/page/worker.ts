import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { unpack } from './parcel.js';
import { PageReader } from './reader.js';
import type { Order } from './thread.js';

const port: MessagePort = workerData;
let reader: PageReader;

port.on('message', (order: Order) => {
  if ('labels' in order) port.postMessage(unpack(order).map((source) => reader.read(source)));
  else reader = new PageReader(order);
});
parentPort?.postMessage('ready');
