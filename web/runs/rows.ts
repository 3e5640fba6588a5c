import type { database } from "../engine/wire.gen";

/** What accepting would do with a row, as it is ticked and corrected now. */
export type Fate = database.Status | "skipped";

export function differs({ was = "", now = "" }: database.Cell): boolean {
  return was !== now;
}

/** True when the row, if ticked, has something to write. */
export function writes({ status, cells }: database.ProposedRow): boolean {
  return status === "new" || Object.values(cells).some((cell: database.Cell) => !cell.skip && differs(cell));
}

export function fateOf(row: database.ProposedRow): Fate {
  if (!writes(row)) return "unchanged";
  return row.skip ? "skipped" : row.status === "new" ? "new" : "changed";
}

export function tally({ rows = [] }: database.Proposal): Record<Fate, number> {
  const counts = { new: 0, changed: 0, unchanged: 0, skipped: 0 };
  for (const row of rows) counts[fateOf(row)]++;
  return counts;
}

export function isIdle(proposal: database.Proposal): boolean {
  const counts = tally(proposal);
  return counts.new + counts.changed === 0;
}
