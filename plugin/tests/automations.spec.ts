// Automations in real SiYuan, with a moved clock.
import type { Exchange } from "../../web/tests/model";
import { expectAccessible, showView } from "../../web/tests/monitor";
import { studioOf } from "../../web/tests/studio";
import { todos } from "../../web/tests/todos";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, gate, test } from "./harness";
import { Clock } from "./harness/clock";
import { Database } from "./harness/database";
import { sync } from "./harness/devices";
import { SiYuan } from "./harness/siyuan";
import { openStudio } from "./harness/studio";

const MINUTE_MS = 60_000;
const GREETER = skillFile("name: Greeter\ninput: none", "Greet the day.");
const WORK = ["屋顶完工", "围墙刷完", "门锁换好", "地图画完", "碎石订好"];

function viewOf({ page }: SiYuan) {
  const studio = studioOf(page);
  const card = studio.root.locator(".copilot-automation");
  const { dialog } = studio;
  return {
    studio,
    dialog,
    card,
    plan: dialog.locator('.copilot-plan[aria-busy="false"]'),
    messages: page.locator("#message"),
    status: page.locator("#status .copilot-status", { hasText: /review|paused/ }),
    press: (name: string) => card.getByRole("button", { name, exact: true }).click(),
    async open() {
      await openStudio(page);
      await studio.tab(/^Automations/).click();
    },
    /** Fills in the form's fields, by their labels. */
    async fill(fields: Record<string, string>) {
      for (const [label, value] of Object.entries(fields)) {
        const field = dialog.getByLabel(new RegExp(`^${label}`)).first();
        await (/^(Skill|When|Writes to)$/.test(label) ? field.selectOption(value) : field.fill(value));
      }
    },
    async agree(button = "Turn on") {
      await dialog.getByRole("button", { name: button }).click();
      await expect(dialog).toHaveCount(0);
    },
    async add(fields: Record<string, string>) {
      await studio.button("New automation").click();
      await this.fill(fields);
      await this.agree();
    },
  };
}

async function notesBelow(siyuan: SiYuan, folder: string): Promise<{ id: string; content: string }[]> {
  await siyuan.call("sqlite/flushTransaction");
  const stmt = `SELECT id, content FROM blocks WHERE type = 'd' AND hpath LIKE '${folder}/%' ORDER BY content`;
  return siyuan.call("query/sql", { stmt });
}

const titlesBelow = async (siyuan: SiYuan, folder: string) =>
  (await notesBelow(siyuan, folder)).map(({ content }) => content);

async function addDailyNote(siyuan: SiYuan, day: string, text: string) {
  const note = await siyuan.createNote(text, `daily note/${day}`);
  const digits = day.replaceAll("-", "");
  await siyuan.call("attr/setBlockAttrs", { id: note.id, attrs: { [`custom-dailynote-${digits}`]: digits } });
  return note;
}

/** Answers /weekly-report with the lines of work that it was sent. */
function report({ body }: Exchange) {
  const lines = [...body.messages.at(-1).content.matchAll(/\[§(\d+)\]\s*(.*)/g)];
  const done = lines.filter(([, , text]) => WORK.includes(text)).map(([, at, text]) => ({ text, source: Number(at) }));
  return JSON.stringify({ entries: done.map((entry) => ({ ...entry, status: "done" })) });
}

test("five daily notes give one linked Friday report, with two windows and after a weekend closed", async ({
  launch,
  browser,
  model,
}) => {
  test.slow();
  const zone = { timezoneId: "Asia/Shanghai" };
  const siyuan = await launch(zone);
  const fetched: string[] = [];
  siyuan.page.on("request", (request) => fetched.push(request.url()));
  const clock = await Clock.of(siyuan, "2026-12-11T09:00+08:00");
  const view = viewOf(siyuan);
  for (const [index, text] of WORK.entries()) await addDailyNote(siyuan, `2026-12-${`0${7 + index}`.slice(-2)}`, text);
  await siyuan.createNote(Array.from({ length: 120 }, (_, at) => `论文第 ${at} 段。`).join("\n\n"), "剪藏的论文");

  await test.step("with no automation, nothing of them is loaded or asked", async () => {
    expect(await clock.pass(2)).toEqual([]);
    expect(fetched.filter((url) => url.includes("automations.js"))).toEqual([]);
  });

  await test.step("the skill's suggestion is turned on beside its plan", async () => {
    await view.open();
    await view.studio.root.locator('.copilot-suggestion[data-skill="weekly-report"] button').click();
    await view.fill({ Time: "now and then" });
    await expect(view.plan.locator(".copilot-diagnostic--error")).toBeVisible();
    await expect(view.studio.button("Turn on")).toBeDisabled();
    await view.fill({ Time: "每周五 17:00", "Writes to": "folder", Folder: "/Notes/周报" });
    for (const words of ["Friday", "11 Dec 17:00", "daily notes", "scripted", "/Notes/周报"])
      await expect(view.plan).toContainText(words);
    await expectAccessible(siyuan.page);
    await view.agree();
    await expect(view.card).toContainText(/Next runFri,? 11 Dec 17:00Last runNot yet/);
    await clock.untilFirstLook();
    await clock.pass(1);
    expect(await clock.pass(5), "no worker starts while nothing is due").toEqual([]);
    expect(model.requests).toHaveLength(0);
  });

  await test.step("two browsers wake at once, and one runs it", async () => {
    const other = await SiYuan.open(browser, siyuan.kernel, zone);
    const otherClock = await Clock.of(other, "2026-12-11T16:00+08:00");
    await viewOf(other).open();
    await otherClock.untilFirstLook();
    const { hold, release } = gate();
    model.reply((exchange) => ({ text: report(exchange), hold }));
    const draft = await siyuan.openNote("正在写");
    await draft.caretAfter("正在写");
    for (const one of [clock, otherClock]) await one.set("2026-12-11T17:00+08:00");
    const looked = clock.untilLook();
    await expect.poll(() => model.requests).toHaveLength(1);
    await otherClock.untilLook();
    release();
    await looked;
    await expect(view.messages).toContainText("“Weekly report” ran by itself");
    await siyuan.page.keyboard.insertText("下一句");
    await draft.expectMarkdown("正在写下一句");
    await expect(uiOf(siyuan.page).cards).toHaveCount(0);
    await otherClock.pass(2);
    await expect(viewOf(other).card).toContainText(/Next runFri,? 18 Dec 17:00Last run.*Written/);
    await other.expectNoFaults();
    await other.page.context().close();

    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].prompt).not.toContain("论文");
    const reports = await notesBelow(siyuan, "/周报");
    expect(reports.map(({ content }) => content)).toEqual(["Weekly report 2026-12-11"]);
    const written = await siyuan.note(reports[0].id).kramdown();
    for (const text of WORK) {
      const [{ id }] = await siyuan.call("query/sql", { stmt: `SELECT id FROM blocks WHERE markdown = '${text}'` });
      expect(written).toContain(`${text} ((${id} `);
    }
  });

  await test.step("a Friday that was missed is made up once, for its own week", async () => {
    await addDailyNote(siyuan, "2026-12-16", WORK[0]);
    await addDailyNote(siyuan, "2026-12-21", WORK[1]);
    model.reply(report);
    await siyuan.reload(() => clock.set("2026-12-21T09:00+08:00"));
    await clock.untilFirstLook();
    await view.messages.getByRole("button", { name: "Open" }).click();
    await expect(siyuan.page.locator(".protyle-wysiwyg:visible")).toContainText("2026-12-14");
    await siyuan.reload();
    await clock.untilFirstLook();
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].body.messages.at(-1).content).not.toContain(WORK[1]);
    expect(await titlesBelow(siyuan, "/周报")).toEqual(["Weekly report 2026-12-11", "Weekly report 2026-12-18"]);
  });

  await test.step("History has both runs, and takes one back", async () => {
    await openStudio(siyuan.page);
    const history = await showView(siyuan.page, "History");
    await expect(history.locator(".copilot-history__run")).toHaveText([/Automation/, /Automation/]);
    await view.studio.button("Undo this run").click();
    await expect.poll(() => titlesBelow(siyuan, "/周报")).toEqual(["Weekly report 2026-12-11"]);
    await expect((await showView(siyuan.page, "Health")).locator("tbody")).toContainText("Weekly report");
  });
});

test("of two synced devices one runs it, once a day through a change to winter time", async ({ launch, model }) => {
  test.slow();
  const zone = { timezoneId: "America/New_York" };
  const [one, two] = [await launch(zone), await launch(zone)];
  const clocks = [await Clock.of(one, "2026-10-31T12:00-04:00"), await Clock.of(two, "2026-10-31T12:00-04:00")];
  const [first, second] = [viewOf(one), viewOf(two)];
  const setAll = (time: string) => Promise.all(clocks.map((clock) => clock.set(time)));
  one.writeSkill("greeter.md", GREETER);
  await one.page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await first.open();
  await first.add({ Skill: "greeter", Time: "every day at 1:30", Folder: "/Days" });
  await clocks[0].untilFirstLook();
  await second.open();
  await sync(one, two, { removals: false });
  await expect(second.card.getByRole("button", { name: "Run on this device" })).toBeVisible();

  await test.step("nothing runs while a sync is under way", async () => {
    await one.push("syncing", null, 0);
    await setAll("2026-11-01T01:30-04:00");
    expect(await clocks[0].pass(2)).toEqual([]);
    await one.push("syncing", null, 1);
    await clocks[0].untilLook();
    expect(await clocks[1].pass(2)).not.toContain("automations/due");
    expect(model.requests).toHaveLength(1);
  });

  await test.step("half past one comes again, and the next is in winter time", async () => {
    await setAll("2026-11-01T01:30-05:00");
    await clocks[0].untilLook();
    await clocks[0].set("2026-11-02T01:30-04:00");
    expect(await clocks[0].pass(2)).not.toContain("automations/due");
    expect(model.requests).toHaveLength(1);
    await setAll("2026-11-02T01:30-05:00");
    await clocks[0].untilLook();
    expect(await titlesBelow(one, "/Days")).toEqual(["Greeter 2026-11-01", "Greeter 2026-11-02"]);
  });

  await test.step("it moves to the other device", async () => {
    await sync(one, two, { removals: false });
    await expect(second.card).toContainText(/Last runMon,? 2 Nov 01:3/);
    await second.press("Run on this device");
    await second.agree("Run on this device");
    await clocks[1].untilFirstLook();
    await sync(two, one, { removals: false });
    await expect(first.card.getByRole("button", { name: "Run on this device" })).toBeVisible();
    await setAll("2026-11-03T01:30-05:00");
    await clocks[1].untilLook();
    expect(await clocks[0].pass(2)).not.toContain("automations/due");
    expect(await titlesBelow(two, "/Days")).toEqual(["Greeter 2026-11-03"]);
    expect(model.requests).toHaveLength(3);
  });
});

test("a tagged meeting feeds the task database by itself, and changes wait for review", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  const { page } = siyuan;
  const clock = await Clock.of(siyuan);
  const view = viewOf(siyuan);
  const columns = { 任务: "block", 负责人: "text", 截止日期: "date", 状态: ["待办", "已完成"] };
  const database = await Database.create(siyuan, await siyuan.createNote("任务"), "团队任务", columns);
  /** A note's save is dated by the kernel, whose clock stays. */
  const leaveAlone = async (minutes: number) => {
    await siyuan.call("sqlite/flushTransaction");
    await clock.set(Date.now() + minutes * MINUTE_MS);
    await clock.untilLook();
  };

  await test.step("new rows are added, once", async () => {
    await openStudio(page);
    await view.studio.row("todo-extractor", "bundled").click();
    await view.studio.overview.getByRole("button", { name: "Set up..." }).click();
    await expect(view.plan).toContainText("团队任务");
    await view.agree();
    await clock.untilFirstLook();
    model.reply(
      todos(["粉刷围墙", "围墙", { owner: "方圆", deadline: "12月10日前" }], ["重画地图", "地图", { owner: "陆平" }]),
    );
    await siyuan.createNote("别的笔记：江海负责更换门锁。");
    await siyuan.createNote("#会议#\n\n方圆负责粉刷围墙，12月10日前。\n\n陆平负责重画地图。", "例会 2026-12-07");
    await leaveAlone(0);
    expect(model.requests).toHaveLength(0);
    await leaveAlone(11);
    expect(await database.rows("任务", "负责人", "截止日期")).toEqual([
      "粉刷围墙 | 方圆 | 2026-12-10",
      "重画地图 | 陆平 | ",
    ]);
    const asked = model.requests.length;
    await siyuan.createNote("一篇无关的笔记");
    await leaveAlone(60);
    expect(model.requests).toHaveLength(asked);
  });

  await test.step("changed rows wait, and only the ticked one is saved", async () => {
    model.reply(todos(["粉刷围墙", "围墙", { deadline: "12月17日" }], ["重画地图", "地图", { deadline: "12月18日" }]));
    await siyuan.createNote("#会议#\n\n粉刷围墙推迟到12月17日。\n\n重画地图定在12月18日。", "例会 2026-12-14");
    await leaveAlone(120);
    await expect(view.card.locator(".copilot-rows__counts")).toHaveText("2 changed");
    expect(await database.rows("截止日期")).toEqual(["2026-12-10", ""]);
    await view.card.locator("tbody", { hasText: "重画地图" }).getByRole("checkbox").first().uncheck();
    await view.press("Accept");
    await expect.poll(() => database.rows("截止日期")).toEqual(["2026-12-17", ""]);
    await view.press("Delete");
    await view.agree("Delete");
    await expect(view.card).toHaveCount(0);
  });

  await test.step("a rewrite waits, is found again after a restart, and does not set itself off", async () => {
    siyuan.writeSkill("mender.md", skillFile("name: Mender\ninput: document\ninsert: replace", "Mend: {{ document }}"));
    await siyuan.createNote("", "Drafts");
    await page.evaluate(() => window.dispatchEvent(new Event("focus")));
    await view.add({ Skill: "mender", When: "folder", "Folder to watch": "/Notes/Drafts", Minutes: "1" });
    model.reply(({ prompt }) => prompt.split("Mend: ")[1].replace("teh", "the"));
    const kept = await siyuan.createNote("We painted teh fence.", "Drafts/Fence");
    const refused = await siyuan.createNote("We fixed teh gate.", "Drafts/Gate");
    await leaveAlone(180);
    await expect(view.messages).toContainText("“Mender” has changes that wait");
    await expect.poll(() => kept.saved()).toBe("We painted teh fence.");

    await view.studio.tab("Skills").click();
    await siyuan.reload();
    await expect(view.status).toHaveText("Copilot: 2 changes wait for review");
    // If it came after Accept, it would serve for that edit too, and no other look would follow.
    await clock.untilFirstLook();
    await view.status.click();
    const fence = view.card.locator(".copilot-held", { hasText: "Fence" });
    if ((await fence.getAttribute("open")) === null) await fence.locator("summary").click();
    await expect(fence.locator("ins")).toHaveText("the");
    await expectAccessible(page);
    await fence.getByRole("button", { name: "Accept" }).click();
    await expect.poll(() => kept.saved()).toBe("We painted the fence.");
    await expect(fence).toHaveCount(0);
    await view.press("Reject");
    await expect(view.status).toHaveCount(0);
    await leaveAlone(240);
    await expect.poll(() => refused.saved()).toBe("We fixed teh gate.");
    expect(model.requests).toHaveLength(2);
  });

  await test.step("History takes an accepted change back with its run", async () => {
    const history = await showView(page, "History");
    await expect(history.locator(".copilot-history__run")).toHaveCount(4);
    await history.locator(".copilot-history__run").nth(2).click();
    await view.studio.button("Undo this run").click();
    await expect.poll(() => database.rows("截止日期")).toEqual(["2026-12-10", ""]);
  });
});

test("repeated failure pauses it and says so, and unloading stops a run", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch({ timezoneId: "UTC" });
  const { page } = siyuan;
  siyuan.writeSkill("greeter.md", GREETER);
  const clock = await Clock.of(siyuan, "2026-12-07T08:00Z");
  const view = viewOf(siyuan);
  await view.open();
  await view.add({ Skill: "greeter", Time: "every day at 9:00", Folder: "/Days" });
  await clock.untilFirstLook();

  model.reply({ status: 400, body: { error: { message: "<b>no such model</b>" } } });
  for (const time of ["09:00", "09:10", "09:30", "10:30", "13:00"]) {
    await expect(view.status).toHaveCount(0);
    await clock.set(`2026-12-07T${time}Z`);
    await clock.untilLook();
  }
  await expect(view.messages).toContainText(/“Greeter”.*paused after 5 failures.*<b>no such model<\/b>/);
  await expect(view.status).toHaveText("Copilot: 1 automation has paused");
  await expect(view.card).toContainText(/Paused.*5 failures/);
  await clock.set("2026-12-08T09:00Z");
  expect(await clock.pass(2)).not.toContain("automations/due");

  const eighth = ["Greeter 2026-12-08", expect.stringContaining("Greeter 2026-12-08 (")];
  await test.step("Run now, Resume with its make-up, and Pause", async () => {
    model.reply("Good morning.");
    await view.press("Run now");
    await expect(view.card.getByRole("link", { name: "Written" })).toBeVisible();
    model.reply("Good morning.");
    const { looks } = await clock.watched();
    await view.press("Resume");
    await expect(view.status).toHaveCount(0);
    await clock.untilLook(looks);
    await view.press("Pause");
    await expect(view.card).toContainText("Paused");
    await view.press("Resume");
    await expect(view.card).toContainText(/Next runWed,? 9 Dec 09:00/);
    const history = await showView(page, "History");
    await expect(history.locator('.copilot-history__run[data-outcome="failed"]')).toHaveCount(5);
    await expect(history.locator('.copilot-history__run[data-outcome="ok"]')).toHaveCount(2);
  });

  await test.step("a run that unloading cut off is made when the plugin is back", async () => {
    const { hold, release } = gate();
    model.reply({ text: ["Good ", "day."], hold });
    await clock.set("2026-12-09T09:00Z");
    await clock.pass(1);
    await expect.poll(() => model.requests).toHaveLength(1);
    await siyuan.kernel.setPluginEnabled(false);
    await expect.poll(() => model.requests[0].abandoned).toBe(true);
    release();
    expect(await clock.pass(3)).toEqual([]);
    expect(await titlesBelow(siyuan, "/Days")).toEqual(eighth);
    await siyuan.reload(() => siyuan.kernel.setPluginEnabled(true));
    await clock.untilFirstLook();
    expect(await titlesBelow(siyuan, "/Days")).toEqual([...eighth, "Greeter 2026-12-09"]);
  });

  await test.step("a read-only workspace runs nothing", async () => {
    await siyuan.reload(async () => {
      await siyuan.kernel.restart({ readOnly: true });
      await clock.set("2026-12-10T09:00Z");
    });
    await clock.pass(2);
    expect((await clock.watched()).asked).not.toContain("automations/due");
  });
});

test("it follows its skill's rename, can be stopped, and keeps a tool's change waiting", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch({ timezoneId: "UTC" });
  const { page } = siyuan;
  siyuan.writeSkill("tidy.md", skillFile("name: Tidy\ninput: none\ntools: [update_block]", "Tidy up."));
  const note = await siyuan.createNote("旧的说法");
  const clock = await Clock.of(siyuan, "2026-12-07T08:00Z");
  const view = viewOf(siyuan);
  const { studio } = view;
  const toSkill = async (id: string) => {
    await studio.tab("Skills").click();
    await studio.row(id).click();
  };
  const toAutomations = () => studio.tab(/^Automations/).click();
  await view.open();
  await view.add({ Skill: "tidy", Time: "every day at 9:00", Folder: "/Days" });

  await test.step("after a rename it runs, and the tool's change is copied and accepted", async () => {
    await toSkill("tidy");
    await studio.button("Rename").click();
    await expect(view.dialog).toContainText("named by an automation");
    await view.dialog.getByRole("textbox").fill("整理");
    await view.agree("Rename");
    await toAutomations();
    const [{ id }] = await siyuan.call("block/getChildBlocks", { id: note.id });
    const change = { id, dataType: "markdown", data: "新的 **说法**" };
    model.reply({ toolCalls: [{ name: "update_block", arguments: change }] }, "Done.");
    await view.press("Run now");
    await view.press("Copy");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(change.data);
    expect(await note.saved()).toBe("旧的说法");
    await view.press("Accept");
    await expect.poll(() => note.saved()).toBe(change.data);
  });

  await test.step("Stop ends a run by hand, and Pause one that was due", async () => {
    const { hold, release } = gate();
    const endWith = async (button: string) => {
      await expect.poll(() => model.requests).toHaveLength(1);
      await view.press(button);
      await expect.poll(() => model.requests[0].abandoned).toBe(true);
      await expect(view.card).not.toContainText("Running");
    };
    model.reply({ text: ["Half ", "done."], hold });
    await view.press("Run now");
    await endWith("Stop");
    model.reply({ text: ["Half ", "done."], hold });
    await clock.set("2026-12-07T09:00Z");
    await clock.pass(1);
    await endWith("Pause");
    release();
    await view.press("Resume");
    await expect(view.card).toContainText(/Next runTue,? 8 Dec 09:00/);
  });

  await test.step("a skill that another window switched off does not run", async () => {
    await page.evaluate(async () => {
      const form = new FormData();
      form.set("path", "/data/storage/petal/copilot/settings.json");
      form.set("file", new Blob([JSON.stringify({ version: 1, disabled: ["整理"] })]));
      await fetch("/api/file/putFile", { method: "POST", body: form });
    });
    model.reply("Done.");
    await clock.set("2026-12-08T09:00Z");
    await expect(async () => {
      await clock.skip(31);
      await expect(view.card).toContainText(/Paused.*switched off, so its automation/, { timeout: 1000 });
    }).toPass();
    expect(model.requests).toHaveLength(0);
    await toSkill("整理");
    await studio.button("Delete").click();
    await expect(studio.toast).toContainText("An automation uses it");
  });
});
