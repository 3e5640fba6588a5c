import { expect, test } from "vitest";
import { changes } from "./changes";
import { pieces } from "./pieces";

test("a diff goes by words in English and by characters in Chinese", () => {
  const marked = (before, after) =>
    changes(before, after).map(({ kind, text }) => (kind === "same" ? text : `[${kind} ${text}]`));
  expect(marked("the cat sat", "the cart sat").join("")).toBe("the [del cat][ins cart] sat");
  expect(marked("今天开会", "明天开会").join("")).toBe("[del 今][ins 明]天开会");
});

test.each([10, 300, 3000])("both texts can be read back from a diff of %i lines", (lines) => {
  const text = (step) =>
    Array.from({ length: lines }, (_, line) => `第${line % step}行 😀 é${line * step}`).join("\r\n");
  const list = changes(text(3), text(7));
  const without = (kind) => list.flatMap((change) => (change.kind === kind ? [] : change.text)).join("");
  expect([without("ins"), without("del")]).toEqual([text(3), text(7)]);
});

test("pieces lose nothing, and only the last changes as text is added", () => {
  const text = `${"A paragraph 😀.\n\n".repeat(300)}${"长".repeat(9000)}\n${"- item\n".repeat(900)}`;
  const whole = pieces(text);
  expect(whole.join("")).toBe(text);
  expect(Math.max(...whole.map(({ length }) => length))).toBeLessThan(5000);
  for (let end = 1; end < text.length; end += 997) {
    const settled = pieces(text.slice(0, end)).slice(0, -1);
    expect(settled).toEqual(whole.slice(0, settled.length));
  }
});

test("a long code fence is closed and opened again in each piece", () => {
  const cut = pieces(`\`\`\`js\n${"let a = 1;\n\n".repeat(600)}\`\`\`\n`);
  expect(cut.length).toBeGreaterThan(1);
  for (const piece of cut) expect(piece).toMatch(/^```js\n[^`]*```\n$/);
});
