import type { api, skill } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { eachOf } from "../../storage/each";
import { decodeText } from "../../storage/text";
import { toBytes } from "./bytes";
import { type PackedFile, placeAs, type Tree, under } from "./package";
import { folderOf, isNamedByFolder, isWithin, nameOf, pathOf } from "./paths";
import { type Edit, editsFile, type Recovery, scriptsFile, scriptsRecord, versionsFolder } from "./recovery";
import type { Replacement } from "./replacement";

export interface Renaming {
  skill: skill.Summary;
  id: string;
  files: PackedFile[];
  /** Changes the text of the skill's own file. */
  rewrite?(text: string): Promise<string>;
}

/** Plans the move of a skill's files, unsaved edits and versions. A folder that is named for it is renamed too. */
export async function planRename(replacement: Replacement, recovery: Recovery, renaming: Renaming): Promise<void> {
  const { skill, id, rewrite } = renaming;
  const main = pathOf(skill);
  const home = folderOf(main);
  const files = renaming.files.filter(({ path }: PackedFile) => isWithin(home, path));
  const tree: Tree = new Map();
  for (const file of files) {
    const bytes = rewrite && file.path === main ? toBytes(await rewrite(decodeText(file.bytes, main))) : file.bytes;
    tree.set(placeAs(skill, id, file), bytes);
  }
  replacement.leave([skill]);
  replacement.take(files.filter(({ shared }: PackedFile) => !shared));

  let folder = home;
  if (isNamedByFolder(main) || (nameOf(home) === skill.id && replacement.isVacated(home))) {
    folder = await replacement.putInNewFolder(id, tree, folderOf(home) || home);
  } else if (!(await replacement.tryPut(under(home, tree)))) {
    throw new Error(t(`${home} already has files named for /${id}.`, `${home} 中已有以 /${id} 命名的文件。`));
  }
  const moved = (file: api.SkillFile): string =>
    isWithin(home, file.path) ? `${folder}/${placeAs(skill, id, file)}` : file.path;

  const edits = await recovery.edits(main);
  const draft = edits.find(({ path }: Edit) => path === main);
  if (rewrite && draft?.disk)
    Object.assign(draft, { disk: await rewrite(draft.disk), text: await rewrite(draft.text) });
  replacement.steps.store(editsFile(main));
  const newMain = moved({ path: main, role: "skill" });
  await replacement.putEdits(
    newMain,
    edits.map((edit: Edit) => ({ ...edit, path: moved(edit) })),
  );
  const scripts = (await recovery.addedScripts(main)).map((path: string) => moved({ path, role: "script" }));
  replacement.steps.store(scriptsFile(main));
  replacement.steps.store(scriptsFile(newMain), scriptsRecord(scripts));
  await eachOf(files, async (from: PackedFile) => {
    if (from.shared || moved(from) === from.path) return;
    for (const { file, ...version } of await recovery.versions(from.path)) {
      replacement.steps.store(file);
      replacement.steps.store(`${versionsFolder(moved(from))}/${nameOf(file)}`, { ...version, path: moved(from) });
    }
  });
}
