// Reads what a work log's structure states about each line, for /weekly-report.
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
}).map(([kind, words]) => [kind, new RegExp(`^(?:${words})$`, "i")]);

// The statuses that fit a mark. An entry with another one gets the first.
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
  done: /[了已]|完毕|搞定|解决|按[时期]|提前|赶在|[完好成绪][。！]?$|\b(?:\w+[^e\W]ed|agreed|done|ready|sent|wrote|built|made|met|got|ran|gave|paid|took)\b/i,
  doing:
    /一半|[正还仍]在|[行进查]中|中。?$|继续|开始|[没未]完|\d%|\b(?:half|still|started|began|continue|partly|in progress|working)\b/i,
  blocked: /[卡缺等]|阻塞|失败|无法|没法|还没|尚未|\b(?:blocked|stuck|waiting|cannot|can['’]t|fail\w*)\b/i,
  next: /明[天日]|下周|计划|打算|\b(?:tomorrow|next|will|plan)\b/i,
});

const DAY =
  /^(?:(?:周|星期)[一二三四五六日天]|(?:\d{4}[-/.年])?\d\d?[-/月]\d\d?日?|(?:mon|tue|tues|wed|wednes|thu|thurs|fri|sat|satur|sun)(?:day)?\b)/i;
const OPENS_AHEAD =
  /^(?:我们?)?(?:明[天日]|下个?(?:周|星期|月))(?!.{0,6}的)|^(?:tomorrow|next (?:week|month))\b(?!['’])/i;
const ORNAMENT = /[^a-z\u4e00-\u9fff]+/i;
const LONGEST_LABEL = 40;

function labelOf(text) {
  if (text.length > LONGEST_LABEL) return undefined;
  const bare = text
    .replace(/^[(（]?[一二三四五六七八九十]+[、)）]/, "")
    .replace(new RegExp(`^${ORNAMENT.source}|${ORNAMENT.source}$`, "gi"), "");
  return LABELS.find(([, words]) => words.test(bare))?.[0];
}

const isOnlyADay = (text) => text.length <= LONGEST_LABEL && DAY.test(text) && bareOfDays(text) === "";

function bareOfDays(text) {
  return text
    .split(/[\s(（)）,，:：]+/)
    .map((word) => word.replace(DAY, ""))
    .join("");
}

function hasDeadline({ text, dates = [] }) {
  return dates.some((date) => {
    const at = text.indexOf(date);
    const before = text.slice(Math.max(at - 8, 0), at) + date;
    return /\b(?:by|due):? |截止/i.test(before) || /^之?前/.test(text.slice(at + date.length)) || date.endsWith("前");
  });
}

/** The kind of the nearest label over a line. Only a heading reaches past a blank line, and nothing into the next day. */
function sectionOf(line, lines, sections, dayAt) {
  const parent = lines[line.parent];
  if (!parent || line.parent < dayAt) return undefined;
  if (parent.kind === "heading" || line.item || !line.apart) return sections[line.parent];
  return sectionOf(parent, lines, sections, dayAt);
}

function markOf(line, section) {
  const colon = line.text.search(/[:：]/);
  const label = colon > 0 ? labelOf(line.text.slice(0, colon)) : undefined;
  if (section === "private" || label === "private") return { fitting: FITTING.private };
  if (line.task?.toLowerCase() === "x") return { fitting: FITTING.done };
  if (line.struck && !line.text) return { fitting: FITTING.struck };
  const kind = label ?? section;
  if (line.task === " ")
    return { fitting: [...new Set([...(kind === "done" ? [] : (FITTING[kind] ?? [])), ...FITTING.open])] };
  const said = OWN_WORDS.filter(([, words]) => words.test(line.text)).map(([status]) => status);
  if (kind) return { fitting: [...FITTING[kind], ...said] };
  if (OPENS_AHEAD.test(line.text)) return { fitting: [...FITTING.next, ...said], isProse: true };
  return hasDeadline(line) ? { fitting: [...FITTING.due, ...said], isProse: true } : {};
}

module.exports = ({ lines }) => {
  const [sections, reading] = [[], []];
  let dayAt = -1;
  lines.forEach((line, at) => {
    if (!line.item && isOnlyADay(line.text.split(/[:：]/, 1)[0])) dayAt = at;
    const over = sectionOf(line, lines, sections, dayAt);
    const label = line.task ? undefined : labelOf(line.text);
    sections[at] = over === "private" ? over : (label ?? over);
    if (!line.number || line.kind === "code") return;
    const isTitle = Boolean(label) || isOnlyADay(line.text);
    const mark = isTitle || (line.kind === "heading" && over !== "private") ? {} : markOf(line, over);
    reading.push({ number: line.number, text: line.text || line.struck, isTitle, ...mark });
  });
  const entries = reading
    .filter(({ fitting, isProse }) => fitting && !isProse && fitting[0] !== "private")
    .map(({ text, fitting, number }) => ({ text, status: fitting[0], source: number }));
  return { success: true, data: { reading, answer: { entries } } };
};
