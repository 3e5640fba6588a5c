// Carries what the user did to one answer's rows over to the next answer's.
import type { database } from "../engine/wire.gen";
import { corrected, overruled, switched } from "./row-edits";

type Row = database.ProposedRow;
/** Each column of the earlier answer by its id, with the next answer's. */
type Columns = [string, database.Column | undefined][];

/** A proposal as the engine made it, and as the user left it. Its rows keep their places. */
export interface Corrections {
  proposed: database.Proposal;
  left: database.Proposal;
}

/** `unplaced` has the typed values for which the next answer has no cell. */
export function carryOver(
  { proposed, left }: Corrections,
  next: database.Proposal,
): { rows: database.Proposal; unplaced: string[] } {
  const rows = [...(next.rows ?? [])];
  const places = pair(proposed, next);
  // A column that is still to be created has another id in each answer.
  const columns: Columns = proposed.columns.map(({ id, name }: database.Column) => [
    id,
    next.columns.find((column) => column.id === id) ?? next.columns.find((column) => column.name === name),
  ]);
  const unplaced: string[] = [];

  left.rows?.forEach((after: Row, index: number) => {
    const first = proposed.rows?.[index];
    if (!first || first === after) return;
    const isSwitched = first.other?.id === after.id;
    const before = isSwitched ? switched(first) : first;
    const at = places.get(index) ?? -1;
    const row = rows[at];
    for (const [id, column] of columns) {
      if (!row || !column) unplaced.push(typedIn(id, before, after) ?? "");
    }
    if (!row) return;
    const readsOtherwise = isSwitched && (row.status === "new") !== (after.status === "new");
    rows[at] = redone(readsOtherwise ? switched(row) : row, before, after, columns);
  });
  return { rows: { ...next, rows }, unplaced: unplaced.filter(Boolean) };
}

function typedIn(column: string, before: Row, after: Row): string | undefined {
  const now = after.cells[column]?.now ?? "";
  return now === (before.cells[column]?.now ?? "") ? undefined : now;
}

/** Does to a row what the user did between `before` and `after`. */
function redone(start: Row, before: Row, after: Row, columns: Columns): Row {
  let row = start;
  for (const [id, column] of columns) {
    if (!column) continue;
    const typed = typedIn(id, before, after);
    const wasTaken = before.cells[id]?.skip && !after.cells[id]?.skip;
    if (typed !== undefined) row = corrected(row, column.id, typed, column.options);
    else if (wasTaken && row.cells[column.id]?.now === after.cells[id]?.now) row = overruled(row, column.id, true);
  }
  return !before.skip === !after.skip ? row : { ...row, skip: after.skip };
}

/** A row of the table is known by its id, and a new one by its title or its sentence, if no other row shares that. */
function pair(earlier: database.Proposal, later: database.Proposal): Map<number, number> {
  const keys: ((row: Row, title: string) => string | undefined)[] = [
    (row) => row.id,
    (row, title) => `${row.cells[title]?.now}\n${row.source?.text}`,
    (row, title) => row.cells[title]?.now,
    (row) => row.source?.text,
  ];
  const places = new Map<number, number>();
  for (const key of keys) {
    const free = uniqueBy(later, key, new Set(places.values()));
    for (const [name, index] of uniqueBy(earlier, key, new Set(places.keys()))) {
      const at = free.get(name);
      if (at !== undefined) places.set(index, at);
    }
  }
  return places;
}

function uniqueBy(
  { columns, rows = [] }: database.Proposal,
  key: (row: Row, title: string) => string | undefined,
  taken: Set<number>,
): Map<string, number> {
  const found = new Map<string, number>();
  rows.forEach((row: Row, index: number) => {
    const name = key(row, columns[0]?.id ?? "");
    if (name && !taken.has(index)) found.set(name, found.has(name) ? -1 : index);
  });
  return new Map([...found].filter(([, index]) => index >= 0));
}
