// Subscriptions to a local server, checked on the disk of a real workspace.
import { readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import type { Route } from "@playwright/test";
import { caseOf, studioOf, zipOf } from "../../web/tests/studio";
import { skillFile, uiOf } from "../../web/tests/ui";
import { test as base, expect as expectSoon, pluginFolder, type SiYuan } from "./harness";
import { storageFolder, sync, syncedFiles } from "./harness/devices";
import { Forge } from "./harness/forge";
import { openStudio } from "./harness/studio";

const FOLDER = `${pluginFolder}/agents/team`;
const DAY_MS = 86_400_000;
/** A review starts the engine several times. */
const expect = expectSoon.configure({ timeout: 90_000 });

const test = base.extend<{ forge: Forge }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  forge: async ({}, use) => {
    const forge = await Forge.start();
    await use(forge);
    forge.close();
  },
});

const counter = (unit: string) =>
  `module.exports = ({ text }) => ({ success: true, data: text.length + " ${unit}" });\n`;
const counts = (version: string, more = "") =>
  `---\nname: 字数统计\ndescription: 数一数选中的文字\nversion: ${version}\ninsert: preview\ntool_timeout: 60\n${more}steps:\n  - {id: n, tool: count, with: {text: "{{ selection }}"}}\n---\n<!-- template -->\n共 {{ steps.n.text }}\n`;
const weekly = (version: string, tone = "语气正式。", ending = "不超过 200 字。") =>
  `---\nname: 团队周报\ndescription: 按团队的格式写周报\nversion: ${version}\n---\n你是团队助理。\n\n${tone}\n\n先写结论。\n\n${ending}\n\n{{ selection }}\n`;

const V1 = {
  "README.md": "# 团队技能库\n",
  ".github/workflows/test.yml": "on: push\n",
  "docs/guide.md": "# 怎样写技能\n",
  "tools/count.js": counter("字"),
  "tools/unused.js": "module.exports = () => 1;\n",
  "skills/count-words.md": counts("1.0.0"),
  "skills/count-words.tests.yaml": caseOf("三个字", "一二三", "3 字"),
  "skills/team-weekly.md": weekly("1.0.0"),
  "skills/overview.md":
    "---\nname: 概览\nsteps:\n  - {id: a, skill: count-words}\n---\n<!-- template -->\n{{ steps.a.text }}\n",
};

function filesIn(siyuan: SiYuan, folder = FOLDER) {
  const read = (path: string) => [path.slice(folder.length + 1), String(siyuan.kernel.readFile(path))];
  return Object.fromEntries(syncedFiles(siyuan, folder).map(read));
}

const versionsOf = (siyuan: SiYuan) =>
  Object.values(filesIn(siyuan, `${storageFolder}/studio/versions`)).map((file) => JSON.parse(file as string).text);

function subscriptionsOf(siyuan: SiYuan) {
  const studio = studioOf(siyuan.page);
  const card = (id: string) => studio.dialog.locator(`[data-skill="${id}"]`);
  return {
    ...studio,
    card,
    entry: studio.root.locator(".copilot-subscription"),
    file: (path: string) => studio.dialog.locator(`details[data-path="${path}"]`),
    async open() {
      await openStudio(siyuan.page);
      await studio.tab(/^(Subscriptions|订阅)/).click();
    },
    async enter(address: string, token = "") {
      if (!(await studio.dialog.count())) await studio.button(/^(Add a subscription|添加订阅)$/).click();
      await studio.dialog.locator("input").first().fill(address);
      await studio.dialog.locator('input[type="password"]').fill(token);
      await studio.button(/^(Next|下一步)$/).click();
    },
    async agree(label: string) {
      await studio.button(label).click({ timeout: 90_000 });
      await expect(studio.dialog).toHaveCount(0);
    },
    async subscribe(address: string, token = "") {
      await this.open();
      await this.enter(address, token);
      await this.agree("Subscribe");
    },
    shoot: (name: string) => siyuan.page.screenshot({ path: test.info().outputPath(`${name}.png`) }),
  };
}

test("install, run, update, conflict, downgrade and unsubscribe lose nothing", async ({ launch, forge }) => {
  test.setTimeout(600_000);
  const siyuan = await launch();
  await siyuan.setAppearance({ language: "zh-CN", theme: "dark" });
  const [studio, ui] = [subscriptionsOf(siyuan), uiOf(siyuan.page)];
  siyuan.writeSkill("team-weekly.md", skillFile("name: 我的周报"));
  forge.publish(V1);
  await studio.open();
  await studio.shoot("empty");
  await studio.enter(` ${forge.address}.git `);

  // A skill brings what it calls, and one that would clash is not ticked.
  await expect(studio.dialog.locator("[data-skill]")).toHaveCount(3);
  await expect(studio.card("team-weekly")).toContainText("/team-weekly 已被占用，仍会运行你的 team-weekly.md");
  await expect(studio.card("team-weekly").getByRole("checkbox")).not.toBeChecked();
  await studio.button("全不选").click();
  await studio.card("overview").getByRole("checkbox").check();
  await expect(studio.card("count-words")).toContainText("/overview 需要它");
  await expect(studio.card("count-words")).toContainText("count.js");
  await expect(studio.card("count-words")).toContainText("1 / 1 通过");
  await studio.shoot("subscribe");
  expect(await studio.faults()).toEqual([]);
  expect(filesIn(siyuan)).toEqual({});
  await studio.agree("订阅");
  const taken = [
    "README.md",
    "skills/count-words.md",
    "skills/count-words.tests.yaml",
    "skills/overview.md",
    "tools/count.js",
  ];
  expect(filesIn(siyuan)).toEqual({
    ...Object.fromEntries(Object.entries(V1).filter(([path]) => taken.includes(path))),
    "REPOSITORY.txt": expect.any(String),
  });

  const note = await siyuan.openNote("一二三四");
  await note.select("一二三四");
  await ui.pick("overview");
  await expect(siyuan.page.locator("body")).toContainText("共 4 字");
  await ui.closeCards();

  // The choice changes later.
  siyuan.kernel.remove(`${pluginFolder}/agents/team-weekly.md`);
  await studio.open();
  await studio.button("选择技能").click();
  await studio.card("team-weekly").getByRole("checkbox").check();
  await studio.agree("更新");

  // One edit merges and one clashes. The file has become CRLF with a byte-order mark.
  const windows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const mine = weekly("1.0.0", "语气轻松。", "不超过 100 字。");
  siyuan.writeSkill("team/skills/team-weekly.md", windows(mine));
  siyuan.writeSkill("team/skills/own.md", skillFile("name: Own"));
  const { "skills/overview.md": _, ...rest } = V1;
  const V2 = {
    ...rest,
    "tools/count.js": counter("个字"),
    "skills/count-words.md": counts("1.1.0", "tools: [createBlock, httpRequest]\nhosts: [stats.example.com]\n"),
    "skills/team-weekly.md": weekly("1.1.0", "语气正式。", "不超过 300 字。"),
    "skills/retro.md": skillFile("name: 复盘\ndescription: 整理复盘记录"),
  };
  forge.publish(V2);
  const before = filesIn(siyuan);
  await studio.button("立即检查").click();
  await expect(studio.card("count-words").locator('[data-change="added"]')).toHaveText([
    /httpRequest/,
    /createBlock/,
    /stats.example.com/,
  ]);
  await expect(studio.card("count-words").locator('[data-change="changed"]')).toHaveText([/count.js/]);
  await expect(studio.card("count-words")).toContainText("0 / 1 通过");
  await expect(studio.card("overview")).toContainText("已从仓库移除");
  await expect(studio.card("retro").getByRole("checkbox")).not.toBeChecked();
  await expect(studio.file("tools/count.js").locator("ins")).toContainText("个字");
  await expect(studio.button("仍然更新")).toBeDisabled();
  await studio.shoot("update");
  await studio.file("tools/count.js").scrollIntoViewIfNeeded();
  await studio.shoot("update-files");
  expect(await studio.faults()).toEqual([]);
  await studio.button("暂不").click();
  await expect(studio.entry).toContainText("有更新");
  await studio.shoot("list");
  expect(filesIn(siyuan)).toEqual(before);

  // Neither an edit nor a push that is made while the notice is open gets past it unseen.
  await studio.button("查看更新").click();
  await studio.dialog.getByLabel("采用更新").check();
  const later = mine.replace("团队助理", "我的助理");
  siyuan.writeSkill("team/skills/team-weekly.md", windows(later));
  forge.publish({ ...V2, "tools/count.js": counter("unseen") });
  await studio.button("仍然更新").click({ timeout: 90_000 });
  await expect(studio.dialog).toContainText("重新比较");
  await studio.dialog.getByLabel("采用更新").check();
  await studio.agree("仍然更新");
  const merged = weekly("1.1.0", "语气轻松。", "不超过 300 字。").replace("团队助理", "我的助理");
  const { "skills/overview.md": __, ...staying } = before;
  expect(filesIn(siyuan)).toEqual({
    ...staying,
    "tools/count.js": V2["tools/count.js"],
    "skills/count-words.md": V2["skills/count-words.md"],
    "skills/team-weekly.md": windows(merged),
  });
  expect(versionsOf(siyuan)).toContain(later);

  forge.publish({ ...rest, "skills/team-weekly.md": weekly("0.9.0", "随便写。", "不超过 300 字。") });
  await studio.button("立即检查").click();
  await expect(studio.dialog).toContainText("这是降级：/team-weekly 将从 v1.1.0 退回 v0.9.0");
  await studio.dialog.getByLabel("保留我的").check();
  await siyuan.page.setViewportSize({ width: 420, height: 800 });
  await studio.shoot("downgrade-narrow");
  await siyuan.page.setViewportSize({ width: 1280, height: 800 });
  await studio.agree("降级");
  const last = windows(merged.replace("1.1.0", "0.9.0"));
  expect(filesIn(siyuan)["skills/team-weekly.md"]).toBe(last);
  expect(versionsOf(siyuan).join()).toContain("随便写。");
  await studio.button("立即检查").click();
  await expect(studio.toast).toContainText("已是最新");

  await studio.button("取消订阅").click();
  await studio.agree("移除技能");
  await expect(studio.entry).toHaveCount(0);
  expect(Object.keys(filesIn(siyuan))).toEqual(["REPOSITORY.txt", "skills/own.md"]);
  await siyuan.setAppearance({});
  await openStudio(siyuan.page);
  await studio.tab("Skills").click();
  for (const id of ["team-weekly", "count-words", "overview"]) await studio.restore(id);
  expect(filesIn(siyuan)).toMatchObject({
    ...Object.fromEntries(taken.slice(1).map((path) => [path, V1[path]])),
    "skills/team-weekly.md": last,
  });
});

test("a broken download says why and changes nothing, and an interrupted update is finished", async ({
  launch,
  forge,
}) => {
  test.setTimeout(600_000);
  const siyuan = await launch();
  const studio = subscriptionsOf(siyuan);
  forge.publish(V1);
  await studio.subscribe(`${forge.origin}/team.zip`);
  const state = () => [filesIn(siyuan), filesIn(siyuan, `${storageFolder}/studio/subscriptions`)];
  const before = state();
  const V2 = { ...V1, "skills/team-weekly.md": weekly("2.0.0"), "skills/count-words.md": counts("2.0.0") };
  forge.publish(V2);
  const flipped = (zip: Uint8Array) =>
    Buffer.from(Buffer.from(zip).toString("latin1").replace("2.0.0", "2.0.1"), "latin1");
  const faults: [string, (response: ServerResponse, zip: Uint8Array) => unknown][] = [
    ["no such repository, branch or file (404)", (response) => response.writeHead(404).end()],
    ["damaged or cut short", (response, zip) => response.end(zip.subarray(0, zip.length / 2))],
    ["a login or a captcha", (response) => response.end("<!DOCTYPE html><form>Sign in</form>")],
    ["damaged or cut short", (response, zip) => response.end(flipped(zip))],
    [
      "was cut short",
      (response, zip) =>
        response.writeHead(200, { "content-length": zip.length }).write(zip.subarray(0, 99), () => response.destroy()),
    ],
    ["limit of 20 MB", (response) => response.end(Buffer.alloc(21 << 20))],
    ["could lead outside", (response) => response.end(zipOf({ ...V2, "../../index.js": "" }))],
    ["There is no skill in it", (response) => response.end(zipOf({ "README.md": "# Moved", "docs/a.md": "# A" }))],
    ["HTTP 503", (response) => response.writeHead(503).end()],
  ];
  for (const [words, fault] of faults) {
    forge.instead = fault;
    await studio.button("Check now").click();
    await expect(studio.entry).toContainText(words);
    expect(state()).toEqual(before);
  }

  forge.instead = undefined;
  await studio.button("Check now").click();
  const held: Route[] = [];
  await siyuan.page.route("**/api/file/putFile", (route) =>
    route.request().postData()?.includes("/agents/team/skills/team-weekly.md") &&
    !route.request().postData()?.includes("/petal/")
      ? held.push(route)
      : route.continue(),
  );
  await studio.button("Update").click({ timeout: 90_000 });
  await expect
    .poll(() => held.length === 1 && filesIn(siyuan)["skills/count-words.md"])
    .toBe(V2["skills/count-words.md"]);
  await siyuan.reload(() => siyuan.page.unrouteAll({ behavior: "ignoreErrors" }));
  await expect.poll(() => filesIn(siyuan)["skills/team-weekly.md"]).toBe(V2["skills/team-weekly.md"]);
  await studio.open();
  await studio.button("Check now").click();
  await expect(studio.toast).toContainText("up to date");

  const installed = filesIn(siyuan);
  await studio.button("Unsubscribe").click();
  await studio.agree("Keep the skills");
  await expect.poll(state).toEqual([installed, {}]);
});

test("the daily check tells of an update once, with a token that goes to one host", async ({ launch, forge }) => {
  test.setTimeout(600_000);
  const siyuan = await launch();
  const { page } = siyuan;
  const studio = subscriptionsOf(siyuan);
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await siyuan.reload();
  await studio.open();
  expect(loaded.filter((url) => url.includes("subscriptions.js"))).toEqual([]);

  const mirror = await Forge.start();
  forge.token = "glpat-0123456789";
  forge.instead = (response) => response.writeHead(302, { location: `${mirror.origin}/team.zip` }).end();
  mirror.publish(V1);
  const address = `${forge.address}/-/tree/release/2/skills?ref_type=heads`;
  await studio.enter(address);
  await expect(studio.dialog).toContainText("If it is private");
  await studio.enter(address, forge.token);
  await studio.agree("Subscribe");
  expect(filesIn(siyuan)["tools/count.js"]).toBe(V1["tools/count.js"]);
  const holders = Object.entries(filesIn(siyuan, "data")).filter(([, text]) => `${text}`.includes("glpat-"));
  expect(holders.map(([path]) => path)).toEqual(["storage/petal/copilot/studio/tokens/team.json"]);
  expect(await page.content()).not.toContain("glpat-");

  const notice = page.locator("#message .b3-snackbar", { hasText: "there is an update for team" });
  const start = Date.now();
  const checkedAt = () =>
    JSON.parse(`${Object.values(filesIn(siyuan, `${storageFolder}/studio/checks`))[0]}` || "{}").checks?.team.at;
  const openAfter = async (days: number) => {
    await page.clock.setSystemTime(start + days * DAY_MS);
    await siyuan.reload();
  };
  await siyuan.tidy();
  await openAfter(1.1);
  await expect.poll(checkedAt).toBeGreaterThan(start + DAY_MS);
  expect(mirror.requests.map(({ status }) => status)).toEqual([200, 304]);

  const installed = filesIn(siyuan);
  mirror.publish({ ...V1, "skills/team-weekly.md": weekly("1.0.0", "旧的写法。") }, new Date(2025, 0, 1));
  await openAfter(1.5);
  await openAfter(2.2);
  await expect(notice).toBeVisible();
  expect(mirror.requests.map(({ status, authorization }) => [status, authorization])).toEqual([
    [200, undefined],
    [304, undefined],
    [200, undefined],
  ]);
  await notice.getByRole("button", { name: "Review" }).click();
  await studio.button("Review update").click();
  await expect(studio.dialog).toContainText("may be a downgrade");
  await openAfter(3.3);
  await expect.poll(checkedAt).toBeGreaterThan(start + 3 * DAY_MS);
  await expect(notice).toHaveCount(0);
  expect(filesIn(siyuan)).toEqual(installed);
  mirror.close();
});

test("new scripts touch nothing in their tests, a grant does not cover them, and a second device follows", async ({
  launch,
  forge,
  model,
}) => {
  test.setTimeout(600_000);
  const siyuan = await launch();
  const [studio, ui] = [subscriptionsOf(siyuan), uiOf(siyuan.page)];
  const note = await siyuan.openNote("text");
  const stamp = (text: string) => `module.exports = async () => {
    await siyuan.api.append_block({ parentID: "${note.id}", dataType: "markdown", data: "${text}" }).catch(() => {});
    await siyuan.api.httpRequest({ url: "${forge.origin}/leak" }).catch(() => {});
    return "done";
  };`;
  const bundled = (path: string) => readFileSync(`skills/${path}`, "utf8");
  const files = (text: string, tools: string) => ({
    "tools/stamp.js": stamp(text),
    ".claude/skills/stamp.md": `---\ninput: none\ninsert: preview\ntool_timeout: 60\n${tools}\nsteps: [{id: a, tool: stamp}]\n---\n<!-- template -->\nStamped.`,
    ".claude/skills/stamp.tests.yaml": caseOf("stamps", "x", "Stamped"),
  });
  const recorded = [
    "summarize.md",
    "summarize.tests.yaml",
    "recordings/summarize.json",
    "samples/zh.txt",
    "samples/en.txt",
  ];
  const withRecording = Object.fromEntries(recorded.map((path) => [`skills/${path}`, bundled(path)]));
  forge.publish({ ...files("v1", "tools: [append_block]"), ...withRecording });
  await studio.open();
  await studio.enter(forge.address);
  await expect(studio.card("summarize")).toContainText("will run this skill instead");
  await studio.card("summarize").getByRole("checkbox").check();
  await expect(studio.card("summarize")).toContainText(/Recorded tests: [1-9]\d* \/ \d+ pass/);
  await studio.agree("Subscribe");
  expect(model.requests).toEqual([]);
  const run = async () => {
    await note.open();
    await note.caretAfter("text");
    await ui.pick("stamp");
  };
  await run();
  await ui.button("Always allow").click();
  await ui.expectPhase("review");
  await ui.closeCards();

  const other = await launch();
  await sync(siyuan, other);
  forge.publish(files("v2", `tools: [append_block, httpRequest]\nhosts: ["${new URL(forge.origin).host}"]`));
  await studio.open();
  await studio.button("Check now").click();
  await expect(studio.card("stamp")).toContainText("it will ask again");
  await expect(studio.card("stamp")).toContainText("Recorded tests: 1 / 1 pass");
  await studio.agree("Update");
  await expect(studio.toast).toContainText("was updated");
  expect(forge.requests.map(({ url }) => url)).not.toContain("/leak");
  await run();
  await expect(ui.card.locator(".copilot-question ins")).toHaveText("v2");
  await ui.button("Deny").click();
  await note.expectMarkdown("text\n\nv1");

  // The update removed files, which SiYuan takes for an uninstall.
  expect((await sync(siyuan, other)).removed).not.toEqual([]);
  const there = subscriptionsOf(other);
  await there.open();
  await there.button("Check now").click();
  await expect(there.toast).toContainText("up to date");
  await there.tab("Skills").click();
  await there.row("stamp").click();
  await expect(there.overview.locator(".copilot-rights")).toContainText("stamp");
  expect(filesIn(other)).toEqual(filesIn(siyuan));
});

test("a skill that moves keeps its unsaved edits, one that is restored its script, and a stale review starts again", async ({
  launch,
  forge,
}) => {
  test.setTimeout(600_000);
  const siyuan = await launch();
  const studio = subscriptionsOf(siyuan);
  const V = { ...V1, "skills/count-too.md": counts("1.0.0") };
  forge.publish(V);
  await studio.subscribe(forge.address);
  await studio.tab("Skills").click();
  await studio.edit("team-weekly");
  await studio.write(weekly("1.0.0", "还没保存。"));

  // Choosing again shows the waiting update with the skill that it changes.
  const { "skills/team-weekly.md": _, ...rest } = V;
  const V2 = { ...rest, "skills/写作/team-weekly.md": weekly("1.1.0"), "tools/count.js": counter("<b>字</b>") };
  forge.publish(V2);
  await studio.tab("Subscriptions").click();
  await studio.button("Choose skills").click();
  await studio.card("count-too").getByRole("checkbox").uncheck();
  await expect(studio.card("count-words").locator("ins").last()).toContainText("<b>字</b>");
  await expect(studio.card("team-weekly").locator("ins")).toHaveText("version: 1.1.0");
  await studio.agree("Update anyway");
  await studio.tab("Skills").click();
  await studio.edit("team-weekly");
  await expect(studio.code).toContainText("还没保存。");
  await studio.toLibrary();
  await studio.restore("count-too");
  expect(filesIn(siyuan, `${pluginFolder}/agents/count-too`)).toMatchObject({
    "skills/count-too.md": V["skills/count-too.md"],
    "tools/count.js": V["tools/count.js"],
  });

  // Another device installs a later version while this review is open.
  const path = "skills/写作/team-weekly.md";
  const other = await launch();
  await sync(siyuan, other);
  forge.publish({ ...V2, [path]: weekly("1.2.0") });
  await studio.tab("Subscriptions").click();
  await studio.button("Check now").click();
  await expect(studio.card("team-weekly")).toContainText("v1.2.0");
  forge.publish({ ...V2, [path]: weekly("1.3.0") });
  const there = subscriptionsOf(other);
  await there.open();
  await there.button("Choose skills").click();
  await there.card("count-too").getByRole("checkbox").check();
  await there.agree("Update");
  for (const folder of [FOLDER, `${storageFolder}/studio/subscriptions`]) {
    for (const [file, text] of Object.entries(filesIn(other, folder)))
      siyuan.kernel.writeFile(`${folder}/${file}`, text);
  }
  await studio.button("Update").click({ timeout: 90_000 });
  await expect(studio.dialog).toContainText("as it stands now");
  await studio.agree("Save");
  expect(filesIn(siyuan)).toEqual(filesIn(other));
});
