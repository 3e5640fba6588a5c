// What readTodos hands to reviewTodos for each part of the notes.

/** @import { Mark, Statement, Todo } from "./todoWords" */
const { termsOf } = require("./likeness");
const { ANY_VERB } = require("./todoNames");

/**
 * @typedef {{line: number, text: string, mark: Mark, cue: "plain" | "faint" | "none" | "", todo: Todo, labelled: Statement["labelled"],
 *   now: {owner?: string, deadline?: string, isOver?: boolean, isDoubted?: boolean}, piece: string, of?: number, cancels?: boolean}} Passage
 *   `cue` is how it gives out work, and "none" if it plainly does not. `now` is what later words made of its task, and
 *   `piece` has those words. `of` is the index of the task that it speaks of, and `cancels` says that it calls off
 *   work without telling which.
 */

const VERBS = new RegExp(ANY_VERB.source, "g");
/** Two tasks that share only a verb are not the same. @param {string} words */
const termsBesideVerbs = (words) => termsOf(words.replace(VERBS, " "));

/** @param {Passage | undefined} passage */
const isMarked = (passage) => passage?.mark === "open" || passage?.mark === "listed";
/** @param {Passage} passage */
const isTask = (passage) => passage.cue === "plain" || passage.cue === "faint" || isMarked(passage);

module.exports = { isMarked, isTask, termsBesideVerbs };
