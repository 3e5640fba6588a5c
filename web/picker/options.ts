import type { skill } from "../engine/wire.gen";
import { ASK, isPaletteCommand, parseCommand } from "../library/command";
import { instructedSkill } from "../library/instructions";
import type { Library } from "../library/library";

export interface Choice {
  skill: skill.Summary;
  args?: string;
  values?: Record<string, string>;
  /** To open it in the Studio, not to run it. */
  edit?: boolean;
}

/** A row of the picker: a skill, or else words for the model to choose a skill by. */
export type Option = Choice | string;

/** Enter takes the first. That is the words as an instruction, unless they name a skill. */
export function optionsFor(library: Library, query: string, recent: string[]): Option[] {
  const command = parseCommand(query);
  const typed = command ?? (/^\S+\s+(--|——)/.test(query) ? parseCommand(`/${query}`) : undefined);
  const skill = typed?.args ? library.find(typed.name) : undefined;
  if (skill) return [{ skill, args: typed?.args }];
  if (command?.name === ASK && command.args) return [command.args];
  const found = library.search(library.offered, query, recent).map((skill: skill.Summary) => ({ skill }));
  const words = requestIn(query);
  if (!words) return found;
  const doer = instructedSkill(library);
  const told = doer ? [{ skill: doer, args: words }] : [];
  const named = found.filter(({ skill }: Choice) => library.naming(skill, words) > 0);
  return [...named, ...told, ...found.slice(named.length).filter(({ skill }: Choice) => skill !== doer), words];
}

/** Anything but a skill's command may be a free-form request. */
export function requestIn(query: string): string {
  const typed = parseCommand(query);
  if (typed) return typed.name === ASK ? typed.args : "";
  return isPaletteCommand(query) || /^\s*[/、／]\s*$/.test(query) ? "" : query.trim();
}

/** A skill may have two rows: its own, and that of the words. */
export function keyOf(option: Option): string {
  return typeof option === "string" ? "/" : option.skill.id + (option.args ? "/" : "");
}
