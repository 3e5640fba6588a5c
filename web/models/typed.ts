import type { model } from "../engine/wire.gen";
import { t } from "../i18n";

const SMALLEST_CONTEXT = 256;
const LARGEST_CONTEXT = 100_000_000;

/** Reads `8192`, `8,192` or `8k`, also in full-width digits. Nothing typed is undefined. */
export function readTokens(typed: string): number | undefined {
  const text = typed.normalize("NFKC").replace(/[\s,]/g, "").toLowerCase();
  if (text === "") return undefined;
  // Vendors mean 128,000 by 128k, and the smaller reading never overfills a context.
  const tokens = /^\d+k?$/.test(text) ? Number(text.replace("k", "000")) : 0;
  if (tokens >= SMALLEST_CONTEXT && tokens <= LARGEST_CONTEXT) return tokens;
  throw new Error(
    t(
      "A context size is a number of tokens from 256 to 100,000,000, such as 8192 or 32k.",
      "上下文长度是 256 到 100,000,000 之间的 token 数，例如 8192 或 32k。",
    ),
  );
}

/** Writes request fields as the engine reads them, one on each line. */
export function fieldsText(fields: model.Fields = {}): string {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name} = ${JSON.stringify(value)}`)
    .join("\n");
}

/** Reads `Name: value; Other: value`. The error does not repeat the text, which may hold a key. */
export function readHeaders(typed: string): Record<string, string> {
  const pairs = typed.split(/[;；](?=\s*[\w-]+\s*[:：])/).filter((part: string) => part.trim() !== "");
  return Object.fromEntries(
    pairs.map((pair: string) => {
      const [, name, value] = /^\s*([\w-]+)\s*[:：]\s*(\S.*?)[\s;；]*$/.exec(pair) ?? [];
      if (name && value) return [name, value];
      throw new Error(t("Write extra headers as Name: value; Other: value.", "额外请求头请写成“名称: 值; 名称: 值”。"));
    }),
  );
}
