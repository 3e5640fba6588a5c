// Tells names from other words.

const { HAN, anyCase } = require("./todoWords");

const SURNAMES =
  "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔常汤赖萧文施洪季倪温康易葛俞章鲁尤齐乔伍庞颜庄聂岳翟殷詹耿焦柳祝纪梅童凌毕裴霍涂苗盛冉骆蓝辛靳柴鲍喻祁蒲滕屈饶牟艾穆卓古缪芦褚娄窦戚岑卫席柏宁柯阮桂闵欧邢樊甘兰牛舒";
const TITLE =
  "总监|[姐哥叔姨嫂]|阿姨|老师|经理|主[任管]|医生|大夫|护士长?|药师|师傅|同学|[院校科处局部组店厂队班会]长|书记|会计|律师|教[授练]|博士|师[兄姐弟妹]";
const LATIN_NAME = "(?:(?:Dr|Mr|Mrs|Ms|Prof)\\.? )?[A-Z][a-zà-ÿ]+(?:[-'][A-Z]?[a-z]{2,})?(?: [A-Z](?:[a-zà-ÿ]+|\\b))?";
const NAME = new RegExp(
  `^(?:[${SURNAMES}]${HAN}{1,2}|[^我你他她们让请给和跟找叫由说是的啊哦嗯哈吧呢了]?(?:${TITLE})|[^我你他她们让请给和跟找叫由说是的上下停复返竣动做打完职义零木电瓦手][总工]|[小老](?![组时心区结写型学说的是化板家实旧问系版客用数地修样规])(?:${HAN}|[A-Z])|大[${SURNAMES}伟鹏勇](?<![量方文于常段金])|阿(?:${HAN}|[A-Z][a-z]*)|` +
    `${HAN}{1,2}(?:妈妈|爸爸)|${HAN}{2}[爸妈]|(${HAN})\\1|[^与和向给请让跟]${HAN}{0,4}(?:部|组|科|局|公司|街道|团队|中心|办公室|车间)|(?:应急|安全|党政|综合|招生|项目|总经|街道)办|[A-Z][A-Za-z]+ ?[部组]|[前后]端|法务|财务|运维|行政|爸爸?|妈妈?|[姐妹]夫|[大二三小][姐妹哥弟姑姨舅]|${HAN}{2}[叔姨姐哥]|${LATIN_NAME}(?: team)?)$`,
);
const NO_NAME = anyCase(
  "^(?:周[一二三四五六日天末报会例边期]|方[案面法向式便]|任[务何]|程序|文[档件案章字本]|高[层峰优级度温]|[常易]见|金额|余[额下量]|白[天板名]|段落|温度|[施开完分员人加]工|章节|季度|严[重格]|许[可多]|陆续|于是|何时|马上|万一|曾经|付[款费]|" +
    "汇?总$|工$|钱(?!老师|[总工姐哥]$)|卫生|罗列|纪[要律]|顾客|范围|谢谢|[好哈嗯对是看想试说等慢刚天常]{2}|.*[的了吗呢吧]|[全内外局]部|.会$|还是|提前|延期|顺延|截止|日期|时间|接下来|宽限|.*又$|[小老阿].[写发做买订约问找查改补交修跑换送带]$|责成|结论|决[议定]|新同[学事]|[各本该这那每他她让请叫]|[一两二三四五六七八九十][十百千万]|" +
    "(?:the|this|that|these|those|it|we|they|he|she|you|there|here|what|who|when|how|why|someone|somebody|nobody|anyone|no|not|notes?|also|and|but|so|then|ok|okay|yes|yeah|sure|" +
    "still|just|morning|hello|hi|hey|wait|happy|glad|able|keen|ha(?:ve|s|d)|got|go|most(?:ly)?|(?:apparent|basic|actu|fin|hopeful)\\w*ly|maybe|please|needs?|want|going|remember|try|plan|time|date|next|last|new|agreed|decided|decision|risk|issue|problem|status|topic|agenda|question|answer|idea|reminder|summary|" +
    "result|goal|today|tomorrow|yesterday|blockers?|blocked|done|open|pending|urgent|high|low|medium|optional|important|due|owner|action|todo|tbd|none|asap|eo[dwm]|wip|moved|pushed|ready|back|" +
    "meet|thank|reply|respond|speak|listen|move|switch|upgrade|install|return|subscribe|travel|" +
    "\\w+day|jan\\w*y|feb\\w*|march|july|august|sept\\w*|oct|\\w+mber|october|mon|tue|wed|thu|fri|sat|sun)\\b)",
);
const VERB_ZH =
  "完成|整理|提交|联系|确认|确定|准备|更新|修复|修改|跟进|发送|发给|发布|安排|检查|核对|核实|补充|补齐|编写|撰写|起草|输出|提供|梳理|调研|评估|评审|审核|组织|协调|对接|对齐|沟通|通知|" +
  "采购|购买|预订|预约|申请|制定|制作|设计|开发|测试|验证|部署|上线|优化|排查|处理|解决|收集|汇总|统计|分析|清理|更换|维修|安装|培训|汇报|反馈|回复|推进|落实|建立|搭建|增加|添加|删除|迁移|升级|续签|" +
  "签订|打印|复核|盘点|邀请|拟定|同步|完善|调整|筹备|举办|重新|催|写|发|做|买|订|约|问|找|查|改|补|交|出|修|跑|换|送|带|拉|弄|打|报|借|租|招|办|排|寄|画|装";
const VERB_EN =
  "add|apply|arrange|ask|audit|book|bring|build|buy|call|chase|check|circulate|clean|collect|complete|confirm|contact|coordinate|create|define|deploy|design|document|draft|email|file|finali[sz]e|find|finish|fix|follow|get|" +
  "implement|investigate|invite|look|make|merge|migrate|notify|order|organi[sz]e|pay|pick|ping|post|prepare|print|publish|put|reach|remind|remove|renew|replace|request|research|review|ring|run|schedule|send|set|share|sign|submit|take|talk|tell|test|update|upload|verify|write";
const VERB = anyCase(
  `^(?:尽快|继续|再|先)?(?:(?:${VERB_ZH})(?![了过]|[^，。]{0,2}[:：])|把|(?:${VERB_EN})(?: |$)(?!(?:is|was|are|were|has|of|went)\\b))`,
);
/** A verb anywhere. One Chinese character is too often part of another word. */
const ANY_VERB = anyCase(`${VERB_ZH.replace(/\|.(?=\||$)/g, "")}|\\b(?:${VERB_EN})\\b`);
const FULL_NAME = new RegExp(`^[${SURNAMES}](?!.?(?:${TITLE}|[总工])$)${HAN}{2}$`);
const AND = /\s*(?:[、，,/&＆+]|和|与|及|跟|\band\b|\s(?=@))\s*/;
const SHORT_NAME = new RegExp(`^(?:${HAN}{2,4}|[A-Z][A-Za-z]*(?: [A-Z][a-z]*)?|${HAN}{1,2}[A-Z][a-z]*)$`);
const EVERYONE = anyCase(/^(?:全体|各位?|所有|all |every)\D{0,12}$/);
/** These stand where an owner might, as in "Fix login (Safari)". */
const THING = anyCase(
  "^(?:safari|chrome|chromium|firefox|edge|android|windows|linux|ubuntu|mac|desktop|mobile|web|postgres|redis|kafka|docker|kubernetes|python|java|react|" +
    "slack|zoom|teams|jira|notion|figma|excel|word|github|gitlab|google|amazon|azure|stripe|staging|prod|production|beta|english|chinese|french|german|spanish|japanese|online|remote)$",
);
const GIVEN_NAME = new RegExp(
  "^(?:Adam|Alex|Ali|Alice|Amy|Ana|Andrew|Andy|Ann[ae]?|Ben|Bill|Bob|Brian|Carlos|Carol|Charlie|Chris|Dan|Dana|Daniel|Dave|David|Ed|Emily|Emma|Eric|Eva|Frank|George|Grace|Greg|Hannah|Helen|Henry|Ian|Jack|Jake|James|Jane|Jason|Jen|Jenny|Jess|Jim|Jo|Joe|John|" +
    "Josh|Julia|Karen|Kate|Kevin|Kim|Laura|Lee|Leo|Lily|Linda|Lisa|Lucy|Luis|Maria|Mark|Mary|Matt|Max|Maya|Mia|Michael|Mike|Nick|Nina|Nora|Omar|Owen|Pat|Paul|Pete|Peter|Priya|Rachel|Raj|Ravi|Rob|Ryan|Sam|Sarah?|Simon|Sophie|Steve|Sue|Tim|Tina|Tom|Tony|Zoe|" +
    "Chen|Huang|Li|Lin|Liu|Wang|Wei|Wu|Yang|Zhang|Zhao|Zhou|Mom|Mum|Dad)\\b",
);
/** The people whom the notes name: in a roll call, as a speaker, or as an owner. @type {Set<string>} */
const people = new Set();

/** @param {string} word */
const mayBeName = (word) => !NO_NAME.test(word) && !VERB.test(word) && !THING.test(word);
/** @param {string} word */
const isName = (word) => people.has(word) || (NAME.test(word) && mayBeName(word));

/** A capital alone does not make a word a name. @param {string} word */
const isOnlyCapitalised = (word) => /^[A-Z][a-z][A-Za-z]*$/.test(word) && !people.has(word) && !GIVEN_NAME.test(word);

/** @param {string} text @param {boolean} [isSetApart] whether any short word will do, since nothing else stands there */
function areNames(text, isSetApart) {
  /** @param {string} name */
  const fits = (name) =>
    EVERYONE.test(name) ||
    /^@\S{1,20}(?: [A-Z]\w+)?$/.test(name) ||
    isName(name) ||
    (isSetApart && SHORT_NAME.test(name) && mayBeName(name));
  return (
    text !== "" &&
    text.length <= 40 &&
    (fits(text) ||
      text.split(AND).every((name) => fits(name) && (isName(name) || !/[^ -~]{4}/.test(name))) ||
      text.split(/[、，,/]\s*/).every(isName))
  );
}

/** @param {string} names */
const unmentioned = (names) =>
  names
    .replace(/\s+@/g, "、")
    .replace(/@/g, "")
    .replace(/([、，,])、/g, "$1");

module.exports = {
  AND,
  ANY_VERB,
  FULL_NAME,
  GIVEN_NAME,
  VERB,
  VERB_ZH,
  areNames,
  isName,
  isOnlyCapitalised,
  mayBeName,
  people,
  unmentioned,
};
