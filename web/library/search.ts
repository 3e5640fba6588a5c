import { go } from "fuzzysort";
import type { skill } from "../engine/wire.gen";
import { localText } from "../i18n";
import { searchWords } from "./command";

/** The best matches first; with nothing to match, the recent skills first. */
export function searchSkills(skills: skill.Summary[], query: string, recent: string[]): skill.Summary[] {
  const age = ({ id }: skill.Summary): number => (recent.includes(id) ? recent.indexOf(id) : recent.length);
  const byRecency = [...skills].sort((a, b) => age(a) - age(b));
  const words = searchWords(query);
  if (!words) return byRecency;

  const scores = new Map<skill.Summary, number>();
  const rate = (text: (skill: skill.Summary) => string, weight: number, threshold: number): void => {
    for (const { obj, score } of go(words, skills, { key: text, limit: 0, threshold })) {
      scores.set(obj, Math.max(scores.get(obj) ?? 0, score * weight));
    }
  };
  rate(({ id }) => id, 1, 0);
  rate(({ name }) => localText(name), 1, 0);
  rate(({ id, aliases = [], name }) => [id, ...aliases, name.en, name.zh].join(" "), 0.8, 0.2);
  // Any few letters are scattered somewhere in a long description, so it takes a closer match.
  rate(({ description }) => `${description.en} ${description.zh}`, 0.5, 0.3);
  for (const skill of skills) {
    const rank = naming(skill, words);
    if (rank > 0) scores.set(skill, 2 * rank + (scores.get(skill) ?? 0));
  }
  const score = (skill: skill.Summary): number => scores.get(skill) ?? 0;
  return byRecency.filter((skill) => scores.has(skill)).sort((a, b) => score(b) - score(a));
}

/** How surely the words name a skill; 0 if they do not. A command beats another skill's name, and any whole one a prefix. */
export function naming({ id, aliases = [], name, triggers = [] }: skill.Summary, words: string): number {
  const plain = (text: string): string =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s-]+/g, " ");
  const wanted = plain(words);
  const ranks = [triggers, [name.en, name.zh], aliases, [id]].flatMap((names: string[], rank: number) =>
    names.map(plain).map((one) => (one === wanted ? 3 + rank : one.startsWith(wanted) ? Math.min(rank + 1, 2) : 0)),
  );
  return words.toLowerCase() === id.toLowerCase() ? 7 : Math.max(...ranks);
}
