// Finds the people of a note: in its roll call and titles, as speakers, and where they sign lines.

/** @import { Line } from "./todoWords" */
const { AND, FULL_NAME, GIVEN_NAME, isName, mayBeName } = require("./todoNames");
const { BOXES, BULLET, FIELD_NAME, HAN, anyCase } = require("./todoWords");

const ROLL_CALL = anyCase(
  "^(?:[^:：]{0,4}(?:参会|与会|出席|列席|缺席|参加|参与|在场|主持|主席|[记記紀][录錄]|汇报|创建)[人者]?员?|(?:\\w+ )?(?:attendees|attendance|attending|participants|present|absent|apologies))[^:：，,]{0,12}[:：]",
);
const CLOCK = "(?:[上下]午 ?)?\\d\\d?[:：]\\d\\d(?:[:：]\\d\\d)?(?: ?[AaPp][Mm])?";
const STAMP = `[\\[(（【]?(?:\\d{1,4}[-/.]\\d\\d?(?:[-/.]\\d{1,4})?,? )?${CLOCK}[\\])）】]?`;
const WHO = `(?:(?:说话|发言)人 (?=${HAN})|${HAN}{2,4}-|Speaker \\d+ \\((?=\\w+\\)))?(${HAN}{1,5}[A-Za-z\\d]*|[A-Za-z][\\w.'-]*(?: [A-Z\\d][A-Za-z.'-]*(?![\\d/]|:\\d))?)(?:\\)| ?[(（][^)）\\d]{1,12}[)）])?,?`;
const SPEAKS = new RegExp(
  `^(${STAMP}\\s*(?:- )?)?${WHO}\\s*(?:(${STAMP})\\s*(?:[:：]|$|(?<=\\s)(?=[A-Za-z]))|[:：](?!//)|$)\\s*`,
);

/** A line of a round, which opens with whose it is. */
const OPENER = /^([\u4e00-\u9fff]{2,3}(?= \S+ )|[A-Z][a-z]+(?= [-–—] ))[\s–—-]+/;

/** A name that is set apart at either end of a line. */
const SIGNATURE =
  /(?:[(（[]|[-–—>→:：|] ?)([A-Z][A-Za-z]+)(?=[)）\],]| [-–—|]|[.。]?$)|^([A-Z][A-Za-z]+)(?:[:：]| ?[-–—→] )|^[[(]([A-Z][A-Za-z]+)[\])]/;

/** Words that sign several lines alike are names. @param {Line[]} lines */
function findSigners(lines) {
  const signers = lines.flatMap(({ text, item }) =>
    item || BOXES.some(([box]) => box.test(text)) ? (SIGNATURE.exec(text)?.slice(1).filter(Boolean) ?? []) : [],
  );
  const names = signers.filter(isName);
  return names.length > 1 ? names : [];
}

const INITIALS = /(?:[(（[]|[-–—>→,|] ?)([A-Z]{2})(?=[)）\],]| [-–—|]|[.。]?$)/;
const ABBREVIATION = /^(?:AI|AM|PM|PR|UI|UX|UK|US|EU|DB|CI|OK|ID|OS|EN|CN|NB|PS|TV|PC)$/;

/** Initials are names where several lines have some, and one of those a day. @param {Line[]} lines */
function findInitials(lines) {
  const signed = lines
    .map(({ text, item, dates = [] }) => ({ initials: (item && INITIALS.exec(text)?.[1]) || "", dates }))
    .filter(({ initials }) => initials && !ABBREVIATION.test(initials));
  return signed.length > 1 && signed.some(({ dates }) => dates.length > 0)
    ? signed.map(({ initials }) => initials)
    : [];
}

const TOPIC = anyCase(
  /^(?:其[他它]|总结|小结|背景|进展|计划|目标|附录|other|misc|updates?|everyone|all|general|background|discussion|attendees|announcements)$/,
);

/** A title's words if they are few enough for a name or two. @param {Line} line */
function namesInTitle({ text, kind, bold, item }) {
  const words = text
    .replace(BULLET, "")
    .replace(/[(（][^(（]*[)）]$|[:：]$/g, "")
    .trim();
  const names = kind === "heading" || (bold && !item) ? words.split(AND) : [];
  return names.every(
    (name) => /^(?:[\u4e00-\u9fff]{2,3}|[A-Z][a-z]+)$/.test(name) && !FIELD_NAME.test(name) && !TOPIC.test(name),
  )
    ? names
    : [];
}

/** Where most short titles are plainly people, the others are too. @param {Line[]} lines */
function findTitledPeople(lines) {
  const names = lines.flatMap(namesInTitle);
  const plain = names.filter((name) =>
    /^[A-Z]/.test(name) ? GIVEN_NAME.test(name) : isName(name) && !/[端务部组]$/.test(name),
  );
  return plain.length > 1 && 2 * plain.length > names.length ? names : [];
}

const TAGGED_TURN = /^([\d:[\]]* ?)<(?:v )?([\w\u4e00-\u9fff .-]{2,20})> ?(.+?)(?:<\/v>)?$/;

/** Chat logs and subtitle files put a speaker in angle brackets. Unlike a tag's, their names come again. @param {Line[]} lines */
function untagSpeakers(lines) {
  const turns = lines.filter(({ text, item, kind }) => !item && kind === "text" && TAGGED_TURN.test(text));
  const names = new Set(turns.map(({ text }) => TAGGED_TURN.exec(text)?.[2]));
  if (names.size < turns.length) for (const turn of turns) turn.text = turn.text.replace(TAGGED_TURN, "$1$2: $3");
}

/** What stands before a name in a chat, as in 设计师小孟. */
const ROLE = /^[\u4e00-\u9fff]{2,3}(?=[小老阿])/;

/** A speaker has a name or a time, or takes turns with others. @param {Line[]} lines */
function findPeople(lines) {
  /** @type {string[][]} */
  const found = [findSigners(lines), findInitials(lines), findTitledPeople(lines)];
  /** @type {string[]} */
  const labels = [];
  /** @type {string[]} */
  const openers = [];
  for (const { text, item, task } of lines) {
    const call = task ? null : ROLL_CALL.exec(text);
    const listed = call ? text.slice(call[0].length).replace(/[(（][^(（)）]*[)）]/g, "") : "";
    found.push(
      listed.split(/[、，,;；]\s*|\s+(?=[\u4e00-\u9fff])/),
      text.match(/@[A-Za-z]+|@[\u4e00-\u9fff]{2,3}(?![\u4e00-\u9fff])/g) ?? [],
    );
    if (call) found.push(text.match(/(?<=\()[A-Z]{2,3}(?=[,)])/g) ?? []);
    const opener = OPENER.exec(text)?.[1];
    if (opener && !FIELD_NAME.test(opener)) openers.push(opener);
    const [label = "", before, name = "", after] = (!item && !call && SPEAKS.exec(text)) || [];
    if (!name || FIELD_NAME.test(name)) continue;
    if (before || after) found.push([name]);
    else if (/[:：]\s*$/.test(label)) labels.push(name);
  }
  const named = labels.filter((name) => isName(name) || isName(name.slice(-2)));
  const takeTurns = 4 * new Set(labels).size <= 3 * labels.length;
  found.push(takeTurns || named.length > 2 ? labels : named);
  if (openers.length > 2 && openers.some(isName)) found.push(openers);
  // People are called by their given name too.
  found.push(
    found
      .flat()
      .filter((name) => FULL_NAME.test(name))
      .map((name) => name.slice(1)),
  );
  return found
    .flat()
    .map((name) => name.trim().replace(/^@/, ""))
    .filter((name) => name !== "" && name.length < 16 && (mayBeName(name) || isName(name.replace(ROLE, ""))));
}

module.exports = { OPENER, ROLL_CALL, SPEAKS, findPeople, untagSpeakers };
