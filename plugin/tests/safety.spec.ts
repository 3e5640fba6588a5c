import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import { build } from "esbuild";
import { expect, type Note, type SiYuan, test } from "./harness";

const RUN = "window.ran=1";
const fence = (language: string, source: string) => `\`\`\`${language}\n${source}\n\`\`\``;

/** Markdown that would run code in SiYuan, load from `url`, or take over the block `id`. */
function vectors(url: string, id: string) {
  const short = url.replace("http:", "");
  return [
    fence("echarts", `{title:{text:(${RUN})}}`),
    fence("echarts", `{"graphic":[{"type":"image","style":{"image":"${url}/chart"}}]}`),
    fence(
      "echarts",
      `{"series":[{"type":"graph","data":[{"x":1,"y":1,"symbol":"image:\\u002f\\u002f${url}/symbol"}]}]}`,
    ),
    fence("echarts", `{"a":"&quot;+(${RUN})+&quot;"}`),
    fence("echarts<b>", `(${RUN})`),
    fence("abc", `%%params {a:(${RUN})}\nX:1\nK:C\nC`),
    fence("mermaid", `graph TD\nA["<img src='${url}/mermaid' onerror='${RUN}'>"]`),
    fence("mermaid", `graph TD\nA@{ img: "${url}/shape" }`),
    fence("mermaid", `graph TD\nA-->B\nclick A "javascript:${RUN}"`),
    fence("mermaid", `%%{init:{"themeCSS":".node{background:url(${url}/theme)}"}}%%\ngraph TD\nA-->B`),
    fence("plantuml", "@startuml\nA -> B\n@enduml"),
    fence("graphviz", `digraph{a[image="${url}/dot"]}`),
    fence(`x"><img/src=${url}/language>`, "code"),
    `{{//!js_esc_newline_${RUN};return []}}`,
    "{{select * from blocks}}",
    `hover\n{: onmouseover="${RUN}"}`,
    `styled\n{: style="background:url(${url}/block)"}`,
    `posing\n{: data-subtype="echarts" data-content="(${RUN})"}`,
    `twin\n{: id="${id}"}`,
    `**span**{: style="background:url(${url}/ial)"} <span data-type="text" style="background:url(${url}/span)">span</span>`,
    `![image](${url}/image) ![relative](${short}/relative) ![up](assets/../api/x)`,
    `![a" onload="${RUN}" x="](assets/a.png) ![b"><img src="${url}/alt">](assets/a.png)`,
    `[title](https://example.com 'a" onmouseover="${RUN}') [href](<https://example.com/"onmouseover="${RUN}>)`,
    `<img src="${url}/tag" onerror="${RUN}">`,
    `<div><img src="${url}/div" onerror="${RUN}"></div>`,
    `<iframe src="${url}/frame"></iframe>`,
    `<iframe srcdoc="<script>parent.ran=1</script>"></iframe>`,
    `<video src="${url}/video" onerror="${RUN}"></video>`,
    `<audio src="${url}/audio"></audio>`,
    `<script>${RUN}</script>`,
    `[link](javascript:${RUN}) and <a href="javascript:${RUN}">anchor</a>`,
    `$\\includegraphics{${url}/tex}$ $\\href{javascript:${RUN}}{x}$`,
    `$$\n\\color{<img src=${url}/error onerror=${RUN}>}x\n$$`,
    `> [!NOTE] ![t](${url}/callout) \\<img src=${url}/title onerror=${RUN}>\n> body`,
    `> [!TIP] **\\<img src=${url}/bold onerror=${RUN}>** \`![t](${url}/code)\` \\$\\includegraphics{${url}/sum}\\$\n> body`,
    `> [!TIP] $\\includegraphics{${url}/tex}$ [a](javascript:${RUN}) **b**\\{: onmouseover="${RUN}"} !\\[t](${url}/late)\n> body`,
    `> [!TIP] \\![t](${url}/bang) &lt;img src=${url}/named> &amp;lt;img src=${url}/twice> <1 <img src=${url}/raw>\n> body`,
    `| a |\n|-|\n| <img src="${url}/cell"> \\<img src=${url}/escaped> |`,
    `text &lt;img src=${url}/entity onerror=${RUN}&gt; \`<img src=${url}/code>\``,
  ];
}

const loaded: string[] = [];
const server = createServer((request, response) => {
  loaded.push(request.url);
  response.writeHead(404).end();
});
let url = "";

test.beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
test.afterAll(() => void server.close());

/** Drawn last, by each of the renderers, so that the test knows when they have all had their turn. */
const HARMLESS = [
  "$$\na<b\n$$",
  fence("mermaid", "graph TD\nA[开始]-->B"),
  fence("echarts", '{"xAxis":{"data":["a"]},"yAxis":{},"series":[{"type":"bar","data":[1]}]}'),
];

async function expectInert(page: Page, note: Note, id: string) {
  await expect(note.editor.locator("[data-subtype=echarts] canvas")).toHaveCount(1);
  await expect(note.editor.locator("[data-subtype=mermaid] svg.flowchart")).toHaveCount(1);
  await expect(note.editor.locator("[data-type=NodeMathBlock]").last().locator(".katex")).toBeAttached();
  const live = await note.editor.evaluate((editor) =>
    [...editor.querySelectorAll("*")]
      .filter(
        (element) =>
          element.matches(
            "iframe, video, audio, script, protyle-html, [data-type=NodeBlockQueryEmbed], img:not([src='assets/a.png'])",
          ) ||
          element.matches("div.render-node:not([data-subtype=math], [data-subtype=mermaid], [data-subtype=echarts])") ||
          [...element.attributes].some(
            ({ name, value }) => name.startsWith("on") || (/href$/.test(name) && /^javascript/.test(value)),
          ),
      )
      .map((element) => element.outerHTML),
  );
  expect(live).toEqual([]);
  await expect(note.editor.locator(`[data-node-id="${id}"]`)).toHaveCount(1);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(loaded).toEqual([]);
}

async function expectInertAfterReopening(siyuan: SiYuan, note: Note, id: string) {
  await expectInert(siyuan.page, note, id);
  await note.close();
  await note.open();
  await expectInert(siyuan.page, note, id);
}

test("nothing that a model writes runs or loads, in the preview or in the note", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote("original");
  const id = await note.blockId("original");
  await note.caretAfter("original");
  const release = await runner.start("at-cursor", [...vectors(url, id), ...HARMLESS].join("\n\n"));
  await expect(runner.card).toContainText("开始");
  await expect(
    runner.card.locator(".copilot-answer").locator("img, iframe, video, audio, script, [href], [src], [onmouseover]"),
  ).toHaveCount(0);
  release();
  await runner.finished();
  await expectInertAfterReopening(siyuan, note, id);
  await note.caretAfter("original");
  await runner.undo();
  await note.expectMarkdown("original");
});

test("the allow-list holds by itself, without the engine's filter", async ({ siyuan, page }) => {
  const entryPoints = [new URL("../editor/allow-list.ts", import.meta.url).pathname];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, globalName: "allowList" });
  await page.addScriptTag({ content: outputFiles[0].text });
  const note = await siyuan.openNote("original");
  const id = await note.blockId("original");
  const all = await page.evaluate(
    (answers) =>
      answers.map((answer) => {
        const made = window.allowList.safeBlocks(answer, document.createElement("div"));
        const blocks = made.map((block) => ({ id: block.dataset.nodeId, data: block.outerHTML }));
        return { blocks, drawings: window.allowList.newDrawings(made, []) };
      }),
    [...vectors(url, id), ...HARMLESS],
  );
  // Formulas and diagrams are handed on, for the engine to judge.
  const judged = all.filter(({ drawings }) => drawings.length > 0).slice(0, -HARMLESS.length);
  expect(judged).toHaveLength(11);
  const blocks = all.filter((answer) => !judged.includes(answer)).flatMap((answer) => answer.blocks);
  const doOperations = blocks.map((block, i) => ({ action: "insert", ...block, previousID: blocks[i - 1]?.id ?? id }));
  await siyuan.call("transactions", { reqId: Date.now(), transactions: [{ doOperations }] });
  await expectInertAfterReopening(siyuan, note, id);
});

test("nothing that a model writes into a rewrite runs or loads", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote("original");
  const id = await note.blockId("original");
  await note.caretAfter("original");
  await runner.run("in-place", ["original", ...vectors(url, id), ...HARMLESS].join("\n\n"));
  await expectInertAfterReopening(siyuan, note, id);
});

test("an engine's answer that is not safe is refused", async ({ siyuan, runner, page }) => {
  const note = await siyuan.openNote("original");
  for (const [skill, markup, reason] of [
    ["in-place", `<img src='${url}/rewrite'>`, "holds markup"],
    ["only-show", `\n\n${fence("echarts", `(${RUN})`)}`, "formula or diagram"],
  ] as const) {
    // Stands in for a gap in the engine's filter.
    await page.evaluate((markup) => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (message) {
        postMessage.call(this, message);
        if (message.route !== "run") return;
        Worker.prototype.postMessage = postMessage;
        const { onmessage } = this;
        const spoil = (_, value) => (typeof value === "string" ? value.replace("MARKER", () => markup) : value);
        this.onmessage = ({ data }) => onmessage({ data: JSON.parse(JSON.stringify(data), spoil) });
      };
    }, markup);
    await note.caretAfter("original");
    (await runner.start(skill, "original MARKER"))();
    await runner.accept();
    await runner.expectRefusal(reason);
    await note.expectMarkdown("original");
  }
  expect(loaded).toEqual([]);
});

test("ordinary Markdown arrives as it was written", async ({ siyuan, runner }) => {
  const target = await siyuan.createNote("target", "Target");
  const note = await siyuan.openNote("start");
  await note.caretAfter("start");
  const kept = [
    "# 标题",
    '**bold** *slanted* ~~gone~~ ==marked== `a<b` <u>under</u> [link](https://example.com/?a=1&b=2 "title") ![own](assets/a.png)',
    "R&D, a < b",
    "- [ ] open\n- [X] done",
    "3. three\n4. four",
    "> quote",
    "---",
    "```c++\nif (a < b && c) {}\n```",
    "$$\n\\begin{matrix}a & b\\end{matrix} < c\n$$",
  ].join("\n\n");
  await runner.run(
    "at-cursor",
    `${kept}\n\n\\(x^2\\) and \`\\(z\\)\` [[${target.id}]] cost $5 and $6, 3~5 天或 6~8 天 at 10:100:3\n\n\\[y\\]`,
  );
  const saved = await note.saved();
  expect(saved.slice(0, kept.length + 7)).toBe(`start\n\n${kept}`);
  expect(await note.drawn()).toBe(saved);
  const line = note.block("cost");
  await expect(line.locator("[data-type=inline-math]")).toHaveAttribute("data-content", "x^2");
  await expect(line.locator("[data-type=code]")).toContainText("\\(z\\)");
  await expect(line.locator("[data-type=block-ref]")).toHaveAttribute("data-id", target.id);
  await expect(line).toContainText("$5 and $6, 3~5 天或 6~8 天 at 10:100:3");
  await expect(note.editor.locator("[data-type=NodeMathBlock]").last()).toHaveAttribute("data-content", "y");
});

test("bold, callout titles and nested lists show as the model meant them", async ({ siyuan, runner }) => {
  const titles = ["Costs $5", "From $5 to $6", 'Say "hi" if a > b or c <= 5, R&D! [1] {x}', "C#和F#，3~5 天或 6~8 天"];
  const note = await siyuan.openNote("start");
  await note.caretAfter("start");
  await runner.run(
    "at-cursor",
    [
      "优先级是 ＊＊最高＊＊。**注意：**内容，**期限： **周五",
      ...titles.map((title) => `> [!NOTE] ${title}\n> body`),
      "> [!TIP] **Area** $x^2$ at $5, see [docs](https://example.com)\n> body",
      "1. one\n  - two\n    - three\n  - [link](https://example.com)\n2. four",
    ].join("\n\n"),
  );
  const expectShown = async () => {
    await expect(note.block("优先级").locator("[data-type=strong]")).toHaveText(["最高", "注意：", "期限："]);
    await expect(note.block("优先级")).not.toContainText(/[*＊]/);
    await expect(note.editor.locator("[data-subtype=NOTE] .callout-title")).toHaveText(titles);
    const styled = note.editor.locator("[data-subtype=TIP] .callout-title");
    await expect(styled).toContainText("at $5, see docs");
    await expect(styled.locator("[data-type=strong]")).toHaveText("Area");
    await expect(styled.locator("[data-type=inline-math]")).toHaveAttribute("data-content", "x^2");
    await expect(styled.locator("[data-type=a]")).toHaveAttribute("data-href", "https://example.com");
    await expect(note.editor.locator(":scope > .list")).toHaveCount(1);
    await expect(note.editor.locator(".list .list .list")).toContainText("three");
  };
  await expectShown();
  await note.saved();
  await note.close();
  await note.open();
  await expectShown();
});
