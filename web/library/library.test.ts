import { afterEach, expect, test, vi } from "vitest";
import type { Engine, RequestOptions } from "../engine/client";
import type { api, skill } from "../engine/wire.gen";
import type { Files } from "../host";
import type { SettingsStore } from "../storage/settings";
import { Library } from "./library";

vi.mock("../engine/bundles", () => ({ loadBundle: () => import("./finding") }));
afterEach(() => void vi.useRealTimers());

const summary = (id: string, source = "user") => ({ id, source, file: `${id}.md`, stamp: id }) as skill.Summary;
const BUNDLED = [summary("translate", "bundled")];
const SKILLS = [summary("周报"), summary("off"), ...BUNDLED];

/** The folder that outlasts a restart. */
function folder(text?: string) {
  const files = {
    text,
    read: async () => (files.text === undefined ? undefined : new TextEncoder().encode(files.text)),
    write: vi.fn(async (_: string, content: string) => {
      files.text = content;
    }),
  };
  return files;
}

/** A start, up to where its scan waits for `finish`. */
async function start(scratch: ReturnType<typeof folder>) {
  let finish: (skills: skill.Summary[]) => void = () => {};
  const found = new Promise<skill.Summary[]>((resolve) => {
    finish = resolve;
  });
  const scans: api.LibraryRequest[] = [];
  const call = async (_: string, request: api.LibraryRequest, options?: RequestOptions) => {
    if (options?.environment?.kernelURL === "") return { skills: BUNDLED };
    scans.push(request);
    return { skills: await found };
  };
  const settings = { value: { disabled: ["off"] }, subscribe() {}, async load() {} };
  const library = new Library({ call } as unknown as Engine, settings as unknown as SettingsStore);
  library.start(scratch as unknown as Files);
  await vi.waitFor(() => expect(scans).toHaveLength(1));
  return {
    library,
    known: scans[0]?.known,
    offered: () => library.offered.map(({ id }) => id),
    async finish(skills: skill.Summary[]) {
      finish(skills);
      await library.refreshing;
    },
  };
}

async function used() {
  const scratch = folder();
  await (await start(scratch)).finish(SKILLS);
  scratch.write.mockClear();
  return scratch;
}

test("a start offers the last list before any scan, and writes nothing while it holds", async () => {
  const scratch = await used();
  const { offered, known, finish, library } = await start(scratch);
  expect(offered()).toEqual(["周报", "translate"]);
  expect(known).toEqual(SKILLS);
  await finish(SKILLS);
  await library.refresh();
  expect(scratch.write).not.toHaveBeenCalled();
});

test("a stale list gives way to the scan, and until then sends no run to a bundled file", async () => {
  const scratch = await used();
  const { offered, finish, library } = await start(scratch);
  expect(library.offered.map((one) => library.locationOf(one)?.file)).toEqual(["周报.md", undefined]);
  await finish([summary("new"), ...BUNDLED]);
  expect(offered()).toEqual(["new", "translate"]);
  expect(library.offered.map((one) => library.locationOf(one)?.file)).toEqual(["new.md", "translate.md"]);
  expect((await start(scratch)).offered()).toEqual(["new", "translate"]);
});

test("an alias finds nothing until a scan has shown that no skill has it as its command", async () => {
  const aliased = { ...summary("summarize", "bundled"), aliases: ["brief", "tldr"] };
  const scratch = folder();
  await (await start(scratch)).finish([aliased]);
  const { finish, library } = await start(scratch);
  const found = () => ["summarize", "brief", "tldr"].map((command) => library.find(command)?.id);
  expect(found()).toEqual(["summarize", undefined, undefined]);
  await finish([summary("brief"), aliased]);
  expect(found()).toEqual(["summarize", "brief", "summarize"]);
});

test.each<[string, (text: string) => string]>([
  ["cut short", (text) => text.slice(0, -9)],
  ["empty", () => ""],
  ["null", () => "null"],
  ["changed", (text) => text.replace('"id":"off"', '"id":7')],
  ["without skills", (text) => text.replace('"skills"', '"other"')],
  ["of another build", (text) => text.replace('"build":"', '"build":"x')],
])("a list that is %s is passed over and replaced", async (_, spoil) => {
  const scratch = folder(spoil((await used()).text ?? ""));
  const { offered, known, finish, library } = await start(scratch);
  expect([offered(), known, library.notices]).toEqual([[], [], []]);
  await finish(SKILLS);
  expect((await start(scratch)).known).toEqual(SKILLS);
});

test.each([25, -1])("a list that is %d hours old is shown, but every file is read again, once", async (hours) => {
  const scratch = await used();
  vi.setSystemTime(Date.now() + hours * 3_600_000);
  const { offered, known, finish } = await start(scratch);
  expect(offered()).toEqual(["周报", "translate"]);
  expect(known?.filter(({ stamp }) => stamp)).toEqual([]);
  await finish(SKILLS);
  expect((await start(scratch)).known).toEqual(SKILLS);
});

test("whoever asks during a first scan gets the bundled skills, also where nothing can be stored", async () => {
  const scratch = folder();
  scratch.read = () => Promise.reject(new Error("forbidden"));
  scratch.write.mockRejectedValue(new Error("read-only"));
  const { offered, finish, library } = await start(scratch);
  void library.refresh();
  await vi.waitFor(() => expect(offered()).toEqual(["translate"]));
  expect(library.notices).toMatchObject([{ severity: "info" }]);
  await finish(SKILLS);
  expect([offered(), library.notices]).toEqual([["周报", "translate"], []]);
});
