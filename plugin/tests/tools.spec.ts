import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, test } from "./harness";

test.afterEach(({ page }) => uiOf(page).closeCards());

const call = (name: string, args: object) => ({ name, arguments: args });

function reloadsOf(page) {
  const reloads = [];
  page.on("request", (request) => request.url().endsWith("/reloadProtyle") && reloads.push(request.postData()));
  return reloads;
}

const LINKING_SKILL = `---
name: 待办关联
description: 提取待办，并关联相关笔记
temperature: 0.2
---
<!-- prompt -->
列出下文的待办。先用 searchNotes 查找每条的核心名词，再用 [[ID]] 附上相关笔记。
{{ selection }}
<!-- endprompt -->
<!-- tools -->
[{"type": "function", "function": {"name": "searchNotes", "description": "按关键词查找笔记",
  "parameters": {"type": "object", "properties": {"keyword": {"type": "string"}}, "required": ["keyword"]}}}]
<!-- endtools -->
`;

const SEARCH_SCRIPT = `module.exports = async ({ keyword }) => {
  console.log("looking for", keyword);
  const found = await window.siyuan.api.search({ q: keyword, limit: 5, type: "all" });
  return { success: true, data: found.data.map(({ id, title, path }) => ({ id, title, path })) };
};`;

test("searchNotes, built in or as a script, ends in references that open the right notes", async ({
  launch,
  model,
}) => {
  // A workspace of its own, since the search would find other tests' notes.
  const siyuan = await launch();
  const { page } = siyuan;
  const ui = uiOf(page);
  siyuan.writeSkill("linking.john.md", LINKING_SKILL);
  const payments = await siyuan.createNote("退款与对账", "支付模块");
  const contract = await siyuan.createNote("短信服务商的 SLA 协议将于六月到期", "供应商合同");
  const minutes = "张三：测试支付模块。王五：续签 SLA 协议。";
  const note = await siyuan.openNote(minutes);
  await siyuan.call("sqlite/flushTransaction");

  for (const scripted of [false, true]) {
    if (scripted) siyuan.writePluginFile("tools/searchNotes.js", SEARCH_SCRIPT);
    // The model knows no id but those that the tool gives it.
    model.reply(
      { toolCalls: [call("searchNotes", { keyword: "支付模块" }), call("searchNotes", { keyword: "SLA 协议" })] },
      ({ prompt }) =>
        `相关笔记：${prompt
          .match(/\d{14}-\w{7}/g)
          ?.map((id) => `[[${id}]]`)
          .join(" ")}`,
    );
    await note.select(minutes);
    await ui.pick("linking");
    await ui.expectPhase("inserted");
    await note.expectMarkdown(`${minutes}\n\n相关笔记：((${payments.id} "支付模块")) ((${contract.id} "供应商合同"))`);
    expect(model.requests[0].body.tools.map((tool) => tool.function.name)).toEqual(["searchNotes"]);
    expect(model.requests[1].prompt.includes('"notes":')).toBe(!scripted);
    await ui.closeCards();
    if (scripted) break;
    await page.keyboard.press("Control+z");
    await note.expectMarkdown(minutes);
  }
  await note.editor.locator('[data-type~="block-ref"]', { hasText: "供应商合同" }).click();
  await expect(contract.editor).toContainText("六月到期");
});

test("writes show a diff, are drawn in the open note, and are undone unless edited since", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  const tools = "[update_block, createBlock, delete_block, move_block]";
  siyuan.writeSkill("tidy.md", skillFile(`name: Tidy\ninsert: preview\ntool_timeout: 60\ntools: ${tools}`));
  const original = "ship on Friday\n\nstale\n\n- x\n- y";
  const note = await siyuan.openNote(original, "Release plan");
  const [first, stale] = [await note.blockId("ship"), await note.blockId("stale")];
  const items = note.editor.locator('[data-type="NodeListItem"]');
  const [x, y] = await items.evaluateAll((all) => all.map((item) => item.getAttribute("data-node-id")));
  const update = call("update_block", { id: first, dataType: "markdown", data: "ship on Monday\n\nthen rest" });
  const question = ui.card.locator(".copilot-question");
  const start = async (...toolCalls: ReturnType<typeof call>[]) => {
    await ui.closeCards();
    model.reply({ toolCalls }, "Done");
    await note.select("ship");
    await ui.pick("tidy");
  };

  await start(update);
  await expect(question).toContainText("Replace a block's text in “Release plan”");
  await expect(question.locator("del")).toHaveText("Friday");
  await expect(question.locator("ins").first()).toContainText("Monday");
  await expect(question).not.toContainText(first);
  await ui.button("Deny").click();
  await ui.expectPhase("review");
  expect(model.requests[1].prompt).toContain("The user did not allow this");
  await expect(ui.card.locator('[data-tool="update_block"][data-ok="false"]')).toBeVisible();
  await note.expectMarkdown(original);

  await start(
    update,
    call("delete_block", { id: stale }),
    call("move_block", { id: x, previousID: y }),
    call("createBlock", { markdown: "added" }),
    call("createBlock", { markdown: "again" }),
  );
  for (const asked of ["Replace", "Delete", "Move", "Add"]) {
    await expect(question).toContainText(asked);
    await ui.button("Allow for this run").click();
  }
  await ui.expectPhase("review");
  await note.expectMarkdown("ship on Monday\n\nthen rest\n\n- y\n- x\n\nadded\n\nagain");

  await note.caretAfter("added");
  await page.keyboard.type(" by me");
  await expect.poll(() => note.saved()).toContain("added by me");
  await ui.button("Undo this run").click();
  await expect(ui.card).toContainText("Not undone: Add text at the end of “Release plan”. It has been changed since");
  await note.expectMarkdown(`${original}\n\nadded by me`);

  await note.caretAfter("added by me");
  for (const _ of " by me") await page.keyboard.press("Backspace");
  await note.expectMarkdown(`${original}\n\nadded`);
  await ui.button("Undo this run").click();
  await expect(ui.card).toContainText("changes were undone");
  await note.expectMarkdown(original);
});

test("moves and their undo are drawn with no reload, which would wipe typing", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("tidy.md", skillFile("insert: preview\ntool_timeout: 60\ntools: [move_block]"));
  const other = await siyuan.openNote("far\n\naway");
  const [far, away] = [await other.blockId("far"), await other.blockId("away")];
  const original = "top\n\n> quoted\n\n1. first\n2. second\n\nleaving\n\nend";
  const note = await siyuan.openNote(original);
  const [top, quoted, leaving] = await Promise.all(["top", "quoted", "leaving"].map((text) => note.blockId(text)));
  const items = note.editor.locator('[data-type="NodeListItem"]');
  const [first, second] = await items.evaluateAll((all) => all.map((item) => item.getAttribute("data-node-id")));
  const moves = [
    [quoted, top],
    [first, second],
    [leaving, far],
    [away, top],
  ].map(([id, previousID]) => call("move_block", { id, previousID }));
  const reloads = reloadsOf(page);
  model.reply({ toolCalls: moves }, "Done");
  await note.select("end");
  await ui.pick("tidy");
  await ui.button("Allow for this run").click();
  await ui.expectPhase("review");
  await note.expectMarkdown("top\n\naway\n\nquoted\n\n1. second\n2. first\n\nend");
  await other.open();
  await other.expectMarkdown("far\n\nleaving");
  await note.open();
  await ui.button("Undo this run").click();
  await note.expectMarkdown(original);
  await other.open();
  await other.expectMarkdown("far\n\naway");
  expect(reloads).toEqual([]);
});

test("new list items and the writes after them are drawn with no reload", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const tools = "[append_block, insert_block, update_block]";
  siyuan.writeSkill("tidy.md", skillFile(`insert: preview\ntool_timeout: 60\ntools: ${tools}`));
  const note = await siyuan.openNote("- one\n\ntwo");
  const idOf = (type) => note.editor.locator(`[data-type="${type}"]`).getAttribute("data-node-id");
  const [parentID, item] = [await idOf("NodeList"), await idOf("NodeListItem")];
  const toolCalls = [
    call("append_block", { parentID, dataType: "markdown", data: "- more\n- most" }),
    call("append_block", { parentID, dataType: "markdown", data: "plain" }),
    call("insert_block", { nextID: item, dataType: "markdown", data: "- zero" }),
    call("update_block", { id: item, dataType: "markdown", data: "- 1\n- 1.5" }),
    call("update_block", { id: await note.blockId("two"), dataType: "markdown", data: "three" }),
  ];
  const reloads = reloadsOf(page);
  model.reply({ toolCalls }, "Done");
  await note.select("two");
  await ui.pick("tidy");
  for (const asked of ["more", "zero", "1.5"]) {
    await expect(ui.card.locator(".copilot-question")).toContainText(asked);
    await ui.button("Allow for this run").click();
  }
  await ui.expectPhase("review");
  await sleep(1000);
  await note.expectMarkdown("- zero\n- 1\n- 1.5\n- more\n- most\n- plain\n\nthree");
  await ui.button("Undo this run").click();
  await note.expectMarkdown("- one\n\ntwo");
  expect(reloads).toEqual([]);
});

test("Stop lets a slow write finish, and it can be undone", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("slow.md", skillFile("insert: preview\ntool_timeout: 60\ntools: [update_block, createBlock]"));
  const note = await siyuan.openNote("old\n\nlast");
  const update = call("update_block", { id: await note.blockId("old"), dataType: "markdown", data: "new" });
  model.reply({ toolCalls: [update, call("createBlock", { markdown: "never" })] }, "Done");
  await page.route(
    "**/api/transactions",
    async (route) => {
      await ui.button("Stop").click();
      await sleep(2500);
      await route.continue();
    },
    { times: 1 },
  );
  await note.select("old");
  await ui.pick("slow");
  await ui.button("Allow for this run").click();
  await ui.expectPhase("stopped");
  await note.expectMarkdown("new\n\nlast");
  await ui.button("Undo this run").click();
  await note.expectMarkdown("old\n\nlast");
});

test("a deleted folded heading leaves its section in the open note, and no result is hidden", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  siyuan.writeSkill("tidy.md", skillFile("insert: preview\ntool_timeout: 60\ntools: [delete_block, createBlock]"));
  const original = "top\n\n## First\n\nunder first\n\n## Second\n\nunder second";
  const note = await siyuan.openNote(original);
  const [first, second] = [await note.blockId("First"), await note.blockId("Second")];
  for (const id of [first, second]) await siyuan.call("block/foldBlock", { id });
  await expect(note.editor).not.toContainText("under");
  model.reply(
    { toolCalls: [call("delete_block", { id: first }), call("createBlock", { markdown: "result" })] },
    "Done",
  );
  await note.select("top");
  await ui.pick("tidy");
  for (const asked of ["Delete", "Add"]) {
    await expect(ui.card.locator(".copilot-question")).toContainText(asked);
    await ui.button("Allow once").click();
  }
  await ui.expectPhase("review");
  await note.expectMarkdown("top\n\nunder first\n\n## Second\n\nunder second\n\nresult");
  await ui.button("Undo this run").click();
  await note.expectMarkdown(original);
});

test("update_block shows only what changes, and names a block that others refer to", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  siyuan.writeSkill("tidy.md", skillFile("insert: preview\ntool_timeout: 60\ntools: [getNoteContent, update_block]"));
  const note = await siyuan.openNote("top\n\n- apples\n- pears\n\nold decision\n\nend");
  const kept = await Promise.all(["top", "apples", "pears", "end"].map((text) => note.blockId(text)));
  await siyuan.createNote(`((${await note.blockId("decision")} "why"))`, "Minutes");
  model.reply(
    { toolCalls: [call("getNoteContent", {})] },
    ({ body }) => {
      const data = body.messages.at(-1).content.replace("old decision\n\n", "").replace("- pears", "- figs\n- pears");
      return { toolCalls: [call("update_block", { id: note.id, dataType: "markdown", data })] };
    },
    "Done",
  );
  await note.select("top");
  await ui.pick("tidy");
  const question = ui.card.locator(".copilot-question");
  await expect(question).toContainText("“old decision” goes away, and references to it in “Minutes”");
  await expect(question.locator(".copilot-diff")).toHaveText(["- figs", "old decision"]);
  await expect(question).not.toContainText("apples");
  await ui.button("Allow once").click();
  await note.expectMarkdown("top\n\n- apples\n- figs\n- pears\n\nend");
  expect(await Promise.all(["top", "apples", "pears", "end"].map((text) => note.blockId(text)))).toEqual(kept);
});

test("Retry repeats no write that stands, and makes again one that was undone", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const steps = "steps:\n  - {id: stamp, tool: createBlock, with: {markdown: stamped}}";
  siyuan.writeSkill("retry.md", skillFile(`insert: preview\ntool_timeout: 60\ntools: [createBlock]\n${steps}`));
  const note = await siyuan.openNote("text");
  const adding = (markdown: string) => ({ toolCalls: [call("createBlock", { markdown })] });
  const refusal = { status: 400, body: { error: { message: "not now" } } };
  model.reply(adding("added"), refusal);
  await note.select("text");
  await ui.pick("retry");
  await ui.button("Allow for this run").click();
  await ui.expectPhase("failed");

  model.reply(adding("added"), refusal);
  await ui.button("Retry").click();
  await expect.poll(() => model.requests.at(-1)?.prompt).toContain("Done already");
  await ui.expectPhase("failed");
  await note.expectMarkdown("text\n\nstamped\n\nadded");

  await ui.button("Undo this run").click();
  await expect(ui.card).toContainText("changes were undone");
  model.reply(adding("added"), "Done");
  await ui.button("Retry").click();
  await ui.button("Allow for this run").click();
  await ui.expectPhase("review");
  await note.expectMarkdown("text\n\nstamped\n\nadded");

  model.reply(adding("reworded"), "Done");
  await ui.button("Retry").click();
  await expect(ui.card.locator(".copilot-question")).toContainText("Replace what the earlier attempt added");
  await ui.button("Allow once").click();
  await note.expectMarkdown("text\n\nstamped\n\nreworded");
});

test("a tool's write waits for the note's turn, and a stopped one gives it back", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("tidy.md", skillFile("insert: preview\ntool_timeout: 60\ntools: [createBlock]"));
  const note = await siyuan.openNote("text");
  const name = `copilot-note-${note.id}`;
  const turn = await page.evaluateHandle(
    (name) =>
      new Promise<{ free(): void }>((held) =>
        navigator.locks.request(name, () => new Promise<void>((free) => held({ free }))),
      ),
    name,
  );
  const isAwaited = () =>
    page.evaluate(async (name) => (await navigator.locks.query()).pending?.some((lock) => lock.name === name), name);
  model.reply({ toolCalls: [call("createBlock", { markdown: "never" })] }, "Done");
  await note.select("text");
  await ui.pick("tidy");
  await ui.button("Allow once").click();
  await expect.poll(isAwaited).toBe(true);
  await ui.button("Stop").click();
  await ui.expectPhase("stopped");

  model.reply({ toolCalls: [call("createBlock", { markdown: "added" })] }, "Done");
  await ui.button("Retry").click();
  await ui.button("Allow once").click();
  await note.expectMarkdown("text");
  await turn.evaluate(({ free }) => free());
  await note.expectMarkdown("text\n\nadded");
});

test("a grant ends when it is revoked or a script changes, and deleting a note always asks", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  const frontmatter = "name: Stamp\ninsert: preview\ntool_timeout: 60\ntools: [stamp, createBlock, remove_doc]";
  const script = (text: string) =>
    `export default async (): Promise<unknown> => window.siyuan.api.createBlock({ markdown: "${text}" });`;
  siyuan.writeSkill("stamp.md", skillFile(frontmatter));
  siyuan.writePluginFile("tools/stamp.ts", script("v1"));
  const note = await siyuan.openNote("text", "Stamped");
  const question = ui.card.locator(".copilot-question");
  const start = async (toolCall = call("stamp", {})) => {
    await ui.closeCards();
    model.reply({ toolCalls: [toolCall] }, "Done");
    await note.select("text");
    await ui.pick("stamp");
  };

  await start();
  await ui.button("Always allow").click();
  await ui.expectPhase("review");
  await start();
  await ui.expectPhase("review");
  await note.expectMarkdown("text\n\nv1\n\nv1");

  await page.evaluate(() => window.siyuan.ws.app.plugins[0].openSetting());
  const grants = page.locator(".copilot-grants");
  await expect(grants.getByRole("listitem")).toHaveText(["/stampcreateBlockRevoke"]);
  await grants.getByRole("button", { name: "Revoke" }).click();
  await expect(grants).toContainText("None.");
  await page.locator("dialog[open] .copilot-close").click();
  await start();
  await ui.button("Always allow").click();
  await ui.expectPhase("review");

  siyuan.writePluginFile("tools/stamp.ts", script("v2"));
  await page.evaluate(() => window.siyuan.ws.app.plugins[0].openSetting());
  await expect(grants).toContainText("Lapsed, since the skill was changed or deleted: 1.");
  await expect(grants.getByRole("listitem")).toHaveCount(0);
  await page.locator("dialog[open] .copilot-close").click();
  await start();
  await expect(question.locator("ins")).toHaveText("v2");
  await ui.button("Deny").click();
  await ui.expectPhase("review");

  await start(call("remove_doc", { id: note.id, confirmed: true }));
  await expect(question).toContainText("Delete the note /Stamped");
  await expect(question).toContainText("cannot bring it back");
  await expect(question.getByRole("button")).toHaveText(["Deny", "Allow once"]);
  // The second half of a double click on an earlier question.
  await ui.button("Allow once").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await ui.button("Deny").click();
  await ui.expectPhase("review");
  await note.expectMarkdown("text\n\nv1\n\nv1\n\nv1");
});

test("httpRequest sends nothing unasked, no cookie or referrer, and follows no redirect", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  const received: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    received.push(request);
    const cors = request.url === "/closed" ? {} : { "Access-Control-Allow-Origin": "*" };
    response.writeHead(request.url === "/moved" ? 302 : 200, { ...cors, Location: "/followed" }).end("sunny");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    await page.context().addCookies([{ name: "planted", value: "1", url: `http://${host}` }]);
    const hosts = `["${host}", "${new URL(siyuan.kernel.url).host}"]`;
    siyuan.writeSkill(
      "web.md",
      skillFile(`name: Web\ninsert: preview\ntool_timeout: 60\ntools: [httpRequest]\nhosts: ${hosts}`),
    );
    const urls = [
      `${siyuan.kernel.url}/api/system/version`,
      ...["now", "moved", "closed"].map((path) => `http://${host}/${path}`),
    ];
    model.reply({ toolCalls: urls.map((url) => call("httpRequest", { url })) }, "Done");
    const note = await siyuan.openNote("text");
    await note.select("text");
    await ui.pick("web");
    await expect(ui.card.locator(".copilot-question")).toContainText(`GET http://${host}/now`);
    expect(received).toEqual([]);
    await ui.button("Allow for this run").click();
    await ui.expectPhase("review");

    const results = model.requests[1].body.messages.slice(-4).map((message) => message.content);
    const expected = [/SiYuan itself/, /^sunny$/, /redirects are not followed/, /CORS/];
    expect(results).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
    const gets = received.filter(({ method }) => method === "GET");
    expect(gets.map(({ url }) => url)).toEqual(["/now", "/moved", "/closed"]);
    for (const { headers } of gets) expect([headers.cookie, headers.referer, headers.authorization].join("")).toBe("");
  } finally {
    await page.context().clearCookies({ name: "planted" });
    server.closeAllConnections();
    server.close();
  }
});
