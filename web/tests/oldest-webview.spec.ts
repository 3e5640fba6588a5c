// What ships, against the oldest WebView that SiYuan accepts.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import ts from "typescript";
import loadWabt from "wabt";
import { tooNewInScript, tooNewInSource, tooNewInStyles } from "./browser-support";

const HARMLESS = new Set([
  // Preact, CodeMirror and QuickJS's loader test for these before they use them.
  ...["moveBefore", "getComposedRanges", "setStatus", "Symbol.dispose"],
  ...["getTextFormats", "updateCharacterBounds", "updateSelectionBounds", "updateText"],
  // Without them the picker's rows do not follow a mouse.
  ...["MouseEvent.movementX", "MouseEvent.movementY"],
  // Methods of our own.
  ...["watch", "adopt", "draw"],
  // Only sizes what `@container` asks about.
  ...["container-type", "inline-size"],
]);
const harmful = (names: string[]) => names.filter((name) => !HARMLESS.has(name));

function built(ending: string) {
  const names = readdirSync("dist/plugin").filter((name) => name.endsWith(ending));
  expect(names).not.toEqual([]);
  return names.map((name) => ({ name, content: readFileSync(`dist/plugin/${name}`) }));
}

test("our source reads no newer member", () => {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");
  expect(harmful(tooNewInSource(fileNames, options))).toEqual([]);
});

test("the bundles, with their libraries and Go's runtime, call nothing newer", () => {
  for (const { name, content } of built(".js")) expect.soft(harmful(tooNewInScript(`${content}`)), name).toEqual([]);
});

test("the styles need nothing newer", () => {
  for (const { name, content } of built(".css")) expect.soft(harmful(tooNewInStyles(`${content}`)), name).toEqual([]);
});

test("the wasm needs nothing newer", async () => {
  const wabt = await loadWabt();
  // All else that wabt reads by default came before 95. It throws at a feature that is off.
  for (const { name, content } of built(".wasm")) {
    expect(() => wabt.readWasm(content, { reference_types: false }).destroy(), name).not.toThrow();
  }
});

test("the checks tell new from old", () => {
  const script =
    "structuredClone(a.toSorted()); AbortSignal.timeout(1); URL.createObjectURL(a.flat()); r.json('a:has(b)')";
  expect(tooNewInScript(script)).toEqual([":has", "AbortSignal.timeout", "structuredClone", "toSorted"]);
  const css = "a:has(b){height:1dvh;color:color-mix(in srgb,red,blue);gap:1vh} @supports (top:1lh){a{top:1lh}}";
  expect(tooNewInStyles("@media not (min-width:1px){a{top:0}}")).toEqual(["@media"]);
  expect(tooNewInStyles(css)).toEqual([":has", "color-mix()", "dvh"]);
});
