import { expect, test } from "vitest";
import type { skill } from "../../engine/wire.gen";
import { SettingsStore } from "../../storage/settings";
import { Folder } from "../../tests/folder";
import { Switches } from "./switches";

/** The first skill of a command overrides the others. Each is SOURCE:FILE. */
function library(...places: string[]) {
  const skills = places.map((place) => {
    const [source, file] = place.split(":");
    return { source, file, id: /(\w+)\.md/.exec(file)[1] } as skill.Summary;
  });
  return skills.map((one) => ({ ...one, shadowed: skills.find(({ id }) => id === one.id) !== one }));
}

const [ORIGINAL, COPY] = ["bundled:a.md", "user:a.md"];

test.each<[string, string[], string[], Record<string, boolean>, string[]]>([
  ["a deleted copy leaves the original on", [COPY, ORIGINAL], [ORIGINAL], {}, []],
  ["a deleted skill leaves its command on for the next", [COPY], [], {}, []],
  ["a renamed copy takes the switch along", [COPY, ORIGINAL], ["user:b.md", ORIGINAL], { b: true }, ["b"]],
  ["the deletion of an overridden skill changes nothing", [COPY, "user:x/a.md"], [COPY], {}, ["a"]],
  ["a skill that is replaced by its update stays off", [COPY, ORIGINAL], ["user:x/a.md", ORIGINAL], {}, ["a"]],
  ["the copy of a skill that is off is off", [ORIGINAL], [COPY, ORIGINAL], {}, ["a"]],
  ["a restored skill is on if it was", ["user:x/a.md"], [COPY], { a: false }, []],
  ["a restored skill is off if it was", ["user:x/a.md", COPY], [COPY], { a: true }, ["a"]],
])("%s", async (_, before, after, brought, off) => {
  const settings = new SettingsStore(new Folder());
  const switches = new Switches(settings);
  await settings.update(({ disabled }) => disabled.push("not-synced-yet", "a"));
  await switches.follow(library(...before), library(...after), new Map(Object.entries(brought)));
  expect(settings.value.disabled).toEqual(["not-synced-yet", ...off]);
});

test("a change that moves no switch does not need the settings", async () => {
  const storage = new Folder();
  await new Switches(new SettingsStore(storage)).follow(library(COPY), library("user:b.md"), new Map([["b", false]]));
  expect(storage.calls).toEqual([]);
});
