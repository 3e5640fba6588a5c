// The ways to start the todo job on a note of one paragraph. Each leaves the run one Enter away.
import { uiOf } from "../../../web/tests/ui";
import { expect, type Note, type SiYuan } from "../harness";
import { noteKeys } from "./measure";

const ACTION = {
  name: "Todos",
  memo: "List the todos in these notes as a Markdown list, each with its owner and deadline, in the notes' language",
};

export async function prepare(siyuan: SiYuan) {
  await siyuan.page.addInitScript(noteKeys);
  await siyuan.reload();
  await siyuan.page.evaluate((action) => {
    window.siyuan.config.keymap.editor.general.ai.custom = "⌥⇧J";
    window.siyuan.storage["local-ai"] = [action];
  }, ACTION);
}

const lastLine = (text: string) => text.split("\n").at(-1);

export const gestures = {
  async "editor action"({ page }: SiYuan, note: Note, text: string) {
    await note.selectBlocks(lastLine(text));
    await page.keyboard.press("Alt+Shift+J");
    const filter = page.locator("#commonMenu .b3-menu__filter input");
    await expect(filter).toBeFocused();
    await filter.fill(ACTION.name);
    await expect(page.locator("#commonMenu .b3-list-item--focus")).toContainText(ACTION.name);
  },
  async picker({ page }: SiYuan, note: Note, text: string, skill: string) {
    await note.selectBlocks(lastLine(text));
    await page.keyboard.press("Control+Shift+P");
    await uiOf(page).search.fill(skill);
    await expect(uiOf(page).rows.first()).toHaveAttribute("data-skill", skill);
  },
  async "typed command"({ page }: SiYuan, note: Note, text: string, skill: string) {
    await note.newLineAfter(lastLine(text));
    await page.keyboard.insertText(`/${skill} `);
    await expect(page.locator(".copilot-hint")).toBeVisible();
  },
};
