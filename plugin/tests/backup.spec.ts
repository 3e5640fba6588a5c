import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, pluginFolder, test } from "./harness";
import { storageFolder } from "./harness/devices";

const KEPT = {
  "agents/mine.md": skillFile("input: none\ninsert: preview", "My own prompt."),
  "agents/待办 (1) & <b>.md": `\uFEFF${skillFile("name: 待办").replaceAll("\n", "\r\n")}`,
  "agents/folder/SKILL.md": skillFile("name: folder"),
  "agents/todo-extractor.md": skillFile("name: My own extractor"),
  "tools/helper.js": "module.exports = () => 1;",
};

test("skills outlive an upgrade and an uninstall, and deleted ones stay deleted", async ({ launch, model }) => {
  test.slow();
  const { kernel, page } = await launch();
  const offer = page.getByRole("dialog", { name: "Restore your Copilot skills?" });
  const below = (folder: string) => {
    const path = join(kernel.workspace, folder);
    return existsSync(path) ? readdirSync(path, { recursive: true }).join("\n") : "";
  };
  const expectKept = () => {
    for (const [path, content] of Object.entries(KEPT))
      expect(kernel.readFile(`${pluginFolder}/${path}`)).toBe(content);
  };
  const expectLoaded = (count: number) => expect(page.locator(".copilot-root")).toHaveCount(count);
  const restart = async () => {
    await kernel.setPluginEnabled(false);
    await expectLoaded(0);
    await kernel.setPluginEnabled(true);
    await expectLoaded(1);
  };

  const files = { ...KEPT, "agents/deleted.md": "deleted", "agents/unticked.md": "unticked" };
  for (const [path, content] of Object.entries(files)) kernel.writeFile(`${pluginFolder}/${path}`, content);
  for (const path of Object.keys(files)) await expect.poll(() => below(storageFolder)).toContain(path);
  kernel.remove(`${pluginFolder}/agents/deleted.md`);
  await expect.poll(() => below(storageFolder)).not.toContain("deleted.md");

  await test.step("an upgrade, which unpacks over the folder", async () => {
    kernel.installPlugin();
    await restart();
    expectKept();
  });

  await test.step("uninstall and reinstall", async () => {
    await kernel.call("bazaar/uninstallBazaarPlugin", { packageName: "copilot" });
    await expectLoaded(0);
    expect(below(pluginFolder)).toBe("");
    kernel.installPlugin();
    await kernel.setPluginEnabled(true);
    await offer.getByRole("button", { name: "Later" }).click();
    expect(below(`${pluginFolder}/agents`)).toBe("");
    await restart();
  });

  await expect(offer.locator("label")).toHaveText([
    "All files",
    ...[...Object.keys(KEPT), "agents/unticked.md"].sort(),
  ]);
  const axe = new AxeBuilder({ page }).include(".copilot-restore");
  expect((await axe.analyze()).violations).toEqual([]);
  await offer.getByLabel("agents/unticked.md").uncheck();
  await page.screenshot({ path: test.info().outputPath("offer.png") });
  await offer.getByRole("button", { name: "Restore (5)" }).click();
  await expect(offer).toHaveCount(0);
  expectKept();
  expect(below(pluginFolder) + below(storageFolder)).not.toMatch(/deleted|unticked/);
  expect(below(storageFolder).match(/mine\.md/g), "only this installation's copy is left").toHaveLength(1);

  await uiOf(page).pick("mine");
  await expect.poll(() => model.requests[0]?.prompt).toContain("My own prompt.");
});
