import { expect, test } from "vitest";
import { heldRow, newRow, proposal } from "../tests/proposals";
import { carryOver } from "./corrections";
import { corrected, overruled, switched } from "./row-edits";
import { fateOf } from "./rows";

let ids = 0;
const said = (task: string, text: string) => ({ ...newRow(task), id: `row${ids++}`, source: { text } });

test("a correction and a cleared tick follow their row through other words, ids and order", () => {
  const [paint, lock] = [said("Paint", "Paint the wall."), said("Lock", "Change the lock.")];
  const left = proposal(corrected(paint, "state", "Done"), { ...lock, skip: true });
  const next = proposal(said("Map", "Draw it."), said("Lock", "A new lock."), said("Paint it", "Paint the wall."));
  next.columns = next.columns.map((column) => (column.id === "state" ? { ...column, id: "other" } : column));
  const { rows, unplaced } = carryOver({ proposed: proposal(paint, lock), left }, next);
  expect(rows.rows.map((row) => [fateOf(row), row.cells.other?.now])).toEqual([
    ["new", undefined],
    ["skipped", undefined],
    ["new", "Done"],
  ]);
  expect(unplaced).toEqual([]);
});

test("a typed value goes to no row that only may be its own, and is given back", () => {
  const paint = said("Paint", "Paint and sweep.");
  const next = proposal(said("Colour", "Paint and sweep."), said("Sweep", "Paint and sweep."));
  const left = proposal(corrected(paint, "task", "Paint it red"));
  expect(carryOver({ proposed: proposal(paint), left }, next)).toEqual({ rows: next, unplaced: ["Paint it red"] });
});

test("the user's own value is given up only for the value that they took", () => {
  const offering = (now: string) => heldRow("Paint", { was: "Blocked", now, skip: true });
  const done = offering("Done");
  const corrections = { proposed: proposal(done), left: proposal(overruled(done, "state", true)) };
  const fates = ["Done", "To do"].map((now) => fateOf(carryOver(corrections, proposal(offering(now))).rows.rows[0]));
  expect(fates).toEqual(["changed", "unchanged"]);
});

test("an item that the user made a new row stays one", () => {
  const answer = () => ({ ...heldRow("Paint", { now: "To do" }), other: said("Paint it", "Paint it.") });
  const first = answer();
  const left = proposal(corrected(switched(first), "state", "Done"));
  const [row] = carryOver({ proposed: proposal(first), left }, proposal(answer())).rows.rows;
  expect(row).toMatchObject({ status: "new", cells: { task: { now: "Paint it" }, state: { now: "Done" } } });
});
