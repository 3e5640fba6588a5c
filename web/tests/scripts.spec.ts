// The script suite in QuickJS, through the shipped engine. Go runs the same cases in goja.
import { readFileSync } from "node:fs";
import { inject } from "./inject";
import { expect, test } from "./page";

const [, ...pieces] = readFileSync("wasm/internal/script/testdata/suite.txtar", "utf8").split(/^-- (.+) --\n/m);
const cases = pieces.flatMap((name, index) => {
  if (index % 2) return [];
  const source = pieces[index + 1];
  return [{ name, source, want: JSON.parse(source.slice(source.lastIndexOf("\n// ") + 4)) }];
});

/** One step calls the script, and a template stands in for the model. */
const skill = (timeout = 60) => `---
description: Calls a script
input: none
tool_timeout: ${timeout}
tools: [askUser]
steps: [{id: call, tool: probe, with: {keyword: 支付}}]
---
<!-- template -->
done
<!-- endtemplate -->
`;

async function callScript(files: Record<string, string>) {
  window.engine ??= new injected.Engine("./", () => ({ models: {} }));
  const askUser = async ({ text }) => {
    if (text === "broken") throw new Error("nobody is there");
    if (text === "slow") await new Promise((resolve) => setTimeout(resolve, 4000));
    return text;
  };
  const events = [];
  const options = { environment: { files }, answers: { askUser } };
  for await (const event of window.engine.stream("run", { skill: "suite", input: {} }, options)) events.push(event);
  return events.find(({ tool }) => tool)?.tool ?? Promise.reject(new Error(JSON.stringify(events)));
}

test("the script suite passes in QuickJS, and leaves no sandbox behind", async ({ page, open }) => {
  test.slow();
  expect(cases.length).toBeGreaterThan(40);
  await open({ model: "given" });
  await inject(page, "web/engine/client.ts");
  for (const { name, source, want } of cases) {
    await test.step(name, async () => {
      const files = { "agents/suite.md": skill(want.timeout), [`tools/probe${name.slice(-3)}`]: source };
      const { ok, result, diagnostics = [], logs = [] } = await page.evaluate(callScript, files);
      expect.soft(logs.join("\n"), name).toMatch(new RegExp(want.logs ?? "^$"));
      if ("data" in want) {
        expect.soft(ok && typeof want.data !== "string" ? JSON.parse(result) : result, name).toEqual(want.data);
        return;
      }
      const message = expect.stringMatching(want.error ?? "");
      const problem = { code: want.code ?? "tools.script-failed", line: want.line ?? 0, message };
      expect.soft({ ok, diagnostics }, name).toMatchObject({ ok: false, diagnostics: [problem] });
    });
  }
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes("sandbox.js"))).toEqual([]);
});
