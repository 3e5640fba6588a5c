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
/** @param {string} text */
const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

// Names

const SURNAMES =
  "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔常汤赖萧文施洪季倪温康易葛俞章鲁尤齐乔伍庞颜庄聂岳翟殷詹耿焦柳祝纪梅童凌毕裴霍涂苗盛冉骆蓝辛靳柴鲍喻祁蒲滕屈饶牟艾穆卓古缪芦褚娄窦戚岑卫席柏宁柯阮桂闵欧邢樊甘兰牛舒邬卞";
const TITLE = "总监?|工|姐|哥|叔|姨|阿姨|老师|经理|主任|医生|大夫|护士长?|师傅|同学|[院校科处局部组店厂队班会]长|书记|会计|律师|教授|博士|师[兄姐弟妹]";
const LATIN_NAME = "(?:(?:Dr|Mr|Mrs|Ms|Prof)\\.? )?[A-Z][a-zà-ÿ]+(?:[-'][A-Z]?[a-z]{2,})?(?: [A-Z](?:[a-zà-ÿ]+|\\b))?";
const NAME = new RegExp(
  `^(?:[${SURNAMES}](?:${TITLE}|${HAN}{1,2})|[小老阿大](?:[${SURNAMES}]|[明红强丽伟军芳华杰美敏雨雪]|${HAN}(?:${TITLE}))|阿${HAN}|${HAN}{1,2}(?:妈妈|爸爸)|` +
    `${HAN}{1,5}(?:部|组|科|团队|中心|办公室|车间)|[前后]端|法务|财务|运维|行政|爸爸?|妈妈?|${LATIN_NAME})$`,
);
const NO_NAME = anyCase(
  "^(?:周[一二三四五六日天末报会例边期]|方[案面法向式便]|任[务何]|程序|文[档件案章字本]|高[层峰优级度温]|[常易]见|金额|余[额下量]|白[天板名]|毛利|段落|温度|施工|章节|季度|严[重格]|许[可多]|陆续|于是|何时|马上|万一|曾经|付[款费]|" +
    "钱|卫生|路|罗列|纪[要律]|盛|舒|齐|顾客|范围|曾|谢谢|.*[的了吗呢吧]|全部|内部|外部|[各本该这那每]|" +
    "(?:the|this|that|these|those|it|we|they|he|she|you|there|here|what|who|when|how|why|someone|somebody|nobody|anyone|no|not|note|notes|also|and|but|so|then|ok|okay|yes|yeah|sure|" +
    "still|just|maybe|please|need|needs|want|going|remember|try|plan|time|date|next|last|new|agreed|decided|decision|risk|issue|problem|status|update|topic|agenda|question|answer|idea|reminder|summary|" +
    "result|goal|today|tomorrow|yesterday|blockers?|blocked|done|open|pending|urgent|high|low|medium|optional|important|due|owner|action|todo|tbd|none|moved|pushed|ready|back|" +
    "\\w+day|jan\\w*y|feb\\w*|march|july|august|sept\\w*|oct|\\w+ber|mon|tue|wed|thu|fri|sat|sun)\\b)",
);
const VERB_ZH =
  "完成|整理|提交|联系|确认|确定|准备|更新|修复|修改|跟进|发送|发给|发布|安排|检查|核对|核实|补充|补齐|编写|撰写|起草|输出|提供|梳理|调研|评估|评审|审核|组织|协调|对接|对齐|沟通|通知|" +
  "采购|购买|预订|预约|申请|制定|制作|设计|开发|测试|验证|部署|上线|优化|排查|处理|解决|收集|汇总|统计|分析|清理|更换|维修|安装|培训|汇报|反馈|回复|推进|落实|建立|搭建|增加|添加|删除|迁移|升级|续签|" +
  "签订|打印|复核|盘点|邀请|拟定|同步|记录|完善|调整|筹备|举办|催|写|发|做|买|订|约|问|找|查|改|补|交|出|修|跑|换|送|带|拉|弄|打|报";
const VERB_EN =
  "add|arrange|ask|audit|book|bring|build|buy|call|chase|check|circulate|clean|collect|complete|confirm|contact|coordinate|create|define|deploy|design|document|draft|email|file|finali[sz]e|find|finish|fix|follow|get|" +
  "implement|investigate|invite|look|make|merge|migrate|notify|order|organi[sz]e|pay|pick|ping|post|prepare|print|publish|put|reach|remind|remove|renew|replace|request|research|review|run|schedule|send|set|share|sign|submit|take|talk|tell|test|update|upload|verify|write";
const VERB = anyCase(`^(?:尽快|继续|重新|再|先)?(?:(?:${VERB_ZH})(?![了过]|[^，。]{0,2}[:：])|把|(?:${VERB_EN})(?: |$)(?!(?:is|was|are|were|has|of|went)\\b))`);
const AND = /\s*(?:[、，,/&＆+]|和|与|及|\band\b)\s*/;
const ROLL_CALL = anyCase("^[^:：]{0,6}(?:参会|与会|出席|列席|缺席|参加|参与|在场|主持|记录人|汇报人|attendees|attending|participants|present|absent|apologies)[^:：]{0,12}(?:[:：]|$)");
const CLOCK = "[\\[(（【]?(?:\\d{4}[-/.])?(?:\\d\\d?[-/.]\\d\\d? )?(?:[上下]午 ?)?\\d\\d?[:：]\\d\\d(?:[:：]\\d\\d)?(?: ?[AaPp][Mm])?[\\])）】]?";
const WHO = `(${HAN}{1,5}\\d?|[A-Za-z][\\w.'-]*(?: [A-Z\\d][\\w.'-]*){0,2})(?: ?[(（][^)）\\d]{1,12}[)）])?`;
const SPEAKS = new RegExp(`^(?:${CLOCK}\\s*)?${WHO}\\s*(?:${CLOCK}\\s*[:：]?|[:：](?!//))\\s*`);

/** The people whom the notes name in a roll call, a mention or a turn of talk. */
let people = new Set([""]);

/** @param {string} word */
const looksLikeName = (word) => NAME.test(word) && !NO_NAME.test(word) && !VERB.test(word);
/** @param {string} word */
const isName = (word) => people.has(word) || looksLikeName(word);
/** @param {string} text */
const areNames = (text) => text.length <= 40 && (isName(text) || text.split(AND).every((name) => isName(name.replace(/^@/, "").trim())));

/** @param {Line[]} lines */
function findPeople(lines) {
  /** @type {string[]} */
  const found = [];
  for (const { text } of lines) {
    const call = ROLL_CALL.exec(text);
    if (call) found.push(...text.slice(call[0].length).replace(/[(（][^)）]*[)）]/g, "").split(/[、，,;；]\s*|\s+(?=[\u4e00-\u9fff])/));
    const speaks = SPEAKS.exec(text);
    if (speaks?.[1] && (looksLikeName(speaks[1]) || (new RegExp(CLOCK).test(speaks[0]) && !LABEL.test(speaks[0]) && !/时间|time/i.test(speaks[0])))) found.push(speaks[1]);
  }
  return new Set(found.map((name) => name.trim().replace(/^@/, "")).filter((name) => name.length > 1 && name.length < 20 && !NO_NAME.test(name)));
}

// Labels and deadlines

const OWNER_WORD = "(?:责任|负责|执行|跟进|承办|牵头|经办|处理|主办|认领)(?:人员?|单位|部门|方)|负责(?=[:：])|指派给|owners?|assignees?|assigned to|responsible|dri|pic|who|👤";
const DUE_WORD =
  "(?:计划|预计|要求)?(?:截止|完成|闭环|交付|到期|办结|整改)(?:时间|日期|时限|期限)|截止|截至|期限|时限|时间节点|due(?: date| by| on)?|deadline|ddl|eta|target(?: date)?|by when|when|📅|⏰|🗓️?";
const SEPARATOR = "\\s*(?:[:：=]+|[-—–]+|是|为)\\s*";
const LABEL = anyCase(`${OWNER_WORD}|${DUE_WORD}`);
const OWNER_LABEL = anyCase(`(?:(?:^|[^a-z])(?:${OWNER_WORD})${SEPARATOR}|(?:责任人|负责人|👤|\\bowner|\\bassigned to)\\s*)`);
const DUE_LABEL = anyCase(`(?:^|[^a-z])(?:${DUE_WORD})(${SEPARATOR}|\\s*)<?`);
const URGENCY = /[(（【[]\s*(P[0-4]|紧急|加急|不急|urgent|[高中低]优(?:先级)?)\s*[)）】\]]|(?:优先级|priority)\s*[:：]\s*(P[0-4]|[高中低]|紧急|high|medium|low)/i;
const NOBODY = /^(?:[-—–/?？]*|无|暂无|待定|待确认|待认领|未定|未分配|tbd|tbc|n\/?a|none|nobody|unassigned|open)$/i;
const PAST_DAY = /^(?:昨|前天|上个?(?:周|星期|月)|去年|(?:on )?last\b|yesterday)/i;
const VAGUE_TIME = /尽快|(?:下周|下个?月|[^，。\s]{2,4}(?:会|节|上线|发布|开学))之?前(?![端台面期])|\basap\b/i;
const EDGE = /^(?:[\s,，、;；:：.。·|—–→>=~-]|[(（【[]\s*[,，;；]?\s*[)）】\]])+|(?:[\s,，、;；:：.。·|—–→>=~(（【[-]|[(（【[][\s,，;；]*[)）】\]])+$/g;

/** @param {string} text */
const trimmed = (text) => text.replace(EDGE, "");

/**
 * The phrase that is worded most like a deadline, and the words around it that go with it.
 * @param {string} text
 * @param {string[]} dates
 */
function deadlineIn(text, dates) {
  let best = { phrase: "", words: "", score: 0 };
  for (const phrase of dates.filter((date) => !PAST_DAY.test(date))) {
    const found = anyCase(
      `((?:最[晚迟]|[于在]|争取|务必|预计|\\b(?:by|before|due|until|no later than|on|for) (?:the )?(?:end of |eod )?)*)${literal(phrase)}` +
        "((?:[上中下]午|[早晚]上|[上下]班|放学|\\d+点半?| (?:morning|afternoon|evening|night|eod|noon|at \\d+(?:[ap]m)?))*(?:[之以]?[前内](?![端台往容部]))?)(的|'s)?",
    ).exec(text);
    if (!found || found[3] || /(?:原定|原计划|本来|\b(?:was|since|from|originally)\b)\D{0,8}$/i.test(text.slice(0, found.index))) continue;
    const after = text.slice(found.index + found[0].length);
    const worded = /[前内]$|^最|\b(?:by|before|due|until|than)\b/i.test(found[0]) || /^(?:截止|完成|交)/.test(after);
    const apart = /^\s*(?:[)）\]】]|[,，。.]?$)/.test(after) && /[\s(（[【,，]$/.test(text.slice(0, found.index));
    const isNumber = /^[\d\s./-]+$/.test(phrase) && !/\d{4}[-/.]/.test(phrase);
    const score = worded ? 3 : apart && !/^\d+$/.test(phrase) ? 2 : isNumber || /^(?:\w+ )?(?:days?|weeks?|hours?)$|[天周月]$/.test(phrase) && /^[\d一两三四五六七八九十半]/.test(phrase) ? 0 : 1;
    if (score > 0 && score >= best.score) best = { phrase, words: found[0], score };
  }
  return best;
}

/**
 * Takes the labelled values out of a text.
 * @param {string} text
 * @param {string[]} dates
 */
function cutLabels(text, dates) {
  const values = { owner: "", deadline: "", urgency: "", hasOwner: false };
  let rest = text.replace(URGENCY, (_, tag, level) => {
    values.urgency = tag ?? level;
    return " ";
  });
  /** @param {RegExpExecArray} label @param {number} length */
  const cut = (label, length) => {
    const kept = LABEL.exec(label[0])?.index ?? 0;
    rest = `${rest.slice(0, label.index + kept)} ${rest.slice(label.index + label[0].length + length)}`;
  };
  const due = DUE_LABEL.exec(rest);
  if (due) {
    const after = rest.slice(due.index + due[0].length);
    const written = /^[^,，;；。|)）\]】>]*/.exec(after)?.[0].split(OWNER_LABEL)[0] ?? "";
    const date = dates.find((phrase) => written.indexOf(phrase) >= 0 && written.indexOf(phrase) <= 4);
    const value = date ? written.slice(0, written.indexOf(date) + date.length) + (/^\S{0,4}前/.exec(written.split(date)[1] ?? "")?.[0] ?? "") : written;
    if (date || (/[:：]/.test(due[1] ?? "") && written.length < 20)) {
      values.deadline = NOBODY.test(value.trim()) ? "" : value.trim();
      cut(due, value.length);
    }
  }
  const owner = OWNER_LABEL.exec(rest);
  if (owner) {
    const after = rest.slice(owner.index + owner[0].length);
    const names = /^(?:[^,，;；。|()（）[\]【】\s]| (?=[A-Z@&]|and )|[,，]\s*(?=\S))*/.exec(after)?.[0].split(/(?=[,，])/) ?? [];
    const more = names.findIndex((name, at) => at > 0 && !areNames(trimmed(name)));
    const value = names.slice(0, more < 0 ? undefined : more).join("");
    const name = trimmed(dates.reduce((kept, date) => kept.split(date)[0] ?? "", value)).replace(/@/g, "");
    if (areNames(name) || NOBODY.test(name) || (/[:：=—-]\s*$/.test(owner[0]) && name.length <= 16)) {
      [values.owner, values.hasOwner] = [NOBODY.test(name) ? "" : name, true];
      cut(owner, name ? value.indexOf(name.slice(-1), name.length - 1) + 1 : value.length);
    }
  }
  return { ...values, rest: trimmed(rest.replace(/[(（【[][\s,，;；|]*[)）】\]]/g, "")) };
}

// A sentence as a todo

const FILLER = anyCase(
  "^(?:(?:嗯+|呃|啊|哦|那个|那么?|这样|然后|另外|还有|对了|此外|同时|所以|就是|好的?|行|可以|没问题|最后|其次|首先|以及|会议要求|会议决定|会议明确|[一二三四五]是)[,，、\\s]*|" +
    "(?:um+|uh+|ok(?:ay)?|so|and|also|then|yeah|yes|yep|sure|right|well|oh|finally|meanwhile|fine|great|alright)\\b[,.\\s]*)+",
);
const INTENT = anyCase(
  "^(?:[\\s,，:：—–→-]|你们?|您|这边|那边|负责|牵头|需要?|要|得|将|会(?![议后上场员])|来|去|还|也|就|先|再|说|答应|同意|记得|帮忙|麻烦|请|" +
    "(?:will|['’]ll|to|should|must|shall|can(?: you)?|could you|please|pls|also|still|(?:needs?|has|have|(?:is|are|['’]m|am) going|agreed|volunteered|offered|promised|plans?) to|is gonna|owns)\\b)+",
);
const SUBJECT_END = new RegExp(`[:：]|[,，]\\s*(?=你|麻烦|请|can|could|please)|\\s[—–→-]|[—–→]|你|这边|那边|负责|牵头|需|要|得|将|会|来|去|还|也|先|再|说|答应|同意|记得|帮|把|跟|给|在|于|尽快|继续|${VERB_ZH}|\\s(?:will|to|should|must|shall|can|needs?|has|is|are|agreed|volunteered|offered|promised|plans?|owns|said|please|pls)\\b|['’]ll\\b|\\s(?=${HAN})`, "g");

/**
 * The people that a text opens with, and what follows.
 * @param {string} text
 * @param {string[]} dates
 */
function cutSubject(text, dates) {
  const bracketed = /^[[【(（]@?([^\]】)）]{1,40})[\]】)）]/.exec(text);
  if (bracketed?.[1] && areNames(bracketed[1])) return { owner: bracketed[1], rest: text.slice(bracketed[0].length), apart: true };
  const mention = /^(?:@[^\s@,，、:：]+(?: [A-Z][a-z]+)?[\s、,，]*(?:and )?)+(?=[\s:：,，]|$)|^@\S+(?=\s)/.exec(text);
  if (mention && mention[0].length < text.length && !/[\u4e00-\u9fff]{6}/.test(mention[0])) {
    return { owner: trimmed(mention[0]).replace(/\s*@/g, (at, place) => (place > 0 && at !== "@" ? "、" : "")), rest: text.slice(mention[0].length), apart: true };
  }
  const said = text.replace(/^(?:由|请|让|麻烦|建议|安排)?\s*@?/, "");
  const ends = dates.map((date) => said.indexOf(date));
  for (let at = 1; at < Math.min(said.length, 40); at = (ends[ends.length - 1] ?? at) + 1) {
    SUBJECT_END.lastIndex = at;
    ends.push(SUBJECT_END.exec(said)?.index ?? said.length);
  }
  const known = [...people].filter((name) => said.startsWith(name) && !/^[a-z'’的]/.test(said.slice(name.length))).map((name) => name.length);
  const fits = ends.filter((end) => end > 0 && end < said.length && areNames(said.slice(0, end).trim())).sort((a, b) => a - b);
  const end = fits.find((at) => at >= Math.max(0, ...known)) ?? Math.max(0, ...known);
  if (end === 0) return { owner: "", rest: text, apart: false };
  return { owner: said.slice(0, end).trim(), rest: said.slice(end), apart: /^\s*[:：—–→-]/.test(said.slice(end)) };
}

/** The people that a text ends with, after a dash, an @ or in brackets. @param {string} text */
function cutSignature(text) {
  const found = /(?:\s*[—–→]+|\s*--+>?|\s->?\s|\s*[(（【[]|\s*(?=@)|[,，]\s*(?:由|(?=[^,，]+(?:负责|跟进|牵头)$))|[:：·|])\s*([^—–→(（【[:：·|]{1,40}?)\s*(?:负责|跟进|牵头)?[\s,，)）】\]]*$/.exec(text) ?? /[\s,，]([\u4e00-\u9fff、]{2,11})$/.exec(text);
  const owner = trimmed(found?.[1] ?? "");
  const isSigned = found && found.index > 1 && (/^@\S{1,20}(?: @?\S{1,20})?$/.test(owner) || areNames(owner));
  return isSigned ? { owner: owner.replace(/\s+@/g, "、").replace(/@/g, ""), rest: text.slice(0, found.index) } : { owner: "", rest: text };
}

/**
 * @param {string} text
 * @param {Line} line
 * @param {string} speaker
 * @returns {Statement}
 */
function statementOf(text, line, speaker) {
  const dates = (line.dates ?? []).filter((date) => text.includes(date));
  const labels = cutLabels(text, dates);
  const due = labels.deadline ? { phrase: "", words: "", score: 0 } : deadlineIn(labels.rest, dates);
  let rest = labels.rest.replace(FILLER, "");
  // A deadline goes from the task's words only where it stands at an edge.
  const cutDeadline = () => {
    if (!due.words) return;
    const words = literal(due.words.trim());
    rest = trimmed(
      rest
        .replace(anyCase(`^${words}(?:完成(?=[,，]))?`), "")
        .replace(anyCase(`[,，]?\\s*(?:要|需要?)?${words}(?:要?(?:完成|提交|反馈|给出?|交付?|搞定|截止))?(?=[\\s,，]*(?:[)）\\]】]|$))`), "")
        .replace(anyCase(`([(（[【])${words}[,，\\s]*`), "$1"),
    );
  };
  cutDeadline();
  const subject = labels.hasOwner ? { owner: "", rest, apart: false } : cutSubject(rest, dates);
  const signature = subject.owner || labels.hasOwner ? { owner: "", rest: subject.rest } : cutSignature(subject.rest);
  const self = /^(?:我(?!们)|I\b)/.exec(signature.rest);
  rest = signature.rest.slice(self?.[0].length ?? 0).replace(/^(?:我们|咱们|大家|还?需要有人|得有人|(?:we|someone|somebody)\b)/i, "");
  for (let pass = 0; pass < 2; pass++) {
    rest = trimmed(rest.replace(INTENT, ""));
    cutDeadline();
  }
  const todo = {
    action: rest.replace(/\s*https?:\/\/\S+$/, "").replace(/\s+/g, " "),
    owner: labels.owner || subject.owner || signature.owner || (self ? speaker : ""),
    deadline: labels.deadline || due.words.trim().replace(/^(?:[于在]|争取|务必|预计|for )+/, "") || (VAGUE_TIME.exec(text)?.[0] ?? "").replace(/^.{5,}$/, ""),
    urgency: labels.urgency,
  };
  const labelled = { owner: labels.hasOwner, deadline: labels.deadline !== "" };
  const names = [...people].filter((name) => text.includes(name));
  const statement = { line: line.number, text, mark: /** @type {Mark} */ (""), item: line.item === true, speaker, todo, labelled, names, dates, verb: VERB.test(rest) };
  const isForm = (subject.apart || signature.owner !== "") && (due.score > 1 || labelled.deadline || (statement.verb && /@/.test(text)));
  if (labelled.owner ? labelled.deadline || due.score > 1 || statement.verb : labelled.deadline && (todo.owner !== "" || statement.verb)) statement.mark = "open";
  else if ((labelled.owner && rest.length > 8) || (isForm && (line.item || signature.owner !== ""))) statement.mark = "listed";
  return statement;
}

// Marks of a line

const TODO_WORD = "待办(?:事项|任务|项)?|行动项|遗留(?:问题|事项|任务)?|待跟进(?:事项)?|跟进事项|后续(?:事项|行动|工作)|下一步|to[- ]?dos?|action(?: (?:items?|points?))?|follow[- ]?ups?|next steps?";
const LEAD = anyCase(
  `(?:^|[。.;；!?！？,，→>-]\\s*)(?:(?:${TODO_WORD}|AI|AP|任务|行动|task)\\s*#?\\d*\\s*(?:[(（[]([^)）\\]]{1,30})[)）\\]])?\\s*[:：]+|[[【#](?:${TODO_WORD}|AI)[\\]】#\\s][:：]?)\\s*`,
);
const BULLET = /^(?:(?:\d+(?:\.\d+)*[、)）]|\d+[.．](?!\d)|[(（][\d一二三四五六七八九十]+[)）]|[一二三四五六七八九十]+、|[a-z][.)] |[①-⑳•·●○▪◦*-])\s*)+/;
/** @type {[RegExp, Mark][]} */
const BOXES = [
  [/^(?:\[ ?\]|【 ?】|☐|□|⬜|🔲|(?:TODO|DOING|LATER|NOW|WAITING|NEXT)\b(?!\s*[(:：]))\ufe0f?\s*(?:\[#[A-C]\])?/, "open"],
  [/^(?:\[[xX√✓]\]|【[xX√✓]】|☑|☒|DONE\b:?)\ufe0f?/, "done"],
  [/^(?:\[-\]|CANCELL?ED\b:?)/, "cancelled"],
  [/^(?:✅|✔|✓|√|❌)\ufe0f?(?!.*⚡)/, "past"],
];
const DONE = "已经?(?:完成|办结|闭环|关闭|解决|结束|上线|处理|修复|提交|发送?|交|办)了?|完成了|搞定了?|done|completed?|finished|closed|resolved|fixed|shipped|100%|✅|✔\ufe0f?|✓|√";
const CANCELLED = "已?(?:取消|作废|放弃|终止)了?|不做了?|不用了|cancell?ed|dropped|won['’]t (?:do|fix)|obsolete|not needed|❌";
/** @param {string} words */
const statusTag = (words) => anyCase(`(?:^|[(（【[,，:：—–→>-]|\\s(?![a-z]))\\s*(?:${words})\\s*(?:[\\d./-]+\\s*)?(?:[,，][^)）]*[)）]|[)）】\\]]|[。.!！]?$)`);
/** @type {[RegExp, Mark][]} */
const STATUS_TAGS = [
  [statusTag(DONE), "done"],
  [statusTag(CANCELLED), "cancelled"],
];
const NOTHING = /^(?:无|暂无|没有|略|none|n\/?a|nothing|no (?:new |open )?(?:action|follow|todo)|tbd)(?:$|[\s,，。.(（]|新|遗留|待办)/i;

/** @param {string} text */
const statusIn = (text) => STATUS_TAGS.find(([tag]) => tag.test(text))?.[1] ?? "";

/** @param {string} text */
const sentencesOf = (text) =>
  text
    .replace(/([。！？；]|[a-z\d)]{2}[.!?;](?=\s+\S)|[?!;](?=\s))/g, (end, _, at) => (/\b(?:Dr|Mrs?|Ms|Prof|vs|etc|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\.$/.test(text.slice(Math.max(at - 4, 0), at + end.length)) ? end : `${end}\n`))
    .split("\n")
    .map((sentence) => sentence.trim())
    .filter(Boolean);

/** Parts a sentence where a clause opens with another person. @param {string} sentence @param {string[]} dates */
function clausesOf(sentence, dates) {
  const clauses = [""];
  for (const clause of sentence.split(/(?=[，,]| and (?=[A-Z]))/)) {
    const last = clauses[clauses.length - 1] ?? "";
    const words = trimmed(clause).replace(FILLER, "");
    const subject = last.length > 8 ? cutSubject(words, dates) : undefined;
    if (subject?.owner && trimmed(subject.rest.replace(INTENT, "")).length > 4) clauses.push(words);
    else clauses[clauses.length - 1] = last + clause;
  }
  return clauses;
}

/**
 * @param {string} written one line, or one line of a cell
 * @param {Line} line
 * @param {Place} place
 * @param {string} speaker
 * @returns {Statement[]}
 */
function readText(written, line, place, speaker) {
  let text = written.replace(BULLET, "");
  const box = BOXES.find(([pattern]) => pattern.test(text));
  text = text.replace(box?.[0] ?? "", "").trim();
  /** @type {Mark} */
  let mark = line.task ? (/x/i.test(line.task) ? "done" : line.task === "-" ? "cancelled" : "open") : (box?.[1] ?? "");
  /** @param {string} part */
  const prose = (part) => sentencesOf(part).flatMap((sentence) => clausesOf(sentence, line.dates ?? [])).map((clause) => statementOf(clause, line, speaker));

  const lead = LEAD.exec(text);
  const isReply = lead && /^AI\s*[:：]/.test(lead[0]) && [...people, speaker].some((name) => /^(?:user|human|me|用户|我)$/i.test(name));
  const before = lead && !isReply ? prose(text.slice(0, lead.index)) : [];
  if (lead && !isReply) [text, mark] = [text.slice(lead.index + lead[0].length), mark || "open"];
  const own = mark;
  mark ||= place.mark;
  const whole = statementOf(text, line, speaker);
  if (mark === "" || mark === "aside" || mark === "past") {
    // Labels hold for their whole item, also where they stand in a sentence of their own.
    const isOne = whole.mark !== "" && text.split(OWNER_LABEL).length <= 2 && (line.item || sentencesOf(text).length <= 2);
    const found = isOne ? [whole] : prose(text);
    for (const statement of found) statement.mark = (statement.mark && statusIn(statement.text)) || (own === "past" || statement.mark === "" ? mark : mark === "past" ? "past" : statement.mark);
    return found;
  }
  if (NOTHING.test(text)) return before;
  const parts = text.split(/[;；]|\s(?=[(（]?\d[、)）])/).map((part) => part.trim().replace(BULLET, "")).filter(Boolean);
  const several = parts.map((part) => statementOf(part, line, speaker));
  const isList = several.length > 1 && !line.task && several.every((part) => part.todo.action.length > 3 && (part.todo.owner || part.verb));
  const found = isList ? several : [whole];
  const remarks = [];
  for (const statement of found) {
    statement.mark = statusIn(statement.text) || (mark === "listed" && statement.mark === "open" ? "open" : mark);
    if (lead?.[1] && !statement.todo.owner && !NOBODY.test(lead[1])) [statement.todo.owner, statement.labelled.owner] = [lead[1].replace(/@/g, ""), true];
    statement.todo.owner ||= statement.labelled.owner ? "" : place.owner;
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
  ["status", /状态|进[度展]|是否完成|完成情况|^完成$|结果|status|state|progress|^done\??$/i],
  ["owner", anyCase(`${OWNER_WORD}|负责|^谁|^人员?$|姓名|成员|\\b(?:lead|person|name|assigned)\\b`)],
  ["deadline", anyCase(`^(?!.*(?:开始|提出|创建|start|creat|raised))(?:.*(?:${DUE_WORD}|时间|日期|节点|何时|\\bdate\\b)|by$)`)],
  ["urgency", /优先级|紧急|priority|^prio$/i],
  ["remark", /备注|说明|notes?$|comments?|remarks?/i],
  ["action", /任务|事项|待办|工作|行动|措施|要做|做什么|下一步|计划|遗留|action|task|to[- ]?do|^what$|next|deliverable|follow/i],
];

/** Tells which column holds what, or nothing if the table is not one of todos. @param {Line} head @param {Line[]} rows @param {Place} place */
function columnsOf(head, rows, place) {
  /** @type {Partial<Record<(typeof COLUMNS)[number][0], number>>} */
  const columns = {};
  const free = [];
  for (const [at, title] of (head.cells ?? []).entries()) {
    const role = COLUMNS.find(([, words]) => words.test(title))?.[0];
    if (role && !/编号|序号|\bid\b|#/i.test(title) && (columns[role] === undefined || role === "action")) columns[role] = at;
    else free.push(at);
  }
  const has = (/** @type {(keyof typeof columns)[]} */ ...roles) => roles.filter((role) => columns[role] !== undefined).length;
  const isAgenda = /议题|议程|主讲|topic|agenda|speaker/i.test(head.text) && !has("action");
  if (place.mark !== "listed" && (isAgenda || has("action", "owner", "deadline") + has("status") / 2 < 1.5 + (has("action", "deadline") ? 0 : 1))) return undefined;
  /** @param {number} at */
  const size = (at) => rows.reduce((sum, row) => sum + (row.cells?.[at]?.length ?? 0), 0);
  columns.action ??= free.sort((a, b) => size(b) - size(a))[0];
  return columns.action === undefined ? undefined : columns;
}

/**
 * @param {Line} row
 * @param {NonNullable<ReturnType<typeof columnsOf>>} columns
 * @param {Statement | undefined} above
 * @returns {Statement[]}
 */
function readRow(row, columns, above) {
  /** @param {keyof typeof columns} role */
  const cell = (role) => (row.cells?.[columns[role] ?? -1] ?? "").replace(/\s+/g, " ");
  const statement = { ...statementOf(cell("action"), row, ""), text: row.text, item: true };
  for (const role of /** @type {const} */ (["owner", "deadline", "urgency"])) {
    if (columns[role] === undefined) continue;
    const value = (cell(role).split(/→|->|=>|改[为到成由]/).pop() ?? "").replace(/@|\s*[(（][^)）]*[)）]/g, "").trim();
    statement.todo[role] = /^(?:同上|〃|same|ditto|")$/i.test(value) ? (above?.todo[role] ?? "") : NOBODY.test(value) ? "" : value;
    if (role !== "urgency") statement.labelled[role] = true;
  }
  if (statement.labelled.owner && statement.labelled.deadline) statement.todo.action = cell("action");
  const status = cell("status").replace(/^(?:完成|是|yes|y|x|\[x\])$/i, "done").replace(/^(?:✅|✔|❌)\ufe0f?\s*(?=\S)/, "");
  statement.mark = statusIn(status) || statusIn(cell("remark")) || statusIn(cell("deadline")) || statusIn(cell("action")) || "open";
  const remarks = [cell("status"), cell("remark")].filter((text) => text.length > 4).map((text) => statementOf(text, row, ""));
  return NOBODY.test(cell("action")) ? [] : [statement, ...remarks.map((remark) => ({ ...remark, mark: /** @type {Mark} */ ("") }))];
}

// Sections

/** @type {[RegExp, Mark][]} */
const SECTIONS = [
  [/^(?:已完成|已办|已解决|已关闭|已取消|done|completed|finished|cancell?ed|closed)(?:的?(?:事项|任务|工作|待办)| (?:items|tasks|actions))?$/i, "done"],
  [/已完成|^昨[天日]|^上[周次期]|回顾|本周(?:完成|进展|总结)|yesterday|last (?:week|meeting|time)|previous/i, "past"],
  [
    anyCase(
      `^(?:${HAN}{0,5}|(?:\\w+ ){0,2})(?:${TODO_WORD}|(?:行动|下周|明[日天]|今日|后续|下阶段)(?:工作)?(?:计划|安排|任务|重点)|(?:任务|工作|会后)(?:分配|分工|安排|清单|列表|事项)|分工|要做的事?|督办事项|actions|tasks|assignments|homework)` +
        "(?:工作|计划|安排|清单|列表|汇总|跟踪|事[项务]|如下| list| items)*(?:\\s*(?:[及与和/&]|and)\\s*\\S{2,8}(?: \\w+)?)?$|^AIs?$|^任务$",
    ),
    "listed",
  ],
  [/^(?:会议)?(?:议程|议题|参会|与会|出席|参与人|风险|背景)|^(?:agenda|(?:\w+ )?attendees|participants|risks?|background)\b/i, "aside"],
];

/** What a line says of those below it, or nothing if it is no title. @param {string} text @param {Line} line @returns {Place | undefined} */
function titleOf(text, line) {
  const words = trimmed(text.replace(BULLET, "").replace(/[(（][^)）]*[)）]/g, "").replace(/[^\w\u4e00-\u9fff\s@/&,，。'-]/g, " ")).replace(/\s+/g, " ");
  const isSet = line.kind === "heading" || (line.bold && !line.item) || /[:：]$|^【[^】]*】$/.test(text);
  if (line.task || (!isSet && words.length > 20)) return undefined;
  const mark = SECTIONS.find(([pattern]) => pattern.test(words) || (line.kind === "heading" && words.split(/ ?\/ ?| (?=[A-Za-z])/).some((half, at) => at === 0 && /[^ -~]/.test(half) && pattern.test(half))))?.[1];
  const owner = words.replace(/^@|(?:['’]s|的)? ?(?:待办|任务|action items|tasks|to-?dos?)$/gi, "");
  if (areNames(owner) && (isSet || people.has(owner) || line.item) && (!mark || /['的]/.test(words) || people.has(owner))) return { mark: mark ?? "", owner };
  return isSet || (mark && (mark === "listed" || words.length <= 10)) ? { mark: mark ?? "", owner: "" } : undefined;
}

/**
 * Gives each line the place that the titles above it make. A heading and a list item hold what is under them, and any
 * other title the lines up to the next one, or to the end of its list.
 * @param {Line[]} lines
 */
function placesOf(lines) {
  const nowhere = /** @type {Place} */ ({ mark: "", owner: "" });
  const titles = lines.map((line) => (line.kind === "text" || line.kind === "heading" ? titleOf(line.text, line) : undefined));
  /** @type {Place[]} */
  const handedDown = [];
  /** @type {{place: Place, at: number, listed: boolean} | undefined} */
  let run;
  const places = lines.map((line, at) => {
    const title = titles[at];
    let holder = line.parent;
    while (holder >= 0 && !lines[holder]?.item && lines[holder]?.kind !== "heading") holder = lines[holder]?.parent ?? -1;
    const isOuter = run !== undefined && holder < run.at;
    const leaves = line.kind === "heading" || (isOuter && !line.item && line.kind === "text" && !title?.owner && at > (run?.at ?? 0) + 1 && (run?.listed || line.apart));
    if (leaves || (isOuter && line.item && title?.mark)) run = undefined;
    let place = run && holder < run.at ? run.place : (handedDown[holder] ?? nowhere);
    if (run && line.item) run.listed = true;
    if (title) {
      const inherits = !title.mark && (title.owner !== "" || line.item || line.kind === "heading" || place.mark === handedDown[holder]?.mark);
      place = { mark: title.mark || (inherits && place.mark !== "aside" ? place.mark : ""), owner: title.owner || (title.mark ? place.owner : "") };
      if (!line.item && line.kind !== "heading") run = { place, at, listed: false };
    }
    const isOver = /x|-/i.test(line.task ?? "") || (line.struck && !trimmed(line.text));
    // What is under a task tells more of it, and is no task of its own.
    handedDown[at] = title ? place : { mark: isOver ? "past" : place.mark === "listed" ? "" : place.mark, owner: place.owner };
    return place;
  });
  return { titles, places };
}

/** A line of labels alone gives them to the task above it. @param {Statement} labels @param {Statement | undefined} task */
function attach(labels, task) {
  if (!task || labels.todo.action.length > 2 || !(labels.labelled.owner || labels.labelled.deadline)) return false;
  for (const role of /** @type {const} */ (["owner", "deadline"])) {
    if (labels.labelled[role] || labels.todo[role]) [task.todo[role], task.labelled[role]] = [labels.todo[role], true];
  }
  if ((task.mark === "" || task.mark === "listed") && task.labelled.owner) task.mark = task.labelled.deadline ? "open" : task.item || task.verb ? "listed" : task.mark;
  task.text += ` ${labels.text}`;
  return true;
}

/** @param {Line[]} lines */
function readLines(lines) {
  const { titles, places } = placesOf(lines);
  /** @type {Statement[]} */
  const statements = [];
  /** @type {ReturnType<typeof columnsOf>} */
  let columns;
  /** @type {Statement | undefined} */
  let task;
  let speaker = "";
  /** @param {Statement[]} found */
  const add = (found) => {
    const own = found.filter((statement) => !attach(statement, found.find((other) => other !== statement && other.todo.action.length > 2) ?? task));
    task = own.find((statement) => statement.mark) ?? own[0] ?? task;
    statements.push(...own);
  };
  for (const [at, line] of lines.entries()) {
    const place = places[at] ?? { mark: "", owner: "" };
    if (line.struck && trimmed(line.text).length < 2 * line.struck.length) statements.push({ ...statementOf(line.struck, line, ""), mark: "cancelled" });
    if (line.kind === "head") columns = columnsOf(line, lines.slice(at + 1, at + 20).filter((row) => row.parent === at), place);
    if (line.kind === "head" || line.kind === "code") continue;
    if (line.kind === "row") {
      add(columns ? readRow(line, columns, task) : (line.cells ?? []).flatMap((cell) => readCell(cell, line)));
      continue;
    }
    const speaks = line.item ? null : SPEAKS.exec(line.text);
    const isTurn = speaks?.[1] !== undefined && people.has(speaks[1]) && place.mark !== "listed";
    if (isTurn || line.kind === "heading") speaker = speaks?.[1] ?? "";
    if (titles[at] || ROLL_CALL.test(line.text)) {
      task = undefined;
      if (!isTurn) statements.push({ ...statementOf(line.text, line, ""), mark: line.text.length < 30 || !titles[at] ? "aside" : "" });
      continue;
    }
    const text = isTurn ? line.text.slice(speaks[0].length) : line.text;
    const found = readText(text, line, place, line.item ? (cutSubject(text.replace(BULLET, ""), []).owner || place.owner) : speaker);
    // Beside what is struck out, a remark is no task.
    const isRemark = line.struck && !found.some((statement) => statement.verb || statement.todo.action.length > (line.struck?.length ?? 0));
    add(isRemark ? found.map((statement) => ({ ...statement, mark: /** @type {Mark} */ ("") })) : found);
  }
  return statements.filter((statement) => statement.text !== "");
}

/** A cell of any other table may hold lines with titles of their own. @param {string} cell @param {Line} row */
function readCell(cell, row) {
  let place = /** @type {Place} */ ({ mark: "", owner: "" });
  return cell.split("\n").flatMap((written) => {
    const text = written.trim();
    const title = /[:：]$/.test(text) ? titleOf(text, { ...row, bold: false }) : undefined;
    place = title ?? place;
    return title ? [] : readText(text, { ...row, item: true }, place, "");
  });
}

/** @param {{lines: Line[]}} input */
module.exports = ({ lines }) => {
  people = findPeople(lines);
  const statements = readLines(lines);
  /** @param {Mark[]} marks */
  const having = (...marks) => statements.filter((statement) => marks.includes(statement.mark) && statement.todo.action.length > 1);
  /** @param {Statement[]} some */
  const numbers = (some) => [...new Set(some.map((statement) => statement.line))];
  const open = having("open", "listed");
  return {
    answer: { todos: open.map(({ todo, line }) => ({ ...todo, source: line })) },
    hints: {
      open: numbers(open),
      closed: numbers(having("done", "cancelled")).filter((line) => !open.some((statement) => statement.line === line)),
      speakers: [...new Set(statements.filter((statement) => !statement.item).map((statement) => statement.speaker))].filter(Boolean),
    },
    reading: statements,
  };
};
