// Reads one statement as a todo: its words, its owner and its deadline.

/** @import { Line, Mark, Statement } from "./todoWords" */
const { VERB, VERB_ZH, areNames, people, unmentioned } = require("./todoNames");
const {
  AFTER_DATE,
  DUE_LABEL,
  HAN,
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
    const name = trimmed(
      field.replace(due.words, "").replace(/^由|^was .*|(?:负责|跟进|牵头|完成|提交|交付|截止)$/g, ""),
    );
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
        if (this.rest.length - whole.length < 3 || !field || !this.take(field.trim(), isMarked && isStrong))
          return false;
        this.rest = trimmed(this.rest.replace(pattern, ""));
        return true;
      });
      if (!found) return;
    }
  }

  /** Looks for the fields before a closing remark, and failing that for a mention anywhere. */
  takeInner() {
    const whole = this.rest;
    this.rest = whole.replace(/\s*(?:[(（][^(（]*[)）]|(?:——|\s-+\s)[^—-]*)$/, "");
    const said = this.rest;
    if (said !== whole) this.takeEnds(false);
    if (this.rest === said) this.rest = whole;
    const mention =
      /(?<![与和给跟找向]|(?:with|to|for|ask|ping|cc) |\w)@([A-Za-z]\w*|[\u4e00-\u9fff]{2,3}(?![\u4e00-\u9fff]))(?![.(])/.exec(
        this.rest,
      );
    this.owner ||= mention?.[1] ?? "";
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
    if (end > 0) [this.owner, this.rest] = [said.slice(0, end).trim(), said.slice(end)];
  }
}

const DASH = "(?:\\s*(?:[—–→|｜／·]+|--+>?|->)\\s*|\\s+[-/]\\s+|(?<=[^ -~])-(?=[^ -~])|\\s{2,})";
/** Where a field may stand, and whether that sets it well apart from the task's words. @type {[RegExp, boolean][]} */
const ENDS = [
  [/\s*[(（【[]+([^(（【[)）】\]]{1,40})[)）】\]]+$/, false],
  [new RegExp(`${DASH}((?:(?!${DASH}).){1,40})$`), true],
  [/\s*(@[^\s@]{1,20}(?:\s*@[^\s@]{1,20})*)$/, true],
  [/[,，:：;；]\s*([^,，:：;；]{1,24})$/, false],
  [/\s(?<!\b(?:with|to|for|and|from|of|ask|ping|email|call|tell|the|in|at|on) )(\S{1,16})$/, false],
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
  "^(?:[\\s,，:：—–→-]|你们?|您|这边|那边|自己|负责|牵头|需要?|要(?!求)|得|将|会(?![议后上场员])|来(?![源料])|去(?![年除掉重])|还(?=[要得需])|也|就|先|再|说|答应|同意|记得|帮忙|麻烦|请(?![假求])|" +
    "(?:will|['’]ll|to|should|must|shall|can(?: you)?|could you|please|pls|also|still|(?:says|said)(?: s?he)?|(?:needs?|has|have|(?:is|are|['’]m|am) going|agreed|volunteered|offered|promised|undertook|plans?) to|is gonna|owns)\\b)+",
);
const SUBJECT_END = new RegExp(
  `[:：]|[,，]\\s*(?=你|麻烦|请|can|could|please)|你|这边|那边|负责|牵头|[需要得将会来去还也先再说帮把跟给在于]|答应|同意|记得|尽快|继续|${VERB_ZH}|` +
    `\\s(?:will|to|should|must|shall|can|needs?|has|is|are|agreed|volunteered|offered|promised|undertook|plans?|owns|says|said|please|pls)\\b|['’]ll\\b|\\s(?=${HAN})`,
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
  if (isMarked && !fields.owner && !labelled.owner) fields.takeInner();
  const isForm = fields.isSigned && fields.deadline !== "";
  // A deadline goes from the task's words only where it stands at an edge.
  const cutDeadline = () => {
    const { rest } = fields;
    if (due.words && rest.length > due.words.length + 2 && (rest.startsWith(due.words) || rest.endsWith(due.words)))
      fields.rest = trimmed(rest.replace(due.words, ""));
  };
  cutDeadline();
  if (!fields.owner && !labelled.owner) fields.takeSubject();
  const self = /^(?:我(?!们|方)|[Ii]\b|ill\b)/.exec(fields.rest);
  fields.rest = fields.rest
    .slice(self?.[0].length ?? 0)
    .replace(/^(?:我们|咱们|还?需要有人|得有人|(?:we|someone|somebody)\b)/i, "");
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
  if (
    labelled.owner
      ? todo.deadline || verb
      : labelled.deadline && (todo.owner || verb) && (line.item || /[:：]/.test(DUE_LABEL.exec(text)?.[1] ?? ""))
  )
    mark = "open";
  else if (
    line.item &&
    ((labelled.owner && todo.action.length > 8) ||
      (isForm && (verb || due.score > 2)) ||
      (fields.isSigned && verb && text.includes("@")))
  )
    mark = "listed";
  return {
    line: line.number,
    text,
    mark,
    item: line.item === true,
    inTable: line.kind === "row",
    speaker,
    todo,
    labelled,
    dates,
    verb,
  };
}

/** @param {string} text */
const sentencesOf = (text) =>
  text
    .replace(/[。！？；]+|(\w*)[.!?;]+(?=\s+\S)/g, (end, word) =>
      /^(?:\w|Dr|Mrs?|Ms|Prof|vs|etc|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)$/.test(word ?? "") && end.endsWith(".")
        ? end
        : `${end}\n`,
    )
    .split("\n")
    .map((sentence) => sentence.trim())
    .filter(Boolean);

module.exports = { FILLER, INTENT, sentencesOf, statementOf };
