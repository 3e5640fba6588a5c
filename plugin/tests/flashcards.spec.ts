import { expect, type Note, type SiYuan, test } from "./harness";

const DECK = "20230218211946-2kw8jgx";
const cards = (...pairs: string[][]) =>
  JSON.stringify({ cards: pairs.map(([question, answer]) => ({ question, answer, source: 1 })) });
const SPRING = ["When do oaks flower?", "in spring"];
const ACORN = ["What is an oak's fruit called?", "an acorn"];
const NOTES = "Oaks flower in spring. Their fruit is called an acorn.";

/** The deck's blocks, also those that no note has any more. */
async function queued(siyuan: SiYuan) {
  const { blocks } = await siyuan.call("riff/getRiffCards", { id: DECK, page: 1, pageSize: 100 });
  return (blocks ?? []).map(({ id }) => id).sort();
}

async function outerItems(note: Note) {
  const items = note.editor.locator("> .list > .li");
  return (await items.evaluateAll((all) => all.map((item) => item.getAttribute("data-node-id")))).sort();
}

test("cards are queued with their list, and leave with it", async ({ siyuan, runner, model, page }) => {
  const other = await siyuan.createNote("The user's own card");
  const [{ id: own }] = await siyuan.call("block/getChildBlocks", { id: other.id });
  await siyuan.call("riff/addRiffCards", { deckID: DECK, blockIDs: [own] });
  const note = await siyuan.openNote(NOTES);
  const expectQueued = async (count: number) => {
    await expect.poll(async () => (await outerItems(note)).length).toBe(count);
    const ids = [own, ...(await outerItems(note))].sort();
    await expect.poll(() => queued(siyuan)).toEqual(ids);
  };

  await note.newLineAfter("acorn.");
  model.reply(cards(SPRING, ACORN));
  await runner.typeCommand("flashcards");
  await runner.expectPhase("inserted");
  await expectQueued(2);

  // A retry is no second run, though it says the same.
  model.reply(cards(ACORN));
  await runner.button("Retry").click();
  await runner.accept();
  await runner.expectPhase("inserted");
  await expectQueued(1);
  await note.caretAfter("Oaks");
  await runner.undo();
  await expectQueued(2);
  await runner.undo();
  await expectQueued(0);
  await runner.redo();
  await expectQueued(2);
  await runner.redo();
  await expectQueued(1);
  await runner.button("Undo this run").click();
  await expectQueued(0);
  await runner.closeCards();

  await note.caretAfter("Oaks");
  model.reply(cards(SPRING));
  await runner.pick("flashcards");
  await runner.finished();
  await expectQueued(1);
  await siyuan.call("riff/removeRiffCards", { deckID: DECK, blockIDs: [own] });
  await page.keyboard.press("Alt+0");
  const review = page.locator(".card__main");
  await expect(review.locator(".protyle-wysiwyg").getByText("When do oaks flower?")).toBeVisible();
  await expect(review.getByText("in spring")).toBeHidden();
  await review.getByText("Show Answer").click();
  await expect(review.getByText("in spring")).toBeVisible();
});

test("--no-queue makes no card, and a setting that would show the answers is named", async ({
  siyuan,
  runner,
  model,
}) => {
  const before = await queued(siyuan);
  const note = await siyuan.openNote(NOTES);
  await note.caretAfter("Oaks");
  model.reply(cards(SPRING), cards(ACORN));
  await runner.pick("flashcards", "--no-queue");
  await runner.expectPhase("inserted");
  expect(await queued(siyuan)).toEqual(before);

  const { flashcard } = (await siyuan.call("system/getConf")).conf;
  await siyuan.call("setting/setFlashcard", { ...flashcard, list: false });
  await note.caretAfter("Oaks");
  await runner.pick("flashcards");
  await expect(runner.card).toContainText("List cards are turned off");
  await siyuan.call("setting/setFlashcard", flashcard);
  await runner.finished();
});
