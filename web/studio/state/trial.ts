import english from "../../../skills/samples/en.txt";
import chinese from "../../../skills/samples/zh.txt";
import type { run, skilltest } from "../../engine/wire.gen";
import type { Origin } from "../../host";
import { t } from "../../i18n";
import { Observable } from "../../observable";
import { type FinishedRun, Run } from "../../runs/run";
import { toBase64 } from "../files/bytes";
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
  /** Those of the case that the sample came from. */
  pictures: Pick<run.Input, "files" | "ocr"> = {};
  shows: "request" | "result" = "request";
  run: Run | undefined;
  finished: (FinishedRun & { millis: number }) | undefined;
  private tried = new Map<Doc | undefined, string>();

  constructor(private readonly edited: EditedSkill) {
    super();
  }

  begin(first: skilltest.CaseView | undefined): void {
    this.set({ sample: first?.input ?? sampleNote(), args: first?.args ?? "", pictures: { ocr: first?.ocr } });
    if (first?.pictures) void this.loadPictures(first.pictures);
  }

  private async loadPictures(linked: Record<string, string>): Promise<void> {
    const { pictures } = this;
    const files: Record<string, string> = {};
    for (const [address, file] of Object.entries(linked)) {
      // The run names a picture that it was not given.
      const bytes = await this.edited.bytesOf(file).catch(() => undefined);
      if (bytes) files[address] = toBase64(bytes);
    }
    if (pictures === this.pictures) this.set({ pictures: { ...pictures, files } });
  }

  set(change: Partial<Pick<Trial, "sample" | "args" | "pictures" | "shows" | "finished">>): void {
    Object.assign(this, change);
    this.changed();
  }

  get request(): run.Request {
    const input = { ...sampleInput(this.sample), ...this.pictures };
    return { ...this.edited.subject, args: this.args, input, insert: "preview" };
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
