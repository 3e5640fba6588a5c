// The words and signs that mark a task: its labels, deadline and state.

/**
 * @typedef {{number: number, kind: string, text: string, cells?: string[], struck?: string, struckAt?: number, task?: string,
 *   item?: boolean, bold?: boolean, apart?: boolean, parent: number, dates?: string[]}} Line
 * @typedef {"open" | "listed" | "done" | "cancelled" | "past" | "aside" | ""} Mark
 *   "open" is marked itself, and "listed" only by its place or form. "past" is probably over, and "aside" is no work.
 * @typedef {{action: string, owner: string, deadline: string, urgency: string}} Todo
 * @typedef {{line: number, text: string, mark: Mark, item: boolean, inTable: boolean, speaker: string, todo: Todo,
 *   labelled: {owner?: boolean, deadline?: boolean}, dates: string[], verb: boolean}} Statement
 *   `todo` is how it reads as one, `labelled` says which values are facts, and `verb` that it opens with one.
 * @typedef {{mark: Mark, owner: string}} Place
 */

const HAN = "[\\u4e00-\\u9fff]";
/** @type {Map<string, RegExp>} */
const compiled = new Map();
/**
 * A pattern whose small letters match capitals too. The flag `i` would do, but beside a wide class such as \S it takes
 * the command's sandbox tens of milliseconds to compile.
 * @param {string | RegExp} pattern
 */
function anyCase(pattern) {
  const source = typeof pattern === "string" ? pattern : pattern.source;
  /** @param {string} token */
  const widened = (token) =>
    token.length === 1
      ? `[${token}${token.toUpperCase()}]`
      : token
          .replace("a-z", "a-zA-Z")
          .replace(/^\[([a-z]+)\]$/, (_, letters) => `[${letters}${letters.toUpperCase()}]`);
  const found = compiled.get(source) ?? new RegExp(source.replace(/\\u\w{4}|\\.|\[(?:\\.|[^\]\\])*\]|[a-z]/g, widened));
  compiled.set(source, found);
  return found;
}
const EDGE = /^[\s,，、;；:：.。·|｜/／—–→>=~*-]+|[\s,，、;；:：.。·|｜/／—–→>=~*(（【[-]+$/g;
/** @param {string} text */
const trimmed = (text) => text.replace(/[(（【[][\s,，;；|/]*[)）】\]]/g, " ").replace(EDGE, "");

const OWNER_WORD =
  "(?:责任|[负負][责責]|执行|跟进|承办|牵头|经办|处理|主办|认领|落实)(?:人员?|单位|部门|方)|(?:负责|担当|谁|\\bwho|\\bresp)(?=[:：]|$)|指派给|\\b(?:owners?|assignees?|assigned to|responsible|dri|pic)\\b|👤";
const DUE_WORD =
  "(?:计划|预计|要求)?(?:截[止至]|完成|闭环|交付|到期|办结|整改)(?:时间|日期|时限|期限)|截止|期限|时限|时间节点|纳期|(?:啥|什么)时候|\\b(?:due(?: date| by| on)?|deadline|ddl|eta|target(?: date)?|(?:needed|req\\S*) by|(?:by )?when(?=:|$))|📅|⏰";
const SEPARATOR = "\\s*(?:[:：=]+|[-—–]+)\\s*";
const OWNER_LABEL = anyCase(`(?:${OWNER_WORD})${SEPARATOR}|(?:责任人|负责人|👤|[(（]owner|assigned to)\\s*[是为]?`);
const DUE_LABEL = anyCase(`(?:${DUE_WORD})(${SEPARATOR}|\\s*)[<(]?`);
const URGENCY =
  /[(（【[]\s*(P[0-4]|紧急|加急|不急|urgent|[高中低]优(?:先级)?)\s*[)）】\]]|(?:优先级|priority)\s*[:：]\s*(P[0-4]|较?[高中低]|紧急|high|medium|low)/i;
const TODO_WORD =
  "待[办辦](?:事[项項]|任务|项)?|行动项|遗留(?:问题|事项|任务)?|待跟进(?:事项)?|跟进事项|后续(?:事项|行动|工作)|下一步|to[- ]?dos?|action(?: (?:items?|points?))?|follow[- ]?ups?|next steps?";
const FIELD_NAME = anyCase(
  `${OWNER_WORD}|${DUE_WORD}|${TODO_WORD}|时间|地点|问题|议题|结论|讨论|整改|措施|备注|[昨今明][天日]|阻塞|风险|^(?:time|AI)$`,
);
const NOBODY =
  /^(?:[-—–/?？]*|无|暂无|待定|待确认|待认领|还?[未没](?:定|分配|设置)|tbd|tbc|n\/?a|none|nobody|unassigned|open)$/i;
const PAST_DAY = /^(?:昨|前天|上个?(?:周|星期|月)|去年|(?:on )?last\b|yesterday)/i;
const BEFORE_DATE =
  /(?:最[晚迟]|[不别]得?(?:晚于|迟于|超过)|[于在]|争取|务必|预计|(?:延期|推迟|改)[到至]|\b(?:by|before|due|until|no later than|on|now) (?:the |end of |eod )*)+$/i;
const AFTER_DATE =
  /^(?:[上中下]午|[早晚]上|[上下]班|放学|\s?\d+(?:点半?|[:：]\d\d)| (?:morning|afternoon|evening|night|eod|noon|latest|at \d+(?:[ap]m)?))*(?:[之以]?[前内](?![端台往容部]))?/i;
const DONE =
  "已经?(?:完成|办结|闭环|关闭|解决|[结結][束案]|上线|处理|修复|提交|[发交办订退付买改签][完好]?|.[完好])了?|[完做买办订付]成?好?了|搞定了?|done|completed?|finished|closed|resolved|fixed|shipped|100%|✅.{0,11}|✔\ufe0f?|✓|√";
const CANCELLED =
  "已?(?:取消|作废|放弃|终止|暂缓)了?|砍了|不做了?|不用了|cancell?ed|dropped|won['’]?t ?(?:do|fix)|obsolete|(?:not|no longer) needed|❌.{0,11}";
/** A state is a word by itself: at the end, or in brackets. @param {string} words */
const stateTag = (words) =>
  anyCase(
    `(?:^|[(（【[,，:：|｜／—–→>-]|[^ -~]\\s|\\s\\s)\\s*(?:[昨今]天|当场)?(?:${words})\\s*(?:[\\d./-]+\\s*)?(?:[,，][^)）]*[)）]|[)）】\\]]|[。.!！]?$)`,
  );
/** @type {[RegExp, Mark][]} */
const STATES = [
  [stateTag(DONE), "done"],
  [stateTag(CANCELLED), "cancelled"],
];
/** @param {string} text */
const stateIn = (text) => STATES.find(([tag]) => tag.test(text))?.[1] ?? "";

/**
 * The phrase that is worded most like a deadline, with the words that go with it. A score of 2 or more is sure.
 * @param {string} text
 * @param {string[]} dates
 */
function deadlineIn(text, dates) {
  let best = { words: "", score: 0 };
  for (const date of dates) {
    const at = text.lastIndexOf(date);
    const [before, after] = [text.slice(Math.max(at - 30, 0), at), text.slice(at + date.length, at + date.length + 30)];
    const [lead, tail] = [BEFORE_DATE.exec(before)?.[0] ?? "", AFTER_DATE.exec(after)?.[0] ?? ""];
    const [words, rest] = [lead + date + tail, after.slice(tail.length)];
    if (
      at < 0 ||
      PAST_DAY.test(date) ||
      /^(?:的|'s)/.test(rest) ||
      /(?:[每双]|every )$/i.test(before) ||
      anyCase(/(?:原定|原计划|本来|\b(?:was|since|from|originally)\b)\D{0,8}$/).test(before)
    )
      continue;
    const isWorded =
      /[前内]$|^[最不别]|\b(?:by|before|due|until|than|latest)\b/i.test(words) || /^(?:截止|完成)/.test(rest);
    const isApart = /^\s*(?:[)）\]】]|[。.]?$)/.test(rest) && /[^\w\u4e00-\u9fff]$/.test(before) && !/^\d+$/.test(date);
    const isFigure = anyCase(
      /^[\d\s./-]{1,7}$|^[QH]\d$|^[年季月]度$|^(?:week|month|year|.半年)$|^(?:ma[ry]|jan|feb|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*$|^(?:\S+ (?:day|week|hour|month)s?|[\d一两三四五六七八九十半]+个?[天周月])$/,
    ).test(date);
    const score = isWorded ? 3 : isApart && !(isFigure && /^[a-z]+$/i.test(date)) ? 2 : isFigure ? 0 : 1;
    if (score > 0 && score >= best.score) best = { words, score };
  }
  return best;
}

const BULLET =
  /^(?:(?:\d+(?:\.\d+)*[、)）]|\d+[.．](?!\d)|\d+\.\d+ (?=[A-Z])|[(（](?:[\d一二三四五六七八九十]+|[a-z])[)）]|[一二三四五六七八九十]+、|[a-z][.)] |[①-⑳•·●○▪◦*→-]|👉)\s*)+/;
/** @type {[RegExp, Mark][]} */
const BOXES = [
  [/^(?:\[ ?\]|【 ?】|☐|□|⬜|🔲|(?:TODO|DOING|LATER|WAITING)\b(?!\s*[(:：]))\ufe0f?\s*(?:\[#[A-C]\])?/, "open"],
  [/^(?:\[[xX√✓]\]|【[xX√✓]】|☑|☒|DONE\b:?)\ufe0f?/, "done"],
  [/^(?:\[-\]|CANCELL?ED\b:?)/, "cancelled"],
  // Some use a tick as a bullet, as this skill does.
  [/^(?:✅|✔|✓|√|❌)\ufe0f?(?!.*⚡)/, "past"],
];
const NOTHING =
  /^(?:无|暂无|没有|略|none|n\/?a|nothing|no (?:new |open )?(?:action|follow|todo)|tbd)(?:$|[\s,，。.(（]|新|遗留|待办)/i;

module.exports = {
  AFTER_DATE,
  BOXES,
  BULLET,
  DUE_LABEL,
  DUE_WORD,
  FIELD_NAME,
  HAN,
  NOBODY,
  NOTHING,
  OWNER_LABEL,
  OWNER_WORD,
  TODO_WORD,
  URGENCY,
  anyCase,
  deadlineIn,
  stateIn,
  trimmed,
};
