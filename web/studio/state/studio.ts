import type { App } from "../../app";
import type { Automations } from "../../automations/automations";
import { problemsOf } from "../../engine/problems";
import type { diag, skill, skilltest } from "../../engine/wire.gen";
import type { Monitor } from "../../health/monitor";
import { t } from "../../i18n";
import { type Destination, type Section, sourceOf } from "../../library/studio-opener";
import { Observable } from "../../observable";
import { type ModalOptions, openModal } from "../../ui/modal";
import { fromBase64 } from "../files/bytes";
import type { Doc } from "../files/documents";
import type { Get } from "../files/get";
import { pathOf } from "../files/paths";
import { editsFile, type Import, type Kept, type Move } from "../files/recovery";
import type { Relay } from "../files/transfer";
import { conflictDialog } from "../parts/conflict";
import { OpenSkill } from "./open-skill";
import { UserSkills } from "./user-skills";

export interface StudioProps {
  app: App;
  monitor: Monitor;
  /** Tells this copy of the storage from those that it syncs with. */
  device: string;
  relay?: Relay;
  /** For subscriptions. Without it they are bound by CORS. */
  get?: Get;
  /** Absent where there are no notes. */
  automations?(): Promise<Automations>;
  /** Hands a file to the user. */
  saveFile(name: string, bytes: Uint8Array): Promise<void>;
}

/** What has just been done, with the step that may follow it. */
export interface Notice {
  text: string;
  action?: { label: string; run(): Promise<unknown> };
}

/** What the user asks for: a description, an example, or both. */
export interface Wish {
  description: string;
  input: string;
  output: string;
}

/** What each part of a skill's editor is given. */
export interface EditorProps {
  studio: Studio;
  openSkill: OpenSkill;
}

export const keyOf = ({ source, file }: skill.Location): string => `${source}/${file}`;

/** The Studio's one controller: where the user is, and what they have open. */
export class Studio extends Observable {
  readonly app: App;
  readonly userSkills: UserSkills;
  /** Holds the dialogs. */
  readonly layer = document.createElement("div");
  /** Outlives its dialog, so that closing that loses no words. */
  wish: Wish = { description: "", input: "", output: "" };
  section: Section = "skills";
  /** The key of the skill that the library shows. */
  chosen = "";
  openSkill: OpenSkill | undefined;
  notice: Notice | undefined;
  problems: diag.Diagnostic[] = [];
  busy = false;
  private readonly openSkills = new Map<string, OpenSkill>();
  private readonly lifetime = new AbortController();

  constructor(readonly host: StudioProps) {
    super();
    this.app = host.app;
    this.userSkills = new UserSkills(host.app, host.device, {
      unsaved: (location: skill.Location) => this.openSkills.get(keyOf(location))?.docs.edits,
      release: (location: skill.Location) => this.release(location),
    });
  }

  start(): void {
    const { signal } = this.lifetime;
    const openWanted = (): void => {
      const destination = this.app.studio.take();
      if (typeof destination === "string") this.set({ section: destination });
      else if (destination) void this.attempt(() => this.open(destination));
    };
    signal.addEventListener("abort", this.app.studio.subscribe(openWanted));
    window.addEventListener("focus", () => void this.openSkill?.reload(), { signal });
    // When a dialog's next step removes the focused control, its keys would go to the host.
    const reclaimFocus = (): void => {
      if (document.activeElement === document.body) this.layer.querySelector("dialog")?.focus();
    };
    new MutationObserver(reclaimFocus).observe(this.layer, { childList: true, subtree: true });
    openWanted();
    void this.app.library.refresh();
  }

  dispose(): void {
    this.lifetime.abort();
    for (const openSkill of this.openSkills.values()) void openSkill.close();
  }

  set(change: Partial<Pick<Studio, "section" | "chosen" | "openSkill" | "notice" | "problems" | "busy">>): void {
    Object.assign(this, change);
    this.changed();
  }

  dialog<Answer>(options: ModalOptions<Answer>): Promise<Answer | undefined> {
    return openModal(this.layer, { ...options, kind: `studio copilot-modal--${options.kind}` }, this.lifetime.signal);
  }

  /** Does what the user asked for, and shows why if it fails. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    this.set({ busy: true, problems: [], notice: undefined });
    this.set({ problems: await work().then(() => [], problemsOf), busy: false });
  }

  /** @param stored The files of unsaved edits, which speak for a skill that is not open. */
  hasEdits(location: skill.Location, stored: Set<string> | undefined): boolean {
    const openSkill = this.openSkills.get(keyOf(location));
    if (openSkill) return openSkill.docs.dirty.length > 0;
    return location.source === "user" && Boolean(stored?.size && stored.has(editsFile(pathOf(location))));
  }

  async open({ location, line }: Destination): Promise<OpenSkill> {
    const openSkill = await this.load(location);
    if (line) openSkill.show(openSkill.main, line);
    this.set({ section: "skills", chosen: keyOf(location), openSkill });
    return openSkill;
  }

  edit(skill: skill.Summary): void {
    void this.attempt(() => this.open(sourceOf(skill)));
  }

  async customise(skill: skill.Summary): Promise<OpenSkill> {
    const openSkill = await this.open({ location: await this.userSkills.copy(skill, skill.id) });
    const text = this.userSkills.switches.isOff(skill)
      ? t(
          `/${skill.id} is off, and will run your copy once you turn it on.`,
          `/${skill.id} 已停用，启用后将运行你的副本。`,
        )
      : t(
          `/${skill.id} now runs your copy. Delete the copy to get the original back.`,
          `/${skill.id} 现在运行的是你的副本。删除副本即可恢复原版。`,
        );
    this.set({ notice: { text } });
    return openSkill;
  }

  async export(skill: skill.Summary): Promise<void> {
    await this.host.saveFile(`${skill.id}.zip`, await this.userSkills.zip(skill));
  }

  async remove(skill: skill.Summary): Promise<void> {
    const automated = await this.isAutomated(skill);
    const move = await this.userSkills.remove(skill);
    const uncovered = !skill.shadowed && this.userSkills.namesakes(skill).length > 0;
    const back = uncovered ? t(" The original is back.", "原版已恢复。") : "";
    const fate = uncovered
      ? t(" Its automation now runs the original.", "它的自动化将改用原版。")
      : t(" An automation uses it, and cannot run without it.", "有自动化使用这个技能，删除后将无法运行。");
    this.report(t(`/${skill.id} was deleted.`, `已删除 /${skill.id}。`) + (automated ? fate : back), move);
  }

  async isAutomated(skill: skill.Summary): Promise<boolean> {
    const automations = await this.host.automations?.();
    await automations?.refresh();
    return automations?.uses(skill) ?? false;
  }

  /** Says what was done to the library, and offers to take it back. */
  report(text: string, move: Move | Kept<Import>): void {
    this.set({ notice: { text, action: { label: t("Undo", "撤销"), run: () => this.takeBack(move) } } });
  }

  async takeBack(move: Move | Kept<Import>): Promise<void> {
    const undone = await this.userSkills.takeBack(move);
    const kept = t(" What it brought is in Recently deleted.", "它带来的技能已移入“最近删除”。");
    const text = t("That was taken back.", "已撤销。") + (undone.went.length > 0 ? kept : "");
    this.set({ notice: { text, action: { label: t("Redo", "重做"), run: () => this.userSkills.takeBack(undone) } } });
  }

  save(openSkill: OpenSkill, docs?: Doc[]): Promise<boolean> {
    return openSkill.save((conflict) => this.dialog(conflictDialog(conflict)), docs);
  }

  /** Adds a case to the skill's test file, and saves that file. */
  async addCase(openSkill: OpenSkill, draft: skilltest.Draft): Promise<void> {
    await openSkill.docs.reload();
    const request = { ...draft.request, ...openSkill.subject };
    const { file, text, pictures = [] } = await openSkill.engine().call("addCase", { ...draft, request });
    for (const { file, data } of pictures) await this.app.host.library.write(`agents/${file}`, fromBase64(data));
    const doc = await openSkill.docs.open({ path: `agents/${file}`, role: "tests" });
    openSkill.edit(doc, text);
    if (!(await this.save(openSkill, [doc]))) return;
    const run = async (): Promise<void> => (await this.open(openSkill.subject)).showPane("tests");
    const done = t(`The run was saved as a test in ${file}.`, `已将本次运行存为测试：${file}`);
    const names = pictures.map((picture: skilltest.SavedPicture) => picture.file).join(", ");
    const copied = names && t(` Its pictures were copied to ${names}.`, `，图片已复制到 ${names}`);
    this.set({ notice: { text: done + copied, action: { label: t("Show tests", "查看测试"), run } } });
  }

  async load(location: skill.Location): Promise<OpenSkill> {
    const key = keyOf(location);
    const known = this.openSkills.get(key);
    await known?.reload();
    const opened =
      known ?? (await OpenSkill.open(this.app, this.userSkills.recovery, await this.userSkills.inspect(location)));
    if (!this.openSkills.has(key)) this.openSkills.set(key, opened);
    return this.openSkills.get(key) ?? opened;
  }

  private async release(location: skill.Location): Promise<void> {
    const openSkill = this.openSkills.get(keyOf(location));
    await openSkill?.close();
    this.openSkills.delete(keyOf(location));
    if (this.openSkill === openSkill) this.set({ openSkill: undefined });
  }
}
