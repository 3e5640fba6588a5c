// What can be done to a skill as a whole.
import type { App } from "../../app";
import type { api, skill } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { ASK } from "../../library/command";
import { eachOf } from "../../storage/each";
import { decodeText, forEngine } from "../../storage/text";
import { type Archive, pack } from "../files/archive";
import { recordName, toBytes } from "../files/bytes";
import { withLineEnds } from "../files/documents";
import { Journal, type Step } from "../files/journal";
import { asFolder, type PackedFile, readPackage, type Tree, under } from "../files/package";
import { folderOf, isReservedFolder, isWithin, pathOf } from "../files/paths";
import { type Deleted, type Edit, IMPORTS, type Import, type Kept, type Move, Recovery } from "../files/recovery";
import { planRename } from "../files/rename";
import { Replacement, sameCommand } from "../files/replacement";
import { withDrafts } from "./drafts";
import { withoutRank } from "./rank";
import { type Positions, Switches } from "./switches";

/** The skills that are open in the editor. */
export interface Editors {
  /** Undefined for a skill that is not open. */
  unsaved(location: skill.Location): Edit[] | undefined;
  /** Closes a skill, and stores its unsaved edits. */
  release(location: skill.Location): Promise<void>;
}

/** Each method does all or nothing, and rejects with a message for the user. */
export class UserSkills {
  readonly recovery: Recovery;
  readonly switches: Switches;
  private readonly journal: Journal;

  constructor(
    private readonly app: App,
    device: string,
    private readonly editors: Editors,
  ) {
    this.recovery = new Recovery(app.host.storage);
    this.switches = new Switches(app.settings);
    this.journal = new Journal(app.host, device);
  }

  inspect({ source, file }: skill.Location, signal?: AbortSignal): Promise<api.Inspection> {
    return this.app.host.engine.call("inspect", { source, file }, { signal });
  }

  /** Why a skill cannot have this command. One that is being renamed may take an alias of its own. */
  refusal(id: string, renamed?: skill.Summary): string | undefined {
    if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$/u.test(id)) {
      return t(
        "A command is up to 60 letters, digits, - and _, with no space.",
        "命令只能包含文字、数字、- 和 _，不含空格，最多 60 个字符。",
      );
    }
    const commands = this.app.library.all.flatMap((other: skill.Summary) =>
      other.id === renamed?.id ? [other.id] : commandsOf(other),
    );
    const taken = [ASK, "skill", "skills", ...commands].some((other: string) => sameCommand(other, id));
    return taken || isReservedFolder(id) ? t(`/${id} is taken.`, `/${id} 已被占用。`) : undefined;
  }

  freeCommand(wanted: string): string {
    const words = wanted.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["my", "skill"];
    const stem = [...words.join("-")].slice(0, 40).join("");
    let id = stem;
    for (let number = 2; this.refusal(id); number++) id = `${stem}-${number}`;
    return id;
  }

  /** The skills that have this command now. */
  namesakes({ id }: { id: string }): skill.Summary[] {
    return this.app.library.all.filter((other: skill.Summary) => sameCommand(other.id, id));
  }

  /** The user's skills that would make way for these. */
  replacedBy(skills: { id: string }[]): skill.Summary[] {
    return this.own.filter((other: skill.Summary) => skills.some(({ id }) => sameCommand(other.id, id)));
  }

  /** The other skills whose steps or prerequisites name this one's command. */
  callersOf({ id, shadowed }: skill.Summary): skill.Summary[] {
    const calls = (call: skill.Call): boolean => !shadowed && sameCommand(call.skill, id);
    return this.app.library.all.filter((other: skill.Summary) => other.calls?.some(calls));
  }

  /** Adds a skill, given as the content of its folder. One that is only a file and its tests needs no folder. */
  add(id: string, folder: Tree): Promise<skill.Location> {
    const loose = [...folder.keys()].every((path) => path.startsWith(`${id}.`) || path === `recordings/${id}.json`);
    return this.change(async (replacement: Replacement) => {
      if (!(loose && (await replacement.tryPut(under("agents", folder))))) await replacement.putInNewFolder(id, folder);
      return this.arrival(replacement, id);
    });
  }

  /** With the skill's own command, the copy takes the place of a bundled skill. Any other leaves it its aliases. */
  async copy(original: skill.Summary, id: string): Promise<skill.Location> {
    const { skill, files } = await this.asShown(original);
    const main = files.find(({ role }: PackedFile) => role === "skill");
    if (main && id !== skill.id && skill.aliases) {
      main.bytes = toBytes(await this.withAliases(skill, decodeText(main.bytes, skill.file), []));
    }
    return this.add(id, asFolder(skill, files, id));
  }

  async zip(location: skill.Location): Promise<Uint8Array> {
    const { skill, files } = await this.asShown(location);
    return pack({ name: skill.id, tree: asFolder(skill, files, skill.id) });
  }

  /** If other skills or an automation name the old command, it stays as an alias. */
  rename(old: skill.Summary, id: string, automated: boolean): Promise<skill.Location> {
    return this.change(async (replacement: Replacement) => {
      await this.editors.release(old);
      const { skill, files } = await this.inspect(old);
      const called = automated || this.callersOf(old).length > 0;
      const rewrite = called ? (text: string) => this.withAliases(skill, text, commandsOf(skill)) : undefined;
      const packed = await readPackage(this.app.host.library, "user", files);
      packed.push(...(await this.unnamedScripts(skill, files)));
      await planRename(replacement, this.recovery, { skill, id, files: packed, rewrite });
      replacement.off.set(id, this.isOff(old) ?? false);
      return this.arrival(replacement, id);
    });
  }

  /** Files that other skills may need stay where they are. */
  remove(skill: skill.Summary): Promise<Move> {
    return this.change(async (replacement: Replacement) => {
      await this.takeOut(replacement, [skill]);
      return replacement.move;
    });
  }

  /** A skill that has the command now goes to Recently deleted in its turn. */
  restore({ id, file }: Kept<Deleted>): Promise<Move> {
    return this.takeBack({ came: [], went: [{ id, file }] });
  }

  /** The result takes back the taking back. */
  takeBack(move: Move | Kept<Import>): Promise<Move> {
    return this.change(async (replacement: Replacement) => {
      const records = await Promise.all(move.went.map(({ file }) => this.recovery.deletedIn(file)));
      const back = records.filter((record) => record !== undefined);
      // What has been restored alone since then must not go again.
      const settled = move.went.filter((_, index: number) => !records[index]);
      const goes = (skill: skill.Summary): boolean =>
        back.some(({ id, beside }) => sameCommand(id, skill.id) && !beside?.includes(pathOf(skill))) ||
        (move.came.includes(pathOf(skill)) && !settled.some(({ id }) => sameCommand(id, skill.id)));
      const going = this.own.filter(goes);
      if (back.length + going.length === 0 && !("file" in move)) {
        throw new Error(t("It is no longer in Recently deleted.", "它已不在“最近删除”中。"));
      }
      await this.takeOut(replacement, going);
      if (move.folder) await replacement.takeAlong(move.folder, move.came);
      if ("file" in move) replacement.steps.store(move.file);
      for (const deleted of back) await replacement.bringBack(deleted);
      return { ...replacement.move, folder: move.folder };
    });
  }

  /** The skills of an archive as they would load, by their paths within it. Nothing is written. */
  async preview({ name, tree }: Archive): Promise<skill.Summary[]> {
    const stage = `import-${Date.now()}/${name}`;
    const skills = await this.skillsIn(under(`agents/${stage}`, tree));
    if (skills.length === 0) throw new Error(t("There is no skill in it.", "其中没有技能。"));
    const within = (file = ""): string => file.replace(`${stage}/`, "");
    return skills.map((skill: skill.Summary) => ({
      ...skill,
      file: within(skill.file),
      diagnostics: withoutRank(skill.diagnostics)?.map((problem) => ({ ...problem, file: within(problem.file) })),
    }));
  }

  /** @param skills Those of `preview`. */
  import({ name, tree }: Archive, skills: skill.Summary[]): Promise<Kept<Import>> {
    return this.change(async (replacement: Replacement) => {
      await this.takeOut(replacement, this.replacedBy(skills));
      const folder = await replacement.putArchive(name, tree);
      const record: Import = { version: 1, at: Date.now(), ...replacement.move, folder };
      const file = `${IMPORTS}/${recordName(record.at)}`;
      replacement.steps.store(file, record);
      return { ...record, file };
    });
  }

  /** Makes a change that is planned elsewhere. The skills that it touches are closed first, with their edits stored. */
  async carryOut(touched: skill.Location[], plan: () => Promise<Step[]>): Promise<void> {
    await this.journal.finish();
    await eachOf(touched, (location: skill.Location) => this.editors.release(location));
    await this.write(await plan());
  }

  /** Whether the user's skill in that file is switched off; undefined if it has no switch. */
  isOff({ file }: Pick<skill.Location, "file">): boolean | undefined {
    const skill = this.own.find((one: skill.Summary) => one.file === file);
    return skill && this.switches.isOff(skill);
  }

  private get own(): skill.Summary[] {
    return this.app.library.all.filter(({ source }: skill.Summary) => source === "user");
  }

  private async change<Result>(plan: (replacement: Replacement) => Promise<Result>): Promise<Result> {
    const { host, library } = this.app;
    await this.journal.finish();
    await library.refresh();
    const replacement = new Replacement(host, this.recovery, this.own, (location) => this.isOff(location));
    const result = await plan(replacement);
    await this.write(await replacement.list(), replacement.off);
    return result;
  }

  /** The scripts that were added in a skill's editor and are not among its `files`. A neighbour may use them. */
  private async unnamedScripts(skill: skill.Summary, files: api.SkillFile[]): Promise<PackedFile[]> {
    const main = pathOf(skill);
    const shared = this.own.map(pathOf).some((path: string) => path !== main && isWithin(folderOf(main), path));
    const scripts: PackedFile[] = [];
    for (const path of await this.recovery.addedScripts(main)) {
      const isNamed = files.some((file: api.SkillFile) => file.path === path);
      const bytes = isNamed ? undefined : await this.app.host.library.read(path);
      if (bytes) scripts.push({ path, role: "script", shared, bytes });
    }
    return scripts;
  }

  private async write(steps: Step[], brought?: Positions): Promise<void> {
    const { library } = this.app;
    const before = library.all;
    await this.journal.carryOut(steps).finally(() => library.refresh());
    await this.switches.follow(before, library.all, brought);
  }

  private async takeOut(replacement: Replacement, skills: skill.Summary[]): Promise<void> {
    const inspections: api.Inspection[] = [];
    await eachOf(skills.entries(), async ([index, skill]) => {
      await this.editors.release(skill);
      inspections[index] = await this.inspect(skill);
    });
    await replacement.takeOut(inspections);
  }

  /** A skill's files as its editor shows them, or would: with the unsaved edits, and the scripts that those name. */
  private async asShown(location: skill.Location): Promise<{ skill: skill.Summary; files: PackedFile[] }> {
    const { source, file } = location;
    const edits =
      source === "user" ? (this.editors.unsaved(location) ?? (await this.recovery.edits(pathOf(location)))) : [];
    const drafts = Object.fromEntries(edits.map(({ path, text }: Edit) => [path, text]));
    const { skill, files } = await withDrafts(this.app.host.engine, drafts).call("inspect", { source, file });
    const saved = files.filter(({ path }: api.SkillFile) => !(path in drafts));
    const edited = edits.map((edit: Edit) => ({ ...edit, bytes: toBytes(withLineEnds(edit)) }));
    return { skill, files: [...(await readPackage(this.app.host.library, source, saved)), ...edited] };
  }

  private withAliases({ file }: skill.Summary, text: string, aliases: string[]): Promise<string> {
    return this.app.host.engine.call("aliases", { file, text, aliases });
  }

  /** Where the one skill that a replacement brings will be. */
  private async arrival(replacement: Replacement, id: string): Promise<skill.Location> {
    const [added] = await this.skillsIn(replacement.coming);
    if (added) return added;
    throw new Error(t(`A file named ${id}.md is never loaded as a skill.`, `名为 ${id}.md 的文件不会作为技能加载。`));
  }

  private async skillsIn(tree: Tree): Promise<skill.Summary[]> {
    const drafts = Object.fromEntries([...tree].map(([path, bytes]) => [path, forEngine(bytes)]));
    const { skills } = await withDrafts(this.app.host.engine, drafts).call("library", { known: this.app.library.all });
    return skills.filter((skill: skill.Summary) => skill.source === "user" && tree.has(pathOf(skill)));
  }
}

const commandsOf = ({ id, aliases = [] }: skill.Summary): string[] => [...aliases, id];
