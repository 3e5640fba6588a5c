import type { ComponentChildren, VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { database } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { differs, type Fate, isIdle, tally, writes } from "../../runs/rows";
import { BlockLink } from "../../ui/block-link";
import { Button } from "../../ui/button";
import { CopyButton } from "../actions";
import { databaseName } from "../saved";
import { moveFocus } from "./keys";
import { fateLabels, Row } from "./row";
import { markdownTable } from "./values";
import "./rows.css";

/** Only this many rows are drawn, so a long table answers as fast as a short one. */
const PAGE = 50;
/** More unchanged rows than this are folded away. */
const FEW_UNCHANGED = 3;

interface TableProps {
  /** Another proposal, unlike a correction of this one, needs a table of its own. */
  proposal: database.Proposal;
  /** Absent where the rows can only be read. */
  onChange?(proposal: database.Proposal): void;
  /** Buttons to put under the table. */
  children?: ComponentChildren;
}

/** All that saving rows would do to a database. */
export function RowsTable({ proposal, onChange, children }: TableProps): VNode {
  // These follow the rows as they were proposed, so that none moves when it is corrected.
  const [{ notable, quiet, columns }] = useState(() => layoutOf(proposal));
  const [unfolded, setUnfolded] = useState(quiet.length <= FEW_UNCHANGED);
  const [first, setFirst] = useState(0);
  const order = unfolded ? [...notable, ...quiet] : notable;
  const page = order.slice(first, first + PAGE);
  // Tab goes through one row and then leaves the table.
  const [focused, setFocused] = useState(-1);
  const current = page.includes(focused) ? focused : page[0];
  const latest = useRef(proposal);
  latest.current = proposal;
  const { rows = [] } = proposal;
  const change = (index: number, row: database.ProposedRow): void =>
    onChange?.({ ...latest.current, rows: latest.current.rows?.map((old, at: number) => (at === index ? row : old)) });
  const unfold = (): void => {
    setUnfolded(true);
    setFirst(notable.length - (notable.length % PAGE));
  };
  return (
    <div class="copilot-rows">
      <Heading proposal={proposal} />
      {onChange && isIdle(proposal) && <p>{idleLabel(proposal)}</p>}
      {order.length > 0 && (
        <div key={first} class="copilot-rows__scroller">
          <table aria-label={databaseName(proposal)} onKeyDown={onChange && moveFocus}>
            <Head proposal={proposal} onChange={onChange} />
            {page.map((index: number) => (
              <SteadyRow
                key={index}
                columns={columns}
                row={rows[index] as database.ProposedRow}
                tabIndex={!onChange || index === current ? 0 : -1}
                onChange={onChange && ((row: database.ProposedRow) => change(index, row))}
                onFocus={() => setFocused(index)}
              />
            ))}
          </table>
        </div>
      )}
      <div class="copilot-rows__foot">
        {order.length > PAGE && <Pager first={first} total={order.length} onTurn={setFirst} />}
        {!unfolded && (
          <Button onClick={unfold}>
            {t(`Show ${quiet.length} unchanged rows`, `显示 ${quiet.length} 个不变的行`)}
          </Button>
        )}
        <span class="copilot-muted copilot-keys">
          {onChange && order.length > 0 && (
            <span class="copilot-rows__hints">
              <span class="copilot-rows__by-mouse">{t("Click a cell to correct it", "点击单元格即可修改")}</span>
              <span class="copilot-rows__by-keys">
                <kbd>↑↓←→</kbd> {t("to move", "移动")} <kbd>{t("Space", "空格")}</kbd>{" "}
                {t("to tick or correct", "勾选或修改")}
              </span>
            </span>
          )}
        </span>
        {children}
        {rows.length > 0 && <CopyButton text={() => markdownTable(proposal)} label={t("Copy the table", "复制表格")} />}
      </div>
    </div>
  );
}

/** It goes round: a button that was disabled would lose the keyboard, and the next Enter would save. */
function Pager({ first, total, onTurn }: { first: number; total: number; onTurn(first: number): void }): VNode {
  const last = Math.min(first + PAGE, total);
  return (
    <>
      <Button onClick={() => onTurn(Math.floor(((first || total) - 1) / PAGE) * PAGE)}>
        {t("Previous", "上一页")}
      </Button>
      <span class="copilot-muted">
        {t(`${first + 1}–${last} of ${total}`, `第 ${first + 1}–${last} 行，共 ${total} 行`)}
      </span>
      <Button onClick={() => onTurn(last % total)}>{t("Next", "下一页")}</Button>
    </>
  );
}

/** A key in one cell does not draw the other rows again. */
function SteadyRow(props: Parameters<typeof Row>[0]): VNode {
  return useMemo(() => <Row {...props} />, [props.row, props.tabIndex]);
}

/** The rows by their index: those to look at, with the writes first, and those with nothing to say. A column offers every row's options. */
function layoutOf({ columns, rows = [] }: database.Proposal) {
  const [writing, remarked, quiet]: [number[], number[], number[]] = [[], [], []];
  rows.forEach((row: database.ProposedRow, index: number) => {
    const hasNews = row.remarks?.length || Object.values(row.cells).some(differs);
    (writes(row) ? writing : hasNews ? remarked : quiet).push(index);
  });
  const withProposed = (column: database.Column): database.Column => {
    if (column.kind !== "select") return column;
    const proposed = rows.flatMap(({ cells }: database.ProposedRow) => cells[column.id]?.now || []);
    return { ...column, options: [...new Set([...(column.options ?? []), ...proposed])] };
  };
  return { notable: [...writing, ...remarked], quiet, columns: columns.map(withProposed) };
}

function Heading({ proposal }: { proposal: database.Proposal }): VNode {
  const { id, block, path } = proposal.database;
  const counts = tally(proposal);
  const where = proposal.new ? t("will be created here", "将在此处新建") : path;
  return (
    <div class="copilot-rows__heading">
      <b>
        <BlockLink id={proposal.new ? undefined : block}>{databaseName(proposal)}</BlockLink>
      </b>
      <span class="copilot-muted">
        {id ? where : t("shown as a table, and saved in no database", "仅以表格显示，不会存入数据库")}
      </span>
      <span class="copilot-rows__counts">
        {(Object.entries(fateLabels()) as [Fate, string][]).map(
          ([fate, label]) =>
            counts[fate] > 0 && (
              <span key={fate} class="copilot-tag" data-fate={fate}>
                {t(`${counts[fate]} ${label}`, `${label} ${counts[fate]}`)}
              </span>
            ),
        )}
      </span>
    </div>
  );
}

function idleLabel(proposal: database.Proposal): string {
  const { unchanged, skipped } = tally(proposal);
  if (skipped > 0) return t("No row is ticked, so nothing changes.", "没有勾选任何行，因此不会有改动。");
  if (unchanged > 0) return t("Nothing changes in the database.", "数据库没有需要改动的内容。");
  return t("There are no rows to save.", "没有可保存的行。");
}

function Head({ proposal, onChange }: Omit<TableProps, "children">): VNode {
  const counts = tally(proposal);
  const ticked = counts.new + counts.changed;
  const tickAll = (): void =>
    onChange?.({ ...proposal, rows: proposal.rows?.map((row) => ({ ...row, skip: counts.skipped === 0 })) });
  return (
    <thead>
      <tr>
        <th class="copilot-rows__fate">
          {onChange && ticked + counts.skipped > 0 && (
            <label>
              <input
                type="checkbox"
                checked={counts.skipped === 0}
                indeterminate={ticked > 0 && counts.skipped > 0}
                onChange={tickAll}
              />
              {t("All", "全选")}
            </label>
          )}
        </th>
        {proposal.columns.map(({ id, name, new: added }: database.Column) => (
          <th key={id} scope="col" data-new={added && !proposal.new}>
            {name}
            {added && !proposal.new && proposal.database.id && (
              <span class="copilot-tag">{t("new column", "新列")}</span>
            )}
          </th>
        ))}
      </tr>
    </thead>
  );
}
