import { statSync } from "node:fs";
import { join } from "node:path";
import type { Route } from "@playwright/test";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, pluginFolder, type SiYuan, test } from "./harness";

const AGENTS = `${pluginFolder}/agents`;
const FILES = {
  ...Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`skill-${n}.md`, skillFile(`name: 技能 ${n}`)])),
  "团队/会议 纪要.MD": `\uFEFF${skillFile("name:纪要").replaceAll("\n", "\r\n")}`,
  "folder/SKILL.md": "---\nname: folder\ndescription: In a folder\n---\nHello",
  "gbk.md": new Uint8Array([0xb4, 0xfd, 0xb0, 0xec]),
  "empty.md": "",
  "huge.md": "x".repeat(2 << 20),
};

async function fill(kernel) {
  for (const [name, content] of Object.entries(FILES)) kernel.writeFile(`${AGENTS}/${name}`, content);
}

/** The user's skills, by a scan that knows none. Stamps are left out, since they depend on the time. */
const scan = ({ page }: SiYuan) =>
  page.evaluate(async () => {
    const { engine } = window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot").launcher.app.library;
    const { skills } = await engine.call("library", { known: [] });
    return skills.filter(({ source }) => source === "user").map(({ stamp, ...skill }) => skill);
  });

test("a library of many and odd files is listed whole, also in a read-only workspace", async ({ launch }) => {
  const siyuan = await launch({ readOnly: true, prepare: fill });
  const skills = await scan(siyuan);
  expect(skills).toHaveLength(Object.keys(FILES).length);
  expect(skills.map(({ name }) => name.en)).toContain("纪要");
  expect(skills.filter(({ name }) => name.en.startsWith("技能"))).toHaveLength(60);
  await expect(siyuan.page.locator("#message .b3-snackbar")).toHaveCount(0);
});

test("the picker does not wait for a scan: it has the last start's list, or else the bundled skills", async ({
  launch,
  model,
}) => {
  const KEPT = "temp/copilot/skills.json";
  const siyuan = await launch({ prepare: fill });
  const { kernel, page } = siyuan;
  const ui = uiOf(page);
  const row = (id: string) => ui.picker.locator(`[data-skill="${id}"]`);
  const refresh = () =>
    page.evaluate(() =>
      window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot").launcher.app.library.refresh(),
    );
  // A scan begins by reading the kernel's clock.
  const holdScans = async () => {
    const held: Route[] = [];
    await page.route("**/api/system/currentTime", (route) => void held.push(route));
    return async () => {
      await page.route("**/api/system/currentTime", (route) => route.continue());
      for (const route of held) await route.continue().catch(() => {});
      await refresh();
    };
  };
  const search = async (words: string) => {
    await page.keyboard.press("Control+Shift+P");
    await ui.search.fill(words);
  };
  await expect(async () => {
    await refresh();
    const { skills } = JSON.parse(kernel.readFile(KEPT));
    expect(skills.filter(({ source, stamp }) => source === "user" && stamp)).toHaveLength(Object.keys(FILES).length);
  }).toPass();

  await test.step("a start that finds no change writes nothing", async () => {
    const written = () => statSync(join(kernel.workspace, KEPT)).mtimeMs;
    const before = written();
    await siyuan.reload();
    await refresh();
    expect(written()).toBe(before);
  });

  await test.step("a skill that was replaced while SiYuan was closed runs as it is now", async () => {
    const release = await holdScans();
    await siyuan.reload(async () => kernel.writeFile(`${AGENTS}/polish.md`, skillFile("insert: preview", "My own")));
    await search("skill-59");
    await expect(row("skill-59")).toBeVisible();
    await page.keyboard.press("Escape");
    await (await siyuan.openNote("some words")).select("some words");
    await ui.pick("polish");
    await expect.poll(() => model.requests[0]?.prompt).toContain("My own");
    await ui.closeCards();
    await release();
  });

  await test.step("a damaged list", async () => {
    const release = await holdScans();
    await siyuan.reload(async () => kernel.writeFile(KEPT, kernel.readFile(KEPT).slice(0, 999)));
    await search("translate");
    await expect(row("translate")).toBeVisible();
    await expect(ui.picker).toContainText("Reading your skills");
    await release();
    await ui.search.fill("skill-59");
    await expect(row("skill-59")).toBeVisible();
    await expect(ui.picker).not.toContainText("Reading your skills");
  });
});
