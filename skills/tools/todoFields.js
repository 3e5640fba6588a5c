// Reads one statement as a todo: its words, its owner and its deadline.

/** @import { Line, Mark, Statement, Todo } from "./todoWords" */
const { VERB, VERB_ZH, areNames, isOnlyCapitalised, people, unmentioned } = require("./todoNames");
const { OPENER } = require("./todoPeople");
const {
  AFTER_DATE,
  DUE_LABEL,
  HAN,
  LONGEST_STATEMENT,
  NOBODY,
  OWNER_LABEL,
  URGENCY,
  anyCase,
  deadlineIn,
  stateIn,
  trimmed,
} = require("./todoWords");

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
    /** Whether a slash joins the last owner to another, since other signs part the fields. */
    this.isShared = false;
    this.rest = text.replace(URGENCY, (_, tag, level) => {
      this.urgency = tag ?? level;
      return " ";
    });
  }

  /** @param {RegExpExecArray} label @param {number} length of its value */
  cut(label, length) {
    this.rest = trimmed(
      `${this.rest.slice(0, label.index)} ${this.rest.slice(label.index + label[0].length + length)}`,
    );
  }

  takeLabels() {
    const due = DUE_LABEL.exec(this.rest);
    if (due) {
      const written =
        this.rest
          .slice(due.index + due[0].length)
          .split(/[,，;；。|｜／)）\]】>]/)[0]
          ?.split(OWNER_LABEL)[0] ?? "";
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
    const [first = "", ...more] = (
      after.split(/[;；。|｜／()（）[\]【】]|\s(?![A-Z][a-z]|[@&]|and )|[,，](?=\s*\S{9})/)[0] ?? ""
    ).split(/(?=[,，])/);
    const others = more.findIndex((name) => !areNames(trimmed(name)));
    const value = this.dates.reduce(
      (kept, date) => kept.split(date)[0] ?? "",
      first + more.slice(0, others < 0 ? undefined : others).join(""),
    );
    const name = trimmed(value);
    if (
      areNames(name, /[\s👤]$/u.test(owner[0])) ||
      (name && NOBODY.test(name)) ||
      (/[:：=—-]\s*$/.test(owner[0]) && name.length <= 16)
    ) {
      [this.owner, this.labelled.owner] = [NOBODY.test(name) ? "" : unmentioned(name), true];
      this.cut(owner, value.length);
    }
  }

  /** Takes a field that holds only a deadline, people or both. @param {string} field @param {boolean} isSetApart */
  take(field, isSetApart) {
    const due =
      this.dates.includes(field) && !/^\d+$/.test(field) ? { words: field } : deadlineIn(` ${field}`, this.dates);
    const [, first = "", when = ""] = /^([^,，]+)[,，] ?((?:by|before|due|next|end of) [^,，]+)$/.exec(field) ?? [];
    if (when && areNames(first, isSetApart)) due.words = when;
    const name = trimmed(
      field
        .replace(due.words, "")
        .replace(ROLE_BEFORE_NAME, "")
        .replace(/^由|^by |^was .*|(?:负责|跟进|牵头|带队|完成|提交|交付|截止)$/g, ""),
    );
    const isName =
      areNames(name, isSetApart || ROLE_BEFORE_NAME.test(field.replace(due.words, ""))) &&
      !NOBODY.test(name) &&
      !stateIn(name) &&
      (this.dates.length > 0 || !isOnlyCapitalised(name));
    const isOwner = (!this.owner || this.isShared) && !this.labelled.owner && isName;
    if (name ? !isOwner : !due.words) return false;
    if (isOwner) [this.owner, this.isSigned] = [[unmentioned(name), this.owner].filter(Boolean).join(" / "), true];
    this.deadline ||= due.words;
    return true;
  }

  /** Takes the field that a pattern finds, if enough is left for a task. @param {RegExp} pattern @param {boolean} isSetApart */
  takeEnd(pattern, isSetApart) {
    const [whole = "", field = ""] = pattern.exec(this.rest) ?? [];
    // Between a task and its deadline, a space sets a Chinese name well apart.
    const isBetween = this.deadline !== "" && /^ [\u4e00-\u9fff]{2,3}$/.test(whole) && /[^ -~] \S+$/.test(this.rest);
    // Two characters are a task in 海报：宣传部，周五, but only a verb in 拜访（王总）.
    const shortest = this.deadline && /^[^ -~]{2} ?[:：—]/.test(this.rest) && !VERB.test(this.rest.slice(0, 2)) ? 2 : 3;
    if (!field || this.rest.length - whole.length < shortest || !this.take(field.trim(), isSetApart || isBetween))
      return false;
    this.rest = trimmed(this.rest.replace(pattern, ""));
    this.isShared = /^\s+\/\s/.test(whole) && this.owner.startsWith(field) && /[—–|-] [^—–|/-]{1,20}$/.test(this.rest);
    return true;
  }

  /** Takes the fields at either end. @param {boolean} isMarked */
  takeEnds(isMarked) {
    for (let round = 0; round < 4; round++) {
      if (!ENDS.some(([pattern, isStrong]) => this.takeEnd(pattern, isMarked && isStrong))) return;
    }
  }

  /** Looks for the fields before a closing remark, and failing that for a mention anywhere. */
  takeInner() {
    const whole = this.rest;
    for (const remark of CLOSING_REMARKS) {
      const said = whole.replace(remark, "");
      this.rest = said;
      if (said !== whole) this.takeEnds(false);
      if (this.rest !== said) break;
      this.rest = whole;
    }
    this.owner ||= MENTION.exec(this.rest)?.[1] ?? "";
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
    const end =
      ends.sort((a, b) => a - b).find((at) => at > 0 && at >= known && areNames(said.slice(0, at).trim())) ?? known;
    const [name, rest] = [said.slice(0, end).trim(), said.slice(end)];
    const isTopic = /^[:：]/.test(rest) && this.dates.length === 0 && isOnlyCapitalised(name);
    if (end > 0 && !isTopic && (people.has(name) || !FOLLOWS_NO_NAME.test(rest)))
      [this.owner, this.rest] = [name, rest];
  }

  /** Cuts a deadline from the task's words where it stands at an edge. "Don't ship before Friday" needs its own. @param {string} due */
  cutDeadline(due) {
    const { rest } = this;
    if (due && rest.length > due.length + 2 && (rest.startsWith(due) || rest.endsWith(due)) && !FORBIDS.test(rest))
      this.rest = trimmed(rest.replace(due, ""));
  }

  /** Cuts words such as "will" or "需要". With nobody before them, they may begin a noun. @param {boolean} needsVerb */
  cutIntent(needsVerb) {
    const rest = trimmed(this.rest.replace(INTENT, ""));
    if (!needsVerb || VERB.test(rest)) this.rest = rest;
  }
}

/** As in 资料员 小林. */
const ROLE_BEFORE_NAME =
  /^(?:[\u4e00-\u9fff]{1,3}[员师] ?|(?:后勤|前台|采购|财务|行政) |[\u4e00-\u9fff]{2}[处部科](?=.老师)|项目(?=总工|经理))(?=[\u4e00-\u9fff]{2,3}[,，\s]*$|[A-Z][a-z]+[,，\s]*$)/;
const CLOSING_REMARKS = [/\s*[(（][^(（]*[)）]$/, /\s*(?:——|\s-+\s)[^—-]*$/];
const MENTION =
  /(?<![与和给跟找向]|(?:with|to|for|ask|ping|cc) |\w)@([A-Za-z]\w*|[\u4e00-\u9fff]{2,3}(?![\u4e00-\u9fff]))(?![.(])/;
/** What stands before "to the depot", or before a verb alone as in 黄油采购, is part of the task. */
const FOLLOWS_NO_NAME = new RegExp(`^ to (?:[A-Z\\d]|(?:the|an?|my|our|all)\\b)|^(?:${VERB_ZH})$`);
const FORBIDS = anyCase(
  /不[要能得可准许]|禁止|勿|(?:^|[前先])别(?!忘)|\b(?:don['’]?t|do not|must not|never)\b(?! forget)/,
);
const SELF = /^(?:我(?![们方的司])|[Ii]\b(?![/-])|ill\b)/;
const ANYONE = /^(?:我们(?!的)|咱们|还?需要有人|得有人|(?:we|someone|somebody)\b)/i;
/** A link ends many a task, but may be all that names it, as in "Read https://…". */
const ORNAMENT = /(?<=.{8})\s*https?:\/\/\S+$|\*\*| ↗$/g;

const DASH = "(?:\\s*(?:[—–→|｜／·]+|--+>?|->)\\s*|\\s+[-/]\\s+|(?<=[^ -~])-(?=[^ -~])|\\s{2,})";
/** Where a field may stand, and whether that sets it well apart from the task's words. @type {[RegExp, boolean][]} */
const ENDS = [
  [/\s*[(（【[]+([^(（【[)）】\]]{1,40})[)）】\]]+$/, false],
  [new RegExp(`${DASH}((?:(?!${DASH}).){1,40})$`), true],
  [/\s*(@[^\s@]{1,20}(?:\s*@[^\s@]{1,20})*)$/, true],
  [/[,，:：;；]\s*([^,，:：;；]{1,24})$/, false],
  [/\s(by (?:[\u4e00-\u9fff]{2,3}))$/, true],
  // After an English word, a name is the object, as in "Thank Sam".
  [/\s(?<!\b[A-Za-z]+ (?=[A-Z][a-z]+$))(?<!\b(?:with|to|for|and|from|of|the|in|at|on|after|until) )(\S{1,16})$/, false],
  [/^[(（【[]([^)）】\]]{1,40})[)）】\]]/, true],
  [new RegExp(`^(.{1,40}?)${DASH}`), true],
  [/^([A-Z][A-Z +&/]{1,30}):/, true],
  [/^([^:：]{1,30})[:：](?!\d)/, false],
  [/^(@\S{1,20}(?:\s+@\S{1,20})*|[\u4e00-\u9fff]{2,3}(?= [\u4e00-\u9fff]))\s/, true],
];

const FILLER = anyCase(
  "^(?:(?:嗯+|呃|啊|哦|哎|那个|那么?|这样|然后|另外?|还有|对了|此外|同时|所以|不过|就是|好的?|行(?=[,，\\s]|$)|没问题|最后|其次|首先|以及|会议[要决明议][求定确]|[一二三四五]是)[,，、\\s]*|" +
    "(?:um+|uh+|ok(?:ay)?|so|and|but|also|then|yeah|yes|yep|sure|right|well|oh|finally|meanwhile|fine|great|good|alright)\\b[,.\\s]*)+",
);
const INTENT = anyCase(
  "^(?:[\\s,，:：—–→-]|你们?|您|这边|那边|自己|负责|牵头|需(?!求)要?|要(?![求点素])|得(?!分)|将|会(?![议后上场员计诊务费])|来(?![源料访宾])|去(?![年除掉重])|" +
    "还(?=[要得需])|也|就(?![业诊医])|先(?!进)|再(?!生)|说(?!明[^天早晚日年])|答应|同意(?!书)|记得|帮忙|麻烦|请(?![假求柬帖示])|" +
    "(?:will|['’]ll|to|should|must|shall|can(?: you)?|could you|please|pls|also|still|(?:says|said)(?: s?he)?|(?:needs?|has|have|(?:is|are|['’]m|am) going|agreed|volunteered|offered|promised|undertook|plans?) to|is gonna|owns)\\b(?!-[a-z]))+",
);
const SUBJECT_END = new RegExp(
  `[:：]|[,，]\\s*(?=你|麻烦|请|can|could|please)|你|这边|那边|负责|牵头|[需要得将会来去还也先再说帮把跟给在于]|答应|同意|记得|尽快|继续|${VERB_ZH}|` +
    `\\s(?:will|to|should|must|shall|can|needs?|has|is|are|agreed|volunteered|offered|promised|undertook|plans?|owns|says|said|please|pls)\\b|['’]ll\\b|\\s(?=${HAN})`,
  "g",
);

/** As in "Python 3.12". @param {string} date @param {string} text */
const isVersion = (date, text) =>
  /^\d+\.\d+$/.test(date) &&
  /[A-Za-z] $/.test(text.split(date, 1)[0] ?? "") &&
  !/\b(?:by|due|ddl|eta|on) \d/i.test(text);

/** The mark that a statement has by its labels, or by its form in a list. @param {string} text @param {Line} line @param {Fields} fields @param {Todo} todo @param {boolean} isWordedDue @returns {Mark} */
function markOf(text, { item }, { labelled, isSigned, deadline }, todo, isWordedDue) {
  const verb = VERB.test(todo.action);
  if (labelled.owner && (todo.deadline || verb)) return "open";
  if (labelled.owner) return item && todo.action.length > 8 ? "listed" : "";
  if (labelled.deadline && (todo.owner || verb) && (item || /[:：]/.test(DUE_LABEL.exec(text)?.[1] ?? "")))
    return "open";
  const isForm = deadline ? verb || isWordedDue : verb && text.includes("@");
  return item && isSigned && isForm ? "listed" : "";
}

/** @param {string} text @param {Line} line @param {string[]} dates @param {string} speaker @param {boolean} isMarked */
function readFields(text, line, dates, speaker, isMarked) {
  const fields = new Fields(text.replace(ORNAMENT, "") || text, dates);
  fields.takeLabels();
  const { labelled } = fields;
  const lacksOwner = () => !fields.owner && !labelled.owner;
  fields.rest = trimmed(isMarked ? fields.rest : fields.rest.replace(FILLER, ""));
  const due = deadlineIn(fields.rest, dates);
  fields.takeEnds(
    isMarked || labelled.deadline === true || ((line.item === true || OPENER.test(text)) && due.score > 1),
  );
  if (isMarked && lacksOwner()) fields.takeInner();
  // Beside a labelled deadline, a name that is set apart is as sure as a label.
  if (labelled.deadline && fields.isSigned && (isMarked || line.item)) labelled.owner = true;
  fields.cutDeadline(due.words);
  // The deadline may have stood right after the name, as in （林晓）周五前.
  if (isMarked && lacksOwner() && due.words) fields.takeEnds(false);
  const withSubject = fields.rest;
  if (lacksOwner()) fields.takeSubject();
  const isSelf = SELF.test(fields.rest);
  fields.rest = fields.rest.replace(SELF, "").replace(ANYONE, "");
  const needsVerb = isMarked && fields.rest === withSubject;
  // The deadline may stand between two such words, as in 负责周五前把….
  for (let pass = 0; pass < 2 && !(isMarked && fields.isSigned); pass++) {
    fields.cutIntent(needsVerb);
    fields.cutDeadline(due.words);
  }
  const todo = {
    action: fields.rest.replace(/\s+/g, " "),
    owner: fields.owner || (isSelf ? speaker : ""),
    deadline: (fields.deadline || (labelled.deadline ? "" : due.words)).replace(/^(?:[于在]|争取|务必|预计|now )+/, ""),
    urgency: fields.urgency,
  };
  const isForm =
    fields.isSigned && fields.deadline !== "" && todo.action.length > 2 && !/[;；]|[,，].*[,，]/.test(todo.action);
  return { todo, labelled, isForm, mark: markOf(text, line, fields, todo, due.score > 2) };
}

/**
 * @param {string} text
 * @param {Line} line
 * @param {{speaker?: string, isMarked?: boolean}} [setting]
 * @returns {Statement}
 */
function statementOf(text, line, { speaker = "", isMarked = false } = {}) {
  const dates = (line.dates ?? []).filter((date) => text.includes(date) && !(isMarked && isVersion(date, text)));
  /** @type {ReturnType<typeof readFields>} */
  const { todo, labelled, isForm, mark } =
    text.length > LONGEST_STATEMENT
      ? { todo: { action: text, owner: "", deadline: "", urgency: "" }, labelled: {}, isForm: false, mark: "" }
      : readFields(text, line, dates, speaker, isMarked);
  return {
    line: line.number,
    text,
    mark,
    item: line.item === true,
    inTable: line.kind === "row",
    speaker,
    todo,
    labelled,
    isForm,
    dates,
    verb: VERB.test(todo.action),
  };
}

const SENTENCE_END = /[。！？；]+|(\b\w{1,4})?[.!?;]+(?=\s+\S)/g;
const ABBREVIATION = /^(?:\w|Dr|Mrs?|Ms|Prof|vs|etc|pcs|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)$/;
const STRETCH = new RegExp(`[^\\n]{1,${LONGEST_STATEMENT}}`, "g");

/** @param {string} text */
function sentencesOf(text) {
  const parted = text.replace(SENTENCE_END, (end, word) =>
    ABBREVIATION.test(word ?? "") && end.endsWith(".") ? end : `${end}\n`,
  );
  return (parted.match(STRETCH) ?? []).map((sentence) => sentence.trim()).filter(Boolean);
}

module.exports = { FILLER, INTENT, sentencesOf, statementOf };
