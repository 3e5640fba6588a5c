// What the user may do to a proposed row. Each gives a new row, so that only that one is drawn again.
import type { database } from "../engine/wire.gen";
import { writes } from "./rows";

type Row = database.ProposedRow;

/** A value that the user gives is wanted, also in place of their own. Its tags are shown as database.Inert writes them. */
export function corrected(row: Row, column: string, given: string, options: readonly string[] = []): Row {
  const cell = row.cells[column];
  const inert = (line: string): string => (options.includes(line) ? line : line.replace(/<(?=[a-z/!?])/gi, "＜"));
  const now = given === cell?.was ? given : given.split("\n").map(inert).join("\n");
  return withCell(row, column, { ...cell, now, skip: cell?.skip && false });
}

/** Takes or leaves the value that is proposed in place of the user's own. */
export function overruled(row: Row, column: string, taken: boolean): Row {
  const next = withCell(row, column, { ...row.cells[column], skip: !taken });
  return taken ? { ...next, skip: false } : next;
}

/** The same item read the other way. Corrections stay with the reading that they were made in. */
export function switched({ other, ...row }: Row): Row {
  return other ? { ...other, skip: false, source: other.source ?? row.source, other: row } : row;
}

function withCell(row: Row, column: string, cell: database.Cell): Row {
  const next = { ...row, cells: { ...row.cells, [column]: cell } };
  if (row.status === "new") return next;
  // A row with nothing to write showed no tick, so the user has not left it out.
  return { ...next, status: writes(next) ? "changed" : "unchanged", skip: row.skip && writes(row) };
}
