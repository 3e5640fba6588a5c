import { renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as turn } from "node:timers/promises";
import { beforeEach, expect, test, vi } from "vitest";
import { Folder } from "../../web/tests/folder";
import { Mirror } from "./copy";
import { Leftovers } from "./leftovers";

const SKILLS = { "agents/待办 (1).md": "\uFEFFa\r\n", "agents/b/SKILL.md": "b", "tools/t.js": "t" };

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "Date", "performance"] });
  return () => vi.useRealTimers();
});

/** Lets the mirror's pauses pass. `during` happens within each. */
async function settled<T>(work: Promise<T>, during = () => {}) {
  let done = false;
  const result = work.finally(() => {
    done = true;
  });
  result.catch(() => {});
  for (await turn(); !done; await turn()) {
    during();
    await vi.advanceTimersByTimeAsync(1000);
  }
  return result;
}

async function install(storage = new Folder(), files: Record<string, string> = SKILLS) {
  vi.advanceTimersByTime(1000);
  const library = new Folder({ "plugin.json": "{}", ...files });
  const mirror = new Mirror(library, storage);
  const leftovers = new Leftovers(mirror, library, storage);
  const sync = (during?: () => void) => settled(mirror.sync("full"), during);
  const own = (texts: object) => Object.fromEntries(Object.entries(texts).filter(([path]) => path.includes("/")));
  await sync();
  return {
    library,
    storage,
    mirror,
    leftovers,
    sync,
    copied: () => own(storage.texts(mirror.mark)),
    skills: () => own(library.texts()),
    offered: async () => (await leftovers.find()).map(({ path }) => path),
    restore: async () => settled(leftovers.restore(await leftovers.find())),
  };
}

test("a reinstall is offered every file, byte for byte, and only once", async () => {
  const first = await install();
  first.library.drop("");
  await first.sync();
  expect(first.library.texts(), "an uninstalled folder is not brought back").toEqual({});

  const second = await install(first.storage, {});
  expect(second.skills(), "nothing is restored unasked").toEqual({});
  expect(await second.restore()).toEqual([]);
  expect([second.skills(), second.copied(), await second.offered()]).toEqual([SKILLS, SKILLS, []]);
});

test("an offer that is put off survives another reinstall", async () => {
  const { storage } = await install();
  await install(storage, {});
  expect(await (await install(storage, {})).offered()).toEqual(Object.keys(SKILLS).sort());
});

test("what was deleted or renamed, also while the plugin was off, does not come back", async () => {
  const { library, storage, sync } = await install();
  library.drop("agents/b");
  await sync();
  renameSync(join(library.root, "tools/t.js"), join(library.root, "tools/u.js"));
  await settled(new Mirror(library, storage).sync("full"));
  expect(await (await install(storage, {})).offered()).toEqual(["agents/待办 (1).md", "tools/u.js"]);
});

test("an uninstall that is caught half-way costs no copy", async () => {
  const { library, sync, copied } = await install();
  library.drop("agents/b");
  await sync(() => library.drop(""));
  expect(copied()).toEqual(SKILLS);
});

test("a folder that cannot be listed is reported, and is not taken for deleted", async () => {
  const { library, sync, copied } = await install();
  library.failing = /list agents\/b/;
  await expect(sync()).rejects.toThrow("agents/b");
  expect(copied()).toEqual(SKILLS);
});

test("a second edit with the same time stamp is copied", async () => {
  const { library, sync, copied } = await install();
  const now = new Date();
  for (const content of ["one", "two"]) {
    library.put("tools/t.js", content);
    utimesSync(join(library.root, "tools/t.js"), now, now);
    await sync();
    expect(copied()["tools/t.js"]).toBe(content);
  }
});

test("restoring overwrites nothing", async () => {
  const { storage } = await install();
  const second = await install(storage, { "agents/b/SKILL.md": "newer", "tools/t.js": "t" });
  expect(await second.offered()).toEqual(["agents/b/SKILL.md", "agents/待办 (1).md"]);
  expect(await second.restore()).toEqual(["agents/b/SKILL.md.restored"]);
  expect(second.skills()).toEqual({ ...SKILLS, "agents/b/SKILL.md": "newer", "agents/b/SKILL.md.restored": "b" });
});

test("a file that could not be restored stays on offer, and a discarded one does not", async () => {
  const second = await install((await install()).storage, {});
  second.library.failing = /write tools/;
  await expect(second.restore()).rejects.toThrow("tools/t.js");
  expect(await second.offered()).toEqual(["tools/t.js"]);
  await second.leftovers.discard(await second.leftovers.find());
  expect((await second.storage.list("")).map(({ name }) => name)).toEqual([second.mirror.mark]);
});

test("an idle pass over 300 skill folders is a few listings", async () => {
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`agents/s${n}/SKILL.md`, `${n}`]));
  const { library, storage, mirror, sync } = await install(undefined, files);
  vi.advanceTimersByTime(3000);
  await sync();
  library.calls = storage.calls = [];
  expect(await mirror.sync("quick")).toBe(false);
  expect(library.calls.map((call) => call.split(" ")[0])).toEqual(Array(13).fill("list"));
});
