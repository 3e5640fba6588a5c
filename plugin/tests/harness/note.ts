import { expect, type Locator, type Page } from "@playwright/test";
import type { Kernel } from "./kernel";

/** One document: what the kernel has saved, and what its editor draws. */
export class Note {
  /** The editable area of the visible editor that shows this note. */
  readonly editor: Locator;

  constructor(
    private readonly page: Page,
    private readonly kernel: Kernel,
    readonly id: string,
  ) {
    const protyle = `.protyle:has(.protyle-background[data-node-id="${id}"])`;
    this.editor = page.locator(`${protyle} .protyle-wysiwyg:visible`);
  }

  /** Opens the note, or switches to its tab. */
  async open() {
    await this.page.evaluate((id) => window.openFileByURL(`siyuan://blocks/${id}`), this.id);
    await expect(this.editor.locator("[data-node-id]").first()).toBeVisible();
  }

  async close() {
    await this.open();
    await this.page.locator('.layout__center .item--focus[data-type="tab-header"] .item__close').click();
    await expect(this.editor).toHaveCount(0);
  }

  /** The innermost block that holds the text. */
  block(text: string): Locator {
    return this.editor.locator("[data-node-id]:not(:has([data-node-id]))").filter({ hasText: text }).first();
  }

  async blockId(text: string) {
    return (await this.block(text).getAttribute("data-node-id")) ?? "";
  }

  /** Selects the nth occurrence of `from`, or from there to the end of the next `to`. */
  select(from: string, options: { nth?: number; to?: string } = {}) {
    return this.editor.evaluate(selectText, { from, ...options });
  }

  async caretAfter(text: string, nth = 0) {
    await this.editor.evaluate(selectText, { from: text, nth, collapse: true });
  }

  /** Puts the caret on a new line after the text. */
  async newLineAfter(text: string) {
    const blocks = this.editor.locator("[data-node-id]");
    const before = await blocks.count();
    await this.caretAfter(text);
    await this.page.keyboard.press("Enter");
    await expect.poll(() => blocks.count()).toBeGreaterThan(before);
  }

  /** Selects whole blocks by keyboard: the one that holds the text, and those below it. */
  async selectBlocks(text: string, count = 1) {
    const selected = this.editor.locator(".protyle-wysiwyg--select");
    // Esc first closes SiYuan's toolbar, if that is open.
    await expect(async () => {
      await this.caretAfter(text);
      await this.page.keyboard.press("Escape");
      expect(await selected.count()).toBe(1);
    }).toPass({ timeout: 10_000 });
    for (let i = 1; i < count; i++) await this.page.keyboard.press("Shift+ArrowDown");
    await expect(selected).toHaveCount(count);
  }

  /** Ctrl+A twice, from the first text that the editor shows. */
  async selectAll() {
    const unselected = this.editor.locator("> [data-node-id]:not(.protyle-wysiwyg--select)");
    await this.editor.evaluate((editor) => {
      const texts = [...editor.querySelectorAll<HTMLElement>('[spellcheck][contenteditable="true"]')];
      const first = texts.find((text) => text.offsetParent && !text.closest(".render-node"));
      first?.focus();
      getSelection().collapse(first ?? editor.firstElementChild);
    });
    await expect(async () => {
      await this.page.keyboard.press("Control+a");
      expect(await unselected.count()).toBe(0);
    }).toPass({ intervals: [0, 0, 50], timeout: 10_000 });
  }

  /** The note's file, as it is on disk. */
  async file() {
    const { notebook, path } = await this.kernel.call("filetree/getPathByID", { id: this.id });
    return this.kernel.readFile(`data/${notebook}${path}`);
  }

  /** The tree in that file, without the times of the last edits, after `change` has been made to its JSON. */
  async tree(change = (json: string) => json) {
    return JSON.parse(change(await this.file()), (key, value) => (key === "updated" ? undefined : value));
  }

  /** The kernel's copy as Markdown. Typing is saved a moment late, so poll, or use `expectMarkdown`. */
  async saved() {
    const { dom } = await this.kernel.call("block/getBlockDOM", { id: this.id });
    return this.toMarkdown(dom);
  }

  /** The editor's copy as Markdown. */
  async drawn() {
    const html = await this.editor.innerHTML();
    return this.toMarkdown(html.replaceAll('contenteditable="false" spellcheck', 'contenteditable="true" spellcheck'));
  }

  /** The kernel's copy with block IDs and attributes. */
  async kramdown(): Promise<string> {
    return (await this.kernel.call("block/getBlockKramdown", { id: this.id })).kramdown;
  }

  /** Waits until the note is both saved and drawn as this Markdown. */
  async expectMarkdown(markdown: string) {
    await expect.poll(() => this.saved(), "the saved note").toBe(markdown);
    await expect.poll(() => this.drawn(), "the drawn note").toBe(markdown);
  }

  private toMarkdown(dom: string) {
    return this.page.evaluate((html) => {
      const lute = window.Lute.New();
      for (const option of [
        "TextMark",
        "HTMLTag2TextMark",
        "KramdownIAL",
        "SuperBlock",
        "BlockRef",
        "ProtyleWYSIWYG",
      ]) {
        lute[`Set${option}`](true);
      }
      lute.SetUnorderedListMarker("-");
      return lute.BlockDOM2StdMd(html).replaceAll("\u200b", "").trim() as string;
    }, dom);
  }
}

function selectText(editor: HTMLElement, want: { from: string; to?: string; nth?: number; collapse?: boolean }) {
  const nodes: Text[] = [];
  const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  const all = nodes.map((node) => node.data).join("");
  let start = -1;
  for (let i = 0; i <= (want.nth ?? 0); i++) {
    start = all.indexOf(want.from, start + 1);
    if (start < 0) throw new Error(`the note does not hold "${want.from}"`);
  }
  const last = want.to ?? want.from;
  const lastAt = all.indexOf(last, start);
  if (lastAt < 0) throw new Error(`the note does not hold "${last}"`);
  const locate = (offset: number, isEnd: boolean): [Text, number] => {
    let rest = offset;
    for (const node of nodes) {
      if (rest < node.length || (isEnd && rest === node.length)) return [node, rest];
      rest -= node.length;
    }
    throw new Error("past the end of the note");
  };
  const end = locate(lastAt + last.length, true);
  const begin = want.collapse ? end : locate(start, false);
  begin[0].parentElement?.closest<HTMLElement>('[contenteditable="true"]')?.focus();
  getSelection()?.setBaseAndExtent(...begin, ...end);
  // The editor notes the selection, and shows its toolbar, when the key that made it comes up.
  editor.dispatchEvent(new KeyboardEvent("keyup", { key: "Shift", shiftKey: !want.collapse, bubbles: true }));
}
