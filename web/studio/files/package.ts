// A skill's files as one thing: read, laid out under a new name, written and removed.
import type { api, skill } from "../../engine/wire.gen";
import type { Files } from "../../host";
import { t } from "../../i18n";
import { eachOf } from "../../storage/each";
import { fromBase64 } from "./bytes";

/** Contents by path. */
export type Tree = Map<string, Uint8Array>;

export interface PackedFile extends api.SkillFile {
  bytes: Uint8Array;
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const pathOf = ({ file }: skill.Location): string => `agents/${file}`;

/** A SKILL.md takes its command from its folder, so its own name must stay. */
const isNamedByFolder = (path: string): boolean => /^skills?\.md$/i.test(nameOf(path));

/** Scripts in agents/tools/ would stand in for the tools of the skills beside it, and the others are not searched. */
export const isReservedFolder = (name: string): boolean => /^(tools|recordings|node_modules|more(-\d+)?)$/i.test(name);

export function readFile(library: Files, source: skill.Source, file: api.SkillFile): Promise<Uint8Array | undefined> {
  const inLibrary = source === "user" || !file.path.startsWith("agents/");
  return inLibrary ? library.read(file.path) : Promise.resolve(fromBase64(file.content ?? ""));
}

export async function readPackage(library: Files, { skill, files }: api.Inspection): Promise<PackedFile[]> {
  const read = new Map<api.SkillFile, Uint8Array | undefined>();
  await eachOf(files, async (file: api.SkillFile) => void read.set(file, await readFile(library, skill.source, file)));
  return files.map((file: api.SkillFile) => {
    const bytes = read.get(file);
    if (!bytes) throw new Error(t(`${file.path} no longer exists.`, `${file.path} 已不存在。`));
    return { ...file, bytes };
  });
}

/** Lays a skill out as a folder that needs nothing outside it, and answers to `id`. */
export function asFolder(skill: skill.Summary, files: PackedFile[], id: string): Tree {
  const home = `${folderOf(pathOf(skill))}/`;
  const renamed = id !== skill.id && !isNamedByFolder(skill.file);
  const place = ({ path, role }: PackedFile): string => {
    if (role === "script") return `tools/${nameOf(path)}`;
    if (role === "recording") return `recordings/${id}.json`;
    if (renamed && role === "skill") return `${id}.md`;
    if (renamed && role === "tests" && path.endsWith(".yaml")) return `${id}.tests.yaml`;
    return path.slice(home.length);
  };
  return new Map(files.map((file: PackedFile) => [place(file), file.bytes]));
}

export function under(folder: string, tree: Tree): Tree {
  return new Map([...tree].map(([path, bytes]) => [`${folder}/${path}`, bytes]));
}

/** The first of agents/NAME, agents/more/NAME, agents/more-2/NAME... that holds nothing. */
export async function freeFolder(library: Files, name: string): Promise<string> {
  for (let number = 0; ; number++) {
    const folder = `agents/${number === 0 ? "" : number === 1 ? "more/" : `more-${number}/`}${name}`;
    const siblings = await library.list(folderOf(folder));
    if (!siblings.some((entry) => entry.name.toLowerCase() === name.toLowerCase())) return folder;
  }
}

/** Writes new files: all of them, or none. It never overwrites. */
export async function writeNew(library: Files, tree: Tree): Promise<void> {
  await eachOf(tree.keys(), async (path: string) => {
    if (!(await library.read(path))) return;
    throw new Error(t(`${path} exists already, so nothing was written.`, `${path} 已存在，因此没有写入任何文件。`));
  });
  try {
    await eachOf(tree, ([path, bytes]) => library.write(path, bytes));
  } catch (error) {
    await removeFiles(library, [...tree.keys()]).catch(() => {});
    throw error;
  }
}

/** Removes files, and the folders below agents/ that this leaves empty. */
export async function removeFiles(library: Files, paths: string[]): Promise<void> {
  await eachOf(paths, (path: string) => library.remove(path));
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = folderOf(path); folder.includes("/"); folder = folderOf(folder)) folders.add(folder);
  }
  for (const folder of [...folders].sort((a, b) => b.length - a.length)) {
    if ((await library.list(folder)).length === 0) await library.remove(folder);
  }
}
