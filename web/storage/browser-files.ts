import { createStore, get, promisifyRequest, set } from "idb-keyval";
import type { FileEntry, Files } from "../host";

interface StoredFile {
  bytes: Uint8Array;
  updated: number;
}

/** A folder kept in this browser, in the IndexedDB database of that name. */
export function browserFiles(database: string): Files {
  const store = createStore(database, "files-v1");
  return {
    list: (dir: string) =>
      store("readonly", async (table: IDBObjectStore) => {
        const prefix = dir ? `${dir}/` : "";
        const [paths, files] = await Promise.all([
          promisifyRequest(table.getAllKeys(startingWith(prefix))),
          promisifyRequest<StoredFile[]>(table.getAll(startingWith(prefix))),
        ]);
        const entries = new Map<string, FileEntry>();
        files.forEach((file: StoredFile, index: number) => {
          const [name = "", ...below] = String(paths[index]).slice(prefix.length).split("/");
          const updated = Math.max(file.updated, entries.get(name)?.updated ?? 0);
          entries.set(name, { name, isDir: below.length > 0, updated });
        });
        return [...entries.values()];
      }),
    read: async (path: string) => (await get<StoredFile>(path, store))?.bytes,
    write: (path: string, content: Uint8Array | string) => {
      const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
      return set(path, { bytes, updated: Math.floor(Date.now() / 1000) } satisfies StoredFile, store);
    },
    remove: (path: string) =>
      store("readwrite", (table: IDBObjectStore) => {
        table.delete(path);
        table.delete(startingWith(`${path}/`));
        return promisifyRequest(table.transaction);
      }),
  };
}

function startingWith(prefix: string): IDBKeyRange {
  return IDBKeyRange.bound(prefix, `${prefix}\uffff`);
}
