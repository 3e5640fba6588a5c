import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { database } from "../engine/wire.gen";
import type { Host, Placement } from "../host";
import { t } from "../i18n";
import { tally } from "../runs/rows";
import { BlockLink } from "../ui/block-link";

/** What accepting an answer would save beside its text and its rows. */
export function AlsoSaved({ remember = {}, cards, tags }: Pick<Placement, "remember" | "cards" | "tags">): VNode {
  const lines = [
    ...Object.entries(remember).map(([name, value]) =>
      t(`Also sets the note's attribute ${name} to: ${value}`, `同时把笔记属性 ${name} 设为：${value}`),
    ),
    cards && t("Also puts the cards in the review queue.", "同时把闪卡加入复习队列。"),
    tags?.[0] && t(`Adds these tags to the note: ${tags.join(", ")}`, `为笔记添加标签：${tags.join("、")}`),
  ];
  return (
    <>
      {lines.filter(Boolean).map((line) => (
        <p key={line} class="copilot-muted copilot-prose">
          {line}
        </p>
      ))}
    </>
  );
}

/** What a placement saved beside its text, and where. */
export function Saved({ placement, host }: { placement: Placement; host: Host }): VNode {
  const { markdown, rows, cards, tags } = placement;
  const count = useMemo(() => (cards ? outermostItems(host.draw(markdown)) : 0), [placement]);
  return (
    <>
      {rows && <SavedRows rows={rows} />}
      {count > 0 && (
        <li>
          {t(`${count} ${count === 1 ? "card is" : "cards are"} in the review queue`, `${count} 张闪卡已加入复习队列`)}
        </li>
      )}
      {tags?.[0] && <li>{t(`Tags added: ${tags.join(", ")}`, `已添加标签：${tags.join("、")}`)}</li>}
    </>
  );
}

function SavedRows({ rows }: { rows: database.Proposal }): VNode | null {
  const { new: added, changed } = tally(rows);
  const counted = (count: number): string => `${count} ${count === 1 ? "row" : "rows"}`;
  const done = [
    added && t(`${counted(added)} added`, `新增 ${added} 行`),
    changed && t(`${added ? changed : counted(changed)} changed`, `修改 ${changed} 行`),
  ].filter(Boolean);
  if (done.length === 0) return null;
  return (
    <li>
      {t(`${done.join(", ")} in `, "已在 ")}
      <BlockLink id={rows.database.block}>{databaseName(rows)}</BlockLink>
      {t("", ` 中${done.join("，")}`)}
    </li>
  );
}

export function databaseName({ database }: database.Proposal): string {
  return database.name || t("Untitled database", "未命名数据库");
}

function outermostItems(drawn: Node): number {
  return (drawn as ParentNode).querySelectorAll("li:not(li li)").length;
}
