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
