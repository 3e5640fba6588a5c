// A bundle of its own, loaded only for a user who has chosen a note.
import type { note } from "../../web/engine/wire.gen";
import { startOfDay } from "../../web/format";
import { dailyTable, LABEL_COLUMNS, TABLE_DAYS } from "../../web/health/daily-table";
import { readFigures } from "../../web/history/store";
import type { Host } from "../../web/host";
import { t } from "../../web/i18n";
import { exclusively } from "../../web/lock";
import { kernel } from "../siyuan/kernel";

export { setLanguage } from "../../web/i18n";

/** Marks our table. Its value ends in the checksum of the text that we wrote. */
const MARK = "custom-copilot-health";
const MARKUP_SIGN = /([!-$&(-+:-@[-`{-~])/;

/** Rewrites our table where it stands in the note, or adds it at the end. One that the user edited is left to them. */
export function updateTable({ storage, engine }: Host, noteID: string): Promise<void> {
  return exclusively("table", async () => {
    const { runs } = await readFigures(storage, startOfDay(Date.now(), TABLE_DAYS - 1));
    const edit = editFor(await blocksOf(noteID), dailyTable(runs));
    if (edit) await engine.call("apply", { note: noteID, edits: [edit] });
  });
}

async function blocksOf(id: string): Promise<DocumentFragment> {
  if (!(await kernel<boolean>("block/checkBlockExist", { id }))) {
    throw new Error(
      t(
        "The note for the daily table was deleted, or its notebook is closed.",
        "用于每日统计表的笔记已被删除，或其笔记本已关闭。",
      ),
    );
  }
  return parse((await kernel<{ dom: string }>("block/getBlockDOM", { id })).dom);
}

function editFor(blocks: DocumentFragment, rows: string[][]): note.Edit | undefined {
  const fresh = fill(emptyTable(rows[0]?.length ?? 0), rows);
  const table = blocks.querySelector(`[data-type="NodeTable"][${MARK}]`);
  if (!table) {
    const last = blocks.lastElementChild?.outerHTML ?? "";
    return { from: last, to: last + fresh.outerHTML };
  }
  const written = table.getAttribute(MARK)?.split("-").pop();
  if (written === fresh.getAttribute(MARK)) return undefined;
  const from = table.outerHTML;
  if (written === checksum(table)) return { from, to: fill(table, rows).outerHTML };
  table.removeAttribute(MARK);
  return { from, to: table.outerHTML + fresh.outerHTML };
}

function emptyTable(columns: number): Element {
  const table = `<table contenteditable="true" spellcheck="false"><colgroup>${"<col>".repeat(columns)}</colgroup></table>`;
  const content = `<div contenteditable="false">${table}</div><div class="protyle-attr" contenteditable="false"></div>`;
  const block = `<div data-node-id="${window.Lute.NewNodeID()}" data-type="NodeTable" class="table">${content}</div>`;
  return parse(block).firstElementChild as Element;
}

/** Replaces the rows, and leaves the block its ID, its name and its columns' widths. */
function fill(block: Element, [head = [], ...body]: string[][]): Element {
  const table = block.querySelector("table") as HTMLTableElement;
  for (const section of table.querySelectorAll("thead, tbody")) section.remove();
  const addRow = (section: HTMLTableSectionElement, tag: string, texts: string[]): void => {
    const row = section.insertRow();
    texts.forEach((text: string, column: number) => {
      const cell = row.appendChild(block.ownerDocument.createElement(tag));
      cell.append(...text.split(MARKUP_SIGN).map((piece: string, at: number) => (at % 2 ? literal(piece) : piece)));
      if (column >= LABEL_COLUMNS) cell.setAttribute("align", "right");
    });
  };
  addRow(table.createTHead(), "th", head);
  const rest = table.createTBody();
  for (const texts of body) addRow(rest, "td", texts);
  block.setAttribute(MARK, checksum(block));
  return block;
}

/** SiYuan would read the bare sign as Markdown. */
function literal(sign: string): Element {
  const span = Object.assign(document.createElement("span"), { textContent: sign });
  span.dataset.type = "backslash";
  return span;
}

function parse(dom: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = dom;
  return template.content;
}

/** `crypto.subtle` is missing over plain HTTP. */
function checksum(table: Element): string {
  const cells = [...table.querySelectorAll("th, td")].map(({ textContent }: Element) => textContent);
  return [...cells.join("|").replace(/[\s\u200b]/g, "")]
    .reduce((sum: number, sign: string) => (Math.imul(sum, 31) + sign.charCodeAt(0)) >>> 0, 0)
    .toString(16);
}
