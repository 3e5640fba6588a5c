// SiYuan draws a note's tags anew after a call that sets them, but not after a transaction or its undo.
import { getAllEditor, type IOperation, type IWebSocketData, type Plugin } from "siyuan";
import { kernel } from "../siyuan/kernel";
import { titleAreaOf } from "./internals";

interface Announced {
  doOperations?: IOperation[];
  undoOperations?: IOperation[];
}

export function followTags({ eventBus }: Plugin): void {
  eventBus.on("ws-main", ({ detail }: CustomEvent<IWebSocketData | undefined>) => {
    if (detail?.cmd !== "transactions") return;
    for (const { doOperations, undoOperations } of detail.data as Announced[]) {
      const [id, set] = tagsIn(doOperations) ?? [];
      if (id && set) follow(id, set, tagsIn(undoOperations)?.[1]);
    }
  });
}

function follow(id: string, set: string[], expected: string[] | undefined): void {
  const areas = getAllEditor().flatMap(({ protyle }) => (protyle.block.rootID === id && titleAreaOf(protyle)) || []);
  // An undo sets the tags of its time, and so would drop those that the user has added since, which is no undo step.
  const added = split(areas[0]?.ial.tags).filter((tag: string) => expected && ![...expected, ...set].includes(tag));
  const tags = [...set, ...added].join();
  for (const area of areas) area.render({ ...area.ial, tags }, id);
  if (added.length > 0) void kernel("attr/setBlockAttrs", { id, attrs: { tags } });
}

function tagsIn(operations: IOperation[] | undefined): [string | undefined, string[]] | undefined {
  for (const { action, id, data } of operations ?? []) {
    const tags: string | undefined = action === "setAttrs" ? JSON.parse(data).tags : undefined;
    if (tags !== undefined) return [id, split(tags)];
  }
  return undefined;
}

function split(tags = ""): string[] {
  return tags.split(",").filter(Boolean);
}
