import { expect } from "@playwright/test";
import type { Note } from "./note";
import type { SiYuan } from "./siyuan";

export const newID = () => `20260101000000-${crypto.randomUUID().slice(0, 7)}`;

/** A database as the kernel has it, changed as a user's clicks would. */
export class Database {
  private constructor(
    private readonly siyuan: SiYuan,
    readonly id: string,
    readonly block: string,
  ) {}

  /** The first one that the note shows, once that is saved. */
  static async in(siyuan: SiYuan, note: Note) {
    const saved = async () => (await note.tree()).Children.find((block) => block.AttributeViewID);
    await expect.poll(saved, "the note has a database").toBeDefined();
    const { AttributeViewID, ID } = await saved();
    return new Database(siyuan, AttributeViewID, ID);
  }

  /** Adds one to the note. Each column is a type or a select's options, and the first is the primary one. */
  static async create(siyuan: SiYuan, note: Note, name: string, columns: Record<string, string | string[]>) {
    const database = new Database(siyuan, newID(), newID());
    const { id: avID, block } = database;
    const data = `<div data-type="NodeAttributeView" data-node-id="${block}" data-av-id="${avID}" data-av-type="table"></div>`;
    await siyuan.call("block/appendBlock", { parentID: note.id, dataType: "dom", data });
    const [primary, spare] = (await siyuan.call("av/renderAttributeView", { id: avID, blockID: block })).view.columns;
    const [[title], ...others] = Object.entries(columns);
    const operations: object[] = [
      { action: "setAttrViewName", id: avID, data: name },
      { action: "updateAttrViewCol", id: primary.id, name: title, type: "block" },
      { action: "removeAttrViewCol", id: spare.id },
    ];
    let previousID = primary.id;
    for (const [name, type] of others) {
      const id = newID();
      operations.push({ action: "addAttrViewCol", id, name, type: Array.isArray(type) ? "select" : type, previousID });
      if (Array.isArray(type)) {
        const data = type.map((name, index) => ({ name, color: `${index + 1}` }));
        operations.push({ action: "updateAttrViewColOptions", id, data });
      }
      previousID = id;
    }
    await database.transact(...operations);
    await expect.poll(() => database.columns()).toEqual(Object.keys(columns));
    return database;
  }

  /** Its file, without the times of the last edits. */
  stored() {
    const text = this.siyuan.kernel.readFile(`data/storage/av/${this.id}.json`);
    return JSON.parse(text, (key, value) => (key === "updated" || key === "updatedAt" ? undefined : value));
  }

  /** The kernel writes the file in place, so a read may meet half of it. */
  expectStored(wanted: object) {
    return expect(() => expect(this.stored()).toEqual(wanted)).toPass({ timeout: 20_000 });
  }

  async columns(): Promise<string[]> {
    return (await this.view()).columns.map(({ name }) => name);
  }

  /** Each row's cells in these columns, with " | " between them. */
  async rows(...names: string[]): Promise<string[]> {
    const { columns, rows } = await this.view();
    const places = names.map((name) => columns.findIndex((column) => column.name === name));
    return rows.map(({ cells }) => places.map((place) => textOf(cells[place].value)).join(" | "));
  }

  async choose(title: string, column: string, option: string) {
    const { columns, rows } = await this.view();
    await this.siyuan.call("av/setAttributeViewBlockAttr", {
      avID: this.id,
      keyID: columns.find(({ name }) => name === column).id,
      itemID: rows.find(({ cells }) => textOf(cells[0].value) === title).id,
      value: { mSelect: [{ content: option, color: "6" }] },
    });
  }

  async removeColumn(column: string) {
    const keyID = (await this.view()).columns.find(({ name }) => name === column).id;
    await this.siyuan.call("av/removeAttributeViewKey", { avID: this.id, keyID });
  }

  private async view() {
    return (await this.siyuan.call("av/renderAttributeView", { id: this.id, blockID: this.block, pageSize: 5000 }))
      .view;
  }

  transact(...operations: object[]) {
    const doOperations = operations.map((operation) => ({ avID: this.id, ...operation }));
    return this.siyuan.call("transactions", { reqId: Date.now(), transactions: [{ doOperations }] });
  }
}

function textOf({ type, ...value }): string {
  if (type === "date") return value.date?.isNotEmpty ? new Date(value.date.content).toLocaleDateString("sv") : "";
  if (type === "select" || type === "mSelect") return value.mSelect?.map(({ content }) => content).join(", ") ?? "";
  if (type === "mAsset") return value.mAsset?.map(({ name }) => name).join(", ") ?? "";
  return `${value[type]?.content ?? value[type]?.checked ?? ""}`;
}
