import { expect, test } from "vitest";
import { newRow, proposal } from "../../tests/proposals";
import { markdownTable } from "./values";

test("as Markdown, the ticked rows are plain text", () => {
  const rows = proposal(newRow("a | <b>\n[c](d)"), { ...newRow("out"), skip: true });
  expect(markdownTable(rows)).toBe("| Task | Status |\n| --- | --- |\n| a \\| \\<b\\> \\[c\\]\\(d) |  |\n");
});
