import type { run, tool } from "../engine/wire.gen";

interface Asked<Kind, Body, Answer> {
  kind: Kind;
  body: Body;
  answer(answer: Answer): void;
}

/** Something that the engine is waiting to hear from the user. */
export type Question =
  | Asked<"confirm", run.Confirmation, boolean>
  | Asked<"consent", tool.ConsentRequest, tool.Decision>
  | Asked<"askUser", tool.Question, string>;

/** Steps that run side by side may each ask; the user sees one question at a time. */
export class Questions {
  private open: Question[] = [];

  constructor(private readonly changed: () => void) {}

  readonly answers = {
    confirm: (body: run.Confirmation) => this.ask<boolean>((answer) => ({ kind: "confirm", body, answer })),
    consent: (body: tool.ConsentRequest) => this.ask<tool.Decision>((answer) => ({ kind: "consent", body, answer })),
    askUser: (body: tool.Question) => this.ask<string>((answer) => ({ kind: "askUser", body, answer })),
  };

  get current(): Question | undefined {
    return this.open[0];
  }

  clear(): void {
    this.open = [];
  }

  private ask<Answer>(make: (answer: (answer: Answer) => void) => Question): Promise<Answer> {
    return new Promise((resolve) => {
      const question = make((answer: Answer) => {
        this.open = this.open.filter((other: Question) => other !== question);
        resolve(answer);
        this.changed();
      });
      this.open.push(question);
      this.changed();
    });
  }
}
