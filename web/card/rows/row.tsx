import type { VNode } from "preact";
import type { database, diag } from "../../engine/wire.gen";
import { localText, t } from "../../i18n";
import { switched } from "../../runs/row-edits";
import { type Fate, fateOf, writes } from "../../runs/rows";
import { BlockLink } from "../../ui/block-link";
import { keepFocus } from "../../ui/button";
import { Cell, type CellProps } from "./cell";

export function fateLabels(): Record<Fate, string> {
  return {
    new: t("new", "新增"),
    changed: t("changed", "修改"),
    unchanged: t("unchanged", "不变"),
    skipped: t("left out", "跳过"),
  };
}

interface RowProps extends Omit<CellProps, "column"> {
  columns: database.Column[];
  onFocus(): void;
}

/** A row's cells, and under them where it comes from and what there is to say about it. */
export function Row({ columns, onFocus, ...shared }: RowProps): VNode {
  const { row, tabIndex, onChange } = shared;
  const { source, remarks = [], other } = row;
  const fate = fateOf(row);
  const titleOf = ({ cells }: database.ProposedRow): string => cells[columns[0]?.id ?? ""]?.now ?? "";
  return (
    <tbody data-fate={fate} onFocusIn={onFocus}>
      <tr>
        <td class="copilot-rows__fate">
          {/* biome-ignore lint/a11y/noLabelWithoutControl: a row with nothing to write has no tick */}
          <label>
            {onChange && writes(row) && (
              <input
                type="checkbox"
                aria-label={titleOf(row)}
                checked={!row.skip}
                tabIndex={tabIndex}
                onChange={() => onChange({ ...row, skip: !row.skip })}
              />
            )}
            <span class="copilot-tag">{fateLabels()[fate]}</span>
          </label>
        </td>
        {columns.map((column: database.Column) => (
          <Cell key={column.id} column={column} {...shared} />
        ))}
      </tr>
      {(source?.text || remarks.length > 0 || other) && (
        <tr class="copilot-rows__notes">
          <td />
          <td colSpan={columns.length}>
            {source?.text && (
              <p class="copilot-rows__source">
                <BlockLink id={source.block} title={source.text} tabIndex={tabIndex}>
                  “{source.text}”
                </BlockLink>
              </p>
            )}
            {remarks.map((remark: diag.Text, index: number) => (
              <p key={index} class="copilot-rows__remark">
                {localText(remark)}
              </p>
            ))}
            {other && onChange && (
              <button
                type="button"
                class="copilot-link"
                tabIndex={tabIndex}
                onMouseDown={keepFocus}
                onClick={() => onChange(switched(row))}
              >
                {other.status === "new"
                  ? t("Add as a new row instead", "改为新增一行")
                  : t(`Update “${titleOf(other)}” instead`, `改为更新“${titleOf(other)}”`)}
              </button>
            )}
          </td>
        </tr>
      )}
    </tbody>
  );
}
