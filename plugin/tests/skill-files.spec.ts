import { renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, pluginFolder, test } from "./harness";

const saying = (prompt: string) => skillFile("input: none\ninsert: preview", prompt);

test("adding, editing, renaming and deleting a skill take effect without a restart", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  const onDisk = (name: string) => join(siyuan.kernel.workspace, pluginFolder, "agents", name);
  const commands = () =>
    page.evaluate(() =>
      window.siyuan.ws.app.plugins.flatMap(({ protyleSlash }) => protyleSlash.map(({ id }) => id)).join(" "),
    );
  const promptOf = async (id: string) => {
    model.reply("ok");
    await ui.pick(id);
    await ui.expectPhase("review");
    await ui.closeCards();
    return model.requests[0].prompt;
  };

  // Both edits have one length and one time stamp, as two within a second would.
  const second = new Date();
  for (const word of ["alpha", "omega"]) {
    siyuan.writeSkill("zebra.md", skillFile(`name: ${word}\ninput: none\ninsert: preview`, `Say ${word}.`));
    utimesSync(onDisk("zebra.md"), second, second);
    expect(await promptOf("zebra")).toContain(`Say ${word}.`);
  }

  siyuan.writeSkill("yak.md", "");
  renameSync(onDisk("zebra.md"), onDisk("yak.md"));
  await expect.poll(commands, "the slash menu follows with no gesture").toContain("yak");
  expect(await commands()).not.toContain("zebra");
  expect(await promptOf("yak")).toContain("Say omega.");

  siyuan.kernel.remove(`${pluginFolder}/agents/yak.md`);
  await expect.poll(commands).not.toContain("yak");
});

test("a broken skill stays in the picker with its error, and the others work", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("cracked.md", saying("{% if %}<img src=x>"));
  siyuan.writeSkill("sound.md", saying("Say hello."));
  await page.keyboard.press("Control+Shift+P");
  await ui.search.fill("cracked");
  const error = ui.picker.locator(".copilot-diagnostic--error");
  await expect(error).toContainText("cracked.md:8");
  await expect(error).toContainText("{% if %}<img src=x>");
  await expect(ui.picker.getByRole("button", { name: "Run" })).toBeDisabled();
  await page.keyboard.press("Escape");

  await ui.pick("sound");
  await ui.expectPhase("review");
  expect(model.requests).toHaveLength(1);
  await ui.closeCards();
});

test("bombs are refused by the name of their limit, and reach no model", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const aliases = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  const loops = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}x";
  const atRun = {
    loops: [loops, "prompt.too-slow"],
    string: ['{{ "x" * 2000000000 }}', "prompt.too-large"],
    recursion: ["{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "prompt.too-deep"],
  };
  const atLoad = {
    aliases: [skillFile(["a0: &a0 lol", ...aliases].join("\n")), "skill.frontmatter-too-large"],
    size: [saying("x".repeat(2 << 20)), "skill.too-large"],
  };
  for (const [id, [prompt]] of Object.entries(atRun)) siyuan.writeSkill(`bomb-${id}.md`, saying(prompt));
  for (const [id, [file]] of Object.entries(atLoad)) siyuan.writeSkill(`bomb-${id}.md`, file);

  for (const [id, [, code]] of Object.entries(atRun)) {
    await ui.pick(`bomb-${id}`);
    await expect(ui.card.locator(`[data-code="${code}"]`)).toContainText("limit");
    await ui.closeCards();
  }
  await page.keyboard.press("Control+Shift+P");
  for (const [id, [, code]] of Object.entries(atLoad)) {
    await ui.search.fill(`bomb-${id}`);
    await expect(ui.picker.locator(`[data-code="${code}"]`)).toContainText("limit");
  }
  await page.keyboard.press("Escape");
  expect(model.requests).toEqual([]);
});

test("templates read the note, its backlinks and what the last run remembered", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const note = await siyuan.openNote("First\n\nSecond", "Weekly 周会");
  await siyuan.call("attr/setBlockAttrs", { id: note.id, attrs: { tags: "a,b", "custom-status": "open" } });
  await siyuan.createNote(`See ((${note.id} "this"))`, "Referrer");
  await siyuan.call("sqlite/flushTransaction");
  const variables = `title, filePath, docId, notebookId, blockId, blockContent, document, tags, attrs["custom-status"],
    backlinks | map(attribute="title") | list, lastMeetingDate or "", date`;
  const frontmatter = 'params: {date: date}\nremember: {lastMeetingDate: "{{ date }}"}';
  siyuan.writeSkill("minutes.md", skillFile(frontmatter, `{{ [${variables}] | tojson }}`));
  const valuesFor = async (args: string) => {
    model.reply("Noted");
    await page.locator(".protyle-wysiwyg").getByText("First").click();
    await ui.pick("minutes", args);
    await ui.expectPhase("inserted");
    await ui.closeCards();
    return JSON.parse(model.requests[0].prompt);
  };

  const anID = expect.stringMatching(/^\d{14}-\w{7}$/);
  expect(await valuesFor("--date 2024/12/31")).toEqual([
    ...["Weekly 周会", expect.stringContaining("/Weekly 周会"), note.id, anID, anID, "First", "First\n\nSecond"],
    ...[["a", "b"], "open", ["Referrer"], "", "2024-12-31"],
  ]);
  const attrs = () => siyuan.call("attr/getBlockAttrs", { id: note.id });
  await expect.poll(attrs).toMatchObject({ "custom-last-meeting-date": "2024-12-31" });
  const next = await valuesFor("--date {{ lastMeetingDate | date_add(days=1) }}");
  expect(next.slice(-2)).toEqual(["2024-12-31", "2025-01-01"]);
});
