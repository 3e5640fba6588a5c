// dist/package.zip against the marketplace's rules and our size budget.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { unzipSync } from "fflate";

const archive = readFileSync("dist/package.zip");
const files = unzipSync(archive);
const text = (name: string) => Buffer.from(files[name]).toString();
const KB = 1000;
const MB = 1000 * KB;

test("the package keeps to its size budget", () => {
  expect.soft(archive.length, "package.zip").toBeLessThanOrEqual(5 * MB);
  expect.soft(files["index.js"].length, "index.js").toBeLessThan(160 * KB);
  expect.soft(files["engine.wasm"].length, "engine.wasm").toBeLessThanOrEqual(17 * MB);
  expect.soft(gzipSync(files["engine.wasm"], { level: 9 }).length, "engine.wasm, gzipped").toBeLessThan(4 * MB);
});

test("plugin.json has the keys that the marketplace requires, and no others than it allows", () => {
  const { name, author, url, version, readme, ...optional } = JSON.parse(text("plugin.json"));
  expect(name).toBe("copilot");
  expect(author).toBeTruthy();
  expect(url).toMatch(/^https:\/\/github\.com\/[\w-]+\/[\w.-]+$/);
  expect(version).toMatch(/^\d+\.\d+\.\d+$/);
  expect(readme.default).toBe("README.md");
  expect(Object.keys(files)).toEqual(expect.arrayContaining(Object.values(readme)));
  const allowed = "displayName description funding keywords minAppVersion backends frontends kernels disabledInPublish";
  expect(allowed.split(" ")).toEqual(expect.arrayContaining(Object.keys(optional)));
});

for (const [name, width, height, bytes] of [
  ["icon.png", 160, 160, 20_480],
  ["preview.png", 1024, 768, 204_800],
] as const) {
  test(`${name} has the marketplace's dimensions`, () => {
    const png = Buffer.from(files[name]);
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(["PNG", width, height]);
    expect(png.length).toBeLessThanOrEqual(bytes);
  });
}

test("the package has no folders, so an upgrade cannot overwrite a user's skills", () => {
  expect(Object.keys(files).filter((name) => /[/\\]/.test(name))).toEqual([]);
});

test("the notices hold the licences of Go modules and npm packages alike", () => {
  expect(text("LICENSE")).toContain("MIT License");
  for (const part of ["The Go Authors", "github.com/syumai/workers", "preact", "Fabrice Bellard", "Apache License"]) {
    expect(text("THIRD_PARTY_NOTICES.txt")).toContain(part);
  }
});
