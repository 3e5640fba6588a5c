// Go keeps each instruction's file and line, and each argument's place, only to print them in a panic. They are a
// quarter of a megabyte of the download. Without them a panic still names its functions.
import assert from "node:assert/strict";

/** The start of `pcHeader`, and offsets within it and within `_func`, as in Go's runtime/symtab.go and runtime2.go. */
const MAGIC = Buffer.from([0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8]);
const HEADER = { functions: 8, names: 32, units: 40, tables: 56, records: 64 };
const RECORD = { frameSizes: 16, files: 20, tableCount: 28, unit: 32, dataCount: 43, tables: 44 };
/** The collector needs a function's stack maps, and `recover` its inlined calls. */
const NEEDED_TABLES = [1, 2, 4];
const ARGUMENT_DATA = [5, 6];
const NO_DATA = 0xffffffff;

/** A table is pairs of variable-length numbers, up to a later pair that would begin with zero. */
function tableEnd(memory: Buffer, start: number): number {
  const skip = (at: number): number => (memory.readUInt8(at) < 0x80 ? at + 1 : skip(at + 1));
  let at = start;
  do at = skip(skip(at));
  while (memory[at] !== 0);
  return at + 1;
}

/** A panic prints the type arguments in a function's name as "...", however long they are. */
function shortenNames(table: Buffer): void {
  const short = (name: string): string => name.replace(/\[.{4,}\]/s, "[...]").padEnd(name.length, "\0");
  table.write(table.toString("latin1").split("\0").map(short).join("\0"), "latin1");
}

/** A copy of a new instance's memory, without them. */
export function withoutLineTables(memory: Buffer): Buffer {
  const header = memory.indexOf(MAGIC);
  assert(header >= 0, "This version of Go lays out its line tables otherwise. See web/build/line-tables.ts.");
  const part = (field: number): number => header + memory.readUInt32LE(header + field);
  const [tables, records] = [part(HEADER.tables), part(HEADER.records)];
  const lean = Buffer.from(memory).fill(0, part(HEADER.units), records);
  shortenNames(lean.subarray(part(HEADER.names), part(HEADER.units)));
  // The tables that stay close ranks. Offset 0 means no table.
  const moved = new Map([[0, 0]]);
  let free = 1;
  const keepTable = (field: number): void => {
    const offset = memory.readUInt32LE(field);
    const to = moved.get(offset) ?? free;
    if (to === free) free += memory.copy(lean, tables + to, tables + offset, tableEnd(memory, tables + offset));
    moved.set(offset, to);
    lean.writeUInt32LE(to, field);
  };

  for (let i = 0; i < memory.readUInt32LE(header + HEADER.functions); i++) {
    const record = records + memory.readUInt32LE(records + 8 * i + 4);
    keepTable(record + RECORD.frameSizes);
    lean.fill(0, record + RECORD.files, record + RECORD.tableCount);
    lean.fill(0, record + RECORD.unit, record + RECORD.unit + 8);
    const tableCount = memory.readUInt32LE(record + RECORD.tableCount);
    const slot = (index: number): number => record + RECORD.tables + 4 * index;
    for (let table = 0; table < tableCount; table++) {
      if (NEEDED_TABLES.includes(table)) keepTable(slot(table));
      else lean.writeUInt32LE(0, slot(table));
    }
    for (const data of ARGUMENT_DATA.filter((index: number) => index < memory.readUInt8(record + RECORD.dataCount))) {
      lean.writeUInt32LE(NO_DATA, slot(tableCount + data));
    }
  }
  return lean;
}
