// The todo job, done by us and by SiYuan's own editor action and agent, in one window and on one scripted model.
import { getEncoding } from "js-tiktoken";
import { skillFile, uiOf } from "../../../web/tests/ui";
import { expect, type SiYuan } from "../harness";
import { agentOf, calling, fromAgent, toolResults } from "../harness/agent";
import { gestures, prepare } from "./gestures";
import { EDITOR, median, report, settle, timeKey } from "./measure";
import { test } from "./unrecorded";

const ROUNDS = 11;
const WARM_UPS = 3;
const CHOOSING_MS = 2000;
const NOTES = "张三下周五前提交预算。\n李四明天更新接口文档。\n王五负责联系供应商。";
const TODOS = [
  { action: "提交预算", owner: "张三", deadline: "下周五前" },
  { action: "更新接口文档", owner: "李四", deadline: "明天" },
  { action: "联系供应商", owner: "王五", deadline: "" },
];
const AS_MARKDOWN = TODOS.map(({ action, owner }) => `- ✅ **${action}** · ${owner}`).join("\n");

const noSamples = () => Object.fromEntries(Object.keys(gestures).map((who) => [who, []]));

async function timeRun(siyuan: SiYuan, who: string, skill: string, selector: string, text: string) {
  const note = await siyuan.openNote(NOTES);
  await gestures[who](siyuan, note, NOTES, skill);
  await siyuan.page.waitForTimeout(CHOOSING_MS);
  const times = await timeKey(siyuan.page, "Enter", selector, text);
  await expect(note.editor).toContainText(text);
  await settle(siyuan.page);
  await uiOf(siyuan.page).closeCards();
  await note.close();
  return times;
}

test("overhead of a run", async ({ launch, model }) => {
  const siyuan = await launch();
  await prepare(siyuan);
  const samples = noSamples();
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    for (const who of Object.keys(gestures)) {
      model.reply(who === "editor action" ? AS_MARKDOWN : JSON.stringify({ todos: TODOS }));
      const { pressed, shown } = await timeRun(siyuan, who, "todo-extractor", `${EDITOR} .list`, "联系供应商");
      expect(model.requests).toHaveLength(1);
      const [{ askedAt, endedAt }] = model.requests;
      if (round >= 0) samples[who].push([askedAt - pressed, shown - endedAt]);
    }
  }
  const totalsOf = (who: string) => samples[who].map(([before, after]) => before + after);
  for (const [who, pairs] of Object.entries(samples)) {
    report(
      `${who}: gesture to request`,
      pairs.map(([before]) => before),
      "ms",
    );
    report(
      `${who}: last byte to block on screen`,
      pairs.map(([, after]) => after),
      "ms",
    );
    report(`${who}: both`, totalsOf(who), "ms");
    report(`${who}: both, over the editor action's`, median(totalsOf(who)) / median(totalsOf("editor action")), "x");
  }
});

test("first visible text of 100 tokens at 30 a second", async ({ launch, model }) => {
  const siyuan = await launch();
  siyuan.writeSkill("prose.md", skillFile("insert: cursor"));
  await prepare(siyuan);
  const samples = noSamples();
  for (let round = -1; round < 5; round++) {
    for (const who of Object.keys(gestures)) {
      model.reply({ text: ["Opening", ...Array(99).fill(" word")], delayMs: 1000 / 30 });
      const { pressed, shown } = await timeRun(siyuan, who, "prose", `${EDITOR}, .copilot-answer`, "Opening");
      if (round >= 0) samples[who].push(shown - pressed);
    }
  }
  for (const [who, times] of Object.entries(samples)) {
    report(`${who}: gesture to first text`, times, "ms");
    report(`${who}: sooner than the editor action by`, median(samples["editor action"]) / median(times), "x");
  }
});

test("prompt tokens of todos with related notes", async ({ launch, model }) => {
  const siyuan = await launch();
  const { page } = siyuan;
  const task = "List the todos in the notes with their owners. Search the workspace, and link each to a related note.";
  const related = await siyuan.createNote("今年的预算上限是五十万。", "预算规则");
  const answer = `${AS_MARKDOWN}\n\n((${related.id} "预算规则"))`;
  siyuan.writeSkill("related.md", skillFile("tools: [searchNotes]", `${task}\n\n{{ selection }}`));
  const asAgentSkill = `---\nname: related\ndescription: Todos with related notes\n---\n\n${task}\n`;
  siyuan.kernel.writeFile("data/storage/ai/agent/skills/related/SKILL.md", asAgentSkill);
  // The agent takes a snapshot before it writes.
  await siyuan.call("repo/initRepoKeyFromPassphrase", { pass: "benchmark" });
  // The agent lists its skills as the kernel starts.
  await siyuan.reload(() => siyuan.kernel.restart());
  await siyuan.call("sqlite/flushTransaction");
  const o200k = getEncoding("o200k_base");
  const spent = (who: string) => {
    expect(model.requests.flatMap(toolResults).join(), "the search finds the note").toContain("/预算规则");
    const counts = model.requests.map(
      ({ body: { messages, tools } }) => o200k.encode(JSON.stringify([messages, tools])).length,
    );
    const total = counts.reduce((sum, count) => sum + count);
    report(`${who}: prompt tokens in ${counts.length} requests`, total, "tokens");
    return total;
  };

  let note = await siyuan.openNote(NOTES);
  await note.selectBlocks("张三");
  model.reply(calling("searchNotes", { keywords: ["预算", "接口文档", "供应商"] }), answer);
  await uiOf(page).pick("related");
  await expect(note.editor).toContainText("预算规则");
  const ours = spent("Copilot Skills");
  await uiOf(page).closeCards();

  note = await siyuan.openNote(NOTES);
  const turns = [
    calling("skill", { action: "load", name: "related" }),
    calling("search", { action: "fulltext", query: "预算上限" }),
    calling("block", { action: "append", dataType: "markdown", data: answer, parentID: note.id }),
    "All done.",
  ];
  model.reply((asked) => (fromAgent(asked) ? turns[toolResults(asked).length] : "Todos"));
  const agent = agentOf(page);
  await page.addLocatorHandler(agent.approve, (button) => button.click());
  await agent.send(`Use the skill "related" on these notes: ${NOTES.replaceAll("\n", "")}`);
  await expect(agent.messages).toContainText("All done.");
  await expect(note.editor).toContainText("预算规则");
  await settle(page);
  report("prompt tokens, fewer by", spent("agent") / ours, "x");
});

test("three independent steps of one second", async ({ launch, model }) => {
  const siyuan = await launch();
  siyuan.writeSkill("step.md", skillFile("insert: cursor"));
  const steps = "steps: [{id: a, skill: step}, {id: b, skill: step}, {id: c, skill: step}]";
  const template = "{{ steps.a.text }} {{ steps.b.text }} {{ steps.c.text }}";
  siyuan.writeSkill("three.md", `---\ndescription: Three steps\n${steps}\n---\n<!-- template -->\n${template}\n`);
  await prepare(siyuan);
  model.reply({ text: "slow", delayMs: 1000 });
  const samples = [];
  for (let round = 0; round < 5; round++) {
    const { pressed, shown } = await timeRun(siyuan, "picker", "three", EDITOR, "slow slow slow");
    samples.push(shown - pressed);
  }
  report("workflow: gesture to block on screen", samples, "ms");
});
