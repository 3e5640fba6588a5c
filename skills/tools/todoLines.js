// Reads the marks of one line: its box, a lead such as "TODO:", and its labels.

/** @import { Line, Mark, Place, Statement } from "./todoWords" */
const { sentencesOf, statementOf } = require("./todoFields");
const { areNames, people, unmentioned } = require("./todoNames");
const {
  BOXES,
  BULLET,
  DUE_LABEL,
  NOBODY,
  NOTHING,
  OWNER_LABEL,
  TODO_WORD,
  anyCase,
  stateIn,
  trimmed,
} = require("./todoWords");

const LEAD = anyCase(
  `(?:^|[。.;；!?！？,，→>\\]]\\s*|会后\\s*)(?:(?:${TODO_WORD}|AI|AP)\\s*#?\\d*\\s*(?:[(（[]([^)）\\]]{1,30})[)）\\]])?\\s*[:：]+|AI-\\d+ |[[【#](?:${TODO_WORD}|AI)[\\]】#\\s][:：]?)\\s*`,
);
const PLAN_LEAD = anyCase(
  /^(?:今[天日](?:计划)?|明[天日]计划|下周计划|(?:整改|改进)?措施|整改|对策|today)\s*[:：]\s*(?=\S)/,
);

/**
 * @param {string} written one line, or one line of a cell
 * @param {Line} line
 * @param {Place} place
 * @param {string} speaker
 * @returns {Statement[]}
 */
function readText(written, line, place, speaker) {
  /** @param {string} part */
  const prose = (part) => sentencesOf(part).map((sentence) => statementOf(sentence, line, { speaker }));
  let text = written.replace(BULLET, "");
  const box = BOXES.find(([pattern]) => pattern.test(text));
  text = text.replace(box?.[0] ?? "", "").trim();
  /** @type {Mark} */
  let mark = line.task ? (/x/i.test(line.task) ? "done" : line.task === "-" ? "cancelled" : "open") : (box?.[1] ?? "");
  if (mark === "open" && (place.mark === "aside" || areNames(text))) mark = "aside";

  if (/^(?:昨[天日]|yesterday)\s*[:：]|^[【[]?(?:结论|决[议定]|风险)[】\]:：]/i.test(text) && place.mark === "listed")
    mark ||= "past";

  const plan = PLAN_LEAD.exec(text);
  const lead =
    /^AI\s*[:：]/.test(text) && ["用户", "User"].some((name) => people.has(name)) ? null : (LEAD.exec(text) ?? plan);
  let lineOwner = place.owner || (plan ? speaker : "");
  /** @type {Statement[]} */
  let before = [];
  if (lead) {
    const [earlier, after] = [sentencesOf(text.slice(0, lead.index)), text.slice(lead.index + lead[0].length)];
    const last = trimmed((earlier[earlier.length - 1] ?? "").replace(/[[\]]/g, ""));
    // A name may stand before the lead, or alone after it to take on the sentence before.
    if (areNames(last, true) && /^\[/.test(text)) lineOwner = last;
    if (last && areNames(trimmed(after), true)) [text, lineOwner] = [earlier.pop() ?? "", trimmed(after)];
    else text = after;
    [before, mark] = [earlier.flatMap(prose), mark || (lead === plan ? "listed" : "open")];
  }
  const byPlace = mark === "";
  mark ||= place.mark;
  if (mark === "" || mark === "aside" || mark === "past") {
    // Labels hold for their whole item, also where they stand in a sentence of their own.
    const whole =
      OWNER_LABEL.test(text) || DUE_LABEL.test(text) || line.item ? statementOf(text, line, { speaker }) : undefined;
    const isOne = whole?.mark && text.split(OWNER_LABEL).length <= 2 && (line.item || sentencesOf(text).length <= 2);
    const found = whole && isOne ? [whole] : prose(text);
    for (const statement of found)
      statement.mark = statement.mark
        ? stateIn(statement.text) || (mark === "past" || !byPlace ? mark : statement.mark)
        : mark;
    return found;
  }
  if (NOTHING.test(text)) return before;
  const setting = { speaker, isMarked: true };
  const parts = text
    .split(/[;；]|\s(?=[(（]?\d[、)）])/)
    .filter(Boolean)
    .map((part) => statementOf(part.trim().replace(BULLET, ""), line, setting));
  const isList =
    parts.length === 1 ||
    (!line.task && parts.every((part) => part.todo.action.length > 3 && (part.todo.owner || part.verb)));
  const found = isList ? parts : [statementOf(text, line, setting)];
  // "AI" is also a speaker and a subject.
  if (/^AI\s*[:：]/.test(lead?.[0] ?? "") && found.every(({ todo, verb }) => !verb && !todo.owner && !todo.deadline))
    mark = line.item && /\b(?:make|needs?|should|to|will)\b/.test(text) ? "listed" : "";
  const remarks = [];
  for (const statement of found) {
    statement.mark = stateIn(statement.text) || (mark === "listed" && statement.mark === "open" ? "open" : mark);
    if (lead?.[1] && !statement.labelled.owner && !NOBODY.test(lead[1])) {
      const { todo } = statementOf(`${statement.text} owner: ${lead[1]}`, line, setting);
      [statement.todo, statement.labelled.owner] = [{ ...todo, owner: unmentioned(lead[1]) }, true];
    }
    statement.todo.owner ||= statement.labelled.owner ? "" : lineOwner || (isList ? (found[0]?.todo.owner ?? "") : "");
    // What follows the task's first sentence is said of it, and what follows finished work may be new work.
    const isOver = statement.mark === "done" || statement.mark === "cancelled";
    const [first = "", ...others] = isOver
      ? statement.todo.action.split(/[,，。;；(（]|\. /)
      : sentencesOf(statement.todo.action);
    if (first.length > 5 || isOver) {
      statement.todo.action = trimmed(first);
      remarks.push(...others.flatMap(prose));
    }
  }
  return [...before, ...found, ...remarks];
}

module.exports = { readText };
