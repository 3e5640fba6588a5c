import { kernel } from "../siyuan/kernel";
import { type Block, idOf, inlineMark, newId, paragraph } from "./blocks";
import { Note } from "./note";
import { refusal } from "./refusals";

/** Creates a note under another and returns a paragraph that refers to it. */
export async function createChildNote(parentId: string, title: string, blocks: Block[]): Promise<Block> {
  const { notebook, path } = await kernel<{ notebook: string; path: string }>("filetree/getPathByID", { id: parentId });
  const id = newId();
  // It starts empty: given Markdown, the kernel would convert it past the allow-list.
  await kernel("filetree/createDoc", { notebook, path: path.replace(/\.sy$/, `/${id}.sy`), title, md: "" });
  const note = new Note(id, notebook);
  const blank = paragraph();
  blank.dataset.nodeId = (await note.lastBlockId()) ?? "";
  if (!idOf(blank)) throw refusal("unsaved");
  await note.write([{ from: [blank], to: blocks }]);
  return paragraph(inlineMark("block-ref", title, { subtype: "d", id }));
}
