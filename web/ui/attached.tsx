import type { VNode } from "preact";
import type { run } from "../engine/wire.gen";
import { localText, t } from "../i18n";

const MOST_UNFOLDED = 3;

/** The pictures, files, databases, embeds and notes of an input: how each was read, or why it was not. */
export function Attached({ list }: { list: run.Attachment[] }): VNode | null {
  if (list.length === 0) return null;
  const read = list.filter((one: run.Attachment) => one.read);
  const unread = list.filter((one: run.Attachment) => !one.read);
  return (
    <div class="copilot-attached copilot-muted">
      <Group label={t("Read", "已读取")} list={read} />
      <Group label={t("Not read", "未读取")} list={unread} />
    </div>
  );
}

function Group({ label, list }: { label: string; list: run.Attachment[] }): VNode | null {
  if (!list[0]) return null;
  const folds = list.length > MOST_UNFOLDED;
  const rows = list.map((one: run.Attachment) => (
    <li key={one.kind + one.address} data-read={Boolean(one.read)}>
      {!folds && <b>{label}</b>} {nameOf(one)} · {localText(one.remark)}
    </li>
  ));
  const look = list[0].read ? undefined : "copilot-diagnostic--warning";
  if (!folds) return <ul class={look}>{rows}</ul>;
  return (
    <details class={look}>
      <summary>
        <b>{`${label} (${list.length})`}</b> {list.slice(0, 10).map(nameOf).join(t(", ", "、"))}
      </summary>
      <ul>{rows}</ul>
    </details>
  );
}

function nameOf({ kind, name }: run.Attachment): string {
  const kinds: Partial<Record<run.AttachmentKind, string>> = {
    database: t("Database", "数据库"),
    embed: t("Embed", "嵌入块"),
    note: t("Note", "笔记"),
  };
  return `${kinds[kind] ?? ""} ${name}`.trim();
}
