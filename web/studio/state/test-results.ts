import { problemsOf } from "../../engine/problems";
import type { diag, model, skilltest } from "../../engine/wire.gen";
import { Observable } from "../../observable";
import type { Doc } from "../files/documents";
import type { Version } from "../files/recovery";
import { confirmInDialog } from "../parts/confirm";
import type { EditedSkill } from "./edited-skill";

const MOST_COLUMNS = 6;

/** What answers the cases: a model, the skill's own choice when none is named, or a model's recording. */
export interface Answerer {
  model?: model.Ref;
  replay?: boolean;
}

/** The results of one text of the skill on one model. */
export interface Column extends Answerer {
  /** The skill's file. */
  text: string;
  /** Its scripts and its test files, to tell when they have changed. */
  scripts: string;
  tests: string;
  /** When that text was tested or, for an earlier version, replaced. */
  at: number;
  outcomes: skilltest.Outcome[];
}

/** A skill's test results. Each text and model that was tried has a column, so that they can be compared. */
export class TestResults extends Observable {
  columns: Column[] = [];
  answerer: Answerer = {};
  /** An earlier version to test instead of the editor's text. */
  version: Version | undefined;
  record = false;
  /** The column being filled, and the case at work. */
  running: { column: Column; case?: string } | undefined;
  problems: diag.Diagnostic[] = [];
  private stopper = new AbortController();

  constructor(private readonly edited: EditedSkill) {
    super();
  }

  /** True when the column is about the skill as it is in the editor. */
  isCurrent({ text, scripts }: Column): boolean {
    return text === this.edited.main.text && scripts === this.texts("script");
  }

  /** False once a test file has been edited. */
  hasCurrentTests({ tests }: Column): boolean {
    return tests === this.texts("tests");
  }

  get mayRecord(): boolean {
    return !this.edited.readOnly && !this.answerer.replay && !this.version;
  }

  choose(change: Partial<Pick<TestResults, "answerer" | "version" | "record">>): void {
    Object.assign(this, change);
    this.changed();
  }

  /** Whoever changes or saves the skill means to test that, and not a version chosen earlier. */
  useCurrentVersion(): void {
    if (this.version) this.choose({ version: undefined });
  }

  newColumn({ model, replay }: Answerer, text = this.edited.main.text, at = Date.now()): Column {
    return { model, replay, text, at, scripts: this.texts("script"), tests: this.texts("tests"), outcomes: [] };
  }

  /** It takes the place of an earlier try of the same thing, and of results for other tests. */
  add(column: Column): void {
    const key = ({ model, replay, text, scripts }: Column): string => JSON.stringify([model, !replay, text, scripts]);
    const kept = this.columns.filter((other: Column) => other.tests === column.tests && key(other) !== key(column));
    this.columns = [...kept, column].slice(-MOST_COLUMNS);
    this.changed();
  }

  remove(column: Column): void {
    this.columns = this.columns.filter((other: Column) => other !== column);
    this.changed();
  }

  /** It never rejects: see `problems`. */
  async run(): Promise<void> {
    const column = this.newColumn(this.answerer, this.version?.text, this.version?.at);
    this.stopper.abort();
    this.stopper = new AbortController();
    const { signal } = this.stopper;
    this.problems = [];
    this.running = { column };
    this.add(column);
    const progress = (name: string): void => {
      if (signal.aborted) return;
      this.running = { column, case: name };
      this.changed();
    };
    const problems = await this.fill(column, signal, progress, this.record && this.mayRecord).then(
      () => [],
      problemsOf,
    );
    if (!signal.aborted) this.end(problems);
  }

  stop(): void {
    this.stopper.abort();
    this.end([]);
  }

  /** Runs every case into the column. */
  async fill(column: Column, signal: AbortSignal, progress: (name: string) => void, record = false): Promise<void> {
    const { edited } = this;
    const { model, replay, text } = column;
    const engine = edited.engine(edited.readOnly ? {} : { [edited.main.path]: text });
    const unsaved = edited.docs.dirty.some(({ role }: Doc) => role === "tests");
    const request = { ...edited.subject, live: !replay, record, unsaved, models: model && [model] };
    const options = { signal, answers: confirmInDialog(edited.app) };
    for await (const { running, outcome, save, learned } of engine.stream("test", request, options)) {
      if (learned) await edited.app.settings.learn(learned);
      if (running) progress(running);
      if (outcome) column.outcomes.push(outcome);
      if (!save) continue;
      await edited.app.host.library.write(`agents/${save.file}`, save.text);
      await edited.reload();
    }
  }

  private end(problems: diag.Diagnostic[]): void {
    this.problems = problems;
    this.running = undefined;
    this.columns = this.columns.filter(({ outcomes }: Column) => outcomes.length > 0);
    this.changed();
  }

  private texts(role: Doc["role"]): string {
    return JSON.stringify(this.edited.docs.all.flatMap((doc: Doc) => (doc.role === role ? [doc.text] : [])));
  }
}
