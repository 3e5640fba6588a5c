import { expect, runnerOf, test } from "./harness";

test("behind an access code, a skill is read, run and inserted", async ({ launch, model }) => {
  const siyuan = await launch({ accessCode: "open sesame" });
  const stranger = await fetch(`${siyuan.kernel.url}/api/notebook/lsNotebooks`, { method: "POST" });
  expect(stranger.status).toBe(401);
  const note = await siyuan.openNote("one two");
  await note.select("two");
  await runnerOf(siyuan, model).run("at-cursor", "answer");
  await note.expectMarkdown("one two\n\nanswer");
});

test("in a read-only workspace, a skill runs and its answer is there to copy", async ({ launch, model }) => {
  let id = "";
  const siyuan = await launch({
    readOnly: true,
    prepare: async (kernel) => {
      id = await kernel.createNote("Locked", "one two");
    },
  });
  const runner = runnerOf(siyuan, model);
  const note = siyuan.note(id);
  await note.open();
  await note.select("two");
  (await runner.start("at-cursor", "answer"))();
  expect(await runner.expectRefusal("read-only")).toBe("answer");
  expect(runner.input()).toBe("two");
  await note.expectMarkdown("one two");
  await expect(siyuan.page.locator("#message .b3-snackbar")).toHaveCount(0);
});

test("readers of a published workspace get neither the plugin nor its settings", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote("public");
  await note.caretAfter("public");
  await runner.run("at-cursor", "answer");
  const settings = "data/storage/petal/copilot/settings.json";
  expect(siyuan.kernel.readFile(settings)).toContain("at-cursor");

  const publish = (enable: boolean) =>
    siyuan.call("setting/setPublish", { enable, port: 0, auth: { enable: false, accounts: [] } });
  const { port } = await publish(true);
  const asReader = async (endpoint: string, body: object) =>
    (await fetch(`http://127.0.0.1:${port}/api/${endpoint}`, { method: "POST", body: JSON.stringify(body) })).json();
  expect((await asReader("block/getBlockDOM", { id: note.id })).data.dom).toContain("answer");
  expect(await asReader("petal/loadPetals", { frontend: "browser-desktop" })).toMatchObject({ code: 0, data: [] });
  expect(await asReader("file/getFile", { path: `/${settings}` })).toMatchObject({ code: 403 });
  await publish(false);
});
