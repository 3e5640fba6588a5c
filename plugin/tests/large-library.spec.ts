// A scan of many skills fetches them in one archive where it can.
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { skillFile } from "../../web/tests/ui";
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

test("an archive gives the same skills as single reads, and is removed", async ({ launch }) => {
  const siyuan = await launch({ prepare: fill });
  const { page, kernel } = siyuan;
  await page.route("**/api/archive/zip", (route) => route.abort());
  const oneByOne = await scan(siyuan);
  expect(oneByOne).toHaveLength(Object.keys(FILES).length);
  expect(oneByOne.map(({ name }) => name.en)).toEqual(expect.arrayContaining(["技能 59", "纪要"]));

  await page.unrouteAll();
  await page.route("**/api/file/getFile", (route) =>
    route.request().postData().includes(AGENTS) ? route.abort() : route.continue(),
  );
  expect(await scan(siyuan)).toEqual(oneByOne);
  await expect.poll(() => readdirSync(join(kernel.workspace, "temp")).join()).not.toContain("copilot-");
});

test("a folder with a link, or with much else in it, is not packed", async ({ launch }) => {
  const siyuan = await launch({ prepare: fill });
  const { page, kernel } = siyuan;
  const clutter = {
    link: () => symlinkSync("skill-1.md", join(kernel.workspace, AGENTS, ".extra")),
    files: () => Array.from({ length: 200 }, (_, n) => kernel.writeFile(`${AGENTS}/.extra/${n}`, "")),
    folders: () => Array.from({ length: 30 }, (_, n) => kernel.writeFile(`${AGENTS}/.extra/${n}/file`, "")),
    nothing: () => {},
  };
  // Scans that the plugin starts by itself would be counted too.
  await page.evaluate(async () => {
    const { library } = window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot").launcher.app;
    library.refresh = async () => {};
    await library.refreshing;
  });
  const packed = [];
  for (const [kind, add] of Object.entries(clutter)) {
    const note = (request) => request.url().endsWith("/archive/zip") && packed.push(kind);
    add();
    page.on("request", note);
    expect(await scan(siyuan)).toHaveLength(Object.keys(FILES).length);
    page.off("request", note);
    kernel.remove(`${AGENTS}/.extra`);
  }
  expect(packed).toEqual(["nothing"]);
});

test("a read-only workspace, which cannot pack, lists them all with no message", async ({ launch }) => {
  const siyuan = await launch({ readOnly: true, prepare: fill });
  const skills = await scan(siyuan);
  expect(skills.filter(({ name }) => name.en.startsWith("技能"))).toHaveLength(60);
  await expect(siyuan.page.locator("#message .b3-snackbar")).toHaveCount(0);
});
