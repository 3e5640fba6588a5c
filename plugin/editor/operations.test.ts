import { expect, test } from "vitest";
import { type Operation, operations, pastShortcut, type Written } from "./operations";

function apply(blocks: Written[], list: Operation[]) {
  const result = [...blocks];
  const at = (id?: string) => {
    const index = result.findIndex((block) => block.id === id);
    if (index < 0) throw new Error(`no block ${id}`);
    return index;
  };
  for (const { action, id, data, previousID, nextID } of list) {
    if (action === "update") result[at(id)] = { id, html: data };
    else {
      const [block] = action === "insert" ? [{ id, html: data }] : result.splice(at(id), 1);
      if (action !== "delete") result.splice(nextID ? at(nextID) : at(previousID) + 1, 0, block);
    }
  }
  return result;
}

test("any run of blocks becomes any other, leaving its neighbours alone", () => {
  let seed = 1;
  const random = (below: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const blocks = (size: number) =>
    [...new Set(Array.from({ length: 1 + random(size) }, () => `${random(size)}`))].map((id) => ({
      id,
      html: `${random(2)}`,
    }));
  const framed = (inner: Written[]) => [{ id: "before", html: "" }, ...inner, { id: "after", html: "" }];

  for (let round = 0; round < 2000; round++) {
    const size = round % 10 ? 6 : 80;
    const [from, to] = [blocks(size), blocks(size)];
    expect(apply(framed(from), pastShortcut(operations(from, to)))).toEqual(framed(to));
  }
});

test("a block that has not changed is not written", () => {
  const [anchor, added] = [
    { id: "a", html: "A" },
    { id: "b", html: "B" },
  ];
  expect(operations([anchor], [anchor, added])).toEqual([{ action: "insert", id: "b", data: "B", previousID: "a" }]);
});
