import type { IProtyle } from "siyuan";
import { t } from "../../web/i18n";
import { type Block, blockIn, childrenOf, idOf } from "../editor/blocks";
import { type ChildBlock, kernel } from "../siyuan/kernel";
import { type Editors, open, uncover } from "./show";

/** Adds an answer at the end of a note, and leaves it in sight with the caret after it, where Ctrl+Z reaches it. */
export async function addToNote(markdown: string, note: string | undefined, editors: Editors): Promise<void> {
  const gone = new Error(
    t("The run's note cannot be opened. Copy the answer instead.", "无法打开这次运行所在的笔记，请改为复制结果。"),
  );
  if (!note || !(await kernel<boolean>("block/checkBlockExist", { id: note }))) throw gone;
  await uncover();
  const [protyle, last] = (await open(await endOf(note), editors)) ?? [];
  const origin = protyle && editors.capture(protyle, { at: last });
  if (!protyle || !origin) throw gone;
  const earlier = new Set(blocksOf(protyle).map(idOf));
  await origin.place({ markdown, mode: "append", title: "" });

  const { end } = origin;
  const isShown = end && blockIn(protyle, end);
  if (end && !isShown) await open(end, editors);
  origin.focus();
  const first = isShown && blocksOf(protyle).find((block: Block) => !earlier.has(idOf(block)));
  if (first) scrollTo(protyle, first);
}

/** A long note loads in parts, so it is opened at its last block. SiYuan would zoom in on one that a fold hides. */
async function endOf(note: string): Promise<string> {
  const [last] = await kernel<ChildBlock[]>("block/getTailChildBlocks", { id: note, n: 1 });
  const isHidden = !last || (await kernel<{ isFolded: boolean }>("block/checkBlockFold", { id: last.id })).isFolded;
  return isHidden ? note : last.id;
}

function blocksOf({ wysiwyg }: IProtyle): Block[] {
  return wysiwyg ? childrenOf(wysiwyg.element) : [];
}

/** High enough to stay above a phone's keyboard. */
function scrollTo({ contentElement: frame }: IProtyle, block: Block): void {
  if (!frame) return;
  frame.scrollTop += block.getBoundingClientRect().top - frame.getBoundingClientRect().top - frame.clientHeight / 4;
}
