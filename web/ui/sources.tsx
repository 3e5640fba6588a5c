import type { VNode } from "preact";
import type { run } from "../engine/wire.gen";
import { BlockLink } from "./block-link";

/** The passages that an answer was given. Each opens its block. */
export function Sources({ list }: { list: run.Source[] }): VNode | null {
  if (list.length === 0) return null;
  return (
    <ol class="copilot-sources">
      {list.map(({ number, id, title, date }: run.Source) => (
        <li key={number} value={number}>
          <BlockLink id={id}>{title}</BlockLink> <span class="copilot-muted">{date}</span>
        </li>
      ))}
    </ol>
  );
}
