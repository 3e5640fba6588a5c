// Cuts notes into statements, and lists those that are marked as todos. It knows English and Chinese marks.

/**
 * @typedef {{number: number, kind: string, text: string, cells?: string[], struck?: string, task?: string,
 *   item?: boolean, bold?: boolean, apart?: boolean, parent: number, dates?: string[]}} Line
 * @typedef {"open" | "listed" | "done" | "cancelled" | "past" | "aside" | ""} Mark
 *   "open" is marked itself, and "listed" only by its place or form. "past" is probably over, and "aside" is no work.
 * @typedef {{action: string, owner: string, deadline: string, urgency: string}} Todo
 * @typedef {{line: number, text: string, mark: Mark, item: boolean, speaker: string, todo: Todo,
 *   labelled: {owner?: boolean, deadline?: boolean}, names: string[], dates: string[], verb: boolean}} Statement
 *   `todo` is how it reads as one, `labelled` says which values are facts, and `verb` that it opens with one.
 * @typedef {{mark: Mark, owner: string}} Place
 */

const HAN = "[\\u4e00-\\u9fff]";
/** @param {string} source */
const anyCase = (source) => new RegExp(source, "i");
const EDGE = /^[\s,，、;；:：.。·|｜/／—–→>=~*-]+|[\s,，、;；:：.。·|｜/／—–→>=~*(（【[-]+$/g;
/** @param {string} text */
const trimmed = (text) => text.replace(/[(（【[][\s,，;；|/]*[)）】\]]/g, " ").replace(EDGE, "");

// Names

const SURNAMES =
  "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔常汤赖萧文施洪季倪温康易葛俞章鲁尤齐乔伍庞颜庄聂岳翟殷詹耿焦柳祝纪梅童凌毕裴霍涂苗盛冉骆蓝辛靳柴鲍喻祁蒲滕屈饶牟艾穆卓古缪芦褚娄窦戚岑卫席柏宁柯阮桂闵欧邢樊甘兰牛舒";
const TITLE =
  "总监?|工|[姐哥叔姨嫂]|阿姨|老师|经理|主[任管]|医生|大夫|护士长?|药师|师傅|同学|[院校科处局部组店厂队班会]长|书记|会计|律师|教[授练]|博士|师[兄姐弟妹]";
const LATIN_NAME = "(?:(?:Dr|Mr|Mrs|Ms|Prof)\\.? )?[A-Z][a-zà-ÿ]+(?:[-'][A-Z]?[a-z]{2,})?(?: [A-Z](?:[a-zà-ÿ]+|\\b))?";
const NAME = new RegExp(
  `^(?:[${SURNAMES}]${HAN}{1,2}|[^我你他她们让请给和跟找叫由说是的]?(?:${TITLE})|[小老](?:[${SURNAMES}A-Z]|[明红强丽伟军芳华杰美敏雨雪])|阿(?:${HAN}|[A-Z][a-z]*)|` +
    `${HAN}{1,2}(?:妈妈|爸爸)|[^与和向给请让跟]${HAN}{0,4}(?:部|组|科|局|团队|中心|办公室|车间)|[前后]端|法务|财务|运维|行政|爸爸?|妈妈?|[姐妹]夫|${LATIN_NAME})$`,
);
const NO_NAME = anyCase(
  "^(?:周[一二三四五六日天末报会例边期]|方[案面法向式便]|任[务何]|程序|文[档件案章字本]|高[层峰优级度温]|[常易]见|金额|余[额下量]|白[天板名]|段落|温度|[施开完分员人加]工|章节|季度|严[重格]|许[可多]|陆续|于是|何时|马上|万一|曾经|付[款费]|" +
    "汇?总$|工$|钱|卫生|罗列|纪[要律]|顾客|范围|谢谢|.*[的了吗呢吧]|[全内外局]部|[各本该这那每]|" +
    "(?:the|this|that|these|those|it|we|they|he|she|you|there|here|what|who|when|how|why|someone|somebody|nobody|anyone|no|not|notes?|also|and|but|so|then|ok|okay|yes|yeah|sure|" +
    "still|just|maybe|please|needs?|want|going|remember|try|plan|time|date|next|last|new|agreed|decided|decision|risk|issue|problem|status|topic|agenda|question|answer|idea|reminder|summary|" +
    "result|goal|today|tomorrow|yesterday|blockers?|blocked|done|open|pending|urgent|high|low|medium|optional|important|due|owner|action|todo|tbd|none|moved|pushed|ready|back|" +
    "\\w+day|jan\\w*y|feb\\w*|march|july|august|sept\\w*|oct|\\w+mber|october|mon|tue|wed|thu|fri|sat|sun)\\b)",
);
const VERB_ZH =
  "完成|整理|提交|联系|确认|确定|准备|更新|修复|修改|跟进|发送|发给|发布|安排|检查|核对|核实|补充|补齐|编写|撰写|起草|输出|提供|梳理|调研|评估|评审|审核|组织|协调|对接|对齐|沟通|通知|" +
  "采购|购买|预订|预约|申请|制定|制作|设计|开发|测试|验证|部署|上线|优化|排查|处理|解决|收集|汇总|统计|分析|清理|更换|维修|安装|培训|汇报|反馈|回复|推进|落实|建立|搭建|增加|添加|删除|迁移|升级|续签|" +
  "签订|打印|复核|盘点|邀请|拟定|同步|完善|调整|筹备|举办|重新|催|写|发|做|买|订|约|问|找|查|改|补|交|出|修|跑|换|送|带|拉|弄|打|报|借|租|招|办|排|寄|画|装";
const VERB_EN =
  "add|apply|arrange|ask|audit|book|bring|build|buy|call|chase|check|circulate|clean|collect|complete|confirm|contact|coordinate|create|define|deploy|design|document|draft|email|file|finali[sz]e|find|finish|fix|follow|get|" +
  "implement|investigate|invite|look|make|merge|migrate|notify|order|organi[sz]e|pay|pick|ping|post|prepare|print|publish|put|reach|remind|remove|renew|replace|request|research|review|run|schedule|send|set|share|sign|submit|take|talk|tell|test|update|upload|verify|write";
const VERB = anyCase(
  `^(?:尽快|继续|再|先)?(?:(?:${VERB_ZH})(?![了过]|[^，。]{0,2}[:：])|把|(?:${VERB_EN})(?: |$)(?!(?:is|was|are|were|has|of|went)\\b))`,
);
const AND = /\s*(?:[、，,/&＆+]|和|与|及|\band\b|\s(?=@))\s*/;
const SHORT_NAME = new RegExp(`^(?:${HAN}{2,4}|[A-Z][A-Za-z]*(?: [A-Z][a-z]*)?|${HAN}{1,2}[A-Z][a-z]*)$`);
const ROLL_CALL = anyCase(
  "^(?:[^:：]{0,4}(?:参会|与会|出席|列席|缺席|参加|参与|在场|主持|记录|汇报|创建)[人者]?员?|(?:\\w+ )?(?:attendees|attending|participants|present|absent|apologies))[^:：，,]{0,12}[:：]",
);
const CLOCK = "(?:[上下]午 ?)?\\d\\d?[:：]\\d\\d(?:[:：]\\d\\d)?(?: ?[AaPp][Mm])?";
const STAMP = `[\\[(（【]?(?:\\d{1,4}[-/.]\\d\\d?(?:[-/.]\\d{1,4})?,? )?${CLOCK}[\\])）】]?`;
const WHO = `(?:说话人 (?=${HAN}))?(${HAN}{1,5}[A-Za-z\\d]*|[A-Za-z][\\w.'-]*(?: [A-Z\\d][A-Za-z.'-]*(?![\\d:/]))?)(?: ?[(（][^)）\\d]{1,12}[)）])?`;
const SPEAKS = new RegExp(`^(${STAMP}\\s*)?${WHO}\\s*(?:(${STAMP})\\s*(?:[:：]|$)|[:：](?!//)|$)\\s*`);

/** The people whom the notes name: in a roll call, as a speaker, or as an owner. @type {Set<string>} */
let people = new Set();

/** @param {string} word */
const mayBeName = (word) => !NO_NAME.test(word) && !VERB.test(word);
/** @param {string} word */
const isName = (word) => people.has(word) || (NAME.test(word) && mayBeName(word));

/** @param {string} text @param {boolean} [isSetApart] whether any short word will do, since nothing else stands there */
function areNames(text, isSetApart) {
  /** @param {string} name */
  const fits = (name) => /^(?:全体|各位?|所有|all |every)\D{0,12}$/i.test(name) || /^@\S{1,20}(?: [A-Z]\w+)?$/.test(name) || isName(name) || (isSetApart && SHORT_NAME.test(name) && mayBeName(name));
  return text !== "" && text.length <= 40 && (fits(text) || text.split(AND).every(fits) || text.split(/[、，,/]\s*/).every(fits));
}

/** @param {string} names */
const unmentioned = (names) => names.replace(/\s+@/g, "、").replace(/@/g, "").replace(/([、，,])、/g, "$1");

/** A speaker has a name or a time, or takes turns with others. @param {Line[]} lines */
function findPeople(lines) {
  /** @type {string[]} */
  const found = [];
  /** @type {string[]} */
  const labels = [];
  for (const { text, item } of lines) {
    const call = ROLL_CALL.exec(text);
    const listed = call ? text.slice(call[0].length).replace(/[(（][^)）]*[)）]/g, "") : "";
    found.push(...listed.split(/[、，,;；]\s*|\s+(?=[\u4e00-\u9fff])/), ...(text.match(/@[A-Za-z]+|@[\u4e00-\u9fff]{2,3}(?![\u4e00-\u9fff])/g) ?? []));
    const [label = "", before, name = "", after] = (!item && !call && SPEAKS.exec(text)) || [];
    if (!name || FIELD_NAME.test(name)) continue;
    if (before || after) found.push(name);
    else if (/[:：]\s*$/.test(label)) labels.push(name);
  }
  const isTalk = 4 * new Set(labels).size <= 3 * labels.length;
  found.push(...labels.filter((name) => isTalk || isName(name)));
  return new Set(found.map((name) => name.trim().replace(/^@/, "")).filter((name) => name.length > 1 && name.length < 16 && mayBeName(name)));
}

// Labels, deadlines and states

const OWNER_WORD =
  "(?:责任|[负負][责責]|执行|跟进|承办|牵头|经办|处理|主办|认领|落实)(?:人员?|单位|部门|方)|(?:负责|担当|谁|\\bwho|\\bresp)(?=[:：]|$)|指派给|\\b(?:owners?|assignees?|assigned to|responsible|dri|pic)\\b|👤";
const DUE_WORD =
  "(?:计划|预计|要求)?(?:截[止至]|完成|闭环|交付|到期|办结|整改)(?:时间|日期|时限|期限)|截止|期限|时限|时间节点|纳期|(?:啥|什么)时候|\\b(?:due(?: date| by| on)?|deadline|ddl|eta|target(?: date)?|(?:needed|req\\S*) by|(?:by )?when(?=:|$))|📅|⏰";
const SEPARATOR = "\\s*(?:[:：=]+|[-—–]+)\\s*";
const OWNER_LABEL = anyCase(`(?:${OWNER_WORD})${SEPARATOR}|(?:责任人|负责人|👤|[(（]owner|assigned to)\\s*[是为]?`);
const DUE_LABEL = anyCase(`(?:${DUE_WORD})(${SEPARATOR}|\\s*)[<(]?`);
const URGENCY = /[(（【[]\s*(P[0-4]|紧急|加急|不急|urgent|[高中低]优(?:先级)?)\s*[)）】\]]|(?:优先级|priority)\s*[:：]\s*(P[0-4]|较?[高中低]|紧急|high|medium|low)/i;
const TODO_WORD =
  "待[办辦](?:事[项項]|任务|项)?|行动项|遗留(?:问题|事项|任务)?|待跟进(?:事项)?|跟进事项|后续(?:事项|行动|工作)|下一步|to[- ]?dos?|action(?: (?:items?|points?))?|follow[- ]?ups?|next steps?";
const FIELD_NAME = anyCase(`${OWNER_WORD}|${DUE_WORD}|${TODO_WORD}|时间|地点|问题|议题|结论|讨论|整改|措施|备注|[昨今明][天日]|阻塞|风险|^(?:time|AI)$`);
const NOBODY = /^(?:[-—–/?？]*|无|暂无|待定|待确认|待认领|还?[未没](?:定|分配|设置)|tbd|tbc|n\/?a|none|nobody|unassigned|open)$/i;
const PAST_DAY = /^(?:昨|前天|上个?(?:周|星期|月)|去年|(?:on )?last\b|yesterday)/i;
const BEFORE_DATE = /(?:最[晚迟]|[于在]|争取|务必|预计|(?:延期|推迟|改)[到至]|\b(?:by|before|due|until|no later than|on|now) (?:the |end of |eod )*)+$/i;
const AFTER_DATE = /^(?:[上中下]午|[早晚]上|[上下]班|放学|\s?\d+(?:点半?|[:：]\d\d)| (?:morning|afternoon|evening|night|eod|noon|latest|at \d+(?:[ap]m)?))*(?:[之以]?[前内](?![端台往容部]))?/i;
const DONE =
  "已经?(?:完成|办结|闭环|关闭|解决|结[束案]|上线|处理|修复|提交|[发交办订退付买改][完好]?)了?|[完做买办订付]成?好?了|搞定了?|done|completed?|finished|closed|resolved|fixed|shipped|100%|✅.{0,11}|✔\ufe0f?|✓|√";
const CANCELLED = "已?(?:取消|作废|放弃|终止|暂缓)了?|砍了|不做了?|不用了|cancell?ed|dropped|won['’]?t ?(?:do|fix)|obsolete|(?:not|no longer) needed|❌.{0,11}";
/** A state is a word by itself: at the end, or in brackets. @param {string} words */
const stateTag = (words) =>
  anyCase(`(?:^|[(（【[,，:：|｜／—–→>-]|[^ -~]\\s|\\s\\s)\\s*(?:[昨今]天|当场)?(?:${words})\\s*(?:[\\d./-]+\\s*)?(?:[,，][^)）]*[)）]|[)）】\\]]|[。.!！]?$)`);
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
    if (at < 0 || PAST_DAY.test(date) || /^(?:的|'s)/.test(rest) || /(?:[每双]|every )$/i.test(before) || /(?:原定|原计划|本来|\b(?:was|since|from|originally)\b)\D{0,8}$/i.test(before)) continue;
    const isWorded = /[前内]$|^最|\b(?:by|before|due|until|than|latest)\b/i.test(words) || /^(?:截止|完成)/.test(rest);
    const isApart = /^\s*(?:[)）\]】]|[。.]?$)/.test(rest) && /[^\w\u4e00-\u9fff]$/.test(before) && !/^\d+$/.test(date);
    const isFigure = /^[\d\s./-]{1,7}$|^[QH]\d$|^(?:\S+ (?:day|week|hour|month)s?|[\d一两三四五六七八九十半]+个?[天周月])$/.test(date);
    const score = isWorded ? 3 : isApart ? 2 : isFigure ? 0 : 1;
    if (score > 0 && score >= best.score) best = { words, score };
  }
  return best;
}

/** A task's words, and the values that were taken out of them. */
class Fields {
  /** @param {string} text @param {string[]} dates */
  constructor(text, dates) {
    this.dates = dates;
    this.owner = "";
    this.deadline = "";
    this.urgency = "";
    /** @type {Statement["labelled"]} */
    this.labelled = {};
    /** Whether a name stands apart from the words, as after a dash. */
    this.isSigned = false;
    this.rest = text.replace(URGENCY, (_, tag, level) => {
      this.urgency = tag ?? level;
      return " ";
    });
  }

  /** @param {RegExpExecArray} label @param {number} length of its value */
  cut(label, length) {
    this.rest = trimmed(`${this.rest.slice(0, label.index)} ${this.rest.slice(label.index + label[0].length + length)}`);
  }

  takeLabels() {
    const due = DUE_LABEL.exec(this.rest);
    if (due) {
      const written = this.rest.slice(due.index + due[0].length).split(/[,，;；。|｜／)）\]】>]/)[0]?.split(OWNER_LABEL)[0] ?? "";
      const date = this.dates.find((phrase) => written.slice(0, phrase.length + 4).includes(phrase));
      const end = date ? written.indexOf(date) + date.length : written.length;
      const value = written.slice(0, end) + (AFTER_DATE.exec(written.slice(end))?.[0] ?? "");
      if (date || (/[:：]/.test(due[1] ?? "") && written.length < 20)) {
        [this.deadline, this.labelled.deadline] = [NOBODY.test(value.trim()) ? "" : value.trim(), true];
        this.cut(due, value.length);
      }
    }
    const owner = OWNER_LABEL.exec(this.rest);
    if (!owner) return;
    const after = this.rest.slice(owner.index + owner[0].length);
    const [first = "", ...more] = (after.split(/[;；。|｜／()（）[\]【】]|\s(?![A-Z][a-z]|[@&]|and )|[,，](?=\s*\S{9})/)[0] ?? "").split(/(?=[,，])/);
    const others = more.findIndex((name) => !areNames(trimmed(name)));
    const value = this.dates.reduce((kept, date) => kept.split(date)[0] ?? "", first + more.slice(0, others < 0 ? undefined : others).join(""));
    const name = trimmed(value);
    if (areNames(name, /[\s👤]$/u.test(owner[0])) || (name && NOBODY.test(name)) || (/[:：=—-]\s*$/.test(owner[0]) && name.length <= 16)) {
      [this.owner, this.labelled.owner] = [NOBODY.test(name) ? "" : unmentioned(name), true];
      this.cut(owner, value.length);
    }
  }

  /** Takes a field that holds only a deadline, people or both. @param {string} field @param {boolean} isSetApart */
  take(field, isSetApart) {
    const due = this.dates.includes(field) && !/^\d+$/.test(field) ? { words: field } : deadlineIn(` ${field}`, this.dates);
    const name = trimmed(field.replace(due.words, "").replace(/^由|^was .*|(?:负责|跟进|牵头|完成|提交|交付|截止)$/g, ""));
    const isOwner = !this.owner && !this.labelled.owner && areNames(name, isSetApart) && !stateIn(name);
    if (name ? !isOwner : !due.words) return false;
    if (isOwner) [this.owner, this.isSigned] = [unmentioned(name), true];
    this.deadline ||= due.words;
    return true;
  }

  /** Takes the fields at either end. @param {boolean} isMarked */
  takeEnds(isMarked) {
    for (let round = 0; round < 4; round++) {
      const found = ENDS.find(([pattern, isStrong]) => {
        const [whole = "", field = ""] = pattern.exec(this.rest) ?? [];
        if (this.rest.length - whole.length < 3 || !field || !this.take(field.trim(), isMarked && isStrong)) return false;
        this.rest = trimmed(this.rest.replace(pattern, ""));
        return true;
      });
      if (!found) return;
    }
  }

  /** Takes the people that a sentence opens with. */
  takeSubject() {
    const said = this.rest.replace(/^(?:由|请|让|麻烦|建议|安排)?\s*@?/, "");
    const ends = this.dates.map((date) => said.indexOf(date));
    for (SUBJECT_END.lastIndex = 1; SUBJECT_END.lastIndex > 0 && SUBJECT_END.lastIndex < 40; ) {
      const found = SUBJECT_END.exec(said.slice(0, 60));
      if (found) [ends[ends.length], SUBJECT_END.lastIndex] = [found.index, found.index + 1];
    }
    let known = Math.min(said.length - 1, 15);
    while (known > 0 && !(people.has(said.slice(0, known)) && !/^[a-z的]|^['’]s/.test(said.slice(known)))) known--;
    const end = ends.sort((a, b) => a - b).find((at) => at > 0 && at >= known && areNames(said.slice(0, at).trim())) ?? known;
    if (end > 0) [this.owner, this.rest] = [said.slice(0, end).trim(), said.slice(end)];
  }
}

const DASH = "(?:\\s*(?:[—–→|｜／·]+|--+>?|->)\\s*|\\s+[-/]\\s+|\\s{2,})";
/** Where a field may stand, and whether that sets it well apart from the task's words. @type {[RegExp, boolean][]} */
const ENDS = [
  [/\s*[(（【[]+([^(（【[)）】\]]{1,40})[)）】\]]+$/, false],
  [new RegExp(`${DASH}((?:(?!${DASH}).){1,40})$`), true],
  [/\s*(@[^\s@]{1,20}(?:\s*@[^\s@]{1,20})*)$/, true],
  [/[,，:：;；]\s*([^,，:：;；]{1,24})$/, false],
  [/\s(?<!\b(?:with|to|for|and|from|of|ask|ping|email|call|tell|the|in|at|on) )(\S{1,16})$/, false],
  [/^[(（【[]([^)）】\]]{1,40})[)）】\]]/, true],
  [new RegExp(`^(.{1,40}?)${DASH}`), true],
  [/^([^:：]{1,30})[:：](?!\d)/, false],
  [/^(@\S{1,20}(?:\s+@\S{1,20})*|[\u4e00-\u9fff]{2,3}(?= [\u4e00-\u9fff]))\s/, true],
];

// A sentence as a todo

const FILLER = anyCase(
  "^(?:(?:嗯+|呃|啊|哦|哎|那个|那么?|这样|然后|另外?|还有|对了|此外|同时|所以|不过|就是|好的?|行|没问题|最后|其次|首先|以及|会议[要决明议][求定确]|[一二三四五]是)[,，、\\s]*|" +
    "(?:um+|uh+|ok(?:ay)?|so|and|but|also|then|yeah|yes|yep|sure|right|well|oh|finally|meanwhile|fine|great|good|alright)\\b[,.\\s]*)+",
);
const INTENT = anyCase(
  "^(?:[\\s,，:：—–→-]|你们?|您|这边|那边|自己|负责|牵头|需要?|要(?!求)|得|将|会(?![议后上场员])|来(?![源料])|去(?![年除掉重])|还(?=[要得需])|也|就|先|再|说|答应|同意|记得|帮忙|麻烦|请(?![假求])|" +
    "(?:will|['’]ll|to|should|must|shall|can(?: you)?|could you|please|pls|also|still|(?:says|said)(?: s?he)?|(?:needs?|has|have|(?:is|are|['’]m|am) going|agreed|volunteered|offered|promised|plans?) to|is gonna|owns)\\b)+",
);
const SUBJECT_END = new RegExp(
  `[:：]|[,，]\\s*(?=你|麻烦|请|can|could|please)|你|这边|那边|负责|牵头|[需要得将会来去还也先再说帮把跟给在于]|答应|同意|记得|尽快|继续|${VERB_ZH}|` +
    `\\s(?:will|to|should|must|shall|can|needs?|has|is|are|agreed|volunteered|offered|promised|plans?|owns|says|said|please|pls)\\b|['’]ll\\b|\\s(?=${HAN})`,
  "g",
);

/**
 * @param {string} text
 * @param {Line} line
 * @param {{speaker?: string, isMarked?: boolean}} [setting]
 * @returns {Statement}
 */
function statementOf(text, line, { speaker = "", isMarked = false } = {}) {
  const dates = (line.dates ?? []).filter((date) => text.includes(date));
  const fields = new Fields(text.replace(/\s*https?:\/\/\S+$|\*\*/g, "") || text, dates);
  fields.takeLabels();
  const { labelled } = fields;
  fields.rest = trimmed(isMarked ? fields.rest : fields.rest.replace(FILLER, ""));
  const due = deadlineIn(fields.rest, dates);
  fields.takeEnds(isMarked || labelled.deadline === true || (line.item === true && due.score > 1));
  const isForm = fields.isSigned && fields.deadline !== "";
  // A deadline goes from the task's words only where it stands at an edge.
  const cutDeadline = () => {
    const { rest } = fields;
    if (due.words && rest.length > due.words.length + 2 && (rest.startsWith(due.words) || rest.endsWith(due.words))) fields.rest = trimmed(rest.replace(due.words, ""));
  };
  cutDeadline();
  if (!fields.owner && !labelled.owner) fields.takeSubject();
  const self = /^(?:我(?!们|方)|[Ii]\b|ill\b)/.exec(fields.rest);
  fields.rest = fields.rest.slice(self?.[0].length ?? 0).replace(/^(?:我们|咱们|还?需要有人|得有人|(?:we|someone|somebody)\b)/i, "");
  for (let pass = 0; pass < 2 && (!isMarked || !fields.isSigned); pass++) {
    fields.rest = trimmed(fields.rest.replace(INTENT, ""));
    cutDeadline();
  }
  const todo = {
    action: fields.rest.replace(/\s+/g, " "),
    owner: fields.owner || (self ? speaker : ""),
    deadline: (fields.deadline || (labelled.deadline ? "" : due.words)).replace(/^(?:[于在]|争取|务必|预计|now )+/, ""),
    urgency: fields.urgency,
  };
  const verb = VERB.test(todo.action);
  /** @type {Mark} */
  let mark = "";
  if (labelled.owner ? todo.deadline || verb : labelled.deadline && (todo.owner || verb)) mark = "open";
  else if (line.item && ((labelled.owner && todo.action.length > 8) || (isForm && (verb || due.score > 2)) || (fields.isSigned && verb && text.includes("@")))) mark = "listed";
  return { line: line.number, text, mark, item: line.item === true, speaker, todo, labelled, names: [], dates, verb };
}

/** @param {string} text */
const sentencesOf = (text) =>
  text
    .replace(/[。！？；]+|(\w*)[.!?;]+(?=\s+\S)/g, (end, word) => (/^(?:\w|Dr|Mrs?|Ms|Prof|vs|etc|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)$/.test(word ?? "") && end.endsWith(".") ? end : `${end}\n`))
    .split("\n")
    .map((sentence) => sentence.trim())
    .filter(Boolean);

/** Parts a sentence where a clause turns to another person or subject. @param {string} sentence @param {string[]} dates */
function clausesOf(sentence, dates) {
  const clauses = [""];
  for (const clause of sentence.split(/(?=[，,]| and (?=[A-Z])|还有就是|另外|对了|然后)/)) {
    const last = clauses[clauses.length - 1] ?? "";
    const fields = new Fields(trimmed(clause).replace(FILLER, ""), dates);
    if (last.length > 8) fields.takeSubject();
    const turns = last.length > 8 && (fields.owner ? trimmed(fields.rest.replace(INTENT, "")).length > 4 : /^[，,]?(?:还有就是|另外|对了)/.test(clause));
    if (turns || (last.length > (/[^ -~]{9}/.test(last) ? 40 : 140) && clause.length > 10)) clauses.push(trimmed(clause));
    else clauses[clauses.length - 1] = last + clause;
  }
  return clauses;
}

// Marks of a line

const LEAD = anyCase(
  `(?:^|[。.;；!?！？,，→>\\]]\\s*|会后\\s*)(?:(?:${TODO_WORD}|AI|AP)\\s*#?\\d*\\s*(?:[(（[]([^)）\\]]{1,30})[)）\\]])?\\s*[:：]+|[[【#](?:${TODO_WORD}|AI)[\\]】#\\s][:：]?)\\s*`,
);
const PLAN_LEAD = /^(?:今[天日](?:计划)?|明[天日]计划|下周计划|(?:整改|改进)?措施|整改|对策|today)\s*[:：]\s*(?=\S)/i;
const BULLET = /^(?:(?:\d+(?:\.\d+)*[、)）]|\d+[.．](?!\d)|\d+\.\d+ (?=[A-Z])|[(（][\d一二三四五六七八九十]+[)）]|[一二三四五六七八九十]+、|[a-z][.)] |[①-⑳•·●○▪◦*→-]|👉)\s*)+/;
/** @type {[RegExp, Mark][]} */
const BOXES = [
  [/^(?:\[ ?\]|【 ?】|☐|□|⬜|🔲|(?:TODO|DOING|LATER|WAITING)\b(?!\s*[(:：]))\ufe0f?\s*(?:\[#[A-C]\])?/, "open"],
  [/^(?:\[[xX√✓]\]|【[xX√✓]】|☑|☒|DONE\b:?)\ufe0f?/, "done"],
  [/^(?:\[-\]|CANCELL?ED\b:?)/, "cancelled"],
  // Some use a tick as a bullet, as this skill does.
  [/^(?:✅|✔|✓|√|❌)\ufe0f?(?!.*⚡)|^(?:昨[天日]|yesterday)\s*[:：]/i, "past"],
];
const NOTHING = /^(?:无|暂无|没有|略|none|n\/?a|nothing|no (?:new |open )?(?:action|follow|todo)|tbd)(?:$|[\s,，。.(（]|新|遗留|待办)/i;

/**
 * @param {string} written one line, or one line of a cell
 * @param {Line} line
 * @param {Place} place
 * @param {string} speaker
 * @returns {Statement[]}
 */
function readText(written, line, place, speaker) {
  /** @param {string} part */
  const prose = (part) => sentencesOf(part).flatMap((sentence) => clausesOf(sentence, line.dates ?? []).map((clause) => statementOf(clause, line, { speaker })));
  let text = written.replace(BULLET, "");
  const box = BOXES.find(([pattern]) => pattern.test(text));
  text = text.replace(box?.[0] ?? "", "").trim();
  /** @type {Mark} */
  let mark = line.task ? (/x/i.test(line.task) ? "done" : line.task === "-" ? "cancelled" : "open") : (box?.[1] ?? "");
  if (mark === "open" && (place.mark === "aside" || areNames(text))) mark = "aside";

  const lead = LEAD.exec(text) ?? PLAN_LEAD.exec(text);
  const before = lead ? prose(text.slice(0, lead.index)) : [];
  if (lead) [text, mark] = [text.slice(lead.index + lead[0].length), mark || (PLAN_LEAD.test(lead[0]) ? "listed" : "open")];
  const byPlace = mark === "";
  mark ||= place.mark;
  if (mark === "" || mark === "aside" || mark === "past") {
    // Labels hold for their whole item, also where they stand in a sentence of their own.
    const whole = OWNER_LABEL.test(text) || DUE_LABEL.test(text) || line.item ? statementOf(text, line, { speaker }) : undefined;
    const isOne = whole?.mark && text.split(OWNER_LABEL).length <= 2 && (line.item || sentencesOf(text).length <= 2);
    const found = whole && isOne ? [whole] : prose(text);
    for (const statement of found) statement.mark = statement.mark ? stateIn(statement.text) || (mark === "past" || !byPlace ? mark : statement.mark) : mark;
    return found;
  }
  if (NOTHING.test(text)) return before;
  const setting = { speaker, isMarked: true };
  const parts = text.split(/[;；]|\s(?=[(（]?\d[、)）])/).filter(Boolean).map((part) => statementOf(part.trim().replace(BULLET, ""), line, setting));
  const isList = parts.length === 1 || (!line.task && parts.every((part) => part.todo.action.length > 3 && (part.todo.owner || part.verb)));
  const found = isList ? parts : [statementOf(text, line, setting)];
  // "AI" is also a speaker and a subject.
  if (/^AI\s*[:：]/.test(lead?.[0] ?? "") && found.every(({ todo, verb }) => !verb && !todo.owner && !todo.deadline)) mark = line.item && !/^AI\s*：/.test(written) ? "listed" : "";
  const remarks = [];
  for (const statement of found) {
    statement.mark = stateIn(statement.text) || (mark === "listed" && statement.mark === "open" ? "open" : mark);
    if (lead?.[1] && !statement.labelled.owner && !NOBODY.test(lead[1])) {
      const { todo } = statementOf(`${statement.text} owner: ${lead[1]}`, line, setting);
      [statement.todo, statement.labelled.owner] = [{ ...todo, owner: unmentioned(lead[1]) }, true];
    }
    statement.todo.owner ||= statement.labelled.owner ? "" : place.owner || (isList ? (found[0]?.todo.owner ?? "") : "");
    // What follows the task's first sentence is said of it, and what follows finished work may be new work.
    const isOver = statement.mark === "done" || statement.mark === "cancelled";
    const [first = "", ...others] = isOver ? statement.todo.action.split(/[,，。;；(（]|\. /) : sentencesOf(statement.todo.action);
    if (first.length > 5 || isOver) {
      statement.todo.action = trimmed(first);
      remarks.push(...others.flatMap(prose));
    }
  }
  return [...before, ...found, ...remarks];
}

// Tables

/** @type {["status" | "owner" | "deadline" | "urgency" | "remark" | "action", RegExp][]} */
const COLUMNS = [
  ["status", /状态|进[度展]|是否完成|完成情况|^完成$|结果|目前|status|state|progress|^done\??$/i],
  ["owner", anyCase(`${OWNER_WORD}|负责|^人员?$|姓名|成员|\\b(?:lead|person|name|assigned)\\b`)],
  ["deadline", anyCase(`^(?!.*(?:开始|提出|创建|上线|start|creat|raised))(?:.*(?:${DUE_WORD}|时间|日期|节点|何时|\\bdate\\b)|by$)`)],
  ["urgency", /优先级|紧急|priority|^prio$/i],
  ["remark", /备注|说明|notes?$|comments?|remarks?/i],
  ["action", /任务|事项|待办|^工作|行动|措施|对策|要做|做什么|干啥|下一步|计划|遗留|action|task|to[- ]?do|^(?:what|job)$|next|deliverable|follow/i],
];
/** @typedef {Partial<Record<(typeof COLUMNS)[number][0], number>>} Columns */

/** Tells which column holds what, or nothing if the table is not one of todos. @param {string[]} head @param {Line[]} rows @param {Place} place */
function columnsOf(head, rows, place) {
  /** @type {Columns} */
  const columns = {};
  /** @type {number[]} */
  const free = [];
  /** @param {number} at */
  const cells = (at) => rows.map((row) => row.cells?.[at] ?? "");
  for (const [at, title] of head.entries()) {
    const role = COLUMNS.find(([, words]) => words.test(title))?.[0] ?? (cells(at).some((cell) => stateIn(cell.split(",")[0] ?? "")) ? "status" : cells(at).every(isName) ? "owner" : undefined);
    if (role && !/编号|序号|\bid\b|#/i.test(title) && (columns[role] === undefined || role === "action" || /人$/.test(title))) columns[role] = at;
    else free.push(at);
  }
  const has = (/** @type {(keyof Columns)[]} */ ...roles) => roles.filter((role) => columns[role] !== undefined).length;
  const isSchedule = has("deadline") > 0 && cells(columns.deadline ?? 0).every((cell) => /^\d\d?[:：]\d\d/.test(cell));
  const isTodos = has("action") ? has("owner", "deadline", "status") > 0 : has("owner", "deadline") === 2 && !/议题|议程|topic|agenda/i.test(head.join());
  if (isSchedule || (place.mark !== "listed" && !isTodos)) return undefined;
  columns.action ??= free.sort((a, b) => cells(b).join("").length - cells(a).join("").length)[0];
  return columns.action === undefined ? undefined : columns;
}

/** @param {Line} row @param {Columns} columns @param {Statement | undefined} above @returns {Statement[]} */
function readRow(row, columns, above) {
  /** @param {keyof Columns} role */
  const cell = (role) => row.cells?.[columns[role] ?? -1] ?? "";
  const status = (cell("status").split(/[,，]| - /)[0] ?? "").replace(/^(?:完成|是|yes|y|x|\[x\]|granted|已(?!开始|排|分配|认领|延|逾|启动)\S+)$/i, "done");
  const mark = stateIn(status) || stateIn(cell("remark")) || stateIn(cell("deadline")) || stateIn(cell("action")) || "open";
  const actions = cell("action").split(/\n(?=\d|[①-⑳•-])/).map((action) => action.replace(BULLET, "").replace(/\s+/g, " "));
  const found = actions.filter((action) => !NOBODY.test(action)).map((action) => {
    const statement = { ...statementOf(action, row, { isMarked: true }), text: row.text, dates: row.dates ?? [], item: true, mark };
    for (const role of /** @type {const} */ (["owner", "deadline", "urgency"])) {
      if (columns[role] === undefined) continue;
      const value = unmentioned(cell(role).split(/→|->|=>|改[为到成由]/).pop() ?? "").replace(/\s*[(（][^)）]*[)）]/g, "").replace(/\s+/g, " ").trim();
      statement.todo[role] = /^(?:同上|〃|same|ditto|")$/i.test(value) ? (above?.todo[role] ?? "") : NOBODY.test(value) ? "" : value;
      if (role !== "urgency") statement.labelled[role] = true;
    }
    if (statement.labelled.owner) statement.todo.action = action;
    return statement;
  });
  const remarks = [cell("status"), cell("remark")].filter((text) => text.length > 4 && mark === "open");
  return [...found, ...remarks.map((text) => ({ ...statementOf(text, row), mark: /** @type {Mark} */ ("") }))];
}

/** Makes rows of a table that was pasted with tabs or bars. @param {Line[]} lines */
function findTables(lines) {
  let width = 0;
  for (const line of lines.filter(({ kind, text }) => kind === "text" && !/^[+|\s:=-]+$/.test(text))) {
    const cells = line.text.replace(/^\||\|$/g, "").split(/[\t|｜]/).map((cell) => cell.trim());
    const isHead = cells.length > 2 && cells.every((cell) => cell.length < 12 && !/[:：\d]/.test(cell)) && cells.filter((cell) => COLUMNS.some(([, words]) => words.test(cell))).length > 1;
    width = isHead ? cells.length : cells.length > Math.max(width - 3, 1) ? width : 0;
    if (width > 0) Object.assign(line, { kind: isHead ? "head" : "row", cells, item: false });
  }
}

// Sections

/** @type {[RegExp, Mark][]} */
const SECTIONS = [
  [/^(?:已完成|已办|已解决|已关闭|已取消|done|completed|finished|cancell?ed|closed)(?:的?(?:事项|任务|工作|待办)| (?:items|tasks|actions))?$/i, "done"],
  [/已完成|暂缓|^昨[天日]|^上[周次期]|回顾|本周(?:完成|进展|总结)|yesterday|last (?:week|meeting|time)|previous|taken$/i, "past"],
  [
    anyCase(
      `^(?:${HAN}{0,5} ?|(?:\\w+ ){0,2})(?:${TODO_WORD}|(?:行动|下周|明[日天]|今日|后续|下阶段)(?:工作)?(?:计划|安排|任务|重点)|(?:任务|工作|会后)(?:分配|分工|安排|清单|列表|事项)|分配了?任务|分工|` +
        "(?:要|还没|待)(?:做|办|完成|大家跟进|跟进|处理)(?:的事?|任务|事项|什么)?|督办事项|改进项|(?:改进|整改)措施|actions|tasks|assignments|homework)" +
        "(?:工作|计划|安排|清单|列表|汇总|跟踪|事[项务]|如下| list| items|,? (?:for|by) \\w+(?: \\w+)?)*(?:\\s*(?:[及与和/&]|and)\\s*\\S{2,8}(?: \\w+)?)?$|^AIs?$|^任务$|^今[天日]$|^today$",
    ),
    "listed",
  ],
  [/^(?:会议)?(?:参会|与会|出席|参[与加][人者]|签到|投票)|^(?:(?:\w+ )?attendees|attendance|participants|roll call|poll)\b/i, "aside"],
];
const FOOTER = /^(?:下次|记录人|备注|散会|抄送|注[:：]|next (?:meeting|mtg|one|call)|aob|ps\b|fyi\b)/i;

/** What a line says of those below it, or nothing if it is no title. @param {string} text @param {Line} line @param {Place} place @returns {Place | undefined} */
function titleOf(text, line, place) {
  const bare = text.replace(BULLET, "").replace(/^[\d.]+ /, "").replace(/[(（][^)）]*[)）]|^【[^】]*】(?=.)/g, "");
  const words = trimmed(bare.replace(/[^\w\u4e00-\u9fff\s@/&,，。'-]/g, " ")).replace(/\s+/g, " ");
  const isSet = line.kind === "heading" || (line.bold && !line.item) || /[:：]$|^【[^】]*】$/.test(text);
  if (line.task || BOXES.some(([box]) => box.test(text.replace(BULLET, "")) && !isSet) || (!isSet && (words.length > 20 || /[:：]\s*\S/.test(text)))) return undefined;
  const mark = SECTIONS.find(([pattern]) => pattern.test(words) || (line.kind === "heading" && pattern.test(words.replace(/([^ -~]) ?\/? ?[A-Za-z ]+$/, "$1"))))?.[1];
  const owner = words.replace(/^@|(?:['’]s|的) ?(?:待办|任务|action items|tasks|to-?dos?)$/gi, "");
  if (people.has(owner) || (areNames(owner) && (place.mark === "listed" || /[^ -~]/.test(owner) || owner !== words))) return { mark: owner === words ? "" : (mark ?? ""), owner };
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
    while (holder >= 0 && !lines[holder]?.item && lines[holder]?.kind !== "heading") holder = lines[holder]?.parent ?? -1;
    const isOuter = run !== undefined && holder < run.at;
    const title = line.kind === "text" || line.kind === "heading" ? titleOf(line.text, line, (isOuter ? run?.place : handedDown[holder]) ?? nowhere) : undefined;
    const bullet = line.item === true || line.kind !== "text" || BULLET.test(line.text) || BOXES.some(([box]) => box.test(line.text));
    const isLast = FOOTER.test(line.text) || NOTHING.test(line.text);
    const leavesList = run?.bullet !== undefined && !bullet && (run.bullet || line.apart) && !title?.owner && !OWNER_LABEL.test(line.text) && !DUE_LABEL.test(line.text);
    if (line.kind === "heading" || (isOuter && (isLast || leavesList || (line.item && title?.mark)))) run = undefined;
    const outer = handedDown[holder] ?? nowhere;
    let place = isLast ? nowhere : run && holder < run.at ? run.place : outer;
    if (run && holder < run.at) run.bullet ||= bullet;
    if (title) {
      const inherits = title.owner !== "" || line.item || line.kind === "heading";
      place = { mark: title.mark || (inherits ? place : outer).mark, owner: title.owner || (title.mark ? place.owner : "") };
      if (!line.item && line.kind !== "heading") run = { place, at };
    }
    const isOver = /x|-/i.test(line.task ?? "") || (line.struck && !trimmed(line.text));
    // What is under a task tells more of it, and is no task of its own.
    handedDown[at] = title ? place : { mark: isOver ? "past" : place.mark === "listed" ? "" : place.mark, owner: place.owner };
    return { place, title };
  });
}

/** A line of values alone gives them to the task above it. @param {Statement} values @param {Statement | undefined} task */
function attach(values, task) {
  const state = stateIn(values.todo.action);
  if (!task || !(values.labelled.owner || values.labelled.deadline) || values.todo.action.length > (state ? 14 : 2)) return false;
  for (const role of /** @type {const} */ (["owner", "deadline"])) {
    if (values.labelled[role]) [task.todo[role], task.labelled[role]] = [values.todo[role], true];
  }
  if ((task.mark === "" || task.mark === "listed") && task.labelled.owner) task.mark = task.labelled.deadline ? "open" : task.item || task.verb ? "listed" : task.mark;
  [task.mark, task.text] = [state || task.mark, `${task.text} ${values.text}`];
  return true;
}

/** A cell of any other table may hold lines with titles of their own. @param {string} cell @param {Line} row @param {Place} place */
function readCell(cell, row, place) {
  return cell.split("\n").flatMap((written) => {
    const title = /[:：]\s*$/.test(written) ? titleOf(written.trim(), { ...row, bold: false }, place) : undefined;
    place = title ?? place;
    return title ? [] : readText(written.trim(), { ...row, item: true }, place, "");
  });
}

/** @param {Line[]} lines */
function readLines(lines) {
  /** @type {Statement[]} */
  const statements = [];
  /** @type {Columns | undefined} */
  let columns;
  /** @type {Statement | undefined} */
  let task;
  let speaker = "";
  /** @param {Statement[]} found */
  const add = (found) => {
    for (const statement of found.filter(({ text }) => text !== "")) {
      if (attach(statement, task)) continue;
      if (statement.mark || task?.line !== statement.line || !task.mark) task = statement;
      statements.push(statement);
    }
  };
  for (const [at, { place, title }] of placesOf(lines).entries()) {
    const line = /** @type {Line} */ (lines[at]);
    const struck = line.struck ? statementOf(line.struck, line, { isMarked: true }) : undefined;
    const isStruck = struck !== undefined && struck.todo.action.length > 3 && !areNames(struck.todo.action) && !/^[\d@]/.test(struck.text);
    if (isStruck) statements.push({ ...struck, mark: "cancelled" });
    const speaks = line.item ? null : SPEAKS.exec(line.text);
    const isTurn = speaks !== null && people.has(speaks[2] ?? "") && (place.mark !== "listed" || (speaks[1] ?? speaks[3]) !== undefined);
    if (isTurn || line.kind === "heading") speaker = (isTurn && speaks[2]) || "";
    if (line.kind === "head") {
      const rows = lines.slice(at + 1, at + 20);
      columns = columnsOf(line.cells ?? [], rows.slice(0, [...rows, line].findIndex((row) => row.kind !== "row")), place);
    } else if (line.kind === "row") {
      const label = titleOf(`${line.cells?.[0]}:`, line, place);
      const found = columns ? readRow(line, columns, task) : (line.cells ?? []).flatMap((cell, column) => readCell(cell, line, (column > 0 && label) || { mark: "", owner: "" }));
      add(found);
    } else if (title?.owner && task && task.line === lines[line.parent]?.number && task.mark) {
      task.todo.owner = [task.todo.owner, title.owner].filter(Boolean).join("、");
    } else if (title || ROLL_CALL.test(line.text)) {
      if (title) task = undefined;
      if (!isTurn) statements.push({ ...statementOf(line.text, line), mark: line.text.length < 30 || !title ? "aside" : "" });
    } else if (line.kind !== "code") {
      const text = isTurn ? line.text.slice(speaks[0].length) : line.text;
      const found = readText(text, line, place, line.item ? place.owner : speaker);
      // Beside a task that is struck out, other words are a remark unless they are a task too.
      add(isStruck && !found.some(({ verb }) => verb) ? found.map((remark) => ({ ...remark, mark: /** @type {Mark} */ ("past") })) : found);
    }
  }
  return statements;
}

/** @param {{lines: Line[]}} input */
module.exports = ({ lines }) => {
  for (const line of lines) line.dates = line.dates?.map((date) => (/[(（]/.test(date) ? date : date.replace(/[)）].*/, ""))).filter((date) => date.length > 1);
  findTables(lines);
  people = findPeople(lines);
  const statements = readLines(lines);
  /** @param {Mark[]} marks */
  const having = (...marks) => statements.filter((statement) => marks.includes(statement.mark) && statement.todo.action.length > 1);
  /** @param {Statement[]} some */
  const numbers = (some) => [...new Set(some.map((statement) => statement.line))];
  const open = having("open", "listed");
  const openLines = new Set(numbers(open));
  const names = [...new Set([...people, ...statements.flatMap(({ todo }) => todo.owner.split(AND))])].filter(Boolean).slice(0, 100);
  for (const statement of statements) {
    statement.names = names.filter((name) => statement.text.includes(name)).sort((a, b) => statement.text.indexOf(a) - statement.text.indexOf(b));
  }
  return {
    answer: { todos: open.map(({ todo, line }) => ({ ...todo, source: line })) },
    hints: {
      open: [...openLines],
      closed: numbers(having("done", "cancelled")).filter((line) => !openLines.has(line)),
      speakers: [...new Set(statements.filter((statement) => !statement.item).map((statement) => statement.speaker))].filter(Boolean),
    },
    reading: statements,
  };
};
