// What can be done to a skill as a whole.
import type { App } from "../../app";
import type { api, skill } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { ASK } from "../../library/command";
import { forEngine } from "../../storage/text";
import { withDrafts } from "../drafts";
import { type Parcel, pack } from "../files/archive";
import { type Deleted, Keepsakes, type Kept, treeOf } from "../files/keepsakes";
import {
  asFolder,
  freeFolder,
  isReservedFolder,
  pathOf,
  readPackage,
  removeFiles,
  type Tree,
  under,
  writeNew,
} from "../files/package";

/** Each method rejects with a message for the user. */
export class Shelf {
  readonly keepsakes: Keepsakes;

  constructor(private readonly app: App) {
    this.keepsakes = new Keepsakes(app.host.storage);
  }

  inspect({ source, file }: skill.Location, signal?: AbortSignal): Promise<api.Inspection> {
    return this.app.host.engine.call("inspect", { source, file }, { signal });
  }

  /** Why a new skill cannot have this command. */
  refusal(id: string): string | undefined {
    if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$/u.test(id)) {
      return t(
        "A command is up to 60 letters, digits, - and _, with no space.",
        "命令只能包含文字、数字、- 和 _，不含空格，最多 60 个字符。",
      );
    }
    const taken = [ASK, "skill", "skills", ...this.app.library.all.map((other) => other.id.toLowerCase())];
    return taken.includes(id.toLowerCase()) || isReservedFolder(id)
      ? t(`/${id} is taken.`, `/${id} 已被占用。`)
      : undefined;
  }

  freeCommand(wanted: string): string {
    const words = wanted.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["my", "skill"];
    const stem = [...words.join("-")].slice(0, 40).join("");
    let id = stem;
    for (let number = 2; this.refusal(id); number++) id = `${stem}-${number}`;
    return id;
  }

  /** Adds a skill, given as the content of its folder. One that is only a file and its tests needs no folder. */
  async add(id: string, folder: Tree): Promise<skill.Summary> {
    const loose = [...folder.keys()].every((path) => path.startsWith(`${id}.`) || path === `recordings/${id}.json`);
    const tree = under(loose ? "agents" : await freeFolder(this.app.host.library, id), folder);
    const [added] = await this.skillsIn(tree);
    if (!added)
      throw new Error(t(`A file named ${id}.md is never loaded as a skill.`, `名为 ${id}.md 的文件不会作为技能加载。`));
    await this.write(tree);
    return added;
  }

  /** With the skill's own command, the copy takes the place of a bundled skill. */
  async copy(original: skill.Summary, id: string): Promise<skill.Summary> {
    return this.add(id, await this.folderOf(original, id));
  }

  async zip(skill: skill.Summary): Promise<Uint8Array> {
    return pack({ name: skill.id, tree: await this.folderOf(skill, skill.id) });
  }

  /** Files that other skills may need stay where they are. */
  async remove(skill: skill.Summary): Promise<Kept<Deleted>> {
    const { library } = this.app.host;
    const files = (await readPackage(library, await this.inspect(skill))).filter(({ shared }) => !shared);
    const deleted = await this.keepsakes.keepDeleted(skill.id, new Map(files.map(({ path, bytes }) => [path, bytes])));
    await removeFiles(library, Object.keys(deleted.files)).finally(() => this.app.library.refresh());
    return deleted;
  }

  async restore(deleted: Kept<Deleted>): Promise<void> {
    await this.write(treeOf(deleted));
    await this.keepsakes.forget(deleted);
  }

  /** The skills of a parcel as they would load, by their paths within it. Nothing is written. */
  async preview({ name, tree }: Parcel): Promise<skill.Summary[]> {
    const stage = `import-${Date.now()}/${name}`;
    const skills = await this.skillsIn(under(`agents/${stage}`, tree));
    if (skills.length === 0) throw new Error(t("There is no skill in it.", "其中没有技能。"));
    const within = (file = ""): string => file.replace(`${stage}/`, "");
    return skills.map((skill: skill.Summary) => ({
      ...skill,
      file: within(skill.file),
      diagnostics: skill.diagnostics
        ?.filter(({ code }) => !isAboutRank(code))
        .map((problem) => ({ ...problem, file: within(problem.file) })),
    }));
  }

  /** The skills that have this one's command now. */
  namesakes({ id }: skill.Summary): skill.Summary[] {
    return this.app.library.all.filter((other: skill.Summary) => other.id.toLowerCase() === id.toLowerCase());
  }

  /** A parcel gets a folder of its own, so that its scripts can never stand in for another skill's tools. */
  async import({ name, tree }: Parcel, replaced: skill.Summary[]): Promise<string> {
    for (const skill of replaced) await this.remove(skill);
    const folder = await freeFolder(this.app.host.library, name);
    await this.write(under(folder, tree));
    return folder;
  }

  private async folderOf(skill: skill.Summary, id: string): Promise<Tree> {
    return asFolder(skill, await readPackage(this.app.host.library, await this.inspect(skill)), id);
  }

  private async skillsIn(tree: Tree): Promise<skill.Summary[]> {
    const drafts = Object.fromEntries([...tree].map(([path, bytes]) => [path, forEngine(bytes)]));
    const { skills } = await withDrafts(this.app.host.engine, drafts).call("library", { known: this.app.library.all });
    return skills.filter((skill: skill.Summary) => skill.source === "user" && tree.has(pathOf(skill)));
  }

  private async write(tree: Tree): Promise<void> {
    await writeNew(this.app.host.library, tree);
    await this.app.library.refresh();
  }
}

/** True for a warning that two skills have one command. */
function isAboutRank(code: string): boolean {
  return code === "skill.shared-command" || code === "skill.replaces-bundled";
}
