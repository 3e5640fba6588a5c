import { expect } from "@playwright/test";
import { gate, type Reply, type ScriptedModel } from "../../../web/tests/model";
import { skillFile, uiOf } from "../../../web/tests/ui";
import type { SiYuan } from "./siyuan";

const SKILLS = {
  "at-cursor": "insert: cursor",
  "in-place": "insert: replace",
  "at-end": "insert: append",
  "as-child": "name: Minutes\ninsert: child-doc",
  "only-show": "insert: preview",
  "whole-note": "insert: replace\ninput: document",
  "no-input": "input: none",
};

export type TestSkill = keyof typeof SKILLS;

/** Runs skills that send their input as it is, one for each insert mode. */
export function runnerOf(siyuan: SiYuan, model: ScriptedModel) {
  const { page } = siyuan;
  const ui = uiOf(page);
  for (const [id, frontmatter] of Object.entries(SKILLS)) {
    siyuan.writeSkill(`${id}.md`, skillFile(frontmatter, id === "no-input" ? "Write." : "<in>{{ selection }}</in>"));
  }

  return {
    ...ui,
    /** What the latest request was given as input. */
    input: () => /<in>(.*)<\/in>/s.exec(model.requests.at(-1)?.prompt ?? "")?.[1],

    /** Starts a run and returns the function that lets its answer end. */
    async start(skill: TestSkill, answer: string | Reply, how: "picked" | "typed" = "picked") {
      const { hold, release } = gate();
      model.reply({ ...(typeof answer === "string" ? { text: answer } : answer), hold });
      if (how === "picked") await ui.pick(skill);
      else await this.typeCommand(skill);
      await expect.poll(() => model.requests.length, "the model is asked").toBe(1);
      return release;
    },

    /** From now on the model answers each request with its input, changed by this. */
    edit(change: (input: string) => string) {
      model.reply(({ prompt }) => change(/<in>(.*)<\/in>/s.exec(prompt)?.[1] ?? ""));
    },

    /** Picks the skill, and accepts what the model makes of its input. */
    async rewrite(change: (input: string) => string, skill: TestSkill = "in-place", args = "") {
      this.edit(change);
      await ui.pick(skill, args);
      await this.accept();
      await this.finished();
    },

    /** Waits for the hint: until the skills are loaded, Enter belongs to SiYuan's slash menu. */
    async typeCommand(skill: string, args = "") {
      await page.keyboard.type(`/${skill} ${args}`);
      await expect(page.locator(".copilot-hint")).toBeVisible();
      await page.keyboard.press("Enter");
    },

    /** A whole run, accepted if it waits for that, until its answer is saved. */
    async run(skill: TestSkill, answer: string, how: "picked" | "typed" = "picked") {
      (await this.start(skill, answer, how))();
      if (["in-place", "whole-note", "only-show"].includes(skill)) {
        await ui.expectPhase("review");
        await page.keyboard.press("Enter");
      }
      await this.finished();
    },

    async finished() {
      await expect(ui.cards.and(page.locator(':not([data-phase="inserted"])'))).toHaveCount(0);
      await ui.closeCards();
    },

    async accept() {
      await ui.expectPhase("review");
      await ui.card
        .locator("footer")
        .getByRole("button", { name: /^(Replace|Insert)/ })
        .and(page.locator(":not(.b3-button--outline)"))
        .click();
    },

    async expectRefusal(reason: string) {
      await ui.expectPhase("refused");
      await expect(ui.card).toContainText(reason);
      await ui.card.getByRole("button", { name: /^Copy/ }).click();
      const copied = await page.evaluate(() => navigator.clipboard.readText());
      await ui.closeCards();
      return copied.trim();
    },

    undo: () => page.keyboard.press("Control+z"),
    redo: () => page.keyboard.press("Control+y"),
  };
}
