import { causeText } from "../engine/causes";
import type { Files } from "../host";
import { t } from "../i18n";
import { decodeText } from "./text";

/**
 * Reads a JSON object that carries a format version; undefined when there is no such file.
 * It rejects for one that is damaged or newer, which the caller must then leave as it is.
 */
export async function readVersioned<T extends { version: number }>(
  files: Files,
  path: string,
  version: T["version"],
  wellFormed: (stored: Partial<T>) => boolean,
): Promise<T | undefined> {
  const bytes = await files.read(path);
  if (!bytes) return undefined;
  const text = decodeText(bytes, path);
  let stored: T | null;
  try {
    stored = JSON.parse(text);
  } catch (error) {
    throw damaged(path, causeText((error as Error).message));
  }
  if (typeof stored?.version === "number" && stored.version > version) {
    throw new Error(
      t(
        `${path} was written by a newer Copilot Skills and is left as it is. Update the plugin.`,
        `${path} 由更新版本的 Copilot 技能写入，未作改动。请更新插件。`,
      ),
    );
  }
  if (stored?.version !== version || !wellFormed(stored))
    throw damaged(path, t("unexpected content", "内容不符合格式"));
  return stored;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** True when the value has each member of the example, with the same type. */
export function hasTypesOf(example: object, value: unknown): boolean {
  return isRecord(value) && Object.entries(example).every(([key, member]) => typeof value[key] === typeof member);
}

function damaged(path: string, cause: string): Error {
  return new Error(
    t(
      `${path} is damaged (${cause}) and is left as it is. Repair or delete it.`,
      `${path} 已损坏（${cause}），未作改动。请修复或删除该文件。`,
    ),
  );
}
