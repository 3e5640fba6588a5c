// A skill's files as one thing: read, and laid out under a new name.
import type { api, skill } from "../../engine/wire.gen";
import type { Files } from "../../host";
import { t } from "../../i18n";
import { eachOf } from "../../storage/each";
import { fromBase64 } from "./bytes";
import { folderOf, isNamedByFolder, isWithin, nameOf, pathOf } from "./paths";

/** Contents by path. */
export type Tree = Map<string, Uint8Array>;

export interface PackedFile extends api.SkillFile {
  bytes: Uint8Array;
}

export function readFile(library: Files, source: skill.Source, file: api.SkillFile): Promise<Uint8Array | undefined> {
  const inLibrary = source === "user" || !file.path.startsWith("agents/");
  return inLibrary ? library.read(file.path) : Promise.resolve(fromBase64(file.content ?? ""));
}

export async function readPackage(library: Files, source: skill.Source, files: api.SkillFile[]): Promise<PackedFile[]> {
  const read = new Map<api.SkillFile, Uint8Array | undefined>();
  await eachOf(files, async (file: api.SkillFile) => void read.set(file, await readFile(library, source, file)));
  return files.map((file: api.SkillFile) => {
    const bytes = read.get(file);
    if (!bytes) throw new Error(t(`${file.path} no longer exists.`, `${file.path} 已不存在。`));
    return { ...file, bytes };
  });
}

/** Where a file lies within the skill's folder once the skill answers to `id`. */
export function placeAs(skill: skill.Summary, id: string, { path, role }: api.SkillFile): string {
  const renamed = id !== skill.id && !isNamedByFolder(skill.file);
  if (role === "script") return `tools/${nameOf(path)}`;
  if (role === "recording") return `recordings/${id}.json`;
  if (renamed && role === "skill") return `${id}.md`;
  if (renamed && role === "tests" && path.endsWith(".yaml")) return `${id}.tests.yaml`;
  return path.slice(folderOf(pathOf(skill)).length + 1);
}

/** Lays a skill out as a folder that needs nothing outside it, and answers to `id`. */
export function asFolder(skill: skill.Summary, files: PackedFile[], id: string): Tree {
  // Of two scripts with one name, the skill's own is the one that runs.
  const isCommon = ({ path }: PackedFile): boolean => isWithin("tools", path);
  const ordered = [...files.filter(isCommon), ...files.filter((file: PackedFile) => !isCommon(file))];
  return new Map(ordered.map((file: PackedFile) => [placeAs(skill, id, file), file.bytes]));
}

export function under(folder: string, tree: Tree): Tree {
  return new Map([...tree].map(([path, bytes]) => [`${folder}/${path}`, bytes]));
}

/** What lies in a folder, by its paths from there. With no folder, all of it. */
export function below(folder: string, tree: Tree): Tree {
  const prefix = folder && `${folder}/`;
  const within = [...tree].filter(([path]) => path.startsWith(prefix));
  return new Map(within.map(([path, bytes]) => [path.slice(prefix.length), bytes]));
}

/** The one folder that holds every file; empty if there is none. */
export function topFolderOf(tree: Tree): string {
  const [top = "", ...others] = new Set([...tree.keys()].map((path: string) => path.slice(0, path.indexOf("/") + 1)));
  return others.length === 0 ? top.slice(0, -1) : "";
}
