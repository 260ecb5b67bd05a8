import { parentPort, workerData } from 'node:worker_threads';
import { PageReader, type ReaderSettings, type Source } from './reader.js';

const reader = new PageReader(workerData as ReaderSettings);

parentPort?.on('message', (sources: Source[]) => parentPort?.postMessage(sources.map((source) => reader.read(source))));
parentPort?.postMessage([]);
