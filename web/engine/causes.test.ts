import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { setLanguage } from "../i18n";
import { causeText } from "./causes";
import { crashed } from "./errors";
import { problemsOf } from "./problems";

test("a foreign cause is translated or quoted, and our own words stay", () => {
  setLanguage("zh");
  expect(problemsOf(new TypeError("Failed to fetch"))[0].messageZh).toBe("请求没有得到响应");
  expect(crashed("worker.js did not load").message).toContain("（文件加载失败）");
  expect(["some new fault", "笔记已锁定。", "HTTP 500"].map(causeText)).toEqual([
    "原文“some new fault”",
    "笔记已锁定。",
    "HTTP 500",
  ]);
  setLanguage("en");
  expect(causeText("Failed to fetch")).toBe("Failed to fetch");
});

test("no error of the UI is in English only, and none of its advice is for the command", () => {
  setLanguage("zh");
  const files = ["web", "plugin"]
    .flatMap((root) => readdirSync(root, { recursive: true }).map((file) => `${root}/${file}`))
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|\/(tests|build)\/|\.gen\./.test(file));
  expect(files.length).toBeGreaterThan(100);
  const faults = files.flatMap((file) => {
    const source = readFileSync(file, "utf8");
    const english = [...source.matchAll(/\b(?:Error|crashed|problem|notify)\(\s*"([^"]+)"/g)]
      .map(([, text]) => text)
      .filter((text) => causeText(text).includes(text) && text.includes(" "));
    const advice =
      source.match(/^.*(?:--base-url|--input|--yes|SIYUAN_[A-Z]|OPENAI_[A-Z]).*[\u4e00-\u9fff].*$/gm) ?? [];
    return [...english, ...advice].map((text) => `${file}: ${text}`);
  });
  expect(faults).toEqual([]);
});
