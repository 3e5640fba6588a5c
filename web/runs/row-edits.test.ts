import { expect, test } from "vitest";
import { heldRow, newRow } from "../tests/proposals";
import { corrected, overruled, switched } from "./row-edits";
import { fateOf } from "./rows";

test("a correction makes an unchanged row a changed one, and taking it back unmakes it", () => {
  const row = { ...heldRow("Paint", { was: "To do", now: "To do" }), skip: true };
  const changed = corrected(row, "state", "Done");
  expect(changed).toMatchObject({ status: "changed", skip: false, cells: { state: { was: "To do", now: "Done" } } });
  expect(fateOf(corrected(changed, "state", "To do"))).toBe("unchanged");
});

test("a row that the user left out stays out when it is corrected", () => {
  for (const row of [newRow("Paint"), heldRow("Paint", { was: "To do", now: "Done" })]) {
    expect(fateOf(corrected({ ...row, skip: true }, "task", "Paint it"))).toBe("skipped");
  }
});

test("the user's own value goes only by its own tick, or by a correction of that cell", () => {
  const row = heldRow("Paint", { was: "Blocked", now: "Done", skip: true });
  expect(corrected(row, "task", "Paint it").cells.state.skip).toBe(true);
  expect(fateOf(overruled(row, "state", true))).toBe("changed");
  expect(fateOf(overruled(overruled(row, "state", true), "state", false))).toBe("unchanged");
  expect(corrected(row, "state", "To do").cells.state).toEqual({ was: "Blocked", now: "To do", skip: false });
});

test("switching to the other reading and back keeps the corrections", () => {
  const row = { ...corrected(newRow("Paint it"), "state", "Done"), other: heldRow("Paint", { now: "Done" }) };
  expect(switched(row)).toMatchObject({ id: "Paint", status: "changed" });
  expect(switched(switched(row))).toMatchObject({ id: "Paint it", status: "new", cells: { state: { now: "Done" } } });
});

test("a correction shows a tag as it will be written", () => {
  const row = heldRow("Paint", { was: "<b>mine", now: "Done" });
  const shown = (given: string): string | undefined => corrected(row, "state", given, ["<i>"]).cells.state?.now;
  expect(["<b>1<2</b>", "<b>mine", "<i>\n<u>"].map(shown)).toEqual(["＜b>1<2＜/b>", "<b>mine", "<i>\n＜u>"]);
});
