import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { database } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { isPlainKey, isTyping } from "../../keys";
import { corrected, overruled } from "../../runs/row-edits";
import { differs } from "../../runs/rows";
import { Field, Options } from "./editors";
import { entriesOf } from "./values";

export interface CellProps {
  column: database.Column;
  row: database.ProposedRow;
  tabIndex: number;
  /** Absent where the table can only be read. */
  onChange?(row: database.ProposedRow): void;
}

export function Cell({ column, row, tabIndex, onChange }: CellProps): VNode {
  const cell = row.cells[column.id] ?? {};
  const shown = cell.skip ? cell.was : cell.now;
  const value = <Value column={column} was={row.status === "new" ? shown : cell.was} now={shown} />;
  return (
    <td data-kind={column.kind} data-column={column.name}>
      {onChange && column.kind !== "computed" ? (
        <Correctable column={column} row={row} tabIndex={tabIndex} onChange={onChange} shown={shown ?? ""}>
          {value}
        </Correctable>
      ) : (
        <div class="copilot-rows__cell">{value}</div>
      )}
      {cell.skip !== undefined && differs(cell) && (
        <label class="copilot-rows__own">
          <input
            type="checkbox"
            checked={!cell.skip}
            disabled={!onChange}
            tabIndex={tabIndex}
            onChange={({ currentTarget }) => onChange?.(overruled(row, column.id, currentTarget.checked))}
          />
          <span>
            {offerLabel(entriesOf(column.kind, cell.now).join(", "))}
            <small>
              {cell.skip ? t("Your value is kept", "已保留你填的值") : t("Your value goes", "将覆盖你填的值")}
            </small>
          </span>
        </label>
      )}
    </td>
  );
}

function offerLabel(proposed: string): string {
  if (!proposed) return t("Clear it", "清空");
  return t(`Use “${proposed}”`, `改为“${proposed}”`);
}

/** What goes is struck out, and what comes is marked. */
function Value({ column, was, now }: { column: database.Column; was?: string; now?: string }): VNode {
  const [before, after] = [entriesOf(column.kind, was), entriesOf(column.kind, now)];
  const gone = before.filter((entry: string) => !after.includes(entry));
  return (
    <span class="copilot-rows__value" title={column.kind === "links" ? after.join("\n") : undefined}>
      {gone.map((entry: string, index: number) => (
        <del key={index}>{entry}</del>
      ))}
      {after.map((entry: string, index: number) =>
        before.includes(entry) ? <span key={index}>{entry}</span> : <ins key={index}>{entry}</ins>,
      )}
    </span>
  );
}

/** A value, with the control of its kind lying unseen over it. */
function Correctable({
  column,
  row,
  tabIndex,
  onChange,
  shown,
  children,
}: Required<CellProps> & { shown: string; children: VNode }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  /** While a field is open, the row that Esc goes back to. */
  const [before, setBefore] = useState<database.ProposedRow>();
  const { id, kind, name } = column;
  const set = (value: string): void => onChange(corrected(row, id, value, column.options));
  const edit = (): void => setBefore(row);
  const leave = (keep: boolean): void => {
    if (!keep && before) onChange(before);
    holder.current?.querySelector<HTMLElement>(".copilot-rows__control")?.focus();
  };
  const keydown = (event: KeyboardEvent): void => {
    if (!isPlainKey(event, "F2") && (!isTyping(event) || ["Enter", " "].includes(event.key))) return;
    // The field opens in time to take this key.
    event.stopPropagation();
    edit();
  };
  const common = { class: "copilot-rows__control", tabIndex: before ? -1 : tabIndex };
  return (
    <div ref={holder} class="copilot-rows__cell">
      {children}
      {kind === "select" || kind === "multi-select" ? (
        <Options {...common} column={column} value={shown} onChange={set} onOther={edit} />
      ) : kind === "checkbox" ? (
        <input
          type="checkbox"
          {...common}
          aria-label={name}
          checked={shown !== ""}
          onChange={() => set(shown ? "" : "true")}
        />
      ) : (
        <button type="button" {...common} aria-label={`${name}: ${shown}`} onClick={edit} onKeyDown={keydown} />
      )}
      {before && (
        <Field column={column} value={shown} onChange={set} onLeave={leave} onBlur={() => setBefore(undefined)} />
      )}
    </div>
  );
}
