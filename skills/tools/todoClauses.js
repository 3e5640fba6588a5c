// Cuts prose into clauses, and reads in each who is to act, by when, and in what mood.

const { DUE, agentIn } = require("./todoAgents");
const { FILLER, INTENT } = require("./todoFields");
const { termsOf } = require("./likeness");
const { VERB, VERB_ZH, areNames } = require("./todoNames");
const { anyCase, deadlineIn, trimmed } = require("./todoWords");

/**
 * @typedef {"finished" | "dropped" | "refused" | "idle" | "unclaimed" | ""} Mood
 * @typedef {{text: string, body: string, subject: string, agent: string, person: "" | "named" | "I" | "you" | "other" | "someone", mood: Mood,
 *   deadline: string, isDue: boolean, isFirm: boolean, isNeed: boolean, isThin: boolean, isShort: boolean, isChange: boolean, isFormer: boolean}} Clause
 *   `body` is what is left of a task's words. It does not name the task if `isThin`, and may not if `isShort`.
 *   `subject` is what stands before the words of its mood.
 */

const BREAK =
  /[，,；;。！!…]+|[[【][^\]】]{1,4}[\]】]|\.{2,}|\s[-–—]+\s|——|[:：](?!\d)|(?<=[？?])|(?<=[\u4e00-\u9fff])\s+(?=[\u4e00-\u9fff])|(?=然后|还有就是|另外|对了|后来)|\s(?:so|but|since|because|though|or|and(?= (?:@|[A-Z][a-z]+(?:'ll| will| is| to| has| needs)|I\b|s?he\b|then|can you|some(?:one|body)|will)))\s/;
/** Speech that was written down with no stops breaks at its particles. */
const RUN_ON_BREAK = /(?<=[了啊吧呢])|(?=本来|还有)|\s(?:um|uh|which|okay)\s/;

/** @type {[RegExp, Mood][]} */
const MOODS = [
  [
    anyCase(
      /没人(?:认领|应|吭|领|接$|负责)|[没未][定说想]好?谁|^谁.{0,3}[没未][定说]|看谁|谁有空|谁.{0,6}再定|人.{0,2}没派|人.{0,2}没(?:定|想好)|\b(?:no takers?|(?:n['’]t|not) (?:\w+ ){0,4}who|(?:nobody|no one) (?:volunteered|took|has taken)|whoever|never said who|no idea who|owner tbd)\b/,
    ),
    "unclaimed",
  ],
  [
    anyCase(
      /(?:取消|作废|砍|划掉|放弃|撤回)(?:了|掉|吧|$)|不[用必](?!操心)|不需要|无需|不再|[就先暂]不|不[做搞办弄买改写发去要管动换订约跑投卖][^，。]{0,5}了|算了|^别$|别[^，。忘人的]{1,8}了|先别|先放|搁置|暂[缓停]|\b(?:cancell?ed|called off|(?:is|are|s) off|dropp(?:ed|ing)|drop (?:it|that|the)|scra(?:p|pped|tch)|no need|no longer|not needed|never ?mind|forget (?:it|that|about|the)|don['’]?t(?: bother| need|$)|needn['’]t|not (?:doing|going ahead|happening)|skip (?:it|that|the)|shelved|parked|on hold|withdrawn)\b/,
    ),
    "dropped",
  ],
  [
    /下[次回](?:会|例会|开会|周会|还是|见)|以后(?:再|也许|有|能|要)|再说|再[议看]吧?$|也许|或许|要不|是不是|考虑|有人[提说问]|如果|要是|万一|可能|担心|希望|觉得|认为|想法|感觉|散会|什么$|开玩笑|召开|主持$|\b(?:next (?:meeting|mtg|sync|call|one|meets)|maybe|might|perhaps|some ?day|one day|idea|if|risk|worried|thinks?|would be|floated|joke|eventually|met on|could(?! you))\b/i,
    "idle",
  ],
  [
    anyCase(
      /[不没](?:了|空|时间|法|行|懂|开|过来|明白|在)|来不及|请假|休.?假|出差|加班|有课|入职|到岗|[都全]在|\b(?:can['’]?t|cannot|won['’]?t|don['’]?t|not able|on call|(?:be|am|is|['’]?[ms]) (?:out|off|away|swamped|busy|on leave|on holiday)\b(?! to))/,
    ),
    "refused",
  ],
  [
    anyCase(
      /已经?(?!知|有)|(?:完毕|办结)$|(?:[搞弄做写改修发交订定办买签换付过到批装催问算看查收还跑招谈][完好过定回齐]?[来去给]?|完成|解决|结束|上线|通过|到位|到账|合并|提交|确认)了|[^不通错经超]过$|昨[天晚日]|前天|刚才|上个?(?:周|礼拜|月)|\b(?:already|(?:is|are|was|were|been|['’]?s|all|got) (?:now |all )?(?:done|confirmed|finished|completed?|fixed|sorted|sent|merged|booked|paid|resolved|handled)|finished|completed|shipped|went out|yesterday|last (?:week|night|month))\b|^(?:done|sorted|did)\b/,
    ),
    "finished",
  ],
];
const CHANGE = anyCase(
  /改[到为成在期由让]|[推延挪调移放拖提缓][迟期后前整]?[到至为]|改(?=[\d下本周明后])|顺延|宽限|那就|[转移]给|交给.{2,4}(?:[吧了]|$)|移交|换[成由]|接手|接过|[来我]接|给我吧|替|\b(?:mov(?:e|ed|es|ing) (?:\w+ ){0,4}to|push(?:ed|ing)?|postponed?|deferred|slip(?:s|ped)?|extended|rescheduled|make (?:it|that)|instead|inherits?|now|actually|new (?:date|deadline)|(?:tak(?:e|es|ing)|took) (?:\w+ ){0,3}(?:over|off|from)|hand(?:ed|s|ing)|reassign(?:ed)?|go(?:es)? to|(?:take|takes|taking|cover|picks? up|own) (?:it|that|them)|(?:is taking|picks up) the)\b/,
);
const FORMER =
  /本来(?:[说要让想是]|还)*|原[本来定先由]|原计划|一开始说?|\b(?:was|were) (?:going|supposed|meant|due) to\b|\boriginally\b/i;
const NEED = anyCase(
  /需要?|务必|必须|(?:^|[^觉懂值难获晓记显取])得[^到很不分知了太]|^要|记得|别忘|尽快|抓紧|^请[^假问教]|^麻烦|\b(?:needs?|must|ha(?:s|ve) to|should|let['’]?s|please|pls|remember to|forget to|make sure)\b/,
);
const MUST =
  /[还也][得要需]|别忘|务必|必须|\b(?:needs? (?:\w+ing|to be)|(?:still|also) (?:needs?|ha(?:s|ve) to)|remember to|forget to)\b/i;
const SOMEONE = anyCase(
  /(?:需要|得|要|找个?)有?个?人(?=[去来把]|.{2})|\bneeds? some(?:one|body)\b.{0,80}? to\b|\b(?:some(?:one|body)|we) (?:\w+ ){0,2}?(?:needs? to|should|ha(?:s|ve) to|must)\b/,
);
const POINTS = /这[个事块条项件]|那[个事块条]|它|\b(?:it|that|this|them|thats|him)\b/i;
const PADDING =
  "一[下份个版遍次]|[这那][个事块件]|顺手|包|估计|[吧啊哈呢了的好给我你您他她来去把就都也还再先得要能会完掉上]|搞定";
/** The object of 核对发票 or 提交申请 is spelled with verbs, and still names the task. */
const VERB_WITH_OBJECT = new RegExp(
  `^(?!重新)(?:${VERB_ZH})(?<=..)(?!.*(?:${PADDING}|完成|结果))[\\u4e00-\\u9fff]{2,}$`,
);
const LIGHT = anyCase(
  `${PADDING}|${VERB_ZH}|负责|结果|有|一定|` +
    "\\b(?:do|doing|does|myself|him|us|take|takes|taking|handle|get|have|done|over|ready|pick|look|into|sort|out|then|first|thing|herself|himself|instead|too|also|same|date|thats|one|happen|latest|said|says?|now|back|more|ok|fine|needed|due|re|they)\\b",
);

/** "Sending the quote" is the task "send the quote". @param {string} words */
const plainVerb = (words) =>
  words.replace(
    /^([a-z]+)ing\b/,
    (whole, stem) => [stem, `${stem}e`, stem.slice(0, -1)].find((verb) => VERB.test(verb)) ?? whole,
  );

/** @param {string} agent @returns {Clause["person"]} */
function personOf(agent) {
  if (agent === "" || agent.endsWith("们")) return "someone";
  if (/^(?:我|i)$/i.test(agent)) return "I";
  if (/^(?:[你您]|you)$/.test(agent)) return "you";
  return /^(?:[他她]|s?he|they)$/i.test(agent) ? "other" : "named";
}

/** @param {string} text @param {string[]} dates @returns {Clause} */
function clauseOf(text, dates) {
  const due = deadlineIn(` ${text}`, dates);
  const said = trimmed((due.words ? text.replace(due.words, DUE) : text).replace(FILLER, "").replace(FORMER, ""));
  const someone = SOMEONE.exec(said);
  const found = someone
    ? {
        agent: "",
        before: said.slice(0, someone.index),
        after: said.slice(someone.index + someone[0].length),
        isFirm: !/should/.test(someone[0]),
      }
    : agentIn(said.length > 2 ? said.replace(/^¤\s*/, "") : said);
  /** @param {string} words */
  const bare = (words) =>
    trimmed(
      words
        .replace(DUE, "")
        .replace(/^(?:们|同志|说[他她]?|主动说?)/, "")
        .replace(INTENT, "")
        .replace(/[吧啊哈呢哦嘛呗?？]+$/, ""),
    );
  const parts = found
    ? [trimmed(found.before.replace(DUE, "").replace(/[还就]?是$|[这那][个事]$/, "")), plainVerb(bare(found.after))]
    : [bare(said)];
  const body = parts
    .filter(Boolean)
    .join(/[\u4e00-\u9fff]/.test(said) ? "" : " ")
    .replace(/\s+/g, " ");
  // In speech with no stops, the words far from the agent are of something else.
  const isRunOn = found !== undefined && (found.isFirm || due.words !== "");
  const focus = isRunOn
    ? found.before.slice(-4) + found.agent + found.after.slice(0, /[^ -~]{4}/.test(text) ? 9 : 40)
    : text;
  const [moodWords, mood = ""] = MOODS.find(([pattern]) => pattern.test(focus)) ?? [];
  const heavy = body.replace(CHANGE, "").split(LIGHT).join(" ");
  const isChinese = /[\u4e00-\u9fff]/.test(body);
  const size =
    termsOf(heavy.replace(/[^ -~]/g, " ")).size + Math.floor(heavy.replace(/[^\u4e00-\u9fff]/g, "").length / 2);
  return {
    text,
    body,
    subject: moodWords ? focus.slice(0, focus.search(moodWords)) : "",
    agent: found?.agent ?? "",
    person: found ? personOf(found.agent) : "",
    // Finished work may be the subject of new work.
    mood:
      (mood === "finished" || mood === "refused") && found?.isFirm && due.words && !/了$|假|差/.test(text) ? "" : mood,
    deadline: due.words.replace(/^(?:[于在到至]|[不别]得?(?:晚于|迟于|超过)|争取|务必|预计|now )+/, ""),
    isDue: due.score === 3 || MUST.test(text),
    isFirm: found?.isFirm ?? false,
    isNeed: NEED.test(text),
    isThin: (size === 0 && !VERB_WITH_OBJECT.test(body)) || (size === 1 && !isChinese && POINTS.test(body)),
    isShort:
      size < 2 ||
      (isChinese && body.length < 6) ||
      (!isChinese && /\b(?:\d+|two|three|four|five|more|some)(?: \w+)?$/.test(body)),
    isChange: CHANGE.test(text),
    isFormer: FORMER.test(text),
  };
}

/** @param {string} sentence @param {string[]} dates */
function clausesOf(sentence, dates) {
  // A name that is called stays with what it is asked, and a date with its comma.
  const joined = sentence
    .replace(/, (?:uh|um),|[,，]\s*(?=(?:can|could|would) you|please)|,(?= \d{4})/g, " ")
    .replace(/(^|[,，。\s])(@?[\u4e00-\u9fff]{2,3})[,，\s]+(?=你|麻烦)/g, (whole, lead, name) =>
      areNames(name.replace("@", ""), true) ? lead + name : whole,
    )
    .replace(/(@[\u4e00-\u9fff]+) /g, "$1");
  return joined
    .replace(/(^|[:：。；])[一二三四五六七八九十]、/g, "$1")
    .split(BREAK)
    .flatMap((text) => (text.length > (/[^ -~]{9}/.test(text) ? 30 : 110) ? text.split(RUN_ON_BREAK) : [text]))
    .map(trimmed)
    .filter(Boolean)
    .map((text) =>
      clauseOf(
        text,
        dates.filter((date) => text.includes(date)),
      ),
    );
}

/** Whether words after a task's own say that something is finished or dropped. @param {string} text */
function hasEndingRemark(text) {
  const remarks = text.split(BREAK).slice(1);
  return MOODS.some(
    ([words, mood]) => (mood === "finished" || mood === "dropped") && remarks.some((remark) => words.test(remark)),
  );
}

module.exports = { POINTS, clausesOf, hasEndingRemark };
