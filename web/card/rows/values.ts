import type { database } from "../../engine/wire.gen";

/** A cell's entries as people read them: a list has one on each line, and a link goes by its label. */
export function entriesOf(kind: database.Kind, value = ""): string[] {
  if (value === "") return [];
  if (kind === "checkbox") return ["✓"];
  if (kind === "links") return value.split("\n").map((line: string) => line.slice(line.indexOf(" ") + 1));
  return kind === "multi-select" ? value.split("\n") : [value];
}

/** The ticked rows as a Markdown table, in which every cell is plain text. */
export function markdownTable({ columns, rows = [] }: database.Proposal): string {
  const plain = (text: string): string => text.replace(/[\\`*_~=^$#&|<>[\]({]/g, "\\$&").replace(/\s*\n\s*/g, " ");
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |\n`;
  const textsOf = ({ cells }: database.ProposedRow): string[] =>
    columns.map(({ id, kind }: database.Column) => {
      const { was, now, skip } = cells[id] ?? {};
      return plain(entriesOf(kind, skip ? was : now).join(", "));
    });
  const ticked = rows.filter(({ skip }: database.ProposedRow) => !skip);
  const head = [columns.map(({ name }: database.Column) => plain(name)), columns.map(() => "---")];
  return [...head, ...ticked.map(textsOf)].map(line).join("");
}
