import type { VNode } from "preact";
import type { run } from "../engine/wire.gen";
import { t } from "../i18n";
import { BlockLink } from "./block-link";

/** The passages that an answer was given: those that it cites, and the others folded. Each opens its block. */
export function Sources({ list }: { list: run.Source[] }): VNode | null {
  if (list.length === 0) return null;
  const cited = list.filter((source: run.Source) => source.cited);
  const others = list.filter((source: run.Source) => !source.cited);
  return (
    <div class="copilot-sources">
      <List sources={cited} newest={newestOf(cited)} />
      {others.length > 0 && (
        <details class="copilot-fold" open={cited.length === 0}>
          <summary>{t(`Read but not cited (${others.length})`, `已读但未引用（${others.length}）`)}</summary>
          <List sources={others} />
        </details>
      )}
    </div>
  );
}

/** The latest date of what people wrote, if there is an earlier one to tell it from. */
function newestOf(sources: run.Source[]): string | undefined {
  const dates = [...new Set(sources.flatMap(({ own, date }: run.Source) => (own || !date ? [] : date)))].sort();
  return dates.length > 1 ? dates.pop() : undefined;
}

function List({ sources, newest }: { sources: run.Source[]; newest?: string }): VNode {
  return (
    <ul>
      {sources.map(({ number, id, title, date, excerpt, own }: run.Source) => (
        <li key={number} data-source={number}>
          <BlockLink id={id}>{`[${number}] ${title}`}</BlockLink>{" "}
          {date && !title.includes(date) && <span class="copilot-muted">{date} </span>}
          {(own || date === newest) && (
            <span class="copilot-tag">{own ? t("Written by a skill", "技能生成") : t("Newest", "最新")}</span>
          )}
          <div class="copilot-muted">{excerpt}</div>
        </li>
      ))}
    </ul>
  );
}
