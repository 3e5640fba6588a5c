import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Route } from "@playwright/test";
import { MODEL_NAME, ScriptedModel } from "../../web/tests/model";
import { showView } from "../../web/tests/monitor";
import { caseOf, studioOf } from "../../web/tests/studio";
import { skillFile, uiOf } from "../../web/tests/ui";
import { API_KEY, expect, gate, type SiYuan, test } from "./harness";

const STORAGE = "data/storage/petal/copilot";
const RUNNING = "temp/copilot/running";
const SHOW = skillFile("insert: preview", "On: {{ selection }}");

function textUnder({ kernel }: SiYuan, folder: string) {
  const root = join(kernel.workspace, folder);
  const entries = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile() && entry.name.endsWith(".json"));
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8")).join("\n");
}

const history = (siyuan: SiYuan) => textUnder(siyuan, `${STORAGE}/history`);
const recorded = (siyuan: SiYuan, runs: number) =>
  expect.poll(() => history(siyuan).match(/"outcome"/g)?.length).toBe(runs);

test.describe("a second endpoint", () => {
  const KEY = "sk-own-9876543210";
  const settings = (siyuan: SiYuan) => JSON.parse(siyuan.kernel.readFile(`${STORAGE}/settings.json`)).models;
  const configure = (siyuan: SiYuan, models: object) =>
    siyuan.reload(() => {
      for (const folder of [STORAGE, RUNNING]) siyuan.kernel.remove(folder);
      siyuan.kernel.writeFile(`${STORAGE}/settings.json`, JSON.stringify({ version: 1, models }));
    });
  let other: ScriptedModel;
  test.beforeEach(async () => {
    other = await ScriptedModel.start();
  });
  test.afterEach(async ({ siyuan }) => {
    await other.close();
    // The next window would record a copy that is left.
    await expect.poll(() => textUnder(siyuan, RUNNING)).toBe("");
    await siyuan.clearStorage();
  });

  test("a skill that names a remote model asks once, in a run and in its tests", async ({ siyuan, page }) => {
    // The browser takes this name for loopback, and the engine for another machine.
    const baseURL = other.url.replace("127.0.0.1", "far.localhost");
    const endpoints = [{ id: "far", name: "Far", baseURL, models: ["gpt-4o"] }];
    const [{ id }] = await page.evaluate(() => window.siyuan.config.ai.providers);
    await configure(siyuan, { endpoints, default: { endpoint: `siyuan:${id}`, model: MODEL_NAME } });
    for (const name of ["far", "tested"]) {
      siyuan.writeSkill(`${name}.md`, skillFile("insert: preview\nmodel: gpt-4o", "{{ selection }}"));
    }
    siyuan.writeSkill("tested.tests.yaml", caseOf("one", "a", "ok") + caseOf("two", "b", "ok"));
    const note = await siyuan.openNote("private words");
    const ui = uiOf(page);
    await note.select("private words");
    await ui.pick("far");
    await expect(ui.card).toContainText("gpt-4o (Far, far.localhost");
    await ui.card.getByRole("button", { name: "No", exact: true }).click();
    await expect(ui.card.locator('[data-code="chat.declined"]')).toBeVisible();
    await recorded(siyuan, 1);
    expect([other.requests, history(siyuan).includes("private")]).toEqual([[], false]);
    await ui.button("Retry").click();
    await ui.button("Yes, go on").click();
    await recorded(siyuan, 2);
    await ui.button("Retry").click();
    await recorded(siyuan, 3);
    expect(other.requests).toHaveLength(2);
    await ui.closeCards();

    const studio = studioOf(page);
    await page.getByLabel("Copilot: Skill Studio").click();
    await studio.edit("tested");
    await studio.tab(/^Tests/).click();
    await studio.button("Run tests").click();
    await expect(page.getByRole("dialog")).toContainText("/tested wants to send the text to gpt-4o");
    await page.screenshot({ path: test.info().outputPath("question.png") });
    expect(other.requests).toHaveLength(2);
    await page.getByRole("button", { name: "Yes, go on" }).click();
    await expect(studio.totals).toHaveText(["2 / 2"]);
    expect(settings(siyuan).approved).toHaveLength(2);
  });

  test("its key and headers stay behind when its address changes to another host", async ({ siyuan, page, model }) => {
    const own = { id: "own", name: "Own", baseURL: model.url, apiKey: KEY, headers: { "X-Token": KEY } };
    other.allowedHeaders = model.allowedHeaders = "authorization, content-type, x-token";
    await configure(siyuan, { endpoints: [own] });
    await siyuan.setAppearance({ language: "zh-CN" });
    await page.evaluate(() => window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot").openSetting());
    const entry = page.getByRole("listitem", { name: "Own" });
    const moveTo = async (address: string) => {
      await entry.getByRole("button", { name: "编辑" }).click();
      await entry.getByLabel("基础地址").fill(address);
    };
    const save = async () => {
      await entry.getByRole("button", { name: "测试并保存" }).click();
      await expect(entry.getByRole("button", { name: "编辑" })).toBeVisible();
    };
    await moveTo(`${model.url}/chat/completions`);
    await save();
    expect(model.requests[0].headers).toMatchObject({ authorization: `Bearer ${KEY}`, "x-token": KEY });

    const sent: string[] = [];
    page.context().on("request", (request) => sent.push(JSON.stringify(request.headers())));
    await moveTo(other.url);
    await expect(entry).toContainText("须重新填写");
    await page.screenshot({ path: test.info().outputPath("moved.png") });
    await save();
    expect(other.requests).toHaveLength(1);
    expect(JSON.stringify([sent, other.requests, settings(siyuan)])).not.toContain(KEY);
  });

  test("SiYuan's proxy is not given a key for a server that redirects to another", async ({ siyuan, page }) => {
    const reached: unknown[] = [];
    const elsewhere = createServer(({ headers }, response) => response.end(String(reached.push(headers))));
    await once(elsewhere.listen(0, "127.0.0.1"), "listening");
    const originOf = (server: typeof elsewhere) => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const moved = createServer((_, response) => response.writeHead(302, { Location: originOf(elsewhere) }).end());
    await once(moved.listen(0, "127.0.0.1"), "listening");
    try {
      const endpoints = [{ id: "own", baseURL: originOf(moved), apiKey: KEY }];
      await configure(siyuan, { endpoints, default: { endpoint: "own", model: "m" }, proxied: [originOf(moved)] });
      siyuan.writeSkill("show.md", SHOW);
      await (await siyuan.openNote("words")).select("words");
      await uiOf(page).pick("show");
      await uiOf(page).expectPhase("failed");
      expect(reached).toEqual([]);
      await expect(uiOf(page).card).toContainText("A redirect is not followed");
      await recorded(siyuan, 1);
    } finally {
      for (const server of [moved, elsewhere]) server.close();
    }
  });
});

test.describe("History", () => {
  test.beforeEach(async ({ siyuan }) => {
    await siyuan.clearStorage();
    siyuan.writeSkill("show.md", SHOW);
  });
  test.afterEach(({ siyuan }) => siyuan.kernel.remove(STORAGE));

  test("a run on part of a block stores that part, and the title only if it was sent", async ({ siyuan, page }) => {
    siyuan.writeSkill("titled.md", skillFile("insert: preview", "{{ title }}: {{ selection }}"));
    const note = await siyuan.openNote("chosen words and the salary\n\nanother secret", "Plans of 2027");
    const ui = uiOf(page);
    for (const [index, skill] of ["show", "titled"].entries()) {
      await note.select("chosen words");
      await ui.pick(skill);
      await recorded(siyuan, index + 1);
      await ui.closeCards();
      expect(history(siyuan)).toContain('"selection":"chosen words"');
      expect(history(siyuan).includes('"title":"Plans of 2027"')).toBe(skill === "titled");
      expect(history(siyuan)).not.toMatch(/salary|secret/);
    }
  });

  test("a workflow stores no search hit that it passed over", async ({ siyuan, page }) => {
    await siyuan.createNote("gateway of the salary", "Unused hit");
    await siyuan.call("sqlite/flushTransaction");
    const steps = "steps: [{id: s, tool: searchNotes, with: {keywords: [gateway]}}]";
    siyuan.writeSkill("count.md", skillFile(`insert: preview\n${steps}`, "{{ steps.s.data[0].notes | length }} found"));
    await (await siyuan.openNote("a secret")).select("a secret");
    await uiOf(page).pick("count");
    await recorded(siyuan, 1);
    expect(history(siyuan)).toContain("1 found");
    expect(history(siyuan)).not.toMatch(/salary|Unused|secret/);
  });

  const departures: Record<string, (siyuan: SiYuan) => Promise<unknown>> = {
    "a reload": (siyuan) => siyuan.reload(),
    "a window that dies with no last word": async (siyuan) => {
      await expect.poll(() => textUnder(siyuan, RUNNING)).toContain("first half");
      await siyuan.page.evaluate(() => Object.assign(navigator, { sendBeacon: () => true }));
      await siyuan.reload();
    },
    "a reload of the plugin": async (siyuan) => {
      for (const enabled of [false, true]) {
        await siyuan.call("petal/setPetalEnabled", { packageName: "copilot", enabled, frontend: "browser-desktop" });
        await expect(siyuan.page.getByLabel("Copilot: Skill Studio")).toHaveCount(Number(enabled));
      }
    },
  };
  async function expectAnswerSurvives(siyuan: SiYuan, model: ScriptedModel, depart: () => Promise<unknown>) {
    const { page } = siyuan;
    const note = await siyuan.openNote("some words");
    const { hold, release } = gate();
    model.reply({ text: [`first half ${API_KEY}.`, "rest"], hold });
    await note.select("some words");
    await uiOf(page).pick("show");
    await expect(uiOf(page).card).toContainText("first half");
    expect(history(siyuan)).toBe("");
    await depart();
    release();

    await recorded(siyuan, 1);
    await page.getByLabel("Copilot: Skill Studio").click();
    const view = await showView(page, "History");
    await view.locator(".copilot-history__run").click();
    await expect(view.locator(".copilot-history__detail")).toContainText("Stopped");
    await expect(view.locator(".copilot-answer")).toHaveText("first half [key].");
    await expect.poll(() => textUnder(siyuan, RUNNING)).toBe("");
  }
  for (const [name, depart] of Object.entries(departures)) {
    test(`what had arrived survives ${name}`, ({ siyuan, model }) =>
      expectAnswerSurvives(siyuan, model, () => depart(siyuan)));
  }

  test("so does that of a window's first run, when the code that records it loads slowly", async ({
    siyuan,
    page,
    model,
  }) => {
    await siyuan.reload();
    let delayed = false;
    const slowly = async (route: Route) => {
      delayed = true;
      await setTimeout(5000);
      await route.continue();
    };
    await page.route(/\/trace\.js/, slowly, { times: 1 });
    await expectAnswerSurvives(siyuan, model, () => siyuan.reload());
    expect(delayed).toBe(true);
  });
});

// It has a workspace of its own, since a kernel built without SQLCipher wipes the data when asked for such a notebook.
test("nothing of an encrypted notebook is stored, whenever it locks", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  const ui = uiOf(siyuan.page);
  const password = "correct horse 1";
  await siyuan.call("notebook/enableEncryptedNotebooks", { password });
  const notebook = (await siyuan.call("notebook/createEncryptedNotebook", { name: "Safe", password })).notebook.id;
  const id = await siyuan.call("filetree/createDocWithMd", {
    notebook,
    path: "/SECRET title",
    markdown: "SECRET words",
  });
  const lock = () => siyuan.call("notebook/lockNotebook", { notebook });
  const unlock = () => siyuan.call("notebook/unlockAndOpenNotebook", { notebook, password });
  siyuan.writeSkill("show.md", SHOW);
  siyuan.writeSkill("look.md", skillFile("insert: preview\ntools: [getNoteContent]", "{{ selection }}"));
  const secret = siyuan.note(id);

  await test.step("during a run, and before its Retry", async () => {
    const { hold, release } = gate();
    model.reply({ text: ["SECRET answer", "."], hold });
    await secret.open();
    await secret.select("SECRET words");
    await ui.pick("show");
    await expect.poll(() => textUnder(siyuan, RUNNING)).toContain('"stopped"');
    expect(textUnder(siyuan, RUNNING)).not.toContain("SECRET");
    await lock();
    await expect(siyuan.page.locator(".protyle-wysiwyg:visible")).toHaveCount(0);
    release();
    await recorded(siyuan, 1);
    await ui.button("Retry").click();
    await recorded(siyuan, 2);
    await ui.closeCards();
  });

  const plain = await siyuan.openNote("plain words");
  await test.step("unlocked only while a tool reads it", async () => {
    model.reply(
      async () => {
        await unlock();
        return { toolCalls: [{ name: "getNoteContent", arguments: { id } }] };
      },
      async () => {
        await lock();
        return "done";
      },
    );
    await plain.select("plain words");
    await ui.pick("look");
    await recorded(siyuan, 3);
    expect(model.requests[1].prompt).toContain("SECRET words");
    await ui.closeCards();
  });

  await test.step("a locked one does not keep other notes out of History", async () => {
    await plain.select("plain words");
    model.reply("An open answer");
    await ui.pick("show");
    await recorded(siyuan, 4);
  });
  expect(history(siyuan)).toContain("An open answer");

  await test.step("unlocked and read just before a reload", async () => {
    await ui.closeCards();
    const { hold, release } = gate();
    model.reply(
      async () => {
        await expect.poll(() => textUnder(siyuan, RUNNING)).toContain("plain words");
        await unlock();
        return { toolCalls: [{ name: "getNoteContent", arguments: { id } }] };
      },
      { text: ["SECRET answer", "."], hold },
    );
    await plain.select("plain words");
    await ui.pick("look");
    await expect.poll(() => model.requests.length, { intervals: [10] }).toBe(2);
    await siyuan.reload();
    release();
    await recorded(siyuan, 5);
    await lock();
    expect(history(siyuan)).not.toContain("SECRET");
  });

  await test.step("an unfinished batch keeps IDs only, and resumes from them", async () => {
    const note = await siyuan.kernel.createNote("SECRET folder/SECRET note", "text");
    model.reply({ status: 400, body: { error: { message: "SECRET cause" } } });
    await siyuan.page.evaluate(() => {
      const plugin = window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot");
      plugin.commands.find(({ langKey }) => langKey === "runBatch").callback();
    });
    const dialog = siyuan.page.locator(".copilot-modal--batch");
    await dialog.getByLabel("Skill", { exact: true }).selectOption("show");
    await dialog.getByRole("textbox", { name: "Folder" }).fill("/SECRET folder");
    await dialog.getByRole("button", { name: "Count the notes" }).click();
    await dialog.getByRole("button", { name: "Start" }).click();
    await expect(dialog.getByRole("button", { name: "Retry the failed" })).toBeVisible();
    expect(textUnder(siyuan, `${STORAGE}/batches`)).toContain(note);
    expect(textUnder(siyuan, STORAGE)).not.toContain("SECRET");

    await siyuan.reload();
    await siyuan.page.getByText("a batch is unfinished").click();
    await dialog.getByRole("button", { name: "Resume" }).click();
    await expect(dialog.locator(".copilot-batch__note")).toContainText("SECRET note");
    model.reply("resumed");
    await dialog.getByRole("button", { name: "Retry the failed" }).click();
    await expect(dialog.locator(".copilot-batch__tally")).toHaveText("1 written");
  });
  expect(textUnder(siyuan, STORAGE) + textUnder(siyuan, RUNNING)).not.toContain("SECRET");
});
