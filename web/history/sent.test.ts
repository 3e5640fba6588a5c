import { expect, test } from "vitest";
import type { run } from "../engine/wire.gen";
import { attempt, failed, succeeded } from "../tests/attempts";
import { columns, heldRow, newRow, proposal } from "../tests/proposals";
import { encodeTrace } from "./trace";

const around = {
  docId: "d",
  selection: "私密内容",
  block: "私密内容，UNSENT rest",
  document: "UNSENT start\n\n私密内容",
  title: "UNSENT title",
  attrs: { "custom-a": "UNSENT value" },
};
const stored = (events: run.Event[], input: run.Input = around) =>
  encodeTrace(attempt(events, { request: { skill: "sum", args: "私密的话", input } }), []);
const asking = (content: string) => ({ at: 2, request: { messages: [{ role: "user", content }], estimatedTokens: 1 } });

test("a run on part of a block keeps that part alone", () => {
  expect(stored(succeeded())).not.toContain("UNSENT");
  expect(JSON.parse(stored(succeeded())).request.input).toEqual({ docId: "d", selection: "私密内容" });
});

test("what the engine read from the note is kept if it was sent", () => {
  const [start, , ...rest] = succeeded();
  const attrs = { "custom-last": "周一", "custom-b": "UNSENT" };
  start.start.read = { text: "私密内容", title: "周会", document: "UNSENT", attrs, date: "2026-12-01" };
  const { request } = JSON.parse(stored([start, asking("周会 周一 私密内容"), ...rest], { selection: "私密内容" }));
  expect(request.input).toEqual({ selection: "私密内容", title: "周会", attrs: { "custom-last": "周一" } });
  expect(request.values).toEqual({ date: "2026-12-01" });
});

test("a run with no model keeps what its rules read, and no more", () => {
  const events = succeeded();
  const [start, end] = [events[0], events.at(-1)];
  start.start.read = { text: "私密内容", document: around.document };
  end.result = { ...end.result, markdown: "", withoutModel: true };
  expect(stored([start, end])).not.toContain("UNSENT");
  expect(JSON.parse(stored([start, end])).request.input).toEqual({ docId: "d", selection: "私密内容" });
});

test("a text that went with the numbers of its sources was sent whole", () => {
  const input = { selection: "- one\n\n```go\ntwo\n```" };
  const events = [succeeded()[0], asking("- [§1] one\n\n```go [§2]\ntwo\n```")];
  expect(JSON.parse(stored(events, input)).request.input).toEqual(input);
});

test("a text that went in parts is kept only when all of them went", () => {
  const [start, , ...end] = succeeded();
  const input = { selection: "one\n\ntwo" };
  expect(
    JSON.parse(stored([start, { at: 1, progress: { done: 0, total: 2 } }, asking("one"), asking("two"), ...end], input))
      .request.input,
  ).toEqual(input);
  expect(stored([start, asking("one")], input)).not.toContain("two");
});

test.each([
  ["was declined", [], "chat.declined"],
  ["found no server", succeeded().slice(0, 2), "chat.not-running"],
])("a run that %s stores no text", (_, before, code) => {
  const [failure] = failed(code);
  failure.failure.diagnostics[0].message = "no";
  expect(stored([...before, failure])).not.toMatch(/私密|UNSENT/);
});

test("of an input that the skill cut or passed over, the rest is left out", () => {
  const [start, , ...end] = succeeded();
  const selection = (prompt: string) =>
    JSON.parse(stored([start, asking(prompt), ...end], { selection: "Dear Ann, 你好世界和平\nUNSENT" })).request.input
      .selection;
  expect(selection("DEAR ANN, 你好世...")).toBe("Dear Ann, 你好…\n…");
  expect(selection("hello")).toBe("…\n…");
});

const hits = [
  { id: "20240101120000-abc1234", title: "网关复盘", path: "/UNSENT folder" },
  { id: "20240101120000-def5678", title: "UNSENT title", path: "/未发送的目录" },
];
const searched = (name = "searchNotes") => {
  const tool = { name, arguments: '{"words":"UNSENT title"}', result: JSON.stringify(hits), data: hits };
  return { at: 1, step: "s", tool: { ...tool, ok: true, millis: 1 } };
};

test("of what a workflow's tool read, only what went on is kept, in its shape", () => {
  const [start, , ...end] = succeeded();
  const trace = stored([start, searched(), asking("1. 网关复盘"), ...end]);
  expect(trace).not.toMatch(/UNSENT|title"}|未发送/);
  const { data, result } = JSON.parse(trace).events[0].tool;
  expect(data).toEqual([
    { id: hits[0].id, title: "网关复盘", path: "/…" },
    { id: hits[1].id, title: "…", path: "/…" },
  ]);
  expect(JSON.parse(result)).toEqual(data);
  expect(stored([start, searched()])).not.toMatch(/UNSENT|网关|私密/);
});

test("a tool's result that the model got is kept whole, and so is what went to a web service", () => {
  const call = searched();
  expect(JSON.parse(stored([call, asking(call.tool.result)])).events[0].tool.data).toEqual(hits);
  expect(JSON.parse(stored([searched("httpRequest")])).request.input.title).toBe("UNSENT title");
});

test("of a proposal, the new values are kept, and nothing else that the database held", () => {
  const events = succeeded();
  const resembled = { ...heldRow("UNSENT task", { was: "UNSENT status", now: "Done" }), id: "held" };
  const rows = proposal(
    { ...newRow("私密内容"), other: resembled },
    resembled,
    heldRow("私密", { was: "UNSENT", now: "UNSENT" }),
  );
  rows.columns = [...columns, { id: "tags", name: "Tags", kind: "multi-select", options: ["UNSENT option"] }];
  resembled.cells.tags = { was: "UNSENT tag", now: "UNSENT tag\nurgent" };
  events.at(-1).result.rows = { ...rows, basis: "UNSENT", database: { ...rows.database, path: "/UNSENT" } };
  expect(stored(events)).not.toContain("UNSENT");
  expect(JSON.parse(stored(events)).result.rows.rows).toMatchObject([
    { cells: { task: { now: "私密内容" } } },
    { cells: { state: { now: "Done" }, tags: { now: "urgent" } } },
    { cells: { task: { now: "私密" } } },
  ]);
});
