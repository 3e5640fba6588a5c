import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, gate, test } from "./harness";
import { agentOf, calling, fromAgent, toolResults } from "./harness/agent";

const params = "params:\n  owner: {type: string}\n  level: {type: enum, options: [low, high]}";

test("/ask shows its choice, and writes only once the user agrees", async ({ siyuan, page, model }) => {
  siyuan.writeSkill(
    "expenses.md",
    skillFile(`name: <b>报销</b>\ntrigger: [报销单]\n${params}`, "{{ owner }} {{ level }} {{ selection }}"),
  );
  const note = await siyuan.openNote("打车 30 元");
  model.reply('{"skill": "expenses"}', '{"owner": "张三", "level": "high"}', "共 30 元");
  await note.newLineAfter("30 元");
  await page.keyboard.insertText("/ask 帮张三整理报销单 {{ title }}");
  await page.keyboard.press("Enter");

  const dialog = page.locator(".copilot-modal--ask");
  await expect(dialog.locator(".copilot-ask__choice")).toContainText("<b>报销</b>");
  await expect(dialog.getByLabel("--owner")).toHaveValue("张三");
  await expect(dialog.getByLabel("--level")).toHaveValue("high");
  expect(model.requests).toHaveLength(2);
  await page.keyboard.press("Enter");
  await note.expectMarkdown("打车 30 元\n\n共 30 元");
  expect(model.requests[2].prompt).toMatch(/^张三 high 打车 30 元.*整理报销单 \{\{ title \}\}$/s);

  await uiOf(page).closeCards();

  for (const routing of [['{"skill": "no skill"}'], ["hm", "hm"]]) {
    model.reply(...routing, "一首诗");
    await page.keyboard.press("Control+Shift+P");
    await uiOf(page).search.fill("写一首诗");
    await page.keyboard.press("Shift+Enter");
    await uiOf(page).expectPhase("review");
    await expect(uiOf(page).card).toHaveAttribute("data-skill", "do");
    await expect(uiOf(page).card).toContainText("一首诗");
    await note.expectMarkdown("打车 30 元\n\n共 30 元");
    await uiOf(page).closeCards();
  }
});

test("/ask on a note's first line reads the note, or says that there is no text", async ({ siyuan, page, model }) => {
  const ask = async () => {
    await page.keyboard.insertText("/ask summarise this note");
    await page.keyboard.press("Enter");
    await expect(page.locator(".copilot-ask__choice")).toContainText("/summarize");
    await page.keyboard.press("Enter");
  };
  const choosing = ['{"skill": "summarize"}', '{"sentences": "", "bullets": ""}'];
  const note = await siyuan.openNote("x\n\nCosts rose in May.");
  await note.caretAfter("x");
  await page.keyboard.press("Backspace");
  model.reply(...choosing, "Costs are up.");
  await ask();
  await note.expectMarkdown("Costs are up.\n\nCosts rose in May.");
  expect(model.requests[2].prompt).toMatch(/^Text:\nCosts rose in May\.\n\nSummarise/);
  await uiOf(page).closeCards();

  const empty = await siyuan.openNote("x");
  await empty.caretAfter("x");
  await page.keyboard.press("Backspace");
  model.reply(...choosing);
  await ask();
  await expect(uiOf(page).card).toContainText("has no text to work on");
  expect(model.requests).toHaveLength(2);
  await uiOf(page).closeCards();
});

test("a batch of 500 notes, cut off by a reload and resumed, writes each result once", async ({ launch, model }) => {
  test.setTimeout(900_000);
  const siyuan = await launch();
  const { page } = siyuan;
  siyuan.writeSkill("brief.md", skillFile("name: Brief", "{{ selection }}"));
  const ids = [];
  for (let i = 0; i < 500; i++) ids.push(await siyuan.kernel.createNote(`Many/${1000 + i}`, `text ${1000 + i}`));
  const midway = gate();
  let broken = true;
  model.reply(async ({ prompt }) => {
    if (model.requests.length > 250) await midway.hold;
    return broken && prompt === "text 1007"
      ? { status: 400, body: { error: { message: "no good" } } }
      : `about ${prompt}`;
  });

  await page.evaluate(() => {
    const plugin = window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot");
    plugin.commands.find(({ langKey }) => langKey === "runBatch").callback();
  });
  const dialog = page.locator(".copilot-modal--batch");
  await dialog.getByLabel("Skill", { exact: true }).selectOption("brief");
  await dialog.getByRole("textbox", { name: "Folder" }).fill("/Many");
  await expect(dialog.getByRole("button", { name: "Start" })).toBeDisabled();
  await dialog.getByRole("button", { name: "Count the notes" }).click();
  await expect(dialog.getByRole("status")).toContainText(/Notes: 500 · about [\d,]+ prompt tokens/);
  expect(model.requests).toHaveLength(0);
  await dialog.getByRole("button", { name: "Start" }).click();
  await expect(dialog.locator(".copilot-batch__tally")).toHaveText("249 written · 1 failed · 250 to go", {
    timeout: 400_000,
  });
  await expect(dialog.locator(".copilot-batch__note")).toContainText(/1007.*no good/s);

  await siyuan.reload();
  broken = false;
  midway.release();
  const before = model.requests.length;
  await page.getByText("a batch is unfinished").click();
  await dialog.getByRole("button", { name: "Resume" }).click();
  await expect(dialog.locator(".copilot-batch__tally")).toHaveText("500 written", { timeout: 400_000 });
  expect(model.requests.length - before).toBe(251);
  for (const [i, id] of ids.entries()) {
    const { content } = await siyuan.call("export/exportMdContent", { id, yfm: false, addTitle: false });
    expect(content.trim()).toBe(`text ${1000 + i}\n\n**Brief**\n\nabout text ${1000 + i}`);
  }
  await expect(page.getByText("a batch is unfinished")).toHaveCount(0);
});

test("SiYuan's agent runs a skill, whose writes still ask the user", async ({ launch, model }) => {
  const siyuan = await launch();
  const note = await siyuan.openNote("the plan");
  siyuan.writeSkill(
    "stamp.md",
    skillFile("tools: [append_block]\nparams:\n  by: {type: string}", "STAMP {{ by }} {{ selection }}"),
  );
  const frontend = (action: string, args: object) =>
    calling("frontend", { action: `plugin__copilot__${action}`, ...args });
  const agentTurns = [
    frontend("list_skills", { query: "stamp" }),
    frontend("run_skill", { query: "/stamp --by 张三", id: note.id }),
    "All done.",
  ];
  const skillTurns = [
    calling("append_block", { parentID: note.id, dataType: "markdown", data: "stamped", confirmed: true }),
    "It is stamped.",
  ];
  model.reply(
    (asked) =>
      (fromAgent(asked) ? agentTurns : asked.prompt.includes("STAMP") ? skillTurns : ["Title"])[
        toolResults(asked).length
      ],
  );

  const agent = agentOf(siyuan.page);
  await siyuan.page.addLocatorHandler(agent.approve, (button) => button.click());
  await agent.send("Stamp my plan");
  const allow = uiOf(siyuan.page).card.getByRole("button", { name: /^Allow once/ });
  await expect(allow).toBeVisible({ timeout: 60_000 });
  await note.expectMarkdown("the plan");
  await allow.click();
  await expect(agent.messages).toContainText("All done.");
  await note.expectMarkdown("the plan\n\nstamped");
  expect(model.requests.find(({ prompt }) => prompt.includes("STAMP")).prompt).toContain("STAMP 张三 the plan");
  const [list, answer] = toolResults(model.requests.findLast(fromAgent));
  expect(list).toContain("/stamp --by");
  expect(answer).toContain("It is stamped.");
});

test("project-dashboard names a failed step, retries only that, and makes one report with one undo", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  const related = await siyuan.createNote("支付网关的超时设为三秒。", "网关设计");
  const source = "李四负责升级支付网关。\n\n供应商可能延期交货。";
  const note = await siyuan.openNote(source);
  await siyuan.call("sqlite/flushTransaction");
  const answers = {
    todos: [{ action: "升级支付网关", owner: "李四", deadline: "" }],
    risks: [{ risk: "供应商可能延期交货。", level: "high", response: "找备选供应商" }],
    related: [1],
  };
  const wanted = ({ body }) => Object.keys(body.response_format?.json_schema.schema.properties ?? {})[0];
  const answer = (asked) =>
    wanted(asked) ? JSON.stringify({ [wanted(asked)]: answers[wanted(asked)] }) : "网关正在升级。";
  const slowRisks = gate();
  model.reply(async (asked) => {
    if (wanted(asked) !== "risks") return answer(asked);
    await slowRisks.hold;
    return { status: 400, body: { error: { message: "no good" } } };
  });

  await note.caretAfter("交货。");
  await ui.pick("project-dashboard");
  await expect(ui.card.locator("[data-step]")).toHaveText([
    "summary · done",
    "todos · done",
    "risks · running",
    "related · done",
  ]);
  slowRisks.release();
  await ui.expectPhase("failed");
  await expect(ui.card).toContainText(/The step "risks" failed.*no good/s);
  await note.expectMarkdown(source);

  model.reply(answer);
  await ui.button("Retry").click();
  await ui.expectPhase("inserted");
  expect(model.requests.map(wanted)).toEqual(["risks"]);
  await expect(note.editor.locator('[data-type="NodeHeading"]')).toHaveText([/项目看板/, /待办/, /风险/, /相关笔记/]);
  expect(await note.saved()).toMatch(/网关正在升级.*升级支付网关.*李四.*\|.*找备选供应商/s);
  await expect(note.editor.locator(`[data-type="block-ref"][data-id="${related.id}"]`)).toHaveText("网关设计");
  await ui.closeCards();
  await note.caretAfter("李四负责");
  await page.keyboard.press("Control+z");
  await note.expectMarkdown(source);
});
