// The bundled skills' cases, replayed through the shipped engine. Go replays the same ones natively.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { inject } from "./inject";
import { expect, test } from "./page";
import { uiOf } from "./ui";

const files = Object.fromEntries(
  readdirSync("skills", { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(`skills/${name}`).isFile())
    .map((name) => [`agents/${name.replaceAll("\\", "/")}`, readFileSync(`skills/${name}`, "utf8")]),
);
// A column for each model and then the case, with a dash where that model has no recording.
const [head, ...rows] = files["agents/verdicts.txt"].trim().split("\n");
const models = head.split(/ +/).slice(0, -1);
const published = rows.flatMap((row) => {
  const [, cells, skill, name] = /^((?:(?:[01]\/1|-) +)+)([\w-]+): (.+)$/.exec(row) ?? [];
  return (cells?.trim().split(/ +/) ?? []).flatMap((cell, column) =>
    cell === "-" ? [] : [{ skill, case: name, model: models[column], status: cell === "1/1" ? "passed" : "failed" }],
  );
});
const verdictsOf = (outcomes: typeof published) =>
  outcomes.map(({ skill, case: name, model, status }) => `${skill}: ${name} [${model}] ${status}`).sort();

async function replay({ skills, files }) {
  const engine = new injected.Engine("./", () => ({ models: {}, files }));
  const outcomes = [];
  for (const skill of skills) {
    for await (const { outcome } of engine.stream("test", { skill })) if (outcome) outcomes.push(outcome);
  }
  return outcomes;
}

test("the bundled cases replay in the wasm to their published verdicts", async ({ page, open }) => {
  test.slow();
  expect(published.length).toBeGreaterThan(30);
  await open({ model: "given" });
  await inject(page, "web/engine/client.ts");
  const skills = [...new Set(published.map(({ skill }) => skill))];
  expect(verdictsOf(await page.evaluate(replay, { skills, files }))).toEqual(verdictsOf(published));
});

const NEED_SIYUAN = ["ask-notes", "link-notes", "data-query", "business-analysis-report", "fill"];

for (const language of ["en", "zh"] as const) {
  test(`with no model, each skill that needs no SiYuan answers the ${language} sample`, async ({ page, open }) => {
    test.slow();
    await open({ language });
    await expect(page.locator(".page__notice")).toContainText("granite");
    const ui = uiOf(page);
    for (const skill of new Set(published.map(({ skill }) => skill))) {
      if (NEED_SIYUAN.includes(skill) || skill === "do") continue; // It needs words.
      if (["todo-extractor", "weekly-report"].includes(skill)) continue; // They have rules, and play no recording.
      const before = await page.locator(".page__result").count();
      await page.locator(`.page__skills [data-skill="${skill}"]`).click();
      if (skill === "polish") {
        // The model rewords the English sample, and repeats the Chinese one.
        await expect(
          language === "zh" ? ui.card.getByText("没有改动") : ui.card.locator(".copilot-review"),
        ).toBeVisible();
        await page.keyboard.press("Escape");
      } else {
        await expect(page.locator(".page__result"), skill).toHaveCount(before + 1);
      }
    }
  });
}
