// Finds the titles, such as "Action items" or a name, that speak for the lines below them.

/** @import { Line, Mark, Place } from "./todoWords" */
const { ANY_VERB, VERB, areNames, people } = require("./todoNames");
const {
  BOXES,
  BULLET,
  DUE_LABEL,
  FIELD_NAME,
  HAN,
  NOTHING,
  OWNER_LABEL,
  TODO_WORD,
  anyCase,
  trimmed,
} = require("./todoWords");

/** @type {[RegExp, Mark][]} */
const SECTIONS = [
  [
    /^(?:已完成|已办|已解决|已关闭|已取消|done|completed|finished|cancell?ed|closed)(?:的?(?:事项|任务|工作|待办)| (?:items|tasks|actions))?$/i,
    "done",
  ],
  [
    /已完成|暂缓|^昨[天日]|^上[周次期]|回顾|本周(?:完成|进展|总结)|yesterday|last (?:week|meeting|time)|previous|taken$/i,
    "past",
  ],
  [
    anyCase(
      `^(?:${HAN}{0,5} ?|(?:\\w+ ){0,2})(?:${TODO_WORD}|(?:行动|下周|明[日天]|今日|后续|下阶段)(?:工作)?(?:计划|安排|任务|重点)|(?:任务|工作|会后)(?:分配|分工|安排|清单|列表|事项)|分配了?任务|分工|` +
        "(?:要|还没|待)(?:做|办|完成|大家跟进|跟进|处理)(?:的事?|任务|事项|什么)?|督办事项|改进项|(?:改进|整改)措施|actions|tasks|assignments|homework)" +
        "(?:工作|计划|安排|清单|列表|汇总|跟踪|事[项务]|如下| list| items| tasks| actions|,? (?:for|by) \\w+(?: \\w+)?)*(?:\\s*(?:[及与和/&]|and)\\s*\\S{2,8}(?: \\w+)?)?$|(?:分工|任务|待办)如下$|^AIs?$|^任务$|^今[天日]$|^today$",
    ),
    "listed",
  ],
  [
    /^(?:会议)?(?:参会|与会|出席|参[与加][人者]|签到|投票)|^(?:(?:\w+ )?attendees|attendance|participants|roll call|poll)\b/i,
    "aside",
  ],
];
const FOOTER = /^(?:下次|记录人|备注|散会|抄送|注[:：]|next (?:meeting|mtg|one|call)|aob|ps\b|fyi\b)/i;
const ONE_WORD = /^(?:[A-Za-z]+|[\u4e00-\u9fff]{1,4})$/;
const OTHER_TITLE =
  /^(?:其[他它]|决[议定]|附[件录]|[总小]结|以上|summary|notes?|decisions?|risks?|issues|discussion|other|misc|thanks)$/i;
const WHOSE_TASKS = /^@|(?:['’]s|的) ?(?:待办|任务|action items|tasks|to-?dos?)$/gi;
/** As in 华东 林晓. */
const AREA_BEFORE_NAME = /^(?:[华东西][东西南北中]|[\u4e00-\u9fff]{1,3}[区部组]) (?=[\u4e00-\u9fff]{2,3}$)/;
const LONGEST_TITLE = 200;
/** @type {Place} */
const NOWHERE = { mark: "", owner: "" };

/** A title without its number, asides and ornaments. @param {string} text */
function wordsOf(text) {
  const bare = text
    .replace(BULLET, "")
    .replace(/^[\d.]+ /, "")
    .replace(/[(（][^)）]*[)）]|^【[^】]*】(?=.)/g, "");
  return trimmed(bare.replace(/[^\w\u4e00-\u9fff\s@/&,，。'-]/g, " ")).replace(/\s+/g, " ");
}

/** A heading may repeat its Chinese in English. @param {string} words @param {Line} line */
function sectionNamed(words, line) {
  const chinese = line.kind === "heading" ? words.replace(/([^ -~]) ?\/? ?[A-Za-z ]+$/, "$1") : words;
  return SECTIONS.find(([pattern]) => pattern.test(words) || (chinese !== words && pattern.test(chinese)))?.[1];
}

/** @param {string} text */
const hasBox = (text) => BOXES.some(([box]) => box.test(text));

/** What a line says of those below it, or nothing if it is no title. @param {string} text @param {Line} line @param {Place} place @returns {Place | undefined} */
function titleOf(text, line, place) {
  if (line.task || line.struck || text.length > LONGEST_TITLE) return undefined;
  const words = wordsOf(text);
  const isSet = line.kind === "heading" || (line.bold && !line.item) || /[:：]$|^【[^】]*】$/.test(text);
  if (!isSet && (words.length > 20 || /[:：]\s*\S/.test(text) || hasBox(text.replace(BULLET, "")))) return undefined;
  const mark = sectionNamed(words, line) ?? "";
  const owner = words.replace(WHOSE_TASKS, "").replace(isSet ? AREA_BEFORE_NAME : "", "");
  if (people.has(owner) || (areNames(owner) && (place.mark === "listed" || /[^ -~]/.test(text) || owner !== words)))
    return { mark: owner === words ? "" : mark, owner };
  if (isSet) return { mark, owner: "" };
  // A task may have a title's words, as "check last week's figures" does.
  if ((line.item && place.mark === "listed") || (VERB.test(words) && !/^(?:安排|跟进|follow)/i.test(words)))
    return undefined;
  return mark === "listed" || (mark && words.length <= 10) ? { mark, owner: "" } : undefined;
}

/** In a list of todos, an item with nothing under it is a todo, though "Laundry" looks like a name. @param {Line[]} lines @param {number} at @param {Place} place */
function titleAt(lines, at, place) {
  const line = /** @type {Line} */ (lines[at]);
  if (line.kind !== "text" && line.kind !== "heading") return undefined;
  const title = titleOf(line.text, line, place);
  const isLeaf = line.item && place.mark === "listed" && lines[at + 1]?.parent !== at;
  return isLeaf && title && !title.mark && !people.has(title.owner) && !/[^ -~]/.test(title.owner) ? undefined : title;
}

/** @param {Line} line */
const isBulleted = ({ item, kind, text }) => item === true || kind !== "text" || BULLET.test(text) || hasBox(text);

/** "Next meeting: Friday" closes a list, but an item such as 下次会议前提交方案 belongs to it. @param {Line} line */
const isFooter = ({ text, item }) =>
  NOTHING.test(text) ||
  (FOOTER.test(text) && !(item && !/[:：]/.test(text) && (ANY_VERB.test(text) || / to be /.test(text))));

/** One word may be a title that is not set off, or a todo such as "laundry". @param {Line} line @param {Line | undefined} above */
const isBareTitle = ({ text, struck, apart }, above) =>
  ONE_WORD.test(text) &&
  !VERB.test(text) &&
  !struck &&
  (FIELD_NAME.test(text) || OTHER_TITLE.test(text) || (apart === true && !above?.apart));

/** @typedef {{place: Place, at: number, bullet?: boolean}} Run the lines after a title that is neither a heading nor an item */

/** Whether a line without a bullet is past the list of a run. @param {Run} run @param {Line} line @param {Place | undefined} title */
const leavesList = (run, { text, apart }, title) =>
  run.bullet !== undefined &&
  (run.bullet || apart) &&
  !title?.owner &&
  !OWNER_LABEL.test(text) &&
  !DUE_LABEL.test(text);

/** What is under a task tells more of it, and is no task of its own. @param {Line} line @param {Place} place @returns {Place} */
function placeUnder({ task = "", struck, text }, { mark, owner }) {
  const isOver = /[xX-]/.test(task) || (struck && !trimmed(text));
  return { mark: isOver ? "past" : mark === "listed" ? "" : mark, owner };
}

/** For each line, the index of the heading or item that it is under, or -1. @param {Line[]} lines */
function holdersOf(lines) {
  /** @type {number[]} */
  const holders = [];
  for (const { parent } of lines)
    holders.push(lines[parent]?.item || lines[parent]?.kind === "heading" ? parent : (holders[parent] ?? -1));
  return holders;
}

/**
 * Gives each line the place that the titles above it make. A heading and a list item hold what is under them, and any
 * other title the lines up to the next one, or to the end of its list.
 * @param {Line[]} lines
 */
function placesOf(lines) {
  const holders = holdersOf(lines);
  /** @type {Place[]} */
  const handedDown = [];
  /** @type {Run | undefined} */
  let run;
  return lines.map((line, at) => {
    const holder = holders[at] ?? -1;
    const outer = handedDown[holder] ?? NOWHERE;
    const openRun = () => (run && holder < run.at ? run : undefined);
    const [around, isHeading, bullet] = [openRun(), line.kind === "heading", isBulleted(line)];
    const title = titleAt(lines, at, around?.place ?? outer);
    const isLast = isFooter(line) || (!bullet && !title && isBareTitle(line, lines[at - 1]));
    if (isHeading || (around && (isLast || (!bullet && leavesList(around, line, title))))) run = undefined;
    else if (around) {
      if (line.item && title?.mark) around.place = { mark: "", owner: around.place.owner };
      around.bullet ||= bullet;
    }
    let place = isLast ? NOWHERE : (openRun()?.place ?? outer);
    if (title) {
      const holds = line.item || isHeading;
      place = {
        mark: title.mark || (holds || title.owner ? place : outer).mark,
        owner: title.owner || (title.mark ? place.owner : ""),
      };
      if (!holds) run = { place, at };
    }
    handedDown[at] = title ? place : placeUnder(line, place);
    return { place, title };
  });
}

module.exports = { NOWHERE, placesOf, titleOf };
