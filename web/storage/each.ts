/** Browsers give a host six connections, and SiYuan needs some. */
const AT_ONCE = 3;

/** Does work for each item, a few at a time. It rejects only once all of them have had their turn. */
export async function eachOf<T>(items: Iterable<T>, work: (item: T) => Promise<void>): Promise<void> {
  const queue = [...items].values();
  const errors: unknown[] = [];
  const drain = async (): Promise<void> => {
    for (const item of queue) await work(item).catch((error: unknown) => errors.push(error));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, drain));
  if (errors.length > 0) throw errors[0];
}
