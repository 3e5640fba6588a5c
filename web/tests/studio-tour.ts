// A walk through every view of the Studio, in either language.
import { expect, type Page, test } from "@playwright/test";
import type { ScriptedModel } from "./model";
import { caseOf, studioOf, zipOf } from "./studio";

const WORDS = {
  en: {
    name: "Decisions",
    about: "List what a meeting decided.",
    prompt: "List the decisions in the notes.",
    rule: "Leave out what was only discussed.",
    cases: [
      ["one decision", "We chose plan B.", "- Go with plan B"],
      ["talk is no decision", "We talked about hiring, and agreed to ship on Friday.", "- Ship on Friday"],
    ],
    wrong: "- Talk about hiring\n- Ship soon",
  },
  zh: {
    name: "会议决定",
    about: "列出会议做出的决定。",
    prompt: "列出记录中的决定。",
    rule: "只是讨论过的事情不要列出。",
    cases: [
      ["一个决定", "最后选了方案 B。", "- 采用方案 B"],
      ["讨论不算决定", "聊了招聘，并同意周五发布。", "- 周五发布"],
    ],
    wrong: "- 讨论招聘\n- 尽快发布",
  },
};

interface Tour {
  language: "en" | "zh";
  /** Runs /decisions outside the Studio, and comes back. */
  run(): Promise<void>;
}

/** Checks each view with axe, and leaves a screenshot of it among the test's results. */
export async function tour(page: Page, model: ScriptedModel, { language, run }: Tour) {
  const studio = studioOf(page);
  const { name, about, prompt, rule, cases, wrong } = WORDS[language];
  let count = 0;
  const look = async (view: string) => {
    await page.screenshot({
      path: test.info().outputPath(`${`${++count}`.padStart(2, "0")}-${view}.png`),
      animations: "disabled",
    });
    expect.soft(await studio.faults(), view).toEqual([]);
  };
  const skill = `---\nname: ${name}\ndescription: ${about}\nversion: 1.2.0\ntools: [searchNotes, httpRequest]\nhosts: [api.example.com]\nparams:\n  limit: {type: number, default: 5}\n---\n\n<!-- prompt -->\n${prompt}\n\n{{ selection | trim }}\n<!-- endprompt -->\n`;
  const files = {
    "decisions/decisions.md": skill,
    "decisions/decisions.tests.yaml": cases
      .map(([title, input, output]) => caseOf(title, input, output, "equals"))
      .join(""),
    "decisions/README.md": `## ${name}\n\n${about}\n`,
    "decisions/CHANGELOG.md": `- 1.2.0: ${rule}\n`,
  };
  model.reply(({ body, prompt: asked }) => {
    if (body.messages.at(-1).content.includes("<test>"))
      return JSON.stringify({ reason: rule, prompt: `${prompt}\n${rule}\n\n{{ selection | trim }}` });
    if (body.response_format) return JSON.stringify({ name, command: "list-decisions", instructions: prompt });
    return asked.includes(cases[0][1]) ? cases[0][2] : asked.includes(rule) ? cases[1][2] : wrong;
  });

  await studio.row("todo-extractor", "bundled").click();
  await expect(studio.overview.locator("dd").nth(3)).toHaveText(/\d/);
  await look("library");

  await studio.button(/^(New skill|新建技能)$/).click();
  await look("new");
  for (const [index, text] of [about, cases[0][1], cases[0][2]].entries())
    await studio.dialog.locator("textarea").nth(index).fill(text);
  await page.keyboard.press("Control+Enter");
  await expect(studio.dialog.locator(".copilot-studio__success")).toBeVisible();
  await look("draft");
  await page.keyboard.press("Escape");

  await studio.button(/^(Import|导入)$/).click();
  await look("import");
  await studio.offer("decisions.zip", zipOf(files));
  await expect(studio.dialog).toContainText("api.example.com");
  await look("import-review");
  await studio.button(/^(Import|导入)$/).click();
  await expect(studio.overview).toContainText("CHANGELOG");
  await look("own-skill");
  await studio.toast.locator(".copilot-close").click();

  await studio.row("decisions").click({ button: "right" });
  await expect(studio.root.getByRole("menu")).toBeVisible();
  await look("menu");
  await page.keyboard.press("Escape");

  await studio.edit("decisions");
  await studio.write(skill.replace("version:", "temprature: 0\nversion:").replace("}}\n<!-- endprompt -->\n", ""));
  await page.keyboard.type("| da", { delay: 20 });
  await expect(studio.problems.locator('[data-severity="error"]')).toBeVisible();
  await expect(studio.root.locator(".cm-tooltip-autocomplete")).toBeVisible();
  await look("problems");
  await studio.write(skill.replace("1.2.0", "1.2.1"));
  await expect(studio.problems.locator("[data-severity]")).toHaveCount(0);
  await expect(studio.request).toContainText(prompt);
  await look("request");
  await page.keyboard.press("Control+Enter");
  await expect(studio.result.locator(".copilot-actions")).toBeVisible();
  await studio.save();
  await look("result");

  await studio.runTests(["1 / 2"]);
  await look("tests");
  await studio.button(/^(Improve|自动改进)$/).click();
  await expect(studio.dialog.locator("ins")).toHaveText(rule);
  await look("improve");
  await studio.button(/^(Apply and save|采用并保存)$/).click();
  await expect(studio.totals).toHaveText(["1 / 2", "2 / 2"]);
  await expect(studio.root).toHaveAttribute("aria-busy", "false");
  await look("compare");

  await studio.tab(/^(Edit|编辑)$/).click();
  await studio.button(/^(Versions|历史版本)$/).click();
  await expect(studio.dialog.locator("del")).toHaveText(rule);
  await look("versions");
  await page.keyboard.press("Escape");

  await run();
  await studio.tab(/History|运行历史/).click();
  await expect(studio.root.locator(".copilot-timeline")).toBeVisible();
  await look("history");
  await studio.tab(/Health|运行状况/).click();
  await expect(studio.root).toContainText(name);
  await look("health");
}
