import type { VNode } from "preact";
import type { run } from "../engine/wire.gen";
import { localText } from "../i18n";

/** The pictures, files, databases and embeds of an input, and how each was read. */
export function Attached({ list }: { list: run.Attachment[] }): VNode | null {
  if (list.length === 0) return null;
  return (
    <ul class="copilot-attached">
      {list.map(({ kind, address, name, read, remark }: run.Attachment) => (
        <li key={kind + address} data-read={Boolean(read)}>
          {name} <span class="copilot-muted">{localText(remark)}</span>
        </li>
      ))}
    </ul>
  );
}
