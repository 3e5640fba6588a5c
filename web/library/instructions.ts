import type { run, skill } from "../engine/wire.gen";
import { isBroken, type Library } from "./library";

/** The command that takes any words. */
const DO = "do";

/** The skill for words that name no other. A user's own /do stands in only if it takes an instruction too. */
export function instructedSkill(library: Library): skill.Summary | undefined {
  const isDo = ({ id }: skill.Summary): boolean => id.toLowerCase() === DO;
  const takesWords = (one: skill.Summary): boolean => isDo(one) && Boolean(one.instructed) && !isBroken(one);
  return library.offered.some(isDo) ? library.all.find(takesWords) : undefined;
}

/** True of a run whose words can become a skill. */
export function isInstructed(skill: skill.Summary, { args, argv, values }: run.Request): boolean {
  return Boolean(skill.instructed && (args || argv || values?.instruction));
}
