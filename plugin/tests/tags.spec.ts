import { expect, test } from "./harness";

const keywords = (...list: string[]) => JSON.stringify({ keywords: list });
const TEXT = "支付的 apis 要支持退款和对账，用 C# 写。";

test("--tag adds to the note's tags as they are then, and each undo takes back only its own", async ({
  siyuan,
  runner,
  model,
  page,
}) => {
  const other = await siyuan.createNote("#API# #R&D#");
  await siyuan.call("attr/setBlockAttrs", { id: other.id, attrs: { tags: "项目/支付" } });
  const indexed = () => siyuan.call("query/sql", { stmt: `select id from spans where root_id = '${other.id}'` });
  await expect.poll(indexed).toHaveLength(3);

  const note = await siyuan.openNote(TEXT);
  const setTags = (tags: string) => siyuan.call("attr/setBlockAttrs", { id: note.id, attrs: { tags } });
  const chips = page.locator(`.protyle-background[data-node-id="${note.id}"] .b3-chip`);
  const expectTags = async (tags: string) => {
    await expect.poll(async () => (await siyuan.call("attr/getBlockAttrs", { id: note.id })).tags).toBe(tags);
    await expect(chips).toHaveText(tags.split(","));
  };
  await setTags("旧的");

  await note.newLineAfter("写。");
  model.reply(async () => {
    await setTags("旧的,c#");
    return keywords("项目/支付", "apis", "#退款#", "C#");
  });
  await runner.typeCommand("keywords", "--tag");
  await runner.expectPhase("inserted");
  expect(model.requests[0].prompt).toContain("R&D");
  await expectTags("旧的,c#,项目/支付,API,退款");
  await note.expectMarkdown(TEXT);

  model.reply(keywords("项目/支付", "对账"));
  await runner.button("Retry").click();
  await runner.accept();
  await expectTags("旧的,c#,项目/支付,对账");

  await setTags("旧的,c#,项目/支付,对账,后加");
  await expectTags("旧的,c#,项目/支付,对账,后加");
  await note.caretAfter("支付");
  await runner.undo();
  await expectTags("旧的,c#,项目/支付,API,退款,后加");
  await runner.redo();
  await expectTags("旧的,c#,项目/支付,对账,后加");
  await runner.button("Undo this run").click();
  await expectTags("旧的,c#,后加");
  await runner.closeCards();
});

test("tags alone are one undo step, and a second run says that it adds nothing", async ({ siyuan, runner, model }) => {
  const note = await siyuan.openNote(TEXT);
  const tags = async () => (await siyuan.call("attr/getBlockAttrs", { id: note.id })).tags;
  model.reply(keywords("退款"));
  await note.caretAfter("支付");
  await runner.pick("keywords", "--tag");
  await runner.finished();
  expect(await tags()).toBe("退款");
  await runner.undo();
  await expect.poll(tags).toBeUndefined();
  // SiYuan ignores the key until it has drawn the undo, and that shows in no block.
  await expect.poll(() => runner.redo().then(tags)).toBe("退款");

  await note.newLineAfter("写。");
  await runner.typeCommand("keywords", "--tag");
  await expect(runner.card).toContainText("already has these tags: 退款");
  await note.expectMarkdown(TEXT);
  await runner.closeCards();
});
