// Which of the engine's words fit at the caret, judged by the text before it.
import type { Completion, CompletionResult } from "@codemirror/autocomplete";
import type { api, skill } from "../../engine/wire.gen";
import { localText } from "../../i18n";

const WORD = /[\w-]*$/;
const TOOL_KEYS = ["tools", "allowed-tools", "tool"];
const ASSERTION_KEYS = ["type", "value", "path", "threshold"];

export interface Words extends skill.Vocabulary, Pick<api.Inspection, "caseKeys" | "assertionTypes"> {
  /** This skill's own variables, and the library's commands. */
  own: string[];
  commands: string[];
}

const plain = (label: string): Completion => ({ label });
const described = ({ name, about }: skill.Term): Completion => ({ label: name, detail: localText(about) });
const asKey = (option: Completion): Completion => ({ ...option, apply: `${option.label}: ` });

function offer(before: string, options: Completion[] | undefined, word = WORD): CompletionResult | null {
  return options?.length ? { from: before.length - (word.exec(lastLine(before))?.[0].length ?? 0), options } : null;
}

const lastLine = (text: string): string => text.slice(text.lastIndexOf("\n") + 1);

export function completeSkill(before: string, words: Words): CompletionResult | null {
  const line = lastLine(before);
  const expression = /\{[{%]((?:(?![}%]\}).)*)$/.exec(line)?.[1];
  if (expression !== undefined) return offer(before, inTemplate(expression, words), /\w*$/);
  if (/^\s*---\n/.test(before) && before.match(/^---\s*$/gm)?.length === 1)
    return offer(before, inFrontmatter(before, words));
  if (!/^<!--\s*\w*$/.test(line)) return null;
  const markers = words.sections.flatMap((term: skill.Term) => [described(term), plain(`end${term.name}`)]);
  const space = /^<!--\s/.test(line) ? "" : " ";
  return offer(
    before,
    markers.map((option) => ({ ...option, apply: `${space}${option.label} -->` })),
    /\w*$/,
  );
}

function inTemplate(expression: string, { filters, variables, own }: Words): Completion[] {
  if (/\|\s*\w*$/.test(expression)) return filters.map(described);
  const inString = (expression.match(/["']/g)?.length ?? 0) % 2 === 1;
  if (inString || /\.\w*$/.test(expression)) return [];
  const mine = own.filter((name: string) => !variables.some((term: skill.Term) => term.name === name));
  return [...mine.map((label: string) => ({ label, boost: 1 })), ...variables.map(described)];
}

function inFrontmatter(before: string, { keys, tools, commands }: Words): Completion[] | undefined {
  const line = lastLine(before);
  const top = [...before.matchAll(/^([\w-]+):/gm)].at(-1)?.[1];
  const nested = /^[\s-]/.test(line);
  const terms = (nested ? keys.find(({ name }) => name === top)?.keys : keys) ?? [];
  if (TOOL_KEYS.includes(top ?? "") && /^\s*-\s|:/.test(line)) return tools.map(plain);
  // Directly below `params`, the keys are the user's own names.
  const naming = top === "params" && /^ {1,2}[\w-]*$/.test(line);
  if (/(^[\s-]*|\{\s*|\{.*,\s*)[\w-]*$/.test(line)) return naming ? [] : terms.map(described).map(asKey);
  const key = /([\w-]+):\s+[\w-]*$/.exec(line)?.[1];
  if (key === "tool") return tools.map(plain);
  if (key === "skill") return commands.map(plain);
  return terms.find(({ name }) => name === key)?.values?.map(plain);
}

export function completeTests(before: string, { caseKeys, assertionTypes }: Words): CompletionResult | null {
  const line = lastLine(before);
  if (/\btype:\s+[\w-]*$/.test(line)) {
    return offer(before, [
      ...assertionTypes.map(plain),
      ...assertionTypes.map((type) => ({ label: `not-${type}`, boost: -1 })),
    ]);
  }
  if (/^(- | {2})\w*$/.test(line)) return offer(before, caseKeys.map(plain).map(asKey));
  const within = [...before.matchAll(/^(?:- | {2})(\w+):/gm)].at(-1)?.[1];
  return within === "assert" && /^[\s-]+\w*$/.test(line) ? offer(before, ASSERTION_KEYS.map(plain).map(asKey)) : null;
}
