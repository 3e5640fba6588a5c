// Reads the marks of one line: its box, a lead such as "TODO:", and its labels.

/** @import { Line, Mark, Place, Statement } from "./todoWords" */
const { sentencesOf, statementOf } = require("./todoFields");
const { VERB, areNames, people, unmentioned } = require("./todoNames");
const {
  BOXES,
  BULLET,
  DUE_LABEL,
  LONGEST_STATEMENT,
  NOBODY,
  NOTHING,
  OWNER_LABEL,
  PLACEHOLDER,
  TODO_WORD,
  anyCase,
  stateIn,
  trimmed,
} = require("./todoWords");

const LEAD = anyCase(
  `(?:^|[。.;；!?！？,，→>\\]]\\s*|会后\\s*)(?:(?:${TODO_WORD}|AI|AP)\\s*#?\\d*\\s*(?:[(（[]([^)）\\]]{1,30})[)）\\]])?\\s*[:：]+|AI-\\d+ |[[【#](?:${TODO_WORD}|AI)[\\]】#\\s][:：]?)\\s*`,
);
const PLAN_LEAD = anyCase(
  /^(?:今[天日](?:计划)?|明[天日]计划|下周计划|(?:整改|改进)?措施[\d一二三四五六]?|整改|对策|today)\s*[:：]\s*(?=\S)(?![^，。]{0,3}了)/,
);

const AI_LEAD = /^AI\s*[:：]/;
const NO_WORK_LEAD = /^(?:昨[天日]|yesterday)\s*[:：]|^[【[]?(?:结论|决[议定]|风险)[】\]:：]/i;
/** In a review of earlier work, these words keep an item open. */
const CARRIED_OVER =
  /[—(（，,:：-]\s*(?:[尚仍还]?未完成|还没[做完]|(?:延期|顺延)[至到]|carried (?:forward|over)|not done|still open)(?!.{0,40}(?:已|\bdone\b))/;
const NEXT_TASK = /[;；]|\s(?=[(（]?\d[、)）])/;
/** A later sentence without which the task would say something else. */
const QUALIFIES = /^(?:前提|除非|如果|但|不[要能得]|注意|(?:only|unless|if|but|not|don['’]?t|do not)\b)/i;
/** Words such as "position: fixed" or "coverage: 100%", which are too little to go against an empty box. */
const ENDS_IN_VALUE = /(?<![Ss]tatus|状态|进度)[:：]\s*(?:fixed|closed|complete|100%)$/;

/** @type {Record<string, Mark>} */
const TASK_MARKS = { x: "done", X: "done", "-": "cancelled" };

/** @typedef {{line: Line, speaker: string}} Setting */

/** @param {string} text @param {Setting} setting */
const proseOf = (text, { line, speaker }) =>
  sentencesOf(text).map((sentence) => statementOf(sentence, line, { speaker }));
/** @param {string} text @param {Setting} setting */
const taskOf = (text, { line, speaker }) => statementOf(text, line, { speaker, isMarked: true });

/** A line's words without its box, and the mark that the box gives. @param {string} written @param {Line} line @param {Place} place @returns {{text: string, box: Mark}} */
function readBox(written, line, place) {
  const boxed = written.replace(BULLET, "");
  const [sign = "", signed = ""] = BOXES.find(([pattern]) => pattern.test(boxed)) ?? [];
  const text = boxed.replace(sign, "").trim();
  const box = line.task ? (TASK_MARKS[line.task] ?? "open") : signed;
  // Boxes also serve for roll calls and polls.
  const isAside = place.mark === "aside" ? !VERB.test(text) : people.has(text);
  return { text, box: box === "open" && isAside ? "aside" : box };
}

/**
 * Parts a line at a lead such as "TODO:", if it has one.
 * @param {string} text
 * @param {boolean} isTask whether the line is a task from its start, so that a later lead is only some of its words
 */
function readLead(text, isTask) {
  const isChat = AI_LEAD.test(text) && (people.has("用户") || people.has("User"));
  const plan = PLAN_LEAD.exec(text);
  const lead = isChat ? null : (LEAD.exec(text) ?? plan);
  if (!lead) return undefined;
  const [earlier, after] = [sentencesOf(text.slice(0, lead.index)), text.slice(lead.index + lead[0].length)];
  const last = trimmed((earlier[earlier.length - 1] ?? "").replace(/[[\]]/g, ""));
  const found = { earlier, task: after, owner: "", named: lead[1], isPlan: lead === plan, isAI: AI_LEAD.test(lead[0]) };
  // A name may stand alone after the lead to take on the sentence before, or stand before the lead.
  if (last && areNames(trimmed(after), true))
    return { ...found, earlier: earlier.slice(0, -1), task: earlier[earlier.length - 1] ?? "", owner: trimmed(after) };
  if (areNames(last, true) && text.startsWith("[")) return { ...found, owner: last };
  return isTask && last ? undefined : found;
}

/** A line that neither its box, a lead nor its place makes a task, though labels still may. @param {string} text @param {Setting} setting @param {Mark} own @param {Place} place */
function readUnmarked(text, setting, own, place) {
  const { line, speaker } = setting;
  const mark = own || place.mark;
  // Labels hold for their whole item, also where they stand in a sentence of their own.
  const whole =
    line.item || OWNER_LABEL.test(text) || DUE_LABEL.test(text) ? statementOf(text, line, { speaker }) : undefined;
  const isOne =
    (whole?.mark || whole?.isForm) &&
    text.split(OWNER_LABEL).length <= 2 &&
    (line.item || sentencesOf(text).length <= 2);
  const found = isOne ? [whole] : proseOf(text, setting);
  for (const statement of found)
    statement.mark = statement.mark
      ? stateIn(statement.text) || (own || mark === "past" ? mark : statement.mark)
      : mark;
  return found;
}

/** A marked line holds several tasks if each of its parts reads as one. @param {string} text @param {Setting} setting */
function tasksIn(text, setting) {
  const parts = text
    .split(NEXT_TASK)
    .filter(Boolean)
    .map((part) => taskOf(part.trim().replace(BULLET, ""), setting));
  const isList =
    !setting.line.task &&
    parts.every(({ todo, verb }) => todo.action.length > (todo.deadline ? 2 : 3) && (todo.owner || verb));
  return parts.length === 1 || isList ? parts : [taskOf(text, setting)];
}

/** "AI" is also a speaker and a subject. @param {Statement[]} tasks @param {string} text @param {Line} line @returns {Mark | undefined} */
function markAfterAI(tasks, text, line) {
  if (tasks.some(({ todo, verb }) => verb || todo.owner || todo.deadline)) return undefined;
  return line.item && /\b(?:make|needs?|should|to|will)\b/.test(text) ? "listed" : "";
}

/** Gives a task the owner in its lead, as in "TODO(Sam):". @param {Statement} task @param {string} name @param {Setting} setting */
function labelOwner(task, name, setting) {
  if (task.labelled.owner || NOBODY.test(name)) return;
  task.todo = { ...taskOf(`${task.text} owner: ${name}`, setting).todo, owner: unmentioned(name) };
  task.labelled.owner = true;
}

/** What follows a task's first sentence is said of it, and what follows finished work may be new work. @param {Statement} task @param {Setting} setting */
function takeRemarks({ mark, todo }, setting) {
  const isOver = mark === "done" || mark === "cancelled";
  const [first = "", ...others] = isOver ? todo.action.split(/[,，。;；(（]|\. /) : sentencesOf(todo.action);
  if (first.length <= 5 && !isOver) return [];
  // All that is beside a box is the user's own wording of the task.
  const isWhole =
    setting.line.task || first.length >= LONGEST_STATEMENT || others.some((other) => QUALIFIES.test(other));
  if (isOver || !isWhole) todo.action = trimmed(first);
  return others.flatMap((other) => proseOf(other, setting));
}

/**
 * @param {string} written one line, or one line of a cell
 * @param {Line} line
 * @param {Place} place
 * @param {string} speaker
 * @returns {Statement[]}
 */
function readText(written, line, place, speaker) {
  const setting = { line, speaker };
  const { text: whole, box } = readBox(written, line, place);
  const isListed = place.mark === "listed";
  const lead = readLead(whole, box === "open" || (isListed && VERB.test(whole)));
  const text = lead?.task ?? whole;
  /** @type {Mark} */
  let own = box || (isListed && NO_WORK_LEAD.test(whole) ? "past" : "");
  if (place.mark === "past" && line.item && CARRIED_OVER.test(whole)) own ||= "listed";
  if (lead) own ||= lead.isPlan ? "listed" : "open";
  let mark = own || place.mark;
  if (mark === "" || mark === "aside" || mark === "past") return readUnmarked(text, setting, own, place);

  const before = (lead?.earlier ?? []).flatMap((sentence) => proseOf(sentence, setting));
  if ((box ? NOBODY : NOTHING).test(text) || PLACEHOLDER.test(text)) return before;
  const tasks = tasksIn(text, setting);
  if (lead?.isAI && !box) mark = markAfterAI(tasks, text, line) ?? mark;
  const lineOwner = lead?.owner || place.owner || (PLAN_LEAD.test(whole) ? speaker : "");
  for (const task of tasks) {
    const state = box === "open" && ENDS_IN_VALUE.test(task.text) ? "" : stateIn(task.text);
    task.mark = state || (mark === "listed" && task.mark === "open" ? "open" : mark);
    if (lead?.named) labelOwner(task, lead.named, setting);
    if (!task.labelled.owner) task.todo.owner ||= lineOwner || (tasks[0]?.todo.owner ?? "");
  }
  return [...before, ...tasks, ...tasks.flatMap((task) => takeRemarks(task, setting))];
}

module.exports = { readText };
