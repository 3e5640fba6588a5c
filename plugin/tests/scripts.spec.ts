import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, test } from "./harness";

const callProbe = { toolCalls: [{ name: "probe", arguments: { keyword: "麒麟" } }] };

test("a script searches real notes, and one that runs away is stopped while the user types on", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  await siyuan.clearStorage(); // A skill with rules that heads the picker gets sandboxes ahead of its run.
  const sandboxes = () => page.workers().filter((worker) => worker.url().includes("sandbox.js")).length;
  const start = async (file: string, source: string, seconds = 60) => {
    siyuan.writeSkill(
      "scripted.md",
      skillFile(`input: none\ninsert: preview\ntool_timeout: ${seconds}\ntools: [probe]`, "Go."),
    );
    siyuan.writePluginFile(`tools/${file}`, source);
    model.reply(callProbe, "done");
    await ui.closeCards();
    await ui.pick("scripted");
  };
  const toldToModel = async () => {
    await ui.expectPhase("review");
    return model.requests[1].body.messages.at(-1).content;
  };
  const found = await siyuan.createNote("麒麟的资料", "麒麟项目");
  await siyuan.call("sqlite/flushTransaction");
  const note = await siyuan.openNote("start");
  await note.caretAfter("start");

  await start(
    "probe.ts",
    `export default async ({ keyword }: { keyword: string }) => {
      const { data } = await window.siyuan.api.search({ q: keyword, limit: 5, type: "all" });
      return { success: true, data: data.map(({ id, title }) => ({ id, title })) };
    };`,
  );
  expect(JSON.parse(await toldToModel())).toEqual([{ id: found.id, title: "麒麟项目" }]);

  await start(
    "probe.ts",
    "export default () => { for (const kept = []; ; ) kept.push(String(kept.length).padEnd(1e6)); };",
  );
  expect(await toldToModel()).toContain("more than 64 MB");
  await expect(ui.card).toContainText("more than 64 MB");

  await start("probe.ts", "export default () => { for (;;); };", 1);
  expect(await toldToModel()).toContain("more than 1 s");

  await start("probe.ts", "export default () => { for (;;); };", 600);
  await expect.poll(() => model.requests.length === 1 && sandboxes()).toBe(1);
  await note.caretAfter("start");
  await page.keyboard.type(" and typed");
  await note.expectMarkdown("start and typed");
  await ui.expectPhase("running");
  await ui.button("Stop").click();
  await ui.expectPhase("stopped");
  await expect.poll(sandboxes).toBe(0);
  await ui.closeCards();
});
