export const LATE = Symbol('late');

/** The result of `work`, or LATE if it takes longer than `ms`. The work itself goes on. */
export async function within<Result>(ms: number, work: Promise<Result>): Promise<Result | typeof LATE> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<typeof LATE>((resolve) => {
    // Work that was abandoned, as on a crash, must not keep the process alive.
    timer = setTimeout(resolve, ms, LATE).unref();
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}
