import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkWritable, replaceFile } from '../../src/sitemap/files.js';
import { scratch } from './helpers.js';

test('a file is written from text and bytes, in folders that were missing', async () => {
  const folder = scratch();
  await replaceFile(folder.path('a/b/file'), ['one ', Buffer.from('two')]);
  expect(folder.read('a/b/file')).toBe('one two');
});

test('a source that fails leaves the old file, no temporary one, and its own error', async () => {
  const folder = scratch();
  const failure = new Error('no more');
  function* chunks() {
    yield 'new';
    throw failure;
  }
  await expect(replaceFile(folder.write('file', 'old'), chunks())).rejects.toBe(failure);
  expect(folder.snapshot()).toEqual({ file: 'old' });
});

test('permissions stay, and symbolic links are followed even to a file that is not there yet', async () => {
  const folder = scratch();
  chmodSync(folder.write('real/file', 'old'), 0o660);
  symlinkSync('real/file', folder.path('link'));
  symlinkSync('real/absent', folder.path('dangling'));
  await replaceFile(folder.path('link'), ['new']);
  await replaceFile(folder.path('dangling'), ['made']);
  expect([folder.read('real/file'), folder.read('real/absent')]).toEqual(['new', 'made']);
  expect(statSync(folder.path('real/file')).mode & 0o777).toBe(0o660);
  expect(lstatSync(folder.path('link')).isSymbolicLink()).toBe(true);
});

test('checkWritable names the cause and creates nothing', async () => {
  const folder = scratch();
  folder.write('file', '');
  await checkWritable(folder.path('not/yet/there.xml'));
  await expect(checkWritable(folder.root)).rejects.toThrow('it is a folder');
  await expect(checkWritable(`${folder.path('new')}/`)).rejects.toThrow('it is a folder');
  await expect(checkWritable(folder.path('file/below.xml'))).rejects.toThrow('not a folder');
  expect(folder.names()).toEqual(['file']);
});
