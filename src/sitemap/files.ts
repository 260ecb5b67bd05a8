import { constants, createWriteStream, fstatSync, type Stats, writeFileSync } from 'node:fs';
import { access, chmod, chown, mkdir, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileError } from '../errors.js';

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** New content that lies complete beside its file, and that no reader sees yet. */
export interface StagedFile {
  commit(): Promise<void>;
  /** Does nothing once the file is committed. */
  discard(): Promise<void>;
}

const WRITE_BUFFER_BYTES = 1 << 18;
/** Where the system lists a process's open files. /dev/stdout is a link into such a folder. */
const DESCRIPTOR = /^\/(?:dev|proc\/(\d+)(?:\/task\/\d+)?)\/fd\/(\d+)$/;

/** Replaces a file in one step, keeping its permissions and following symbolic links. Missing folders are created. */
export async function replaceFile(path: string, chunks: Chunks): Promise<void> {
  if (await isDevice(path)) return explained(path, () => writeToDevice(path, chunks));
  const staged = await stageFile(path, chunks);
  try {
    await staged.commit();
  } finally {
    await staged.discard();
  }
}

/** The first half of `replaceFile`, for swapping in several files once all of them are written. */
export function stageFile(path: string, chunks: Chunks): Promise<StagedFile> {
  return explained(path, async () => {
    const existing = await inspectTarget(path);
    const target = await followLinks(path);
    await mkdir(dirname(target), { recursive: true });
    const temporary = temporaryPathIn(dirname(target));
    const staged = pendingRename(temporary, target, path);
    try {
      await writeChunks(temporary, chunks, { flags: 'wx', flush: true, mode: existing?.mode });
      if (existing) await copyPermissions(existing, temporary);
    } catch (error) {
      await staged.discard();
      throw error;
    }
    return staged;
  });
}

/** Closures made inside `stageFile` would keep every staged file's content in memory. */
function pendingRename(temporary: string, target: string, path: string): StagedFile {
  return {
    commit: () => explained(path, () => rename(temporary, target)),
    discard: () => rm(temporary, { force: true }),
  };
}

/** Throws what `replaceFile` would throw, and leaves nothing behind. */
export function checkWritable(path: string): Promise<void> {
  return explained(path, async () => {
    await inspectTarget(path);
    if (await isDevice(path)) return;
    let folder = dirname(await followLinks(path));
    while (folder !== dirname(folder) && !(await ifPresent(stat(folder)))) folder = dirname(folder);
    // Only a real attempt tells: `access` approves everything for root, and ignores quotas.
    const probe = temporaryPathIn(folder);
    await writeFile(probe, '', { flag: 'wx' });
    await rm(probe);
  });
}

/** Whether the path is a device, a pipe or an open file such as /dev/stdout. A rename would destroy any of them. */
export async function isDevice(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  if (stats === undefined || stats.isDirectory()) return false;
  return !stats.isFile() || DESCRIPTOR.test(await followLinks(path));
}

/** Writes to stdout or stderr, and rejects unless all of it arrives. A reader that leaves early, such as `head`, is no failure. */
export async function print(stream: NodeJS.WriteStream & { fd: number }, data: string | Uint8Array): Promise<void> {
  // Node's stream for a file does not notice a write that a full disk cuts short.
  if (fstatSync(stream.fd).isFile()) return writeFileSync(stream.fd, data);
  return new Promise((resolve, reject) => {
    const onError = (error: NodeJS.ErrnoException): void =>
      error.code === 'EPIPE' || error.code === 'ERR_STREAM_DESTROYED' ? resolve() : reject(error);
    stream.once('error', onError);
    stream.write(data, (error) => {
      if (error) return onError(error);
      stream.off('error', onError);
      resolve();
    });
  });
}

/** Our own stdout and stderr are not opened again: that fails for a socket, and loses the position in a file. */
async function writeToDevice(path: string, chunks: Chunks): Promise<void> {
  const [, pid = process.pid, descriptor] = DESCRIPTOR.exec(await followLinks(path)) ?? [];
  if (Number(pid) !== process.pid || (descriptor !== '1' && descriptor !== '2'))
    return writeChunks(path, chunks, { flags: 'a' });
  for await (const chunk of chunks) await print(descriptor === '1' ? process.stdout : process.stderr, chunk);
}

/** The result of a file operation, or undefined when there is no such file. */
export function ifPresent<T>(operation: Promise<T>): Promise<T | undefined> {
  return operation.catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return undefined;
    throw error;
  });
}

/** Explains the file system's errors, and lets those of the caller's iterable through as they are. */
export async function explained<T>(path: string, write: () => Promise<T>): Promise<T> {
  try {
    return await write();
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? fileError('write', path, error) : error;
  }
}

async function inspectTarget(path: string): Promise<Stats | undefined> {
  const existing = await ifPresent(stat(path));
  const namesFolder = path === '' || path.endsWith('/') || path.endsWith(sep);
  if (namesFolder || existing?.isDirectory()) throw fileError('write', path || '""', { code: 'EISDIR' });
  if (existing) await access(path, constants.W_OK);
  return existing;
}

/** Like `realpath`, but the file at the end of the links need not exist, and a descriptor is not followed. */
async function followLinks(path: string): Promise<string> {
  const link = await readlink(path).catch(() => undefined);
  if (link === undefined) return resolve(path);
  const folder = await realpath(dirname(path));
  const real = join(folder, basename(path));
  return DESCRIPTOR.test(real) ? real : followLinks(resolve(folder, link));
}

function temporaryPathIn(folder: string): string {
  return join(folder, `.sitewalk-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
}

async function writeChunks(path: string, chunks: Chunks, options: { flags: string; flush?: boolean; mode?: number }) {
  const file = createWriteStream(path, { ...options, highWaterMark: WRITE_BUFFER_BYTES });
  // A failed pipeline returns early, and the file could otherwise be created after it was cleaned up.
  const closed = new Promise<void>((done) => file.once('close', done));
  try {
    await pipeline(chunks, file);
  } finally {
    file.destroy();
    await closed;
  }
}

async function copyPermissions({ uid, gid, mode }: Stats, path: string): Promise<void> {
  // Only root may give a file away. Others can still keep its group, if they belong to it.
  await chown(path, uid, gid)
    .catch(() => chown(path, -1, gid))
    .catch(() => undefined);
  await chmod(path, mode);
}
