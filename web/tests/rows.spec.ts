import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./page";
import { studioOf } from "./studio";
import { todos } from "./todos";
import { skillFile, uiOf } from "./ui";

const HTML = "<img src=x onerror=alert(1)> | *a*";

const STOCK = `${skillFile(`save:
  rows:
    to: Stock
    from: parts
    columns:
      name: {type: title}
      bins: {type: multi-select, options: {a: [A], b: [B]}, default: a}
      counted: {type: checkbox}`)}
<!-- output -->
{"type": "json", "schema": {"parts": {"type": "array", "items": {"type": "string"}}}}
<!-- endoutput -->
<!-- template -->
{{ "" }}
<!-- endtemplate -->
`;

test("the page shows rows as a table, and makes a Markdown table of those that are ticked", async ({
  open,
  page,
  model,
}) => {
  await open({ model: "given" });
  const ui = uiOf(page);
  await page.getByRole("textbox", { name: "Note" }).fill("Nora will paint the fence.\nIvan has to replace the lock.");
  model.reply(todos(["paint the fence", "fence", { owner: "Nora" }], ["replace the lock", "lock", { owner: "Ivan" }]));
  await ui.pick("todo-extractor", "--to Tasks");
  await expect(ui.proposed("paint the fence")).toContainText("“Nora will paint the fence.”");
  await expect(ui.card.getByRole("link")).toHaveCount(0);
  expect((await new AxeBuilder({ page }).include(".copilot-rows").analyze()).violations).toEqual([]);
  await ui.proposed("replace the lock").getByRole("checkbox").uncheck();
  await ui.card.getByRole("button", { name: "Owner: Nora" }).click();
  await page.keyboard.insertText(HTML);
  await ui.button("Insert").click();
  const cells = page.locator(".page__result tbody td");
  await expect(page.locator(".page__result tbody tr")).toHaveCount(1);
  await expect(cells.nth(0)).toHaveText("paint the fence");
  await expect(cells.nth(1)).toHaveText(HTML.replace("<", "＜"));
});

test("a thousand rows are drawn a page at a time, in the Studio's trial too, and take ticks and options", async ({
  open,
  page,
  model,
}) => {
  await open({ model: "given" });
  const studio = studioOf(page);
  await page.getByRole("link", { name: "Skill Studio" }).click();
  await studio.import({ "stock.md": STOCK });
  model.reply(JSON.stringify({ parts: Array.from({ length: 1000 }, (_, index) => `part ${index}`) }));
  await studio.edit("stock");
  await studio.button("Try").click();
  await expect(studio.result.locator(".copilot-rows__counts")).toHaveText("1000 new");
  await expect(studio.result.locator("tbody")).toHaveCount(50);
  await expect(studio.result.getByRole("checkbox")).toHaveCount(0);

  const ui = uiOf(page);
  await page.getByRole("link", { name: "Try skills" }).click();
  await ui.pick("stock");
  await ui.button("Next").click();
  await ui.card.getByRole("checkbox", { name: "part 99" }).uncheck();
  await ui.button("Previous").click();
  await expect(ui.card).toContainText("1–50 of 1000");
  await expect(ui.counts).toHaveText(["999 new", "1 left out"]);

  const row = ui.card.locator("tbody").first();
  await row.getByRole("checkbox", { name: "counted" }).check();
  await row.getByRole("combobox").selectOption("B");
  await row.getByRole("combobox").selectOption("✓ A");
  await row.getByRole("combobox").selectOption("Another...");
  await page.keyboard.press("End");
  await page.keyboard.type(", C\n");
  await page.keyboard.press("Enter");
  await expect(page.locator(".page__result tbody tr").first().locator("td")).toHaveText(["part 0", "B, C", "✓"]);
});
