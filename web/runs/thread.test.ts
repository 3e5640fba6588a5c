import { expect, test } from "vitest";
import type { run } from "../engine/wire.gen";
import type { Placement } from "../host";
import { newRow, proposal } from "../tests/proposals";
import { Run } from "./run";
import { Runs } from "./runs";

const says = (markdown: string, more: Partial<run.Result> = {}) => [
  { result: { markdown, reply: markdown, insert: "cursor", ...more } },
];
const fails = [{ failure: { diagnostics: [] } }];
const rewrite = (after: string) => ({ review: [{ before: "input", after }] });

/** A run whose attempts have these events in turn. Its first has ended. */
async function threadOf(...attempts: object[][]) {
  const note = { stands: true, placed: [] as Placement[], requests: [] as run.Request[] };
  async function* stream(_: string, request: run.Request) {
    note.requests.push(request);
    yield* attempts.shift();
  }
  const origin = {
    place: async (placement: Placement) => void note.placed.push(placement),
    stands: async () => note.stands,
  };
  const context = { engine: { stream, call: async () => ({}) }, mend() {}, finished() {} };
  const run = new Run(context as never, { name: { en: "S" } } as never, origin as never, { input: {} } as never);
  await run.start();
  const choices = () => [run.offer, run.other].map((offer) => offer && (offer.review ? "replace" : "insert"));
  return { run, note, choices };
}

test.each([
  ["one more thing said", {}, true, ["insert", "replace"]],
  ["a revision", { revises: true }, true, ["replace", "insert"]],
  ["a revision of what was undone", { revises: true }, false, ["insert", undefined]],
  ["a revision in a dialogue", { revises: true, dialogue: true }, true, ["insert", "replace"]],
])("after an inserted answer, %s waits with its choices", async (_, more, stands, expected) => {
  const { run, note, choices } = await threadOf(says("one"), says("two", more));
  note.stands = stands;
  await run.followUp("go on");
  expect([run.phase, note.placed.length, choices()]).toEqual(["review", 1, expected]);
});

test("a revision of a later answer does not overwrite the one in the note", async () => {
  const { run, choices } = await threadOf(says("one"), says("two"), says("2", { revises: true }));
  await run.followUp("why?");
  await run.followUp("shorter");
  expect(choices()).toEqual(["insert", "replace"]);
});

test("nor does it overwrite a rewrite", async () => {
  const preview = (text: string, revises: boolean) =>
    says(text, { insert: "preview", rewrite: rewrite(text), revises });
  const { run, choices } = await threadOf(
    preview("a", false),
    preview("b", true),
    preview("c", false),
    preview("d", true),
  );
  await run.take(run.newest, run.other);
  await run.accept();
  await run.followUp("shorter");
  expect(choices()).toEqual(["replace", "insert"]);
  await run.followUp("why?");
  await run.followUp("shorter");
  expect(choices()).toEqual(["insert", "replace"]);
});

test("a Replace that is the second choice shows what it removes first", async () => {
  const { run, note, choices } = await threadOf(says("table", { insert: "preview", rewrite: rewrite("table") }));
  expect(choices()).toEqual(["insert", "replace"]);
  await run.take(run.newest, run.other);
  expect([note.placed, run.offer.review]).toEqual([[], rewrite("table").review]);
  await run.accept();
  expect(note.placed).toMatchObject([{ rewrite: rewrite("table") }]);
});

test("a follow-up goes on from the last good turn, with its tool calls", async () => {
  const tool = { name: "find", arguments: "{}", result: "found", ok: true };
  const kept = { conversations: [] };
  const { run, note } = await threadOf([{ tool }, ...says("one", { kept })], fails, says("two"));
  await run.followUp("typo");
  expect([run.phase, run.draft, run.turns[0].markdown]).toEqual(["failed", "typo", "one"]);
  await run.followUp("meant");
  expect(note.requests[2]).toMatchObject({
    kept,
    refinements: [{ reply: "one", instruction: "meant", tools: [tool] }],
  });
});

test("rows and their corrections can be saved after a follow-up has failed", async () => {
  const { run, note } = await threadOf(says("", { reply: "{}", rows: proposal(newRow("Paint")) }), fails);
  run.correct(proposal(newRow("Paint it")));
  await run.followUp("more");
  const [first] = run.turns;
  await run.take(first, run.offersFor(first)[0]);
  expect(note.placed).toEqual([]);
  await run.accept();
  expect(note.placed).toMatchObject([{ rows: proposal(newRow("Paint it")) }]);
});

test("a dialogue places nothing, and Enter leads to its field", async () => {
  const { run, note } = await threadOf(says("Who for?", { dialogue: true }));
  const runs = new Runs();
  runs.add(run);
  const focused = [];
  runs.keydown({ key: "Enter", preventDefault() {}, stopImmediatePropagation() {} } as never, (one) =>
    focused.push(one),
  );
  expect([focused, note.placed]).toEqual([[run], []]);
});

test("a closed thread comes back as it was", async () => {
  const { run } = await threadOf(says("one", { insert: "preview" }));
  const runs = new Runs();
  runs.add(run);
  run.type("half");
  run.dismiss();
  expect([runs.all, runs.closed]).toEqual([[], [run]]);
  run.reopen(run.origin);
  runs.add(run);
  expect([runs.all, runs.closed, run.awaitsReview, run.draft]).toEqual([[run], [], true, "half"]);
});

test("a Replace leaves the part of another turn that was inserted", async () => {
  const replaces = (text: string) => says(text, { insert: "replace", rewrite: rewrite(text) });
  const cutOff = [{ failure: { diagnostics: [], partial: "half" } }];
  const { run } = await threadOf(replaces("a"), cutOff, replaces("b"));
  await run.followUp("why?");
  await run.accept();
  await run.followUp("shorter");
  expect(run.offer).toMatchObject({ rewrite: rewrite("b"), adds: true });
});

test("while an answer is placed or writes are undone, nothing else starts", async () => {
  const { run, note } = await threadOf(says("one", { insert: "preview" }), says("two"));
  const others = () => [run.accept(), run.followUp("more"), run.retry(), run.rematch()];
  await Promise.all([run.undoWrites(), ...others()]);
  expect([note.placed.length, note.requests.length]).toEqual([0, 1]);
  await Promise.all([run.accept(), ...others()]);
  expect([note.placed.length, note.requests.length, run.phase]).toEqual([1, 1, "inserted"]);
});
