import type { skill } from "../engine/wire.gen";
import { ASK, isPaletteCommand, parseCommand } from "./command";
import { naming, searchSkills } from "./search";

export interface Choice {
  skill: skill.Summary;
  args?: string;
  values?: Record<string, string>;
  /** To open it in the Studio, not to run it. */
  edit?: boolean;
}

/** A row of the picker: a skill, or else words for the model to choose a skill by. */
export type Option = Choice | string;

interface Skills {
  offered: skill.Summary[];
  doer: skill.Summary | undefined;
  find(command: string): skill.Summary | undefined;
}

/** Enter takes the first. That is the words as an instruction, unless they name a skill. */
export function optionsFor(library: Skills, query: string, recent: string[]): Option[] {
  const command = parseCommand(query);
  const typed = command ?? (/^\S+\s+(--|——)/.test(query) ? parseCommand(`/${query}`) : undefined);
  const skill = typed?.args ? library.find(typed.name) : undefined;
  if (skill) return [{ skill, args: typed?.args }];
  if (command?.name === ASK && command.args) return [command.args];
  const found = searchSkills(library.offered, query, recent).map((skill: skill.Summary) => ({ skill }));
  const words = requestIn(query);
  if (!words) return found;
  const { doer } = library;
  const told = doer ? [{ skill: doer, args: words }] : [];
  const named = found.filter(({ skill }: Choice) => naming(skill, words) > 0);
  return [...named, ...told, ...found.slice(named.length).filter(({ skill }: Choice) => skill !== doer), words];
}

/** Anything but a skill's command may be a free-form request. */
function requestIn(query: string): string {
  return parseCommand(query) || isPaletteCommand(query) || /^\s*[/、／]\s*$/.test(query) ? "" : query.trim();
}
