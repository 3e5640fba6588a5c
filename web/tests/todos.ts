import type { Exchange } from "./model";

/** A todo, the words of the line that it comes from, and its other fields. */
export type Todo = [action: string, words: string, fields?: Record<string, string>];

/** Answers /todo-extractor, pointing at each line by the number that the request gave it. */
export function todos(...list: Todo[]) {
  return ({ prompt }: Exchange) => {
    const numbered = [...prompt.matchAll(/\[§(\d+)\](.*)/g)].reverse();
    const sourceOf = (words: string) => Number(numbered.find(([, , line]) => line.includes(words))?.[1]);
    const items = list.map(([action, words, fields]) => ({
      action,
      owner: "",
      deadline: "",
      ...fields,
      source: sourceOf(words),
    }));
    return JSON.stringify({ todos: items });
  };
}
