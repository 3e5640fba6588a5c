// What the batch dialog and History both show of a batch.
import type { VNode } from "preact";
import type { jobs } from "../engine/wire.gen";
import { t } from "../i18n";
import { BlockLink } from "../ui/block-link";
import { Diagnostics } from "../ui/diagnostics";
import "./batch-notes.css";

function statusLabels(): Record<jobs.Status, string> {
  return {
    written: t("written", "已写入"),
    empty: t("nothing to write", "没有可写的内容"),
    failed: t("failed", "失败"),
    waiting: t("not run", "未处理"),
  };
}

export function routeOf({ source, collect }: Pick<jobs.Batch, "source" | "collect">): string {
  return source && collect ? `${source} → ${collect}` : source;
}

/** Each note as a link, with its outcome. */
export function BatchNotes({ notes }: { notes: jobs.Note[] }): VNode {
  const labels = statusLabels();
  return (
    <>
      {notes.map(({ id, path, status, diagnostics }: jobs.Note) => (
        <div key={id} class="copilot-batch__note">
          <span>
            <BlockLink id={id}>{path || id}</BlockLink> <span class="copilot-muted">{labels[status]}</span>
          </span>
          <Diagnostics list={diagnostics} />
        </div>
      ))}
    </>
  );
}
