export interface TypedCommand {
  name: string;
  args: string;
}

/** Splits `/skill arguments`. A Chinese keyboard gives `、` or `／` for the slash key. */
export function parseCommand(line: string): TypedCommand | undefined {
  const [, name, args = ""] = /^[/、／]([^\s/]+)(?:\s+(.*))?$/s.exec(line.replaceAll("\u200b", "").trim()) ?? [];
  return name === undefined ? undefined : { name, args };
}

/** The command for a free-form request, unless a skill has the name. */
export const ASK = "ask";

/** Guides tell users to type this into the picker, as they would into a command palette. */
const PALETTE_COMMANDS = ["copilot:runskill", "copilot:运行技能"];

export function isPaletteCommand(query: string): boolean {
  return PALETTE_COMMANDS.includes(squeeze(query));
}

/** What a query searches for. It is empty for one that lists every skill. */
export function searchWords(query: string): string {
  const words = query.trim().replace(/^[/、／]/, "");
  return isPaletteCommand(words) ? "" : words;
}

function squeeze(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/^>|\s/g, "");
}
