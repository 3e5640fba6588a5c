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
  const forget = (): void => void (lastInLine.get(name) === result && lastInLine.delete(name));
  result.then(forget, forget);
  return result;
}

/** Runs a write in its note's turn. The engine's own writes take the same turn, so `work` must not wait for one. */
export function noteTurn<T>(noteID: string, work: () => Promise<T>): Promise<T> {
  return exclusively(`note-${noteID}`, work);
}

/** Whether work under the name is going on, as far as `exclusively` can tell. */
export async function isHeld(name: string): Promise<boolean> {
  const { held = [] } = (await globalThis.navigator?.locks?.query()) ?? {};
  return lastInLine.has(name) || held.some((lock: LockInfo) => lock.name === `copilot-${name}`);
}
