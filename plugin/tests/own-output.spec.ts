import { expect, test } from "./harness";

const NOTES = "Nora will paint the fence and order gravel.";
const todo = (action: string, source = 1) => ({ action, owner: "Nora", deadline: "", source });

test("what a skill wrote is left out, and what the user adds to it is read", async ({ siyuan, runner, page }) => {
  const note = await siyuan.openNote(
    "# Meeting\n\nnotes\n\n{{select * from blocks where content = 'embedded'}}\n\nend",
  );
  await siyuan.createNote("embedded");
  const marked = `select b.content from attributes a join blocks b on b.id = a.block_id
    where a.root_id = '${note.id}' and a.name = 'custom-copilot-skill' and a.value = 'at-cursor' and b.type = 'h'`;
  await note.newLineAfter("end");
  const answer =
    "## Result\n\n- [ ] tick & <see>\n- [ ] edit\n\n| Head |\n|-|\n| **row** `x` |\n\n```js\ncode\n```\n\nlast words";
  await runner.run("at-cursor", answer, "typed");
  await expect.poll(() => siyuan.call("query/sql", { stmt: marked })).toEqual([{ content: "Result" }]);

  await note.editor.locator(".protyle-action--task").first().click();
  await note.caretAfter("edit");
  await page.keyboard.type(" typed");
  await note.newLineAfter("typed");
  await page.keyboard.type("mine");
  await note.newLineAfter("last words");
  (await runner.start("at-cursor", "second", "typed"))();
  await expect(runner.card).toContainText("What /at-cursor wrote here earlier was not read");
  await runner.finished();
  expect(runner.input()).toMatch(/^notes\n\nembedded\n\nend\n\n- \[ \] edit typed\n- \[ \] mine$/);

  await note.caretAfter("notes");
  await runner.pick("at-cursor", "--whole");
  await runner.finished();
  expect(runner.input()).toMatch(/^# Meeting\n\nnotes\n[^{]*embedded[^{]*end\n\n- \[ \] edit typed\n- \[ \] mine$/);

  await note.select("last words");
  await runner.run("at-cursor", "third");
  expect(runner.input()).toBe("last words");
});

test("todos below minutes come from the notes, and a second run adds only what is new", async ({
  siyuan,
  runner,
  model,
}) => {
  const note = await siyuan.openNote(NOTES);
  const run = async (skill: string, after: string, answer: object) => {
    model.reply(JSON.stringify(answer));
    await note.newLineAfter(after);
    await runner.typeCommand(skill);
  };
  const count = async (text: string) => (await note.saved()).split(text).length - 1;
  await run("meeting-minutes", "gravel.", { summary: ["Short."], decisions: [], risks: [], todos: [todo("paint")] });
  await runner.finished();

  model.reply(JSON.stringify({ todos: [todo("paint the fence")] }));
  await note.caretAfter("None", 1);
  await siyuan.page.keyboard.press("Enter");
  await runner.typeCommand("todo-extractor");
  await runner.finished();
  expect(model.requests[0].body.messages.at(-1).content).toMatch(
    /^\W*1\W*Nora will paint the fence and order gravel\.\s*$/,
  );

  await run("todo-extractor", "gravel.", { todos: [todo("paint fence")] });
  await expect(runner.card).toContainText("is in the note already");
  await expect.poll(() => count("/todo-extractor")).toBe(0);
  await runner.closeCards();

  await run("todo-extractor", "gravel.", { todos: [todo("order gravel"), todo("paint the fence")] });
  await expect(runner.card).toContainText("the note has them already");
  await runner.finished();
  expect([await count("**order gravel**"), await count("fence**")]).toEqual([1, 1]);

  await runner.closeCards();
  await note.caretAfter("· Nora");
  await siyuan.page.keyboard.type("h Jones");
  await expect.poll(() => count("Norah Jones")).toBe(1);
  await run("todo-extractor", "gravel.", { todos: [todo("order gravel"), todo("paint the fence")] });
  await expect(runner.card).toContainText("is in the note already");
});
