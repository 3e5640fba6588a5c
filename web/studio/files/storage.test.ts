import { expect, test } from "vitest";
import { Folder } from "../../tests/folder";
import { Documents } from "./documents";
import { editsFile, Recovery } from "./recovery";

async function opened(files: Record<string, string>) {
  const [library, storage] = [new Folder(files), new Folder()];
  const recovery = new Recovery(storage);
  const docs = new Documents(library, recovery, "user");
  const [a, b] = [await docs.open({ path: "a.md", role: "skill" }), await docs.open({ path: "b.yaml", role: "tests" })];
  return { library, storage, recovery, docs, a, b };
}

test("one conflict keeps every file from being written", async () => {
  const { library, docs, a, b } = await opened({ "a.md": "a" });
  a.text = b.text = "mine";
  library.put("b.yaml", "made meanwhile");
  expect(await docs.save()).toEqual({ doc: b, disk: "made meanwhile" });
  expect(library.texts()).toEqual({ "a.md": "a", "b.yaml": "made meanwhile" });
});

test("a file is not written when what it held cannot be kept", async () => {
  const { library, storage, docs, a } = await opened({ "a.md": "a" });
  a.text = "mine";
  storage.failing = /^write/;
  await expect(docs.save()).rejects.toThrow("cannot write");
  expect(library.texts()).toEqual({ "a.md": "a" });
});

test("a reload takes in others' changes, but not over an edit", async () => {
  const { library, docs, a, b } = await opened({ "a.md": "a", "b.yaml": "b" });
  a.text = "mine";
  for (const path of ["a.md", "b.yaml"]) library.put(path, "theirs\r\n");
  await docs.reload();
  expect([a.text, b.text]).toEqual(["mine", "theirs\n"]);
  expect((await docs.save())?.doc).toBe(a);
});

test("a file that is not UTF-8 is named, and left alone", async () => {
  const { library, docs, a } = await opened({});
  library.put("a.md", Uint8Array.of(0xc4, 0xe3));
  await docs.reload();
  expect(a.problem).toContain("a.md is not UTF-8");
  a.text = "mine";
  await expect(docs.save()).rejects.toThrow("not UTF-8");
});

test("the latest 30 versions are kept, and a damaged one hides no other", async () => {
  const { storage, recovery } = await opened({});
  for (let number = 1; number <= 32; number++) await recovery.keepVersion("a.md", `${number}`);
  const texts = async () => (await recovery.versions("a.md")).map(({ text }) => Number(text));
  expect(await texts()).toEqual(Array.from({ length: 30 }, (_, index) => 32 - index));
  storage.put(Object.keys(storage.texts())[0], "{");
  expect(await texts()).toHaveLength(29);
});

test("unsaved edits that another window replaces become a version", async () => {
  const { recovery } = await opened({});
  const edit = (text: string) => [{ path: "a.md", role: "skill" as const, text }];
  await recovery.keepEdits("a.md", edit("first window"), []);
  await recovery.keepEdits("a.md", edit("first window, later"), edit("first window"));
  await recovery.keepEdits("a.md", edit("second window"), []);
  expect(await recovery.edits("a.md")).toEqual(edit("second window"));
  expect((await recovery.versions("a.md")).map(({ text }) => text)).toEqual(["first window, later"]);
});

test("the skills with unsaved edits are known from one listing", async () => {
  const { storage, recovery } = await opened({});
  const edits = [{ path: "a.md", role: "skill" as const, text: "mine" }];
  for (const skill of ["a.md", "b.md"]) await recovery.keepEdits(skill, edits, []);
  await recovery.keepEdits("b.md", [], edits);
  storage.calls = [];
  expect([...(await recovery.editsFiles())]).toEqual([editsFile("a.md")]);
  expect(storage.calls).toHaveLength(1);
});

test("each skill has its own added scripts, and no record once the last is closed", async () => {
  const { storage, recovery } = await opened({});
  for (const path of ["x.js", "y.js", "x.js"]) await recovery.markScript("a.md", path, true);
  expect(await recovery.addedScripts("a.md")).toEqual(["y.js", "x.js"]);
  expect(await recovery.addedScripts("b.md")).toEqual([]);
  for (const path of ["x.js", "y.js"]) await recovery.markScript("a.md", path, false);
  expect(storage.texts()).toEqual({});
});
