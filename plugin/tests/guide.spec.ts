// SiYuan's own user guide uses nearly every kind of block and mark.
import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, type Kernel, runnerOf, test } from "./harness";

const GUIDES = {
  English: { id: "20210808180117-6v0mkxr", words: /\b[a-z]{4,}\b/g, other: "zebra" },
  Chinese: { id: "20210808180117-czj9bvb", words: /\p{sc=Han}{2}/gu, other: "斑马" },
};
/** Under its own ID, the guide would be locked. */
const NOTEBOOK = "20250101000000-myguide";

interface Node {
  Type: string;
  Data?: string;
  Children?: Node[];
}

const textsOf = ({ Type, Data = "", Children = [] }: Node): string[] =>
  Type === "NodeText" ? [Data] : Children.flatMap(textsOf);

/**
 * Whenever the kernel saves a block, it joins neighbouring texts, pads marks with zero-width spaces, escapes their
 * signs in its present way, and drops the empty IDs and heading markers that an older version wrote.
 */
function asSaved(tree: Node): Node {
  const respelled = JSON.stringify(tree)
    .replace(/\u200b|,"Properties":\{"id":""\}/g, "")
    .replaceAll("&quot;", '\\"')
    .replaceAll("&amp;", "&");
  const joined = (nodes: Node[], node: Node) => {
    const last = nodes.at(-1);
    if (node.Type === "NodeText" && last?.Type === "NodeText") last.Data += node.Data ?? "";
    else if (node.Type === "NodeText" ? node.Data : node.Type !== "NodeHeadingC8hMarker") nodes.push(node);
    return nodes;
  };
  return JSON.parse(respelled, (key, value) => (key === "Children" ? value.reduce(joined, []) : value));
}

for (const [language, { id, words, other }] of Object.entries(GUIDES)) {
  test(`each note of the ${language} guide takes an echo unchanged, and one word alone`, async ({ launch, model }) => {
    test.setTimeout(1_800_000);
    const source = join(process.env.SIYUAN_APP, "guide", id);
    const prepare = async (kernel: Kernel) => {
      cpSync(source, join(kernel.workspace, "data", NOTEBOOK), { recursive: true });
      cpSync(join(source, "storage"), join(kernel.workspace, "data/storage"), { recursive: true });
      // A notebook is indexed as it opens.
      await kernel.call("notebook/closeNotebook", { notebook: NOTEBOOK });
      await kernel.call("notebook/openNotebook", { notebook: NOTEBOOK });
    };
    const siyuan = await launch({ prepare });
    const { page } = siyuan;
    const runner = runnerOf(siyuan, model);
    await page.route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
    const files = readdirSync(source, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".sy"));
    expect(files.length).toBeGreaterThan(70);

    let changed = 0;
    for (const note of files.map((path) => siyuan.note(basename(path, ".sy")))) {
      await expect.poll(() => siyuan.call("block/checkBlockExist", { id: note.id })).toBe(true);
      const tree = await note.tree();
      const texts = textsOf(tree).join("\n");
      if (!texts.match(words)) continue;
      await test.step(tree.Properties.title, async () => {
        await note.open();
        const file = await note.file();
        await note.selectAll();
        runner.edit((input) => input);
        await runner.pick("in-place");
        await runner.expectPhase("review");
        await expect.soft(runner.card.getByRole("status")).toHaveText("No changes", { timeout: 1000 });
        expect.soft(await note.file()).toBe(file);

        const sent = model.requests.map(({ prompt }) => /<in>(.*)<\/in>/s.exec(prompt)[1]).join("\n");
        const once = (word: string) => [file, sent].every((text) => text.split(word).length === 2);
        const unique = [...new Set(texts.match(words))].filter(once);
        const word = unique[unique.length >> 1];
        if (word) {
          const change = (text: string) => text.replace(word, other);
          const expected = await note.tree(change);
          runner.edit(change);
          await runner.button("Retry").click();
          await runner.accept();
          await expect(runner.card).toHaveAttribute("data-phase", /inserted|refused/);
          expect.soft(asSaved(await note.tree()), `${tree.Properties.title}: ${word}`).toEqual(asSaved(expected));
          changed++;
        }
        await runner.closeCards();
        await note.close();
      });
    }
    expect(changed).toBeGreaterThan(60);
  });
}
