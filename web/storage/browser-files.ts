import { createStore, get, promisifyRequest, setMany } from "idb-keyval";
import type { FileEntry, Files } from "../host";

const LAST = "\uffff";

/**
 * A folder kept in this browser, in the IndexedDB database of that name.
 * A file's time is under the key `path` and its bytes under `[path]`, so that a listing loads no content.
 */
export function browserFiles(database: string): Files {
  const store = createStore(database, "files-v1");
  return {
    list: (dir: string) =>
      store("readonly", async (table: IDBObjectStore) => {
        const prefix = dir ? `${dir}/` : "";
        const inside = IDBKeyRange.bound(prefix, prefix + LAST);
        const [paths, times] = await Promise.all([
          promisifyRequest(table.getAllKeys(inside)),
          promisifyRequest<number[]>(table.getAll(inside)),
        ]);
        const entries = new Map<string, FileEntry>();
        times.forEach((time: number, index: number) => {
          const [name = "", ...below] = String(paths[index]).slice(prefix.length).split("/");
          const updated = Math.max(time, entries.get(name)?.updated ?? 0);
          entries.set(name, { name, isDir: below.length > 0, updated });
        });
        return [...entries.values()];
      }),
    read: (path: string) => get<Uint8Array>([path], store),
    write: (path: string, content: Uint8Array | string) => {
      const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
      const time = Math.floor(Date.now() / 1000);
      return setMany(
        [
          [path, time],
          [[path], bytes],
        ],
        store,
      );
    },
    remove: (path: string) =>
      store("readwrite", (table: IDBObjectStore) => {
        const [first, last] = [`${path}/`, `${path}/${LAST}`];
        for (const key of [path, [path], IDBKeyRange.bound(first, last), IDBKeyRange.bound([first], [last])]) {
          table.delete(key);
        }
        return promisifyRequest(table.transaction);
      }),
  };
}
