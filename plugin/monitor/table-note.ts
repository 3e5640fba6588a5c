// A bundle of its own, loaded only for a user who has chosen a note.

import { startOfDay } from "../../web/format";
import { dailyTable, TABLE_DAYS } from "../../web/health/daily-table";
import { readFigures } from "../../web/history/store";
import type { Files } from "../../web/host";
import { type Language, setLanguage, t } from "../../web/i18n";
import { exclusively } from "../../web/lock";
import { kernel } from "../siyuan/kernel";

/** Marks our table. Its value is the checksums of the Markdown that was written and of the text that it became. */
const MARK = "custom-copilot-health";
/** The mark's value between a write and its checksums. */
const UNCHECKED = "new";

type Attrs = Record<string, string>;

/** Rewrites our table where it stands in the note, or adds it at the end. One that the user edited is left to them. */
export function updateTable(storage: Files, noteID: string, language: Language): Promise<void> {
  setLanguage(language);
  return exclusively("table", async () => {
    const { runs } = await readFigures(storage, startOfDay(Date.now(), TABLE_DAYS - 1));
    const markdown = dailyTable(runs);
    await checkWritable(noteID);
    const table = (await blockOf(noteID)).querySelector(`[data-type="NodeTable"][${MARK}]`);
    const [written, text] = table?.getAttribute(MARK)?.split("-") ?? [];
    if (written === checksum(markdown)) return;

    const oldID = table?.getAttribute("data-node-id") ?? "";
    const data = `${markdown}\n{: ${MARK}="${UNCHECKED}"}`;
    const ours = table && (written === UNCHECKED || text === checksum(textOf(table)));
    if (table && !ours) await kernel("attr/setBlockAttrs", { id: oldID, attrs: { [MARK]: "" } });
    const id = ours
      ? await rewrite(oldID, data)
      : await add(table ? { previousID: oldID } : { parentID: noteID }, data);
    const mark = `${checksum(markdown)}-${checksum(textOf(await blockOf(id)))}`;
    await kernel("attr/setBlockAttrs", { id, attrs: { [MARK]: mark } });
  });
}

/** The kernel writes to a read-only note, and answers a write to a missing one by reloading the window. */
async function checkWritable(id: string): Promise<void> {
  if (!(await kernel<boolean>("block/checkBlockExist", { id }))) {
    throw new Error(
      t(
        "The note for the daily table was deleted, or its notebook is closed.",
        "用于每日统计表的笔记已被删除，或其笔记本已关闭。",
      ),
    );
  }
  if ((await kernel<Attrs>("attr/getBlockAttrs", { id }))["custom-sy-readonly"] === "true") {
    throw new Error(t("The note for the daily table is read-only.", "用于每日统计表的笔记是只读的。"));
  }
}

/** An update drops a block's name, memo and other attributes, so they are put back. */
async function rewrite(id: string, data: string): Promise<string> {
  const { id: _, updated: __, [MARK]: ___, ...attrs } = await kernel<Attrs>("attr/getBlockAttrs", { id });
  await kernel("block/updateBlock", { id, dataType: "markdown", data });
  await kernel("attr/setBlockAttrs", { id, attrs });
  return id;
}

async function add(place: { previousID: string } | { parentID: string }, data: string): Promise<string> {
  const endpoint = "previousID" in place ? "block/insertBlock" : "block/appendBlock";
  const [transaction] = await kernel<{ doOperations: { id: string }[] }[]>(endpoint, {
    ...place,
    dataType: "markdown",
    data,
  });
  return transaction?.doOperations[0]?.id ?? "";
}

async function blockOf(id: string): Promise<DocumentFragment> {
  const template = document.createElement("template");
  template.innerHTML = (await kernel<{ dom: string }>("block/getBlockDOM", { id })).dom;
  return template.content;
}

function textOf(table: ParentNode): string {
  const cells = [...table.querySelectorAll("th, td")].map(({ textContent }: Element) => textContent);
  return cells.join("|").replace(/[\s\u200b]/g, "");
}

/** `crypto.subtle` is missing over plain HTTP. */
function checksum(text: string): string {
  return [...text]
    .reduce((sum: number, sign: string) => (Math.imul(sum, 31) + sign.charCodeAt(0)) >>> 0, 0)
    .toString(16);
}
