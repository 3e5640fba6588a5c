import { expect, test } from "vitest";
import { setFields } from "../models/changes";
import { Folder } from "../tests/folder";
import { SettingsStore } from "./settings";

const grant = (right: string, fingerprint = "a") => ({ skill: "tidy", fingerprint, right });

test("loading writes nothing, and fills in what an older file lacks", async () => {
  const folder = new Folder({ "settings.json": '{"version":1,"recent":["a"],"monitor":{"threshold":20}}' });
  const store = new SettingsStore(folder);
  await store.load();
  expect(store.value).toMatchObject({ recent: ["a"], grants: [], monitor: { threshold: 20, keepText: true } });
  expect(folder.calls).toEqual(["read settings.json"]);
});

test("two windows that change settings at once keep both changes, and members that they do not know", async () => {
  const folder = new Folder({ "settings.json": '{"version":1,"later":true}' });
  await Promise.all(["a", "b"].map((id) => new SettingsStore(folder).update(({ disabled }) => disabled.push(id))));
  expect(JSON.parse(folder.texts()["settings.json"])).toMatchObject({ disabled: ["a", "b"], later: true });
});

test("settings from before request fields open whole, and stay whole when a field is set", async () => {
  const ref = { endpoint: "e1", model: "qwen3:8b" };
  const released = {
    version: 1,
    models: {
      endpoints: [{ id: "e1", baseURL: "localhost:11434", apiKey: "k", models: [ref.model], headers: { "X-A": "1" } }],
      default: ref,
      aliases: { team: ref },
      localOnly: true,
      approved: ["fallback tidy https://x.test"],
      proxied: ["http://localhost:11434"],
      listed: { e1: [{ name: ref.model, contextTokens: 4096 }] },
      contextTokens: { e1: { [ref.model]: 8000 } },
      quirks: { "http://localhost:11434/v1#qwen3:8b": { useMaxCompletionTokens: true, dropped: ["top_p"] } },
    },
    grants: [grant("createBlock")],
    recent: ["tidy"],
    disabled: ["polish"],
    monitor: { keepText: false, alerts: false, threshold: 20, minRuns: 3, webhook: "https://x.test/hook" },
  };
  const folder = new Folder({ "settings.json": JSON.stringify(released) });
  const store = new SettingsStore(folder);
  await store.load();
  expect([store.problem, store.value]).toEqual([undefined, released]);
  await store.update(({ models }) => setFields(models, ref, { top_k: 20 }));
  const models = { ...released.models, fields: { e1: { [ref.model]: { top_k: 20 } } } };
  expect(JSON.parse(folder.texts()["settings.json"])).toEqual({ ...released, models });
});

test("a file saved with a byte-order mark and CRLF reads like a clean one", async () => {
  const store = new SettingsStore(new Folder({ "settings.json": '\uFEFF{\r\n"version":1,\r\n"recent":["待办"]}\r\n' }));
  await store.load();
  expect([store.problem, store.value.recent]).toEqual([undefined, ["待办"]]);
});

test.each([
  ['{"version":1,', /damaged/],
  ["", /damaged/],
  ["null", /damaged/],
  ['{"version":1,"grants":"all"}', /damaged/],
  ['{"version":1,"monitor":{"keepText":"no"}}', /damaged/],
  ['{"version":1,"models":{"fields":{"e1":{"m":"hot"}}}}', /damaged/],
  ['{"version":2}', /newer/],
  [Buffer.from('{"version":1,"recent":["\xb4\xfd"]}', "latin1"), /not UTF-8/],
])("%s is named, left as it is, and keeps notes on this machine", async (content, cause) => {
  const folder = new Folder();
  folder.put("settings.json", content);
  const store = new SettingsStore(folder);
  await expect(store.update(({ recent }) => recent.push("a"))).rejects.toThrow(cause);
  expect(store.problem).toMatch(cause);
  expect(store.value.models.localOnly).toBe(true);
  expect(folder.calls).toEqual(["read settings.json"]);
});

test("a failed save changes nothing, and listeners hear only of changes", async () => {
  const folder = new Folder();
  const store = new SettingsStore(folder);
  const heard = [];
  store.subscribe(() => heard.push([store.value.recent.join(), store.problem]));
  await store.update(({ recent }) => recent.push("a"));
  await store.load();
  folder.failing = /write/;
  await expect(store.update(({ recent }) => recent.push("b"))).rejects.toThrow();
  await store.load();
  expect(heard).toEqual([
    ["a", undefined],
    ["a", "cannot write settings.json"],
    ["a", undefined],
  ]);
});

test("a grant for new content of a skill replaces all of its earlier ones", async () => {
  const store = new SettingsStore(new Folder());
  for (const right of ["createBlock", "update_block", "createBlock"]) await store.learn({ grant: grant(right) });
  expect(store.value.grants).toEqual([grant("update_block"), grant("createBlock")]);
  await store.learn({ grant: grant("createBlock", "b") });
  expect(store.value.grants).toEqual([grant("createBlock", "b")]);
});
