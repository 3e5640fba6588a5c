import { expect, test } from "vitest";
import { matchesHotkey } from "./hotkey";

const press = (...held) =>
  Object.fromEntries(["ctrl", "alt", "shift", "meta"].map((key) => [`${key}Key`, held.includes(key)]));

test.each([
  ["⇧⌘P", "P", ["ctrl", "shift"], false, true],
  ["⇧⌘P", "P", ["meta", "shift"], true, true],
  ["⇧⌘P", "P", ["ctrl", "shift"], true, false],
  ["⇧⌘P", "P", ["ctrl", "shift", "alt"], false, false],
  ["⇧⌘P", "P", ["ctrl"], false, false],
  ["⌃⌥F2", "F2", ["ctrl", "alt"], true, true],
  ["", undefined, [], false, false],
])("%j with key %s and %j held, mac %s: %s", (hotkey, key, held, mac, matches) => {
  expect(matchesHotkey(hotkey, key, press(...held), mac)).toBe(matches);
});
