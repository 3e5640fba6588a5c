import type { App } from "../../app";
import { problemsOf } from "../../engine/problems";
import type { api, diag, skill, skilltest } from "../../engine/wire.gen";
import { exclusively } from "../../lock";
import { Observable } from "../../observable";
import { writeOnLeaving } from "../../storage/leaving";
import { type Conflict, type Doc, Documents, EDITABLE } from "../files/documents";
import { readFile } from "../files/package";
import { commandOf, pathOf } from "../files/paths";
import { type Edit, editsFile, editsRecord, type Recovery } from "../files/recovery";
import { type DraftEngine, type Drafts, withDrafts } from "./drafts";
import type { EditedSkill } from "./edited-skill";
import { TestResults } from "./test-results";
import { Trial } from "./trial";

/** The pause in typing after which the engine is asked, and the edits are stored. */
const SETTLE_MS = 350;

/** One skill being worked on: its files, what the engine makes of them, its trial and its test results. */
export class OpenSkill extends Observable implements EditedSkill {
  readonly trial = new Trial(this);
  readonly results = new TestResults(this);
  pane: "edit" | "tests" = "edit";
  shown: Doc;
  /** A line for the editor to go to, once. */
  wantedLine: number | undefined;
  /** False while the inspection is of an earlier text. */
  fresh = true;
  problems: diag.Diagnostic[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private asking = new AbortController();
  private stored: Edit[] = [];
  private readonly lifetime = new AbortController();

  private constructor(
    readonly app: App,
    readonly recovery: Recovery,
    readonly docs: Documents,
    readonly main: Doc,
    public inspection: api.Inspection,
  ) {
    super();
    this.shown = main;
  }

  static async open(app: App, recovery: Recovery, inspection: api.Inspection): Promise<OpenSkill> {
    const { skill, files, tests } = inspection;
    const docs = new Documents(app.host.library, recovery, skill.source);
    const main = await docs.open(files[0] as api.SkillFile);
    const openSkill = new OpenSkill(app, recovery, docs, main, inspection);
    await openSkill.openFiles(inspection);
    openSkill.trial.begin(tests.cases[0]);
    if (!openSkill.readOnly) await openSkill.recover();
    const last = (): string | undefined => openSkill.unstoredRecord();
    writeOnLeaving(app.host.storage, editsFile(pathOf(skill)), last, openSkill.lifetime.signal);
    return openSkill;
  }

  get skill(): skill.Summary {
    return this.inspection.skill;
  }

  get subject(): Required<skilltest.Subject> {
    const { id, source, file } = this.skill;
    return { skill: id, location: { source, file } };
  }

  get readOnly(): boolean {
    return this.skill.source !== "user";
  }

  engine(more: Drafts = {}): DraftEngine {
    const drafts = Object.fromEntries(this.docs.dirty.map(({ path, text }: Doc) => [path, text]));
    return withDrafts(this.app.host.engine, { ...drafts, ...more });
  }

  /** The open file that the engine calls by this name. */
  docOf(file: string): Doc | undefined {
    return this.docs.find(`agents/${file}`) ?? this.docs.find(file.replace(/^\.\.\//, ""));
  }

  async bytesOf(file: string): Promise<Uint8Array | undefined> {
    const listed = this.inspection.files.find(({ path }: api.SkillFile) => path === `agents/${file}`);
    return listed && readFile(this.app.host.library, this.skill.source, listed);
  }

  /** All that is wrong with the files, and what went wrong at a line of one in the trial. */
  get diagnostics(): diag.Diagnostic[] {
    const { skill, tests } = this.inspection;
    const thrown = this.trial.run?.state.tools.flatMap((call) => call.diagnostics ?? []) ?? [];
    const inScripts = thrown.filter(({ file = "", line }) => line > 0 && this.trial.sawAsIs(this.docOf(file)));
    return [...this.problems, ...(skill.diagnostics ?? []), ...(tests.diagnostics ?? []), ...inScripts];
  }

  problemsIn(doc: Doc): diag.Diagnostic[] {
    return this.diagnostics.filter(({ file = "" }) => this.docOf(file) === doc);
  }

  show(doc: Doc, line?: number): void {
    this.pane = "edit";
    this.shown = doc;
    this.wantedLine = line;
    this.changed();
  }

  showPane(pane: OpenSkill["pane"]): void {
    this.pane = pane;
    this.changed();
  }

  edit(doc: Doc, text: string): void {
    doc.text = text;
    if (doc === this.main) this.results.useCurrentVersion();
    this.fresh = false;
    this.asking.abort();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.check(), SETTLE_MS);
    this.changed();
  }

  /** Gives a script a tab, which stays whether or not the skill names it. A new file begins with `starter`. */
  async addScript(path: string, starter: string): Promise<Doc> {
    await this.recovery.markScript(this.main.path, path, true);
    const doc = await this.docs.open({ path, role: "script" });
    if (doc.disk === undefined && !doc.text && !doc.problem) this.edit(doc, starter);
    await this.check();
    return doc;
  }

  /** True for a script that is open only because it was added here. */
  isUnused({ path, role }: Doc): boolean {
    if (role !== "script" || this.skill.tools?.includes(commandOf(path))) return false;
    return !this.inspection.files.some((file: api.SkillFile) => file.path === path);
  }

  /** Its file stays, if it has one. */
  async closeScript(doc: Doc): Promise<void> {
    await this.recovery.markScript(this.main.path, doc.path, false);
    this.docs.close(doc);
    this.show(this.main);
    await this.check();
  }

  /** Takes in what was changed on disk. */
  async reload(): Promise<void> {
    const { text } = this.main;
    await this.docs.reload();
    if (this.main.text !== text) this.results.useCurrentVersion();
    await this.check();
  }

  /** `decide` is asked about each file that changed on disk. Resolves to false when it declines to choose. */
  async save(decide: (conflict: Conflict) => Promise<"mine" | "disk" | undefined>, docs?: Doc[]): Promise<boolean> {
    try {
      for (let conflict = await this.docs.save(docs); conflict; conflict = await this.docs.save(docs)) {
        const winner = await decide(conflict);
        if (!winner) return false;
        await this.docs.settle(conflict, winner);
      }
      this.results.useCurrentVersion();
      return true;
    } finally {
      this.changed();
      void this.app.library.refresh();
      await this.check();
    }
  }

  /** Stops all work. Unsaved edits are stored for the next time. */
  close(): Promise<void> {
    this.lifetime.abort();
    clearTimeout(this.timer);
    this.asking.abort();
    this.trial.run?.close();
    this.results.stop();
    return this.storeEdits();
  }

  private async check(): Promise<void> {
    clearTimeout(this.timer);
    this.asking.abort();
    this.asking = new AbortController();
    const { signal } = this.asking;
    const inspect = async (): Promise<void> => {
      const inspection = await this.engine().call("inspect", this.subject.location, { signal });
      await this.openFiles(inspection);
      if (!signal.aborted) this.inspection = inspection;
    };
    const problems = await Promise.all([inspect(), this.storeEdits()]).then(() => [], problemsOf);
    if (signal.aborted) return;
    this.problems = problems;
    this.fresh = true;
    this.changed();
  }

  private async openFiles({ files, tests }: api.Inspection): Promise<void> {
    if (!this.readOnly) await this.docs.open({ path: `agents/${tests.file}`, role: "tests" });
    for (const file of files) if (EDITABLE.includes(file.role)) await this.docs.open(file);
  }

  private async recover(): Promise<void> {
    const edits = await this.recovery.edits(pathOf(this.skill));
    for (const edit of edits) Object.assign(await this.docs.open(edit), { disk: edit.disk, text: edit.text });
    this.stored = edits;
    // A list that cannot be read costs only tabs, and says why at the next + Script.
    for (const path of await this.recovery.addedScripts(this.main.path).catch(() => [])) {
      if (await this.app.host.library.read(path)) await this.docs.open({ path, role: "script" });
    }
    if (edits.length > 0) await this.check();
  }

  private get allStored(): boolean {
    return JSON.stringify(this.docs.edits) === JSON.stringify(this.stored);
  }

  /** For what was typed since the last pause. */
  private unstoredRecord(): string | undefined {
    const record = !this.allStored && editsRecord(pathOf(this.skill), this.docs.edits);
    return record ? JSON.stringify(record) : undefined;
  }

  private storeEdits(): Promise<void> {
    return exclusively("studio-edits", async () => {
      if (this.allStored) return;
      const { edits } = this.docs;
      await this.recovery.keepEdits(pathOf(this.skill), edits, this.stored);
      this.stored = edits;
    });
  }
}
