const ROWS = 5;
/** The end of an object, or a string with the signs around it. The last string may be unfinished. */
const TOKENS = /\}|(:\s*)?"((?:[^"\\]+|\\u[\da-fA-F]{4}|\\["\\/bfnrt])*)(?:"\s*[,\]]?)?/g;

/** The last texts in unfinished JSON, an object to a row. They say more to a reader than its braces and keys. */
export function latestRows(json: string): string[] {
  const rows: string[][] = [[]];
  for (const [token, afterKey, text] of json.matchAll(TOKENS)) {
    if (token === "}") rows.push([]);
    else if (text && afterKey) rows.at(-1)?.push(text);
    else if (text && /"\s*[,\]]$/.test(token)) rows.push([text], []);
  }
  return rows
    .filter((row: string[]) => row.length > 0)
    .slice(-ROWS)
    .map((row: string[]) => JSON.parse(`"${row.join(" · ").replace(/\p{Cc}/gu, " ")}"`));
}
