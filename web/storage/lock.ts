const lastInLine = new Map<string, Promise<unknown>>();

/**
 * Runs work while no other holder of the name does. That covers this browser's other windows too,
 * except over plain HTTP from another machine, where browsers withhold Web Locks.
 */
export function exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
  const locks: LockManager | undefined = globalThis.navigator?.locks;
  const start = async (): Promise<T> => (locks ? await locks.request(`copilot-${name}`, work) : work());
  const result = (lastInLine.get(name) ?? Promise.resolve()).then(start, start);
  lastInLine.set(name, result);
  return result;
}
