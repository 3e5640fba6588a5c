// A run in a real note becomes a test. The test has no SiYuan, and must send the model what the run sent.
import type { ScriptedModel } from "../../web/tests/model";
import { studioOf } from "../../web/tests/studio";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, type SiYuan, test } from "./harness";
import { Database } from "./harness/database";
import { recorded } from "./harness/history";
import { openStudio } from "./harness/studio";

/** Saves the latest of the workspace's runs, and runs its case. */
async function expectCasePasses(siyuan: SiYuan, { runs = 1, bundled = false }) {
  const { page } = siyuan;
  const studio = studioOf(page);
  await recorded(siyuan, runs);
  await uiOf(page).closeCards();
  await openStudio(page);
  await studio.tab("History").click();
  // Each turn gets its button when its own trace has loaded.
  const lastTurn = studio.root.locator(".copilot-history__turn").last();
  await lastTurn.getByRole("button", { name: "Save this run as a test" }).click();
  if (bundled) await studio.button("Customise and save").click();
  await studio.button("Show tests").click();
  await studio.button("Run tests").click();
  await expect(studio.root.locator('table[aria-busy="false"] tfoot b')).toBeVisible({ timeout: 60_000 });
  await expect(studio.root.locator("tbody tr").last()).toContainText("Passed");
}

/** The same, for a run that made the last `calls` requests, which its case must make too. */
async function expectPasses(siyuan: SiYuan, model: ScriptedModel, { calls = 1, runs = 1, bundled = false }) {
  const sent = () => model.requests.slice(-calls).map(({ prompt }) => prompt);
  const [original, before] = [sent(), model.requests.length];
  await expectCasePasses(siyuan, { runs, bundled });
  expect(model.requests.length).toBeGreaterThanOrEqual(before + calls);
  expect(sent()).toEqual(original);
}

test("with its note's title, text, attributes, place and backlinks, and its refinement", async ({ launch, model }) => {
  const siyuan = await launch();
  const { page } = siyuan;
  const ui = uiOf(page);
  const prompt = [
    "{{ title | upper }} at {{ filePath }} in {{ notebookId }}, {{ docId }}, tagged {{ tags | join('+') }}",
    '{% if attrs["custom-status"] == "draft" %}Unfinished{% endif %} Last: {{ last }}',
    "{% for link in backlinks %}{{ link.title }}{% endfor %}",
    "{{ document }} / {{ blockContent }} / {{ selection }}",
  ].join("\n");
  siyuan.writeSkill("all.md", skillFile('name: All\ninsert: preview\nremember: {last: "{{ text }}"}', prompt));
  const note = await siyuan.openNote("第一段\n\nsome chosen words", "Weekly 周会");
  await siyuan.call("attr/setBlockAttrs", {
    id: note.id,
    attrs: { tags: "a,工作", "custom-status": "draft", "custom-private": "UNUSED" },
  });
  await siyuan.createNote(`((${note.id} "see"))`, "Linking note");
  await expect.poll(() => siyuan.call("query/sql", { stmt: "SELECT id FROM refs" })).toHaveLength(1);
  model.reply(({ body }) => (body.messages.length > 1 ? "Shorter." : "A long answer."));
  await note.select("chosen");
  await ui.pick("all");
  await ui.expectPhase("review");
  await ui.button("Refine").click();
  await page.keyboard.type("make it short");
  await page.keyboard.press("Enter");
  await expect(ui.card).toContainText("Shorter.");
  await ui.expectPhase("review");
  await ui.button("Insert").last().click();
  await expect.poll(() => note.saved()).toContain("Shorter.");
  expect(model.requests[1].prompt).toMatch(/WEEKLY 周会.*a\+工作\nUnfinished.*Linking note.*make it short/s);

  await expectPasses(siyuan, model, { runs: 2 });
  expect(siyuan.kernel.readFile("data/plugins/copilot/agents/all.tests.yaml")).not.toContain("UNUSED");
});

test("with what its tools and scripts read, and the notes that it links to", async ({ launch, model }) => {
  const siyuan = await launch();
  const [first, second] = [await siyuan.createNote("apples", "One"), await siyuan.createNote("pears", "Two")];
  siyuan.writePluginFile(
    "tools/peek.js",
    "module.exports = async ({ id }) => (await window.siyuan.api.getNoteContent({ id })).data.content;",
  );
  siyuan.writeSkill("reads.md", skillFile("name: Reads\ntools: [getNoteContent, peek]"));
  const call = (name: string, id: string) => ({ name, arguments: { id } });
  const calls = [call("getNoteContent", first.id), call("getNoteContent", second.id), call("peek", second.id)];
  model.reply(({ body }) => (body.messages.at(-1).role === "tool" ? `See [[${first.id}]].` : { toolCalls: calls }));
  await (await siyuan.openNote("fruit")).caretAfter("fruit");
  await uiOf(siyuan.page).pick("reads");
  await uiOf(siyuan.page).expectPhase("inserted");
  expect(model.requests[1].prompt).toMatch(/apples.*pears.*pears/s);
  await expectPasses(siyuan, model, { calls: 2 });
});

test("with the tool results that its refinement went on from", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  const { page } = siyuan;
  const { id } = await siyuan.createNote("apples");
  siyuan.writeSkill("reads.md", skillFile("name: Reads\ninsert: preview\ntools: [getNoteContent]"));
  model.reply(({ body, prompt }) => {
    if (!body.messages.some(({ role }) => role === "tool"))
      return { toolCalls: [{ name: "getNoteContent", arguments: { id } }] };
    return prompt.includes("apples") && prompt.includes("shorter") ? "Apples." : "Some fruit.";
  });
  await (await siyuan.openNote("fruit")).caretAfter("fruit");
  await uiOf(page).pick("reads");
  await uiOf(page).button("Refine").click();
  await page.keyboard.type("shorter\n");
  await expect(uiOf(page).card).toContainText("Apples.");
  await uiOf(page).expectPhase("review");
  await expectCasePasses(siyuan, { runs: 2 });
});

test("of a bundled workflow that searches the workspace", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  await siyuan.createNote("网关超时的排查记录", "超时复盘");
  await expect
    .poll(() => siyuan.call("query/sql", { stmt: "SELECT id FROM blocks WHERE content LIKE '%排查%'" }))
    .not.toEqual([]);
  model.reply(JSON.stringify({ related: [1] }));
  await (await siyuan.openNote("网关又出问题了")).caretAfter("了");
  await uiOf(siyuan.page).pick("link-notes");
  await expect(uiOf(siyuan.page).card).toHaveAttribute("data-phase", /inserted|review/);
  expect(model.requests[0].prompt).toContain("超时复盘");
  await expectPasses(siyuan, model, { bundled: true });
});

test("with the day that its dates counted from", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  model.reply(JSON.stringify({ todos: [{ action: "提交报告", owner: "张三", deadline: "周五" }] }));
  const note = await siyuan.openNote("张三周五提交报告", "2024-06-10 周会");
  await note.caretAfter("报告");
  await uiOf(siyuan.page).pick("todo-extractor");
  await expect.poll(() => note.saved()).toContain("2024-06-14");
  await expectPasses(siyuan, model, { bundled: true });
});

test("with the rows that it changed, as they were before", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  const ui = uiOf(siyuan.page);
  const columns = { 事项: "block", 负责人: "text", 截止日期: "date" };
  const database = await Database.create(siyuan, await siyuan.createNote("看板"), "团队任务", columns);
  for (const [text, deadline, day] of [
    ["张三周五提交报告", "周五", "2024-06-14"],
    ["张三提交报告推迟到6月20日", "6月20日", "2024-06-20"],
  ]) {
    model.reply(JSON.stringify({ todos: [{ action: "提交报告", owner: "张三", deadline, source: 1 }] }));
    await (await siyuan.openNote(text, "2024-06-10 周会")).caretAfter(text);
    await ui.pick("todo-extractor", "--to 团队任务");
    await ui.card.getByRole("button", { name: /^Save/ }).click();
    await expect.poll(() => database.rows("事项", "截止日期")).toEqual([`提交报告 | ${day}`]);
    await ui.closeCards();
  }
  await expectPasses(siyuan, model, { runs: 2, bundled: true });
  await siyuan.page.getByRole("row").nth(-2).click();
  await expect(studioOf(siyuan.page).root.locator(".copilot-case")).toContainText(/changed.*2024-06-20/);
  await siyuan.page.screenshot({ path: test.info().outputPath("rows-case.png") });
});
