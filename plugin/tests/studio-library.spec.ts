// Import, restore, rename and export, checked on the disk of a real workspace.
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Route } from "@playwright/test";
import { unzipSync } from "fflate";
import { caseOf, studioOf, zipOf } from "../../web/tests/studio";
import { skillFile } from "../../web/tests/ui";
import { expect, pluginFolder, test } from "./harness";
import { SiYuan } from "./harness/siyuan";
import { openStudio } from "./harness/studio";

const STORAGE = "data/storage/petal/copilot";
const SCRIPT = "module.exports = () => 1;";

function filesIn({ kernel }: SiYuan, folder = `${pluginFolder}/agents`) {
  const root = join(kernel.workspace, folder);
  const paths = existsSync(root) ? (readdirSync(root, { recursive: true }) as string[]) : [];
  const files = paths.filter((path) => statSync(join(root, path), { throwIfNoEntry: false })?.isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(root, path), "utf8")]));
}

/** Writes the skills of a workspace that has none. */
async function start(siyuan: SiYuan, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) siyuan.writeSkill(path, text);
  await openStudio(siyuan.page);
  return studioOf(siyuan.page);
}

const many = (folder: string, prompt: string, count = 25) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${folder}s${index}.md`, skillFile(`name: S${index}`, prompt)]),
  );

test("an import that replaces 25 skills is taken back at once, and each is restorable alone", async ({ launch }) => {
  test.slow();
  const siyuan = await launch();
  const [old, imported] = [many("", "old"), many("pack/", "new")];
  const studio = await start(siyuan, old);
  await studio.import(imported);
  expect(filesIn(siyuan)).toEqual(imported);

  await siyuan.reload();
  await openStudio(siyuan.page);
  await studio.button("Recently deleted").click();
  await expect(studio.dialog.getByRole("button", { name: "Restore" })).toHaveCount(25);
  await siyuan.page.screenshot({ path: test.info().outputPath("deleted.png") });
  await siyuan.page.keyboard.press("Escape");
  await studio.restore("s0");
  const { "pack/s0.md": _, ...others } = imported;
  expect(filesIn(siyuan)).toEqual({ ...others, "s0.md": old["s0.md"] });

  await studio.button("Recently deleted").click();
  await studio.button("Undo import").click();
  await expect(studio.toast).toContainText("taken back", { timeout: 60_000 });
  expect(filesIn(siyuan)).toEqual(old);
});

/** Begins an import over six skills, and holds it after its second file until `resume` is called. */
async function holdImport(siyuan: SiYuan) {
  const [old, imported] = [many("", "old", 6), many("pack/", "new", 6)];
  const studio = await start(siyuan, old);
  const held: Route[] = [];
  let written = 0;
  await siyuan.page.route("**/api/file/putFile", (route) => {
    const isImported = route.request().postData()?.includes("/data/plugins/copilot/agents/pack/");
    if (isImported && ++written > 2 && written <= 5) held.push(route);
    else void route.continue();
  });
  await studio.offer("pack.zip", zipOf(imported));
  await studio.button("Replace and import").click();
  await expect.poll(() => held.length, { timeout: 60_000 }).toBe(3);
  expect(filesIn(siyuan)).toMatchObject(old);
  return { studio, imported, resume: () => Promise.all(held.map((route) => route.continue())) };
}

const pending = (siyuan: SiYuan) => filesIn(siyuan, `${STORAGE}/studio/pending`);

test("a reload in the middle of an import loses nothing, and the plugin finishes it", async ({ launch }) => {
  const siyuan = await launch();
  const { page } = siyuan;
  const { studio, imported } = await holdImport(siyuan);
  await page.locator('[data-type="tab-header"]', { hasText: "Skill Studio" }).locator(".item__close").click();
  await siyuan.reload();
  await expect.poll(() => pending(siyuan)).toEqual({});
  expect(filesIn(siyuan)).toEqual(imported);
  await expect(studio.root).toHaveCount(0);
});

test("an import under way is left alone by a synced device, and unharmed by another browser", async ({
  launch,
  browser,
}) => {
  test.slow();
  const [first, second] = [await launch(), await launch()];
  const { studio, imported, resume } = await holdImport(first);
  const [midway, journal] = [filesIn(first), pending(first)];
  for (const folder of [`${pluginFolder}/agents`, `${STORAGE}/studio`]) {
    cpSync(join(first.kernel.workspace, folder), join(second.kernel.workspace, folder), { recursive: true });
  }
  await second.reload();
  // Each action of the Studio first finishes what its own device has left.
  await openStudio(second.page);
  await studioOf(second.page).import({ "other/other.md": "Hi" });
  expect([filesIn(second), pending(second)]).toEqual([{ ...midway, "other/other.md": "Hi" }, journal]);

  const other = await SiYuan.open(browser, first.kernel);
  await expect.poll(() => pending(first)).toEqual({});
  await other.page.context().close();
  await resume();
  await expect(studio.toast).toContainText("Imported into agents/pack");
  expect(filesIn(first)).toEqual(imported);
  expect(Object.keys(filesIn(first, `${STORAGE}/studio/deleted`))).toHaveLength(6);
});

test("an import that the kernel refuses midway changes nothing", async ({ launch }) => {
  const siyuan = await launch();
  const old = many("pack/", "old", 4);
  const studio = await start(siyuan, old);
  await siyuan.page.route("**/api/file/putFile", (route) =>
    route.request().postData()?.includes("/data/plugins/copilot/agents/pack/s4.md")
      ? route.fulfill({ json: { code: -1, msg: "no space left" } })
      : route.continue(),
  );
  await studio.offer("pack.zip", zipOf(many("pack/", "new", 6)));
  await studio.button("Replace and import").click();
  await expect(studio.toast).toContainText(/no space left.*Nothing was changed/s);
  expect(filesIn(siyuan)).toEqual(old);
  expect(filesIn(siyuan, `${STORAGE}/studio`)).toEqual({});
});

test("a newer pack overwrites its folder, and an older skill comes back with its own script", async ({ launch }) => {
  const siyuan = await launch();
  const pack = (version: string) => ({
    "pack/a.md": skillFile("name: A\ntools: [count]", version),
    "pack/b.md": skillFile("name: B\ntools: [count]", version),
    "pack/tools/count.js": `${SCRIPT} // ${version}`,
    "pack/README.md": version,
    "pack/LICENSE": version,
  });
  const studio = await start(siyuan, pack("one"));
  const removed: string[] = [];
  siyuan.page.on("request", (request) => {
    if (request.url().endsWith("removeFile")) removed.push(request.postDataJSON().path);
  });
  await studio.offer("pack.zip", zipOf(pack("two")));
  await studio.button("Replace and import").click();
  await expect(studio.toast).toContainText("Imported into agents/pack.");
  expect(filesIn(siyuan)).toEqual(pack("two"));
  expect(removed.filter((path) => path.includes(pluginFolder))).toEqual([]);
  await studio.button("Undo").click();
  await expect(studio.toast).toContainText("taken back");
  expect(filesIn(siyuan)).toEqual(pack("one"));
  await studio.button("Redo").click();
  await expect.poll(() => filesIn(siyuan)).toEqual(pack("two"));
  await expect(studio.root).toHaveAttribute("aria-busy", "false");

  await studio.restore("b");
  const { "pack/b.md": _, ...others } = pack("two");
  const { "pack/b.md": b, "pack/tools/count.js": script } = pack("one");
  expect(filesIn(siyuan)).toEqual({ ...others, "b/b.md": b, "b/tools/count.js": script, "b/README.md": "one" });
});

test("restoring a replaced skill swaps the two, with their unsaved edits", async ({ launch }) => {
  const siyuan = await launch();
  const [mine, theirs] = [skillFile("name: Mine", "mine"), skillFile("name: Theirs", "theirs")];
  const studio = await start(siyuan, { "x/x.md": mine });
  await studio.edit("x");
  await studio.write(skillFile("name: Mine", "not saved"));
  await studio.import({ "x/x.md": theirs });
  await studio.restore("x");
  expect(filesIn(siyuan)).toEqual({ "x/x.md": mine });
  await studio.edit("x");
  await expect(studio.code).toContainText("not saved");
  await studio.toLibrary();
  await studio.restore("x");
  expect(filesIn(siyuan)).toEqual({ "x/x.md": theirs });
  await studio.edit("x");
  await expect(studio.button("Saved")).toBeVisible();
});

test("undoing the deletion of an overridden skill leaves the one that overrides it", async ({ launch }) => {
  const siyuan = await launch();
  const both = { "x.md": skillFile("name: First"), "work/x.md": skillFile("name: Second") };
  const studio = await start(siyuan, both);
  await studio.row("x").filter({ hasText: "Second" }).click();
  await studio.button("Delete").click();
  await studio.button("Undo").click();
  await expect(studio.toast).toContainText("taken back");
  expect(filesIn(siyuan)).toEqual(both);
});

test("a rename takes the tests, recording, scripts, edits and versions along, and breaks no caller", async ({
  launch,
  model,
}) => {
  const siyuan = await launch();
  const text = (prompt: string) => skillFile("name: Old\ntools: [count]", prompt);
  const studio = await start(siyuan, {
    "old/old.md": text("first"),
    "old/old.tests.yaml": caseOf("a", "a", "ok"),
    "old/tools/count.js": SCRIPT,
    "flow.md": "---\nname: Flow\nsteps: [{skill: old}]\n---\n",
  });
  await studio.edit("old");
  await studio.write(text("second"));
  await studio.save();
  await studio.tab(/^Tests/).click();
  await studio.root.getByLabel("Record").check();
  await studio.runTests(["1 / 1"]);
  await studio.tab("Edit").click();
  await studio.write(text("second").replace("name: Old", "name: Unsaved"));
  await studio.toLibrary();
  await studio.overview.getByLabel("Enabled").click();

  await studio.button("Rename").click();
  await studio.dialog.getByRole("textbox").fill("summarise");
  await expect(studio.dialog).toContainText(/is taken.*stays as an alias/s);
  await siyuan.page.screenshot({ path: test.info().outputPath("rename.png") });
  await studio.dialog.getByRole("textbox").fill("新名");
  await siyuan.page.keyboard.press("Enter");
  await expect(studio.overview).toContainText("/新名  /old");
  await expect(studio.overview.getByLabel("Enabled")).not.toBeChecked();
  await expect(studio.row("flow")).not.toContainText("Broken");
  expect(Object.keys(filesIn(siyuan)).sort()).toEqual([
    "flow.md",
    "新名/recordings/新名.json",
    "新名/tools/count.js",
    "新名/新名.md",
    "新名/新名.tests.yaml",
  ]);

  await studio.edit("新名");
  await expect(studio.code).toContainText("name: Unsaved");
  await studio.save();
  await studio.button("Versions").click();
  await studio.dialog.locator("nav button").nth(1).click();
  await expect(studio.dialog.locator("ins").last()).toHaveText("first");
  await siyuan.page.keyboard.press("Escape");
  await studio.tab(/^Tests/).click();
  await studio.root.getByLabel("Model").selectOption("Recording of scripted");
  await studio.runTests(["1 / 1"]);
  expect(model.requests).toHaveLength(1);
});

test("what the first release stored still opens", async ({ launch }) => {
  const siyuan = await launch();
  const stored = JSON.parse(readFileSync(new URL("studio-0.1.0.json", import.meta.url), "utf8"));
  for (const [path, text] of Object.entries<string>(stored.storage))
    siyuan.kernel.writeFile(`${STORAGE}/${path}`, text);
  const studio = await start(siyuan, stored.agents);
  await openStudio(siyuan.page);
  await studio.restore("gone");
  expect(filesIn(siyuan)).toEqual({ ...stored.agents, ...stored.deleted });
  await studio.edit("kept");
  await expect(studio.code).toContainText("未保存");
  await studio.button("Versions").click();
  await studio.dialog.locator("nav button").nth(1).click();
  await expect(studio.dialog.locator("ins")).toHaveText("第一版");
});

for (const container of ["android", "ios", "harmony"]) {
  test(`the ${container} app is handed an export through its bridge`, async ({ launch }) => {
    const siyuan = await launch({ mobile: true });
    const { page } = siyuan;
    const studio = studioOf(page);
    siyuan.writeSkill("总结.md", skillFile("name: Mine"));
    await page.locator("#toolbarMore").tap();
    await page.locator("#menu").getByText("Copilot: Skill Studio").tap();
    await studio.row("总结").tap();
    await page.evaluate((container) => {
      const save = (uri: string) => Object.assign(window, { saved: uri });
      window.siyuan.config.system.container = container;
      Object.assign(window, {
        JSAndroid: container === "android" ? { saveExportFile: save } : undefined,
        JSHarmony: container === "harmony" ? { saveExportFile: save } : undefined,
        webkit: container === "ios" ? { messageHandlers: { saveExportFile: { postMessage: save } } } : undefined,
      });
    }, container);
    await studio.button("Export").tap();
    await expect.poll(() => page.evaluate("window.saved")).toMatch(/^\/export\/.*\.zip$/);
    const zip = await page.request.get(siyuan.kernel.url + (await page.evaluate("window.saved")));
    expect(Object.keys(unzipSync(await zip.body()))).toEqual(["总结/总结.md"]);
  });
}

test("unsaved edits of a skill that was deleted elsewhere can be restored", async ({ launch }) => {
  const siyuan = await launch();
  const studio = await start(siyuan, { "gone.md": skillFile("name: Gone") });
  await studio.edit("gone");
  await studio.write(skillFile("name: Gone", "never saved"));
  await expect(studio.request).toContainText("never saved");
  await siyuan.reload(() => void siyuan.kernel.remove(`${pluginFolder}/agents/gone.md`));
  await openStudio(siyuan.page);
  await studio.restore("gone");
  expect(filesIn(siyuan)).toEqual({ "gone.md": skillFile("name: Gone", "never saved") });
});
