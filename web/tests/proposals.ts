import type { database } from "../engine/wire.gen";

export const columns: database.Column[] = [
  { id: "task", name: "Task", kind: "title" },
  { id: "state", name: "Status", kind: "select", options: ["To do", "Done"] },
];

export const newRow = (task: string): database.ProposedRow => ({
  id: task,
  status: "new",
  cells: { task: { now: task } },
});

/** A row that the table has, with this cell for its status. */
export const heldRow = (task: string, state: database.Cell): database.ProposedRow => ({
  id: task,
  status: state.was === state.now || state.skip ? "unchanged" : "changed",
  cells: { task: { was: task, now: task }, state },
});

export const proposal = (...rows: database.ProposedRow[]): database.Proposal => ({
  database: { id: "db", name: "Tasks", block: "block" },
  columns,
  rows,
});
