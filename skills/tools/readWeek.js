// Reads what a work log's structure states about each line, for /weekly-report.

/** @import { Line } from "./todoWords" */
/** @import { Strike } from "./weekStruck" */
const { strikeOf } = require("./weekStruck");

/**
 * @typedef {{fitting?: string[], isProse?: boolean}} Mark The statuses that fit a line. An entry with another gets the first.
 * @typedef {{number: number, text: string, isTitle: boolean, isClosed: boolean} & Mark} Reading
 */

// The patterns are for text in small letters, since the flag `i` is slow to compile in the command's sandbox.
const ZH_PERIOD = "(?:今日|今天|本日|本周|这周|昨日|昨天)?";
const ZH_AHEAD = "(?:明天|明日|下周|下一步|后续|接下来)";
const EN_AHEAD = "(?:tomorrow|next week)";
// A heading or label counts only as a whole, so that a project called "生活服务" or "Issue tracker" states nothing.
const LABELS = Object.entries({
  private: "生活|日常生活|个人生活|私事|私人|个人事务|家事|家庭|personal|private|life|family",
  next:
    `${ZH_AHEAD}的?(?:工作)?(?:计划|安排|待办|要做的?|重点)?|${EN_AHEAD}(?:['’]s)?(?: plans?| tasks| to-?dos?)?|` +
    `(?:plans?|to-?dos?) for ${EN_AHEAD}|next(?: steps?| up)?|up next|upcoming`,
  open: `${ZH_PERIOD}(?:待办(?:事项)?|未完成)|to[- ]?dos?`,
  blocked: `${ZH_PERIOD}(?:遇到的?|存在的?)?(?:问题|风险|困难|阻塞|卡点)(?:[与和及、/](?:问题|风险))?|blocked|blockers?|risks?|problems?`,
  doing: "进行中|推进中|在做|正在做|in progress|under ?way|ongoing|doing|wip",
  done: `${ZH_PERIOD}(?:已?完成(?:的?工作|事项)?|成果)|(?:done|completed|finished|shipped)(?: today| yesterday| this week)?`,
}).map(([kind, words]) => ({ kind, words: new RegExp(`^(?:${words})$`) }));

/** @type {Record<string, string[]>} */
const FITTING = {
  private: ["private"],
  struck: ["private", "done"],
  done: ["done"],
  doing: ["doing", "blocked"],
  blocked: ["blocked"],
  next: ["next", "blocked"],
  open: ["doing", "next", "blocked"],
  due: ["next", "doing", "blocked"],
};

// A line's own words may say more than its heading does, as "fixed" does under "Problems".
const OWN_WORDS = Object.entries({
  done: /[了已]|完毕|搞定|解决|按[时期]|提前|赶在|[完好成绪][。！]?$|\b(?:\w+[^e\W]ed|agreed|done|ready|sent|wrote|built|made|met|got|ran|gave|paid|took)\b/,
  doing:
    /一半|[正还仍]在|[行进查]中|中。?$|继续|开始|[没未]完|\d%|\b(?:half|still|started|began|continue|partly|in progress|working)\b/,
  blocked: /[卡缺等]|阻塞|失败|无法|没法|还没|尚未|\b(?:blocked|stuck|waiting|cannot|can['’]t|fail\w*)\b/,
  next: /明[天日]|下周|计划|打算|\b(?:tomorrow|next|will|plan)\b/,
});

const DAY =
  /^(?:(?:周|星期)[一二三四五六日天]|(?:\d{4}[-/.年])?\d\d?[-/月]\d\d?日?|(?:mon|tue|tues|wed|wednes|thu|thurs|fri|sat|satur|sun)(?:day)?\b)/;
const OPENS_AHEAD =
  /^(?:我们?)?(?:明[天日]|下个?(?:周|星期|月))(?!.{0,6}的)|^(?:tomorrow|next (?:week|month))\b(?!['’])/;
const ORNAMENTS = /^[^a-z\u4e00-\u9fff]+|[^a-z\u4e00-\u9fff]+$/g;
/** What a report has under a heading with no entries. */
const NOTHING = /^(?:无|暂无|none|n\/a)[。.]?$/;
const LONGEST_LABEL = 40;

/** @param {string} text */
function labelOf(text) {
  if (text.length > LONGEST_LABEL) return undefined;
  const bare = text.replace(/^[(（]?[一二三四五六七八九十]+[、)）]/, "").replace(ORNAMENTS, "");
  return LABELS.find(({ words }) => words.test(bare))?.kind;
}

/** @param {string} text */
const isOnlyADay = (text) =>
  text.length <= LONGEST_LABEL &&
  DAY.test(text) &&
  text.split(/[\s(（)）,，:：]+/).every((word) => word.replace(DAY, "") === "");

/** @param {Line} line */
function hasDeadline({ text, dates = [] }) {
  return [...new Set(dates)].some((written) => {
    const date = written.toLowerCase();
    const at = text.indexOf(date);
    const [before, after] = [text.slice(Math.max(at - 8, 0), at), text.slice(at + date.length, at + date.length + 2)];
    return /\b(?:by|due):? |截止/.test(before + date) || /^之?前/.test(after) || date.endsWith("前");
  });
}

/**
 * The kind of the nearest label over a line. Only a heading reaches past a blank line, and nothing into the next day.
 * @param {Line} line
 * @param {Line[]} lines
 * @param {(string | undefined)[]} sections
 * @param {number} dayAt
 * @returns {string | undefined}
 */
function sectionOf(line, lines, sections, dayAt) {
  const parent = lines[line.parent];
  if (!parent || line.parent < dayAt) return undefined;
  if (parent.kind === "heading" || line.item || !line.apart) return sections[line.parent];
  return sectionOf(parent, lines, sections, dayAt);
}

/** @param {string | undefined} kind */
const fitting = (kind) => FITTING[kind ?? ""] ?? [];

/** @param {string} lead */
const isLead = (lead) => labelOf(lead) !== undefined || isOnlyADay(lead);

/** @param {Line} line @param {string | undefined} section @param {Strike["fate"] | undefined} fate @returns {Mark} */
function markOf(line, section, fate) {
  const { text, task } = line;
  const colon = text.search(/[:：]/);
  const label = colon > 0 ? labelOf(text.slice(0, colon)) : undefined;
  if (section === "private" || label === "private" || fate === "dropped") return { fitting: fitting("private") };
  if (fate === "cancelled") return { fitting: fitting("struck") };
  if (task === "x" || task === "X" || fate === "done") return { fitting: fitting("done") };
  if (task === "-" || fate === "bare") return { fitting: fitting("struck") };
  // Only a model can tell what another remark makes of the work, also one in an item below it.
  if (fate === "remarked" || section === "struck") return {};
  // A row's own status comes before the heading over its table.
  const stated = line.cells?.map((cell) => labelOf(cell.toLowerCase())).filter((kind) => kind && kind !== "private");
  const kind = label ?? (section && (stated?.pop() ?? section));
  if (task === " ") return { fitting: [...new Set([...(kind === "done" ? [] : fitting(kind)), ...fitting("open")])] };
  if (NOTHING.test(text.slice(label ? colon + 1 : 0).trim())) return {};
  const said = OWN_WORDS.filter(([, words]) => words.test(text)).map(([status]) => status);
  if (kind) return { fitting: [...fitting(kind), ...said] };
  if (OPENS_AHEAD.test(text)) return { fitting: [...fitting("next"), ...said], isProse: true };
  return hasDeadline(line) ? { fitting: [...fitting("due"), ...said], isProse: true } : {};
}

/** @param {Line[]} written */
function readLines(written) {
  const lines = written.map((line) => ({ ...line, text: line.text.toLowerCase() }));
  /** @type {(string | undefined)[]} */
  const sections = [];
  /** @type {Reading[]} */
  const reading = [];
  let dayAt = -1;
  for (const [at, line] of lines.entries()) {
    if (!line.item && isOnlyADay(line.text.split(/[:：]/, 1)[0] ?? "")) dayAt = at;
    const over = sectionOf(line, lines, sections, dayAt);
    const original = written[at] ?? line;
    const strike = line.kind === "text" || line.kind === "row" ? strikeOf(original, isLead) : undefined;
    const label = line.task || strike ? undefined : labelOf(line.text);
    const isClosed = line.task === "-" || (strike !== undefined && strike.fate !== "replaced");
    sections[at] = over === "private" ? over : isClosed ? "struck" : (label ?? over);
    if (!line.number || line.kind === "code") continue;
    const isTitle = label !== undefined || line.kind === "head" || (!line.task && !strike && isOnlyADay(line.text));
    const mark = isTitle || (line.kind === "heading" && over !== "private") ? {} : markOf(line, over, strike?.fate);
    // An earlier report ends each line with the sign of its link.
    const text = (strike?.text || original.text || line.struck || "").replace(/ ↗$/, "");
    reading.push({ number: line.number, text, isTitle, isClosed, ...mark });
  }
  return reading;
}

/** @param {{lines: Line[]}} input */
module.exports = ({ lines }) => {
  const reading = readLines(lines);
  // A task that is carried from day to day is no longer open once a later copy is struck out.
  const closedAt = new Map(reading.filter(({ isClosed }) => isClosed).map(({ text, number }) => [text, number]));
  const entries = reading.flatMap(({ text, fitting: [status] = [], isProse, number }) => {
    const stands = status === "done" || number >= (closedAt.get(text) ?? 0);
    return text && status && status !== "private" && !isProse && stands ? [{ text, status, source: number }] : [];
  });
  return { reading, answer: { entries } };
};
