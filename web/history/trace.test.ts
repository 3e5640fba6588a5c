import { expect, test } from "vitest";
import { attempt, failed, succeeded, usage } from "../tests/attempts";
import { keysOf } from "./keys";
import { summarize } from "./summary";
import { encodeTrace } from "./trace";

const traceOf = (...given: Parameters<typeof attempt>) => JSON.parse(encodeTrace(attempt(...given), []));
const request = (...contents: string[]) => ({
  messages: contents.map((content) => ({ role: "user", content })),
  estimatedTokens: 1,
});

test("figures count every model call, and hold no text", () => {
  const nested = [
    { at: 5, step: "a", reply: { content: "私密内容", usage } },
    { ...failed()[0], step: "a" },
  ];
  const ok = summarize(attempt([...nested, ...succeeded()]));
  expect(ok).toMatchObject({ outcome: "ok", millis: 100, model: "tiny", promptTokens: 60, completionTokens: 14 });
  const bad = summarize(attempt(failed("chat.key")));
  expect(bad).toMatchObject({ outcome: "failed", code: "chat.key" });
  expect(JSON.stringify([ok, bad])).not.toMatch(/私密|回答/);
});

test("a trace holds each message once, joins reasoning, and leaves out streamed text", () => {
  const { events } = traceOf([
    { at: 1, request: request("a") },
    { at: 2, reasoning: "x" },
    { at: 3, step: "s", reasoning: "other" },
    { at: 4, reasoning: "y" },
    { at: 5, text: "t" },
    { at: 6, request: request("a", "b") },
    { at: 7, request: request("part 2") },
  ]);
  expect(events).toEqual([
    { at: 1, request: request("a") },
    { at: 2, reasoning: "xy" },
    { at: 3, step: "s", reasoning: "other" },
    { at: 6, request: request("b") },
    { at: 7, request: request("part 2") },
  ]);
});

test("what a refinement goes on from is not stored", () => {
  const kept = { conversations: [{ transcript: [{ role: "user", parts: [{ text: "held in memory" }] }] }] };
  const refined = attempt(succeeded());
  refined.request.kept = refined.events.at(-1).result.kept = kept;
  expect(encodeTrace(refined, [])).not.toContain("held in memory");
});

test("a huge run is cut with a mark, but never its answer or its end", () => {
  const answer = "答".repeat(500_000);
  const calls = Array.from({ length: 1000 }, (_, at) => ({ at, request: request(`${at}`.padEnd(50_000, ".")) }));
  const trace = traceOf([...calls, ...succeeded(answer)]);
  expect(trace.result.markdown).toBe(answer);
  expect(JSON.stringify(trace.events).length).toBeLessThan(500_000);
  expect(trace.events[0].request.messages[0].content).toContain("[… 30000 …]");
  expect([trace.omitted, trace.events.at(-1).reply.usage]).toEqual([602, usage]);
});

test("what arrived before a stop is kept, unless it is half a JSON value", () => {
  const streamed = succeeded("半").slice(0, 3);
  expect(traceOf(streamed, { stopped: true }).unfinished).toBe("半");
  streamed[0].start.json = true;
  expect(traceOf(streamed, { stopped: true }).unfinished).toBe("");
});

test("no part of a key is left where a text is cut", () => {
  const key = "sk-0123456789abcdefghij";
  const long = ".".repeat(9990) + key + ".".repeat(30_000);
  expect(encodeTrace(attempt([{ at: 1, request: request(long) }]), [key])).not.toContain("sk-012");
});

test("a header's key is hidden without its scheme", () => {
  const keys = keysOf({ headers: { Authorization: "Token t0k3n", "X-Title": "My own notes" } });
  expect(encodeTrace(attempt([{ at: 1, request: request("t0k3n in notes") }]), keys)).toContain("[key] in notes");
});
