// The words and signs that mark a task: its labels, deadline and state.

/**
 * @typedef {{number: number, kind: string, text: string, cells?: string[], struck?: string, struckAt?: number, task?: string,
 *   item?: boolean, bold?: boolean, apart?: boolean, parent: number, dates?: string[]}} Line
 * @typedef {"open" | "listed" | "done" | "cancelled" | "past" | "aside" | ""} Mark
 *   "open" is marked itself, and "listed" only by its place or form. "past" is probably over, and "aside" is no work.
 * @typedef {{action: string, owner: string, deadline: string, urgency: string}} Todo
 * @typedef {{line: number, text: string, mark: Mark, item: boolean, inTable: boolean, speaker: string, holder?: string, isForm?: boolean, todo: Todo,
 *   labelled: {owner?: boolean, deadline?: boolean}, dates: string[], verb: boolean}} Statement
 *   `todo` is how it reads as one, `labelled` says which values are facts, and `verb` that it opens with one.
 *   `holder` is whose title it stands under, and `isForm` says that a name and a day stand apart from its words.
 * @typedef {{mark: Mark, owner: string}} Place
 */

const HAN = "[\\u4e00-\\u9fff]";
/** A longer text is not searched for its fields as a whole, since some patterns take quadratic time. */
const LONGEST_STATEMENT = 1000;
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
  return new RegExp(source.replace(/\\u\w{4}|\\.|\[(?:\\.|[^\]\\])*\]|[a-z]/g, widened));
}
const EDGE = /^[\s,，、;；:：.。·|｜/／—–→>=~*-]+|[\s,，、;；:：.。·|｜/／—–→>=~*(（【[-]+$/g;
/** @param {string} text */
const trimmed = (text) => text.replace(/[(（【[][\s,，;；|/]*[)）】\]]/g, " ").replace(EDGE, "");

const OWNER_WORD =
  "(?:责任|[负負][责責]|执行|跟进|承办|牵头|经办|处理|主办|认领|落实)(?:人员?|单位|部门|方)|(?:负责|担当|谁|\\bwho|\\bresp)(?=[:：]|$)|指派给|\\b(?:owners?|assignees?|assigned to|responsible|dri|pic)\\b|👤";
const DUE_WORD =
  "(?:计划|预计|要求)?(?:截[止至]|完成|闭环|交付|到期|办结|整改)(?:时间|日期|时限|期限)|截止|期限|时限|时间节点|纳期|(?:啥|什么)时候|\\b(?:due(?: date| by| on)?|deadline|ddl|eta|target(?: date)?|(?:needed|req\\S*) by|(?:by )?when(?=:|$))|📅|⏰";
const SEPARATOR = "\\s*(?:[:：=]+|[-—–]+)\\s*";
const OWNER_LABEL = anyCase(`(?:${OWNER_WORD})${SEPARATOR}|(?:责任人|负责人|👤|[(（]owner |assigned to)\\s*[是为]?`);
const DUE_LABEL = anyCase(`(?:${DUE_WORD})(${SEPARATOR}|\\s*)[<(]?`);
const URGENCY =
  /[(（【[]\s*(P[0-4]|紧急|加急|不急|urgent|[高中低]优(?:先级)?)\s*[)）】\]]|(?:(?:优先级|priority)\s*[:：]|· ⚡)\s*(P[0-4]|较?[高中低]|紧急|high|medium|low)/i;
const TODO_WORD =
  "待[办辦](?:事[项項]|任务|项)?|行动项|遗留(?:问题|事项|任务)?|待跟进(?:事项)?|跟进事项|后续(?:事项|行动|工作)|下一步|to[- ]?dos?|action(?: (?:items?|points?))?|follow[- ]?ups?|next steps?";
const FIELD_NAME = anyCase(
  `${OWNER_WORD}|${DUE_WORD}|${TODO_WORD}|时间|地点|问题|议题|结论|讨论|整改|措施|备注|[昨今明][天日]|阻塞|风险|^(?:time|AI)$`,
);
const NOBODY =
  /^(?:[-—–/?？]*|无|暂无|待定|待确认|待认领|还?[未没](?:定|分配|设置)[谁人]?|tbd|tbc|n\/?a|none|nobody|unassigned|open)$/i;
const PAST_DAY = /^(?:昨|前天|上个?(?:周|星期|月)|去年|(?:on )?last\b|yesterday)/i;
const BEFORE_DATE =
  /(?:最[晚迟]|[不别]得?(?:晚于|迟于|超过)|[于在]|争取|务必|预计|(?:延期|推迟|改)[到至]|\b(?:by|before|due|until|no later than|on|now) (?:the |end of |eod |early |late )*)+$/i;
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
/** The word of a state may be a goal, hang on a condition, or be followed by what remains to do. */
const NO_STATE = anyCase(
  /(?:[到至为达]|改成|\b(?:as|to))[\s:：]+[^\s(（]{1,10}$|[a-z]-[a-z]+$|(?:如果|要是|\bif )[^(（]{1,40}$|[(（]已[^)）]{1,6}[,，]\s*(?:[等待但]|还[没要需差])|\(\w+, (?:but|pending|waiting|awaiting)/,
);
/** @param {string} text */
function stateIn(text) {
  const state = STATES.find(([tag]) => tag.test(text))?.[1];
  return state && !NO_STATE.test(text) ? state : "";
}

const NO_DEADLINE_AFTER = anyCase(
  /(?:[每双]|every |\bafter )$|(?:原定|原计划|本来|\b(?:was|since|from|originally)\b)\D{0,8}$/,
);
const NO_DEADLINE_BEFORE = /^(?:的|'s|[之以]后)/;
const WORDED_AS_DEADLINE = /[前内]$|^[最不别]|\b(?:by|before|due|until|than|latest)\b/i;
/** A date that may as well be an amount, a version or a name. */
const FIGURE = anyCase(
  /^[\d\s./-]{1,7}$|^[QH]\d$|^[年季月]度$|^(?:week|month|year|.半年)$|^(?:ma[ry]|jan|feb|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*$|^(?:\S+ (?:day|week|hour|month)s?|[\d一两三四五六七八九十半]+个?[天周月])$/,
);

/** A date with the words that go with it, and how much it reads as a deadline. @param {string} text @param {string} date */
function asDeadline(text, date) {
  const at = text.lastIndexOf(date);
  const [before, after] = [text.slice(Math.max(at - 30, 0), at), text.slice(at + date.length, at + date.length + 30)];
  const [lead, tail] = [BEFORE_DATE.exec(before)?.[0] ?? "", AFTER_DATE.exec(after)?.[0] ?? ""];
  const [words, rest] = [lead + date + tail, after.slice(tail.length)];
  if (at < 0 || PAST_DAY.test(date) || NO_DEADLINE_BEFORE.test(rest) || NO_DEADLINE_AFTER.test(before))
    return { words, score: 0 };
  if (WORDED_AS_DEADLINE.test(words) || /^(?:截止|完成)/.test(rest)) return { words, score: 3 };
  const isApart = /^\s*(?:[)）\]】]|[。.]?$)/.test(rest) && /[^\w\u4e00-\u9fff]$/.test(before) && !/^\d+$/.test(date);
  if (!FIGURE.test(date)) return { words, score: isApart ? 2 : 1 };
  return { words, score: isApart && !/^[A-Za-z]+$/.test(date) ? 2 : 0 };
}

/** The phrase that is worded most like a deadline. A score of 2 or more is sure. @param {string} text @param {string[]} dates */
const deadlineIn = (text, dates) =>
  dates
    .map((date) => asDeadline(text, date))
    .reduce((best, next) => (next.score > 0 && next.score >= best.score ? next : best), { words: "", score: 0 });

const BULLET =
  /^(?:(?:\d+(?:\.\d+)*[、)）]|\d+[.．](?!\d)|\d+\.\d+ (?=[A-Z])|[(（](?:[\d一二三四五六七八九十]+|[a-z])[)）]|[一二三四五六七八九十]+、|[a-z][.)] |[①-⑳•·●○▪◦*→-]|👉)\s*)+/;
/** @type {[RegExp, Mark][]} */
const BOXES = [
  [/^(?:\[ ?\]|【 ?】|☐|□|⬜|🔲|(?:TODO|DOING|LATER|WAITING)\b(?!\s*[(:：]))\ufe0f?\s*(?:\[#[A-C]\])?/, "open"],
  [/^(?:\[[xX√✓]\]|【[xX√✓]】|☑|☒|DONE\b:?)\ufe0f?/, "done"],
  [/^(?:\[-\]|CANCELL?ED\b:?)/, "cancelled"],
  // The skill's own lists use a tick as a bullet, and so do some people.
  [/^✅(?=.* · ⚡ (?:high|medium|low))/, "open"],
  [/^(?:✅|✔|✓|√|❌)\ufe0f?/, "past"],
];
/** What a template has in a box that nobody filled in. */
const PLACEHOLDER = anyCase(
  /^(?:请?在此|点击)(?:输入|添加|填写)(?:待办|任务)(?:事项|内容)?(?:[，,]|$)|^(?:type|add|enter) (?:an? |your )?(?:to-?do|task)s? here\W*$/,
);
const NOTHING = new RegExp(
  "^(?:无|暂无|没有|略)(?:新增?的?)?(?:(?:遗留|待办)(?:问题|事项|任务|项)?)?(?:$|[\\s,，。.(（])|" +
    "^(?:none|n/?a|nothing|tbd|no (?:new |open )?(?:action|follow-? ?up|todo)s?(?: items?)?)" +
    "(?:$| ?[,，。.(（—–-]| (?:new|else|yet|today|this|for|from|at|so far|needed|required|to (?:do|report))\\b)",
  "i",
);

module.exports = {
  PAST_DAY,
  AFTER_DATE,
  BOXES,
  BULLET,
  DUE_LABEL,
  DUE_WORD,
  FIELD_NAME,
  HAN,
  LONGEST_STATEMENT,
  NOBODY,
  NOTHING,
  OWNER_LABEL,
  OWNER_WORD,
  PLACEHOLDER,
  TODO_WORD,
  URGENCY,
  anyCase,
  deadlineIn,
  stateIn,
  trimmed,
};
