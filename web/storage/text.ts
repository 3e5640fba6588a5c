import { t } from "../i18n";

/** The one way that bytes become text. A byte-order mark is dropped; anything but UTF-8 throws, naming the file. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(
      t(`${file} is not UTF-8 text. Save it again as UTF-8.`, `${file} 不是 UTF-8 文本，请以 UTF-8 编码重新保存。`),
    );
  }
}

/** A file as the engine takes it. One that is not text gets content that the engine, too, refuses as such. */
export function forEngine(bytes: Uint8Array): string {
  try {
    return decodeText(bytes, "");
  } catch {
    return "\0";
  }
}
