// Which of the engine's words fit at the caret, judged by the text before it.
import type { Completion, CompletionResult } from "@codemirror/autocomplete";
import type { api, skill, skilltest } from "../../engine/wire.gen";
import { localText } from "../../i18n";

const WORD = /[\w-]*$/;
const TOOL_KEYS = ["tools", "allowed-tools", "tool"];

export interface Words extends skill.Vocabulary, Pick<api.Inspection, "testWords"> {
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

export function completeTests(before: string, { testWords }: Words): CompletionResult | null {
  const line = lastLine(before);
  const keys = (of = ""): Completion[] | undefined => testWords.keys[of]?.map(plain).map(asKey);
  if (/^(- | {2})\w*$/.test(line)) return offer(before, keys("case"));
  const within = [...before.matchAll(/^(?:- | {2})(\w+):/gm)].at(-1)?.[1];
  const values = valuesInTests(line, within, testWords);
  if (values) return offer(before, values);
  const parent = parentKey(before);
  if (within === "assert" && parent === "value")
    return offer(before, keys(/.*\btype:\s+(?:not-)?(\w+)/s.exec(before)?.[1]));
  return parent === within ? offer(before, keys(within)) : null;
}

function valuesInTests(
  line: string,
  within: string | undefined,
  words: skilltest.Vocabulary,
): Completion[] | undefined {
  const key = /(\w+):\s+[\w-]*$/.exec(line)?.[1];
  if (key === "status" && within === "assert") return words.statuses.map(plain);
  if (key !== "type") return undefined;
  if (within === "databases") return words.columnTypes.map(plain);
  return [
    ...words.assertionTypes.map(plain),
    ...words.assertionTypes.map((type) => ({ label: `not-${type}`, boost: -1 })),
  ];
}

/** The key whose map or list holds the key that is being typed, if one is. */
function parentKey(before: string): string | undefined {
  const line = lastLine(before);
  if (!/(^[\s-]+|\{\s*|\{.*,\s*)\w*$/.test(line)) return undefined;
  const braced = /(\w+):\s*\[?\{(?:[^{}]|\{[^{}]*\})*$/.exec(line)?.[1];
  const depth = (text: string): number => /^[\s-]*/.exec(text)?.[0].length ?? 0;
  const outer = before.split("\n").filter((other: string) => other.trim() && depth(other) < depth(line));
  return braced ?? /(\w+):\s*$/.exec(outer.at(-1) ?? "")?.[1];
}
