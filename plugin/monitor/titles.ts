import { eachOf } from "../../web/storage/each";
import { kernel } from "../siyuan/kernel";

const ID = /^\d{14}-[a-z\d]{7}$/;

/** The titles of those notes that are in an open notebook. */
export async function titles(notes: string[]): Promise<Map<string, string>> {
  const ids = notes.filter((id: string) => ID.test(id));
  if (ids.length === 0) return new Map();
  const stmt = `SELECT id, content FROM blocks WHERE id IN ('${ids.join("','")}') LIMIT ${ids.length}`;
  // A read-only workspace refuses every query.
  const rows = await kernel<{ id: string; content: string }[] | null>("query/sql", { stmt }).catch(() => null);
  const found = new Map(rows?.map(({ id, content }) => [id, content]));
  const missing = ids.filter((id: string) => !found.has(id));
  if (missing.length === 0) return found;
  // The index is some seconds behind a new note.
  const exists = await kernel<Record<string, boolean>>("block/checkBlocksExist", { ids: missing });
  await eachOf(missing, async (id: string) => {
    if (exists[id]) found.set(id, (await kernel<string>("filetree/getHPathByID", { id })).replace(/.*\//, ""));
  });
  return found;
}
