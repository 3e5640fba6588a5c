import type { diag } from "../../engine/wire.gen";

const ABOUT_RANK = ["skill.shared-command", "skill.replaces-bundled", "skill.customised"];

/** Leaves out which of two skills has a command, which the engine cannot tell of one that is not installed. */
export function withoutRank(list: diag.Diagnostic[] | undefined): diag.Diagnostic[] | undefined {
  return list?.filter(({ code }: diag.Diagnostic) => !ABOUT_RANK.includes(code));
}
