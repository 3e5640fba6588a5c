// Finds the titles, such as "Action items" or a name, that speak for the lines below them.

/** @import { Line, Mark, Place } from "./todoWords" */
const { VERB, areNames, people } = require("./todoNames");
const { BOXES, BULLET, DUE_LABEL, HAN, NOTHING, OWNER_LABEL, TODO_WORD, anyCase, trimmed } = require("./todoWords");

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
        "(?:工作|计划|安排|清单|列表|汇总|跟踪|事[项务]|如下| list| items|,? (?:for|by) \\w+(?: \\w+)?)*(?:\\s*(?:[及与和/&]|and)\\s*\\S{2,8}(?: \\w+)?)?$|^AIs?$|^任务$|^今[天日]$|^today$",
    ),
    "listed",
  ],
  [
    /^(?:会议)?(?:参会|与会|出席|参[与加][人者]|签到|投票)|^(?:(?:\w+ )?attendees|attendance|participants|roll call|poll)\b/i,
    "aside",
  ],
];
const FOOTER = /^(?:下次|记录人|备注|散会|抄送|注[:：]|next (?:meeting|mtg|one|call)|aob|ps\b|fyi\b)/i;

/** What a line says of those below it, or nothing if it is no title. @param {string} text @param {Line} line @param {Place} place @returns {Place | undefined} */
function titleOf(text, line, place) {
  const bare = text
    .replace(BULLET, "")
    .replace(/^[\d.]+ /, "")
    .replace(/[(（][^)）]*[)）]|^【[^】]*】(?=.)/g, "");
  const words = trimmed(bare.replace(/[^\w\u4e00-\u9fff\s@/&,，。'-]/g, " ")).replace(/\s+/g, " ");
  const isSet = line.kind === "heading" || (line.bold && !line.item) || /[:：]$|^【[^】]*】$/.test(text);
  if (
    line.task ||
    line.struck ||
    BOXES.some(([box]) => box.test(text.replace(BULLET, "")) && !isSet) ||
    (!isSet && (words.length > 20 || /[:：]\s*\S/.test(text)))
  )
    return undefined;
  const mark = SECTIONS.find(
    ([pattern]) =>
      pattern.test(words) ||
      (line.kind === "heading" && pattern.test(words.replace(/([^ -~]) ?\/? ?[A-Za-z ]+$/, "$1"))),
  )?.[1];
  const owner = words.replace(/^@|(?:['’]s|的) ?(?:待办|任务|action items|tasks|to-?dos?)$/gi, "");
  if (people.has(owner) || (areNames(owner) && (place.mark === "listed" || /[^ -~]/.test(text) || owner !== words)))
    return { mark: owner === words ? "" : (mark ?? ""), owner };
  // A task may have a title's words, as "check last week's figures" does.
  if (!isSet && (VERB.test(words) || (line.item && place.mark === "listed")) && !/^(?:安排|跟进|follow)/i.test(words))
    return undefined;
  return isSet || (mark && (mark === "listed" || words.length <= 10)) ? { mark: mark ?? "", owner: "" } : undefined;
}

/**
 * Gives each line the place that the titles above it make. A heading and a list item hold what is under them, and any
 * other title the lines up to the next one, or to the end of its list.
 * @param {Line[]} lines
 */
function placesOf(lines) {
  const nowhere = /** @type {Place} */ ({ mark: "", owner: "" });
  /** @type {Place[]} */
  const handedDown = [];
  /** @type {{place: Place, at: number, bullet?: boolean} | undefined} */
  let run;
  return lines.map((line, at) => {
    let holder = line.parent;
    while (holder >= 0 && !lines[holder]?.item && lines[holder]?.kind !== "heading")
      holder = lines[holder]?.parent ?? -1;
    const isOuter = run !== undefined && holder < run.at;
    const title =
      line.kind === "text" || line.kind === "heading"
        ? titleOf(line.text, line, (isOuter ? run?.place : handedDown[holder]) ?? nowhere)
        : undefined;
    const bullet =
      line.item === true ||
      line.kind !== "text" ||
      BULLET.test(line.text) ||
      BOXES.some(([box]) => box.test(line.text));
    const isLast =
      FOOTER.test(line.text) ||
      NOTHING.test(line.text) ||
      (!bullet &&
        !title &&
        /^(?:[A-Za-z]+|[\u4e00-\u9fff]{1,4})$/.test(line.text) &&
        !VERB.test(line.text) &&
        !line.struck);
    const leavesList =
      run?.bullet !== undefined &&
      !bullet &&
      (run.bullet || line.apart) &&
      !title?.owner &&
      !OWNER_LABEL.test(line.text) &&
      !DUE_LABEL.test(line.text);
    if (line.kind === "heading" || (isOuter && (isLast || leavesList))) run = undefined;
    else if (run && isOuter && line.item && title?.mark) run.place = { mark: "", owner: run.place.owner };
    const outer = handedDown[holder] ?? nowhere;
    let place = isLast ? nowhere : run && holder < run.at ? run.place : outer;
    if (run && holder < run.at) run.bullet ||= bullet;
    if (title) {
      const inherits = title.owner !== "" || line.item || line.kind === "heading";
      place = {
        mark: title.mark || (inherits ? place : outer).mark,
        owner: title.owner || (title.mark ? place.owner : ""),
      };
      if (!line.item && line.kind !== "heading") run = { place, at };
    }
    const isOver = /x|-/i.test(line.task ?? "") || (line.struck && !trimmed(line.text));
    // What is under a task tells more of it, and is no task of its own.
    handedDown[at] = title
      ? place
      : { mark: isOver ? "past" : place.mark === "listed" ? "" : place.mark, owner: place.owner };
    return { place, title };
  });
}

module.exports = { placesOf, titleOf };
