// What the Studio stores so that no text is lost: earlier versions, unsaved edits and deleted skills.
import type { api } from "../../engine/wire.gen";
import type { FileEntry, Files } from "../../host";
import { eachOf } from "../../storage/each";
import { hasTypesOf, readVersioned } from "../../storage/versioned";
import { fromBase64, toBase64 } from "./bytes";
import type { Tree } from "./package";

const MOST_VERSIONS = 30;
const MOST_DELETED = 20;

interface Dated {
  version: 1;
  at: number;
}

export interface Version extends Dated {
  path: string;
  text: string;
}

export interface Deleted extends Dated {
  id: string;
  /** Base64, by path. */
  files: Record<string, string>;
}

export interface Edit {
  path: string;
  role: api.FileRole;
  /** What the file held when the edit began; absent when there was no file. */
  disk?: string;
  text: string;
}

/** A record and the file that holds it. */
export type Kept<T> = T & { file: string };

export class Keepsakes {
  constructor(private readonly storage: Files) {}

  /** The latest first. */
  async versions(path: string): Promise<Version[]> {
    const all = await this.readAll<Version>(`studio/versions/${keyOf(path)}`, { at: 0, path: "", text: "" });
    return all.filter((version: Version) => version.path === path);
  }

  async keepVersion(path: string, text: string): Promise<void> {
    await this.add<Version>(`studio/versions/${keyOf(path)}`, { path, text }, MOST_VERSIONS);
  }

  deleted(): Promise<Kept<Deleted>[]> {
    return this.readAll<Deleted>("studio/deleted", { at: 0, id: "", files: {} });
  }

  keepDeleted(id: string, tree: Tree): Promise<Kept<Deleted>> {
    const files = Object.fromEntries([...tree].map(([path, bytes]) => [path, toBase64(bytes)]));
    return this.add<Deleted>("studio/deleted", { id, files }, MOST_DELETED);
  }

  forget({ file }: Kept<Dated>): Promise<void> {
    return this.storage.remove(file);
  }

  /** The unsaved edits of the skill in that file. */
  async edits(skillPath: string): Promise<Edit[]> {
    type Stored = { version: 1; skillPath: string; edits: Edit[] };
    const wellFormed = ({ edits }: Partial<Stored>): boolean =>
      Array.isArray(edits) && edits.every((edit: Edit) => hasTypesOf({ path: "", role: "", text: "" }, edit));
    const stored = await readVersioned<Stored>(this.storage, editsFile(skillPath), 1, wellFormed);
    return stored?.skillPath === skillPath ? stored.edits : [];
  }

  keepEdits(skillPath: string, edits: Edit[]): Promise<void> {
    if (edits.length === 0) return this.storage.remove(editsFile(skillPath));
    return this.storage.write(editsFile(skillPath), JSON.stringify({ version: 1, skillPath, edits }));
  }

  /** Each record is a file of its own, so that a sync has nothing to merge. */
  private async add<T extends Dated>(folder: string, content: Omit<T, keyof Dated>, most: number): Promise<Kept<T>> {
    const earlier = await this.names(folder);
    const at = Math.max(Date.now(), (Number.parseInt(earlier[0] ?? "", 10) || 0) + 1);
    const record = { version: 1, at, ...content } as T;
    const file = `${folder}/${at}-${Math.random().toString(36).slice(2, 8)}.json`;
    await this.storage.write(file, JSON.stringify(record));
    await eachOf(earlier.slice(most - 1), (name: string) => this.storage.remove(`${folder}/${name}`));
    return { ...record, file };
  }

  /** One damaged record must not hide the others, so it is reported only when there are no others. */
  private async readAll<T extends Dated>(folder: string, example: object): Promise<Kept<T>[]> {
    const records: Kept<T>[] = [];
    const read = async (name: string): Promise<void> => {
      const file = `${folder}/${name}`;
      const record = await readVersioned<T>(this.storage, file, 1, (stored) => hasTypesOf(example, stored));
      if (record) records.push({ ...record, file });
    };
    await eachOf(await this.names(folder), read).catch((error: unknown) => {
      if (records.length === 0) throw error;
    });
    return records.sort((a, b) => b.at - a.at);
  }

  private async names(folder: string): Promise<string[]> {
    const names = (await this.storage.list(folder)).map(({ name }: FileEntry) => name);
    return names.filter((name: string) => /^\d+-\w*\.json$/.test(name)).sort((a, b) => (a < b ? 1 : -1));
  }
}

export function treeOf({ files }: Deleted): Tree {
  return new Map(Object.entries(files).map(([path, content]) => [path, fromBase64(content)]));
}

const editsFile = (skillPath: string): string => `studio/unsaved/${keyOf(skillPath)}.json`;

/** A short name that any file system takes: FNV-1a. */
function keyOf(path: string): string {
  const mix = (hash: bigint, byte: number): bigint => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return new TextEncoder().encode(path).reduce(mix, 0xcbf29ce484222325n).toString(36);
}
