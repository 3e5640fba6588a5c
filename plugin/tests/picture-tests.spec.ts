// A run with a picture goes through SiYuan's proxy, into History, and from there into a test.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pictureFile, picturesIn } from "../../web/tests/pictures";
import { studioOf } from "../../web/tests/studio";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, pluginFolder, test } from "./harness";
import { openStudio } from "./harness/studio";

test("a run's picture is named in History, and kept by its test and the backup", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  const { page, kernel } = siyuan;
  const [ui, studio] = [uiOf(page), studioOf(page)];
  const address = "assets/phone-20260101000000-abcdefg.jpg";
  kernel.writeFile(`data/${address}`, pictureFile("phone.jpg"));
  await siyuan.call("asset/setImageOCRText", { path: address, text: "Room 4172" });
  siyuan.writeSkill("see.md", skillFile("name: See\ninput: document\ninsert: preview", "Describe: {{ document }}"));
  await siyuan.openNote(`The board:\n\n![](${address})`);

  model.allowedHeaders = undefined;
  model.reply("Four colours.");
  await ui.pick("see");
  await ui.button("Call through SiYuan").click();
  await ui.expectPhase("review");
  expect(Object.keys(model.requests[0].headers)).not.toContain("origin");
  const [sent] = picturesIn(model.requests[0]);
  expect(sent.length).toBeGreaterThan(5000);

  await ui.closeCards();
  await openStudio(page);
  await studio.tab("History").click();
  await studio.root.locator("summary", { hasText: /^Request/ }).click();
  await expect(studio.root.locator("details[open]")).toContainText(`Pictures${address}`);
  const storage = join(kernel.workspace, "data/storage/petal/copilot");
  const stored = () =>
    (readdirSync(storage, { recursive: true }) as string[])
      .map((name) => join(storage, name))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  for (const file of stored()) expect(readFileSync(file, "latin1")).not.toContain(sent.toString("base64", 0, 300));

  await studio.button("Save this run as a test").click();
  await expect(studio.toast).toContainText(address);
  await studio.button("Show tests").click();
  await studio.runTests(["1 / 1"]);
  expect(picturesIn(model.requests[1])).toHaveLength(1);
  expect(kernel.readFile(`${pluginFolder}/agents/see.tests.yaml`)).toContain("Room 4172");
  expect(readFileSync(join(kernel.workspace, pluginFolder, "agents", address)).equals(sent)).toBe(true);
  const backedUp = (file: string) => file.endsWith(address) && existsSync(file) && readFileSync(file).equals(sent);
  await expect.poll(() => stored().some(backedUp), { timeout: 60_000 }).toBe(true);
});
