/**
 * - `usage`: an option or argument is wrong.
 * - `input`: a file or entry that was handed in cannot be used.
 * - `unreachable`: the site, or another address that was named, cannot be fetched.
 * - `output`: a file cannot be written.
 * - `state`: the state file cannot be used.
 * - `refused`: the result is too poor to publish.
 * - `interrupted`: the caller's signal was aborted.
 */
export type ErrorCode = 'usage' | 'input' | 'unreachable' | 'output' | 'state' | 'refused' | 'interrupted';

/** A failure that the user can mend. Its message names the cause and the remedy. */
export class SitewalkError extends Error {
  override readonly name = 'SitewalkError';
  readonly code: ErrorCode;
  /** The file that holds the work done so far, to pass as `state` next time. */
  state?: string;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'there is no such file or folder; check the path',
  ENOTDIR: 'part of that path is not a folder; check the path',
  EEXIST: 'part of that path is not a folder; check the path',
  EISDIR: 'it is a folder; name a file',
  EACCES: 'permission is denied; change the permissions or name another file',
  EPERM: 'permission is denied; change the permissions or name another file',
  EROFS: 'the file system is read-only; name a file elsewhere',
  ENOSPC: 'the disk is full; free some space and run again',
  EDQUOT: 'the disk quota is used up; free some space and run again',
};

/** Turns a file system error into one plain sentence. */
export function fileError(verb: 'read' | 'write', path: string, cause: unknown): SitewalkError {
  if (cause instanceof SitewalkError) return cause;
  const { code = '', message } = cause as NodeJS.ErrnoException;
  const problem = FILE_PROBLEMS[code] ?? message;
  return new SitewalkError(verb === 'read' ? 'input' : 'output', `Cannot ${verb} ${path}: ${problem}.`, { cause });
}

/** Whatever an abort made a step throw, as one error. */
export function interruption(error: unknown, signal: AbortSignal | undefined): unknown {
  return signal?.aborted
    ? new SitewalkError('interrupted', 'The run was interrupted.', { cause: signal.reason })
    : error;
}
