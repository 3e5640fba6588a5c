import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { expect, test } from "vitest";

const pages = [".", "docs", "docs/zh", "plugin", "skills/siyuan"].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name)),
);

const outlines = new Map();

function outline(page) {
  if (outlines.has(page)) return outlines.get(page);
  const links = [];
  const anchors = [];
  marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => {
    if (token.type === "link" || token.type === "image") links.push(token.href);
    if (token.type === "heading") anchors.push(gitHubAnchor(token.text));
  });
  outlines.set(page, { links, anchors });
  return { links, anchors };
}

function gitHubAnchor(heading) {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

test.each(pages)("every link in %s leads to a file and a heading that exist", (page) => {
  const broken = outline(page).links.filter((link) => {
    if (URL.canParse(link)) return false;
    const [path, anchor] = decodeURI(link).split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !outline(target).anchors.includes(anchor));
  });
  expect(broken).toEqual([]);
});
