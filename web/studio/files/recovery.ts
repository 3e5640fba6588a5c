// What the Studio stores so that no text is lost: earlier versions, unsaved edits, deleted skills and imports.
// Each record is a file of its own, so that a sync has nothing to merge.
import type { api } from "../../engine/wire.gen";
import type { FileEntry, Files } from "../../host";
import { eachOf } from "../../storage/each";
import { hasTypesOf, readVersioned } from "../../storage/versioned";
import { fromBase64, recordName, shortName, toBase64, toBytes } from "./bytes";
import type { Tree } from "./package";
import { commandOf, nameOf } from "./paths";

const MOST_VERSIONS = 30;
export const DELETED = "studio/deleted";
const UNSAVED = "studio/unsaved";
const SCRIPTS = "studio/scripts";
export const IMPORTS = "studio/imports";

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
  /** Base64, by path. The skill's own file is the first. */
  files: Record<string, string>;
  edits?: Edit[];
  /** The skills with the same command that stayed, and so stay when this one is restored. */
  beside?: string[];
  /** Whether it was switched off. Absent if it had no switch. */
  off?: boolean;
}

/** What one action did to the library, so that it can be taken back. */
export interface Move {
  /** The paths of the files that it brought. */
  came: string[];
  /** The skills that it took out, and the files of their records. */
  went: { id: string; file: string }[];
  /** The folder of an import, whose other files come and go with its skills. */
  folder?: string;
}

export interface Import extends Dated, Move {
  folder: string;
}

export interface Edit {
  path: string;
  role: api.FileRole;
  /** What the file held when the edit began; absent when there was no file. */
  disk?: string;
  text: string;
}

interface Edits {
  version: 1;
  skillPath: string;
  edits: Edit[];
}

/** The scripts that were added in a skill's editor. The engine lists only those that the skill names. */
interface Scripts {
  version: 1;
  paths: string[];
}

/** A record and the file that holds it. */
export type Kept<T> = T & { file: string };

export const versionsFolder = (path: string): string => `studio/versions/${shortName(path)}`;
export const editsFile = (skillPath: string): string => `${UNSAVED}/${shortName(skillPath)}.json`;
export const scriptsFile = (skillPath: string): string => `${SCRIPTS}/${shortName(skillPath)}.json`;

export function scriptsRecord(paths: string[]): Scripts | undefined {
  return paths.length > 0 ? { version: 1, paths } : undefined;
}

export function editsRecord(skillPath: string, edits: Edit[]): Edits | undefined {
  return edits.length > 0 ? { version: 1, skillPath, edits } : undefined;
}

export function treeOf({ files }: Deleted): Tree {
  return new Map(Object.entries(files).map(([path, content]) => [path, fromBase64(content)]));
}

const A_DELETED = { at: 0, id: "", files: {} };

/** Each list has the latest first. */
export class Recovery {
  constructor(private readonly storage: Files) {}

  async versions(path: string): Promise<Kept<Version>[]> {
    const all = await this.readAll<Version>(versionsFolder(path), { at: 0, path: "", text: "" });
    return all.filter((version: Version) => version.path === path);
  }

  async keepVersion(path: string, text: string): Promise<void> {
    const folder = versionsFolder(path);
    const earlier = await this.names(folder);
    const at = Math.max(Date.now(), (Number.parseInt(earlier[0] ?? "", 10) || 0) + 1);
    await this.storage.write(`${folder}/${recordName(at)}`, JSON.stringify({ version: 1, at, path, text }));
    await eachOf(earlier.slice(MOST_VERSIONS - 1), (name: string) => this.storage.remove(`${folder}/${name}`));
  }

  deleted(): Promise<Kept<Deleted>[]> {
    return this.readAll<Deleted>(DELETED, A_DELETED);
  }

  /** Undefined once it has been restored or discarded. */
  deletedIn(file: string): Promise<Kept<Deleted> | undefined> {
    return this.read<Deleted>(file, A_DELETED);
  }

  imports(): Promise<Kept<Import>[]> {
    return this.readAll<Import>(IMPORTS, { at: 0, folder: "", came: [], went: [] });
  }

  discard({ file }: Kept<Dated>): Promise<void> {
    return this.storage.remove(file);
  }

  /** The unsaved edits of the skill in that file. */
  async edits(skillPath: string): Promise<Edit[]> {
    const stored = await this.readEdits(editsFile(skillPath));
    return stored?.skillPath === skillPath ? stored.edits : [];
  }

  /** The `editsFile` of each skill that has unsaved edits. */
  async editsFiles(): Promise<Set<string>> {
    return new Set((await this.storage.list(UNSAVED)).map(({ name }: FileEntry) => `${UNSAVED}/${name}`));
  }

  async addedScripts(skillPath: string): Promise<string[]> {
    const wellFormed = ({ paths }: Partial<Scripts>): boolean =>
      Array.isArray(paths) && paths.every((path: unknown) => typeof path === "string");
    return (await readVersioned<Scripts>(this.storage, scriptsFile(skillPath), 1, wellFormed))?.paths ?? [];
  }

  async markScript(skillPath: string, path: string, added: boolean): Promise<void> {
    const others = (await this.addedScripts(skillPath)).filter((other: string) => other !== path);
    await this.keep(scriptsFile(skillPath), scriptsRecord(added ? [...others, path] : others));
  }

  /** No editor can open the edits of a skill that was deleted elsewhere, so they become a deleted skill. */
  async rescueOrphans(library: Files): Promise<void> {
    await eachOf(await this.editsFiles(), async (file: string) => {
      const stored = await this.readEdits(file).catch(() => undefined);
      if (!stored || (await library.read(stored.skillPath))) return;
      const { skillPath, edits } = stored;
      const isMain = ({ path }: Edit): number => +(path === skillPath);
      const files = [...edits]
        .sort((a, b) => isMain(b) - isMain(a))
        .map(({ path, text }) => [path, toBase64(toBytes(text))]);
      const id = edits.some(isMain) ? commandOf(skillPath) : nameOf(edits[0]?.path ?? "");
      const record: Deleted = { version: 1, at: Date.now(), id, files: Object.fromEntries(files) };
      await this.storage.write(`${DELETED}/${recordName(record.at)}`, JSON.stringify(record));
      await this.storage.remove(file);
    });
  }

  /** `known` is what the caller last stored or read. */
  async keepEdits(skillPath: string, edits: Edit[], known: Edit[]): Promise<void> {
    await this.rescueEdits(skillPath, [...known, ...edits]);
    await this.keep(editsFile(skillPath), editsRecord(skillPath, edits));
  }

  /** Before stored edits are replaced, those of another window or device become versions. */
  async rescueEdits(skillPath: string, known: Edit[]): Promise<void> {
    for (const { path, text } of await this.edits(skillPath)) {
      if (!known.some((edit: Edit) => edit.path === path && edit.text === text)) await this.keepVersion(path, text);
    }
  }

  private keep(file: string, record: object | undefined): Promise<void> {
    return record ? this.storage.write(file, JSON.stringify(record)) : this.storage.remove(file);
  }

  private readEdits(file: string): Promise<Edits | undefined> {
    const wellFormed = ({ edits }: Partial<Edits>): boolean =>
      Array.isArray(edits) && edits.every((edit: Edit) => hasTypesOf({ path: "", role: "", text: "" }, edit));
    return readVersioned<Edits>(this.storage, file, 1, wellFormed);
  }

  private async read<T extends Dated>(file: string, example: object): Promise<Kept<T> | undefined> {
    const record = await readVersioned<T>(this.storage, file, 1, (stored) => hasTypesOf(example, stored));
    return record && { ...record, file };
  }

  /** One damaged record must not hide the others, so it is reported only when there are no others. */
  private async readAll<T extends Dated>(folder: string, example: object): Promise<Kept<T>[]> {
    const records: Kept<T>[] = [];
    const read = async (name: string): Promise<void> => {
      const record = await this.read<T>(`${folder}/${name}`, example);
      if (record) records.push(record);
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
