/** A piece ends at the first blank line past the short length, or else at the first line's end past the long one. */
const SHORT_PIECE = 400;
const LONG_PIECE = 3000;
const LONG_LINE = 1000;

/**
 * Cuts Markdown into pieces that can be drawn one by one. A piece never changes as more text is added,
 * so a stream redraws only its last. A code fence that is cut is closed and opened again.
 */
export function pieces(markdown: string): string[] {
  const done: string[] = [];
  let piece = "";
  let fence: { marker: string; opener: string } | undefined;
  for (const [line] of markdown.matchAll(new RegExp(`[^\\n]{1,${LONG_LINE}}\\n?|\\n`, "gu"))) {
    if (piece.length > LONG_PIECE || (piece.length > SHORT_PIECE && !fence && piece.endsWith("\n\n"))) {
      done.push(fence ? `${piece.trimEnd()}\n${fence.marker}\n` : piece);
      piece = fence?.opener ?? "";
    }
    piece += line;
    const marker = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    if (marker && !fence) fence = { marker, opener: line };
    else if (fence && marker?.startsWith(fence.marker) && line.trim() === marker) fence = undefined;
  }
  return piece ? [...done, piece] : done;
}
