import { expect, test } from "vitest";
import type { run } from "../engine/wire.gen";
import type { Placement } from "../host";
import { heldRow, newRow, proposal } from "../tests/proposals";
import { corrected } from "./row-edits";
import { Run } from "./run";

const entry = { version: 1, summary: { en: "Save", zh: "保存" }, undo: {} };
const ended = (result: Partial<run.Result>) => ({
  result: { markdown: "", reply: "said", insert: "cursor", ...result },
});

/** A run whose every attempt has these events, on a note that refuses while it is locked. */
async function runOf(...events: object[]) {
  const note = { locked: false, placed: [] as Placement[], requests: [] as run.Request[] };
  async function* stream(_: string, request: run.Request) {
    note.requests.push(request);
    yield* events;
  }
  const place = async (placement: Placement) => {
    if (note.locked) throw new Error("The note is locked.");
    note.placed.push(placement);
    return entry;
  };
  const context = { engine: { stream }, mend() {}, finished() {} };
  const run = new Run(context as never, { name: entry.summary } as never, { place } as never, { input: {} } as never);
  await run.start();
  return { run, note };
}

test("rows wait for a review, and a refused write keeps the corrections", async () => {
  const { run, note } = await runOf(ended({ rows: proposal(newRow("Paint")) }));
  expect([run.phase, note.placed]).toEqual(["review", []]);
  run.correct(proposal(newRow("Paint it")));
  note.locked = true;
  await run.accept();
  expect([run.phase, run.problems[0].message, run.awaitsReview]).toEqual(["refused", "The note is locked.", true]);
  note.locked = false;
  await run.accept();
  expect(note.placed).toMatchObject([{ rows: proposal(newRow("Paint it")) }]);
  expect([run.phase, run.journal]).toEqual(["inserted", [entry]]);
});

test("corrections outlast Retry and Refine until they are saved", async () => {
  const { run } = await runOf(ended({ rows: proposal(newRow("Paint")) }));
  const title = () => run.offer.rows.rows[0].cells.task.now;
  run.correct(proposal(corrected(run.offer.rows.rows[0], "task", "Paint it")));
  await run.retry();
  await run.followUp("Look again");
  expect(title()).toBe("Paint it");
  await run.accept();
  await run.retry();
  expect(title()).toBe("Paint");
});

test("tags alone are a result", async () => {
  const { run, note } = await runOf(ended({ tags: ["a"] }));
  expect([run.phase, note.placed]).toMatchObject(["inserted", [{ markdown: "", tags: ["a"] }]]);
});

test("closing places rows only if they change nothing, which erases the command", async () => {
  const idle = proposal(heldRow("Paint", { was: "Done", now: "Done" }));
  const cases: [Partial<run.Result>, number][] = [
    [{ rows: idle }, 1],
    [{ rows: idle, markdown: "A report" }, 0],
    [{ rows: proposal(newRow("Paint")) }, 0],
  ];
  for (const [result, placed] of cases) {
    const { run, note } = await runOf(ended(result));
    run.dismiss();
    expect([run.phase, note.placed.length]).toEqual(["closed", placed]);
  }
});

test("after a failure, the rows that were filled are offered, and no text", async () => {
  const [a, b] = ["a", "b"].map((task) => heldRow(task, { now: "Done" }));
  const failure = { diagnostics: [], partial: "Do" };
  const { run } = await runOf({ filled: proposal(a) }, { filled: proposal(b) }, { text: "Do" }, { failure });
  expect([run.phase, run.markdown, run.offer.rows]).toEqual(["failed", "", proposal(a, b)]);
});

test("the columns are asked about again once, and not at each retry", async () => {
  const { run, note } = await runOf(ended({ rows: proposal(newRow("Paint")) }));
  await run.rematch();
  await run.retry();
  expect(note.requests.map(({ rematch }) => rematch)).toEqual([undefined, true, undefined]);
});
