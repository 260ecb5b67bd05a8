import { parentPort } from 'node:worker_threads';
import { unpack } from './parcel.js';
import { PageReader } from './reader.js';
import type { Delivery, Order } from './thread.js';

let reader: PageReader;

parentPort?.on('message', (order: Order) => {
  if ('labels' in order) {
    const delivery: Delivery = {
      bytes: order.bytes,
      facts: Array.from(unpack(order), (source) => reader.read(source)),
    };
    parentPort?.postMessage(delivery, [order.bytes.buffer]);
  } else {
    reader = new PageReader(order);
  }
});
parentPort?.postMessage('ready');
