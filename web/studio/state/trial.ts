import english from "../../../skills/samples/en.txt";
import chinese from "../../../skills/samples/zh.txt";
import type { run, skilltest } from "../../engine/wire.gen";
import type { Origin } from "../../host";
import { t } from "../../i18n";
import { Observable } from "../../observable";
import { type FinishedRun, Run } from "../../runs/run";
import type { Doc } from "../files/documents";
import type { EditedSkill } from "./edited-skill";

export const sampleNote = (): string => t(english, chinese).trim();

/** The sample stands for whichever text the skill reads. */
export function sampleInput(text: string): run.Input {
  return { selection: text, document: text };
}

/** A run of the unsaved skill on sample text. Its answer goes into no note, and History does not count it. */
export class Trial extends Observable {
  sample = "";
  args = "";
  shows: "request" | "result" = "request";
  run: Run | undefined;
  finished: (FinishedRun & { millis: number }) | undefined;
  private tried = new Map<Doc | undefined, string>();

  constructor(private readonly edited: EditedSkill) {
    super();
  }

  begin(first: skilltest.CaseView | undefined): void {
    this.set({ sample: first?.input ?? sampleNote(), args: first?.args ?? "" });
  }

  set(change: Partial<Pick<Trial, "sample" | "args" | "shows" | "finished">>): void {
    Object.assign(this, change);
    this.changed();
  }

  get request(): run.Request {
    return { ...this.edited.subject, args: this.args, input: sampleInput(this.sample), insert: "preview" };
  }

  /** True when the file has not been edited since the run began. */
  sawAsIs(doc: Doc | undefined): boolean {
    return doc !== undefined && this.tried.get(doc) === doc.text;
  }

  start(): void {
    const { edited, request } = this;
    const nothing = async (): Promise<undefined> => undefined;
    const nowhere = (): undefined => undefined;
    const origin: Origin = {
      input: request.input,
      rect: nowhere,
      place: nothing,
      focus: nowhere,
    };
    const finished = (attempt: FinishedRun): void => {
      if (run === this.run) this.set({ finished: { ...attempt, millis: Date.now() - +attempt.startedAt } });
    };
    const context = { engine: edited.engine(), settings: edited.app.settings, mend: nowhere, finished };
    const run = new Run(context, edited.skill, origin, request);
    this.run?.close();
    this.run = run;
    this.tried = new Map(edited.docs.all.map((doc: Doc) => [doc, doc.text]));
    run.subscribe(() => this.changed());
    this.set({ shows: "result", finished: undefined });
    void run.start();
  }
}
