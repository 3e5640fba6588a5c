import { t } from "../i18n";

const UTF16_MARKS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

/** The one way that bytes become text, by the engine's rule: UTF-8, or UTF-16 after its byte-order mark. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const encoding = UTF16_MARKS[bytes.subarray(0, 2).join()] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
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
