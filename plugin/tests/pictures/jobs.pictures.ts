// Takes the READMEs' pictures in real SiYuan, with a scripted model, and writes them to plugin/.
import { writeFileSync } from "node:fs";
import type { Browser, Locator } from "@playwright/test";
import { todos } from "../../../web/tests/todos";
import { expect, type Note, runnerOf, type SiYuan, test } from "../harness";
import { day } from "../harness/week";
import { JOBS } from "./jobs";

const MARKETPLACE_SIZE = { width: 1024, height: 768 };
const MARGIN = 20;
const NO_CARET = "* { caret-color: transparent !important }";

const titleOf = ({ page }: SiYuan) => page.locator(".protyle-title__input:visible");
const lastBlock = (note: Note) => note.editor.locator("> [data-node-id]").last();

/** The smallest part of the window that holds all of these. */
async function shoot({ page }: SiYuan, ...parts: Locator[]): Promise<Buffer> {
  await page.mouse.move(0, 0);
  const boxes = await Promise.all(parts.map((part) => part.boundingBox()));
  const x = Math.min(...boxes.map((box) => box.x)) - MARGIN;
  const y = Math.min(...boxes.map((box) => box.y)) - MARGIN;
  const width = Math.max(...boxes.map((box) => box.x + box.width)) + MARGIN - x;
  const height = Math.max(...boxes.map((box) => box.y + box.height)) + MARGIN - y;
  return page.screenshot({ clip: { x, y, width, height }, animations: "disabled", style: NO_CARET });
}

async function beforeAndAfter(browser: Browser, ...shots: Buffer[]): Promise<Buffer> {
  const page = await browser.newPage();
  const images = shots.map((shot) => `<img src="data:image/png;base64,${shot.toString("base64")}">`);
  const style = "display: inline-grid; justify-items: center; font: 32px sans-serif; color: #3575f0";
  await page.setContent(`<main style="${style}">${images.join("↓")}</main>`);
  const joined = await page.locator("main").screenshot();
  await page.close();
  return joined;
}

/** A quarter of a PNG's size, since every picture ships in the package. */
async function asWebP({ page }: SiYuan, png: Buffer): Promise<Buffer> {
  const address = await page.evaluate(async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL("image/webp", 0.85);
  }, png.toString("base64"));
  return Buffer.from(address.split(",")[1], "base64");
}

async function indexed(siyuan: SiYuan, text: string) {
  const stmt = `SELECT id FROM blocks WHERE type = 'p' AND content = '${text}'`;
  await expect.poll(() => siyuan.call("query/sql", { stmt })).not.toEqual([]);
}

for (const { language, suffix, database, meetings, week, report, draft, asking } of JOBS) {
  test(`the jobs in ${language}`, async ({ launch, model, browser }) => {
    const siyuan = await launch();
    const { page } = siyuan;
    await page.setViewportSize(MARKETPLACE_SIZE);
    await siyuan.setAppearance({ language });
    const runner = runnerOf(siyuan, model);
    const save = async (name: string, png: Buffer) =>
      writeFileSync(`plugin/${name}${suffix}.webp`, await asWebP(siyuan, png));
    const openEmpty = async (title: string) => {
      const note = await siyuan.openNote("", title);
      await note.editor.locator("[contenteditable=true]").last().click();
      return note;
    };
    const extract = async ({ title, lines, todos: found }: (typeof meetings)[0], args: string) => {
      const note = await siyuan.openNote(lines.join("\n\n"), title);
      model.reply(todos(...found));
      await note.newLineAfter(lines.at(-1));
      await runner.typeCommand("todo-extractor", args);
      return note;
    };
    const saveRows = async () => {
      await page.keyboard.press("Enter");
      await runner.finished();
    };

    await test.step("todos", async () => {
      const note = await extract(meetings[0], "");
      await runner.expectPhase("inserted");
      const whole = await page.screenshot({ animations: "disabled", style: NO_CARET });
      // The marketplace asks for this name and format.
      if (suffix) await save("preview", whole);
      else writeFileSync("plugin/preview.png", whole);
      await runner.closeCards();
      await note.close();
      await siyuan.call("filetree/removeDocByID", { id: note.id });
    });

    await test.step("tasks", async () => {
      await page.setViewportSize({ width: 1260, height: 900 });
      const first = await extract(meetings[0], `--to ${database}`);
      await expect(runner.counts).toHaveCount(1);
      await saveRows();
      await extract(meetings[1], `--to ${database}`);
      await expect(runner.counts).toHaveText([/1/, /2/]);
      const preview = await shoot(siyuan, titleOf(siyuan), runner.card);
      await saveRows();
      await first.open();
      await expect(first.editor.locator(".av__row[data-id]")).toHaveCount(3);
      await save("tasks", await beforeAndAfter(browser, preview, await first.editor.locator(".av").screenshot()));
      await page.setViewportSize(MARKETPLACE_SIZE);
    });

    await test.step("report", async () => {
      for (const [number, text] of Object.values(week).entries()) {
        await siyuan.createNote(text, day(number));
        await indexed(siyuan, text);
      }
      const entries = Object.entries(week).map(([status, text], number) => ({ text, status, source: 2 * number + 2 }));
      model.reply(JSON.stringify({ entries }));
      const note = await openEmpty(report);
      await runner.typeCommand("weekly-report", "--from-notes");
      await runner.expectPhase("inserted");
      await runner.closeCards();
      await expect(note.editor.locator('[data-type="block-ref"]')).toHaveCount(entries.length);
      await save("report", await shoot(siyuan, titleOf(siyuan), lastBlock(note)));
    });

    await test.step("rewrite", async () => {
      const note = await siyuan.openNote(draft.text, draft.title);
      model.reply(draft.polished);
      await note.selectAll();
      await runner.pick("polish");
      await runner.expectPhase("review");
      await save("rewrite", await shoot(siyuan, titleOf(siyuan), runner.card));
      await runner.closeCards();
    });

    await test.step("ask", async () => {
      for (const [title, text] of Object.entries(asking.notes)) {
        await siyuan.createNote(text, title);
        await indexed(siyuan, text);
      }
      model.reply(asking.answer);
      await openEmpty(asking.title);
      await runner.typeCommand("ask-notes", asking.question);
      await runner.expectPhase("review");
      await expect(runner.card.locator('[data-source="2"]')).toBeVisible();
      await save("ask", await shoot(siyuan, titleOf(siyuan), runner.card));
    });
  });
}
