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

test("a library of many and odd files is listed whole, also in a read-only workspace", async ({ launch }) => {
  const siyuan = await launch({ readOnly: true, prepare: fill });
  const skills = await scan(siyuan);
  expect(skills).toHaveLength(Object.keys(FILES).length);
  expect(skills.map(({ name }) => name.en)).toContain("纪要");
  expect(skills.filter(({ name }) => name.en.startsWith("技能"))).toHaveLength(60);
  await expect(siyuan.page.locator("#message .b3-snackbar")).toHaveCount(0);
});
