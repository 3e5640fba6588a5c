import { inject } from "./inject";
import { expect, test } from "./page";

test("the browser's folder lists, reads and removes as a real one does", async ({ page, open }) => {
  await open({ model: "given" });
  await inject(page, "web/storage/browser-files.ts");
  const seen = await page.evaluate(async () => {
    const files = injected.browserFiles("test");
    const names = async (dir) => (await files.list(dir)).map(({ name, isDir }) => (isDir ? `${name}/` : name));
    for (const path of ["a/待办 😀.md", "a/b/c.md", "a/b/d.md", "a/b.md", "ab"]) await files.write(path, path);
    const before = [await names(""), await names("a"), await names("missing")];
    await files.remove("a/b");
    await files.remove("ab");
    const read = async (path) => new TextDecoder().decode(await files.read(path));
    return { before, after: await names("a"), texts: await Promise.all(["a/待办 😀.md", "a/b/c.md", "ab"].map(read)) };
  });
  expect(seen).toEqual({
    before: [["a/", "ab"], ["b.md", "b/", "待办 😀.md"], []],
    after: ["b.md", "待办 😀.md"],
    texts: ["a/待办 😀.md", "", ""],
  });
});
