// Tells what the words beside struck-out ones in a work log are: a remark on that work, or work in its place.

/** @import { Line } from "./todoWords" */
/**
 * @typedef {object} Strike
 * @property {"bare" | "cancelled" | "done" | "dropped" | "remarked" | "replaced"} fate Of "dropped", the remark says nothing else.
 * @property {string} text The work that the line is about.
 */

const LETTER = /[A-Za-z\u00c0-\u1fff\u3040-\ud7ff]/;
const CANCELLED =
  /取消|作废|放弃|[砍去删]掉|不再|不(?:用|必|需要|[做写搞去开要弄办上])|[无不]需|没必要|算了|❌|\b(?:drop(?:ped)?|cancell?ed|scrapped|abandoned|descoped|skip(?:ped)?|obsolete|duplicate|won['’]?t (?:do|fix)|no need|no longer|not (?:needed|doing|required))\b/;
const FINISHED =
  /(?:^|[，,(（\s])(?:[周星今昨上].{1,2})?(?:已经?(?:完成|解决|上线|修复|提交|发[出布送]|处理)|完成|搞定|.?[完好]了)[了啦]?(?:$|[，,。！!)）\s])|^\W*(?:done|finished|completed|fixed|shipped|merged|sent)\b|[✅✔✓☑]/;
const IN_PART = /\b\d\d? ?%|一半|部分|剩|\b(?:half|part\w*|rest|except)\b/;
const BEFORE_REASON = /[，,；;。:：(（]|因为?|\b(?:because|since|due to)\b/;
const INSTEAD = /^(?:[→⇒➡]|[-=]+>|改[为成]|换成|instead\b)/;
/** A verb that opens these says what became of the work, as in 改到下周 or "check with Sam". */
const ABOUT_IT = /^.{1,2}[到至给为成完不期天]|了[。)）]?$|^[a-z]+(?: (?:to|it|this|that|with|later|why)\b|$)/;
const TIME =
  /^(?:[今明后昨][天日晚早]|[本这下上]?个?(?:周|星期)[一二三四五六日天]?|[上下]午|[\d\s:：./年月日号点前-]|today|tomorrow|next|week|by|[ap]m|v\d|(?:mon|tue|wed|thu|fri|sat|sun)(?:\w*day)?)+$/;
const LONGEST_VALUE = 20;
const LONGEST_WORD = 4;

/** @param {string} text */
const unsigned = (text) => text.replace(/^[\s,，:：;；(（→⇒➡=>—–-]+/, "");

// Few logs have such lines, and the words for names and verbs are slow to compile.
const names = () => require("./todoNames");

/** @param {string} text */
const isTask = (text) => names().VERB.test(text) && !ABOUT_IT.test(text.toLowerCase());

/** @param {string} remark */
const onlyCancels = (remark) =>
  CANCELLED.test(remark) && !LETTER.test(remark.replace(CANCELLED, "").replace(/[已经了啦]/g, ""));

/** After an arrow there may be a remark, but after 改为 only a new time, owner or task. @param {string} after */
function isOtherWork(after) {
  const words = unsigned(after.replace(INSTEAD, ""));
  if (!/^[改换i]/.test(after)) return isTask(words);
  return (
    !TIME.test(words.toLowerCase().replace(/再?[做说]$/, "")) && !names().isName(words.replace(/负责|做|跟进/, ""))
  );
}

/** Whether what is struck out is only an old time, version or owner. @param {string} struck @param {string} after */
function isOldValue(struck, after) {
  if (struck.length > LONGEST_VALUE) return false;
  if (TIME.test(struck.toLowerCase())) return true;
  const { isName, ANY_VERB } = names();
  const opening = /^[A-Z][a-z]+|^../.exec(unsigned(after))?.[0] ?? "";
  return isName(struck) && isName(opening) && ANY_VERB.test(after);
}

/** Whether it is only a phrase's first word, as in ~~旧版~~新版首页上线. @param {string} struck @param {string} after as it is written */
function isOldWord(struck, after) {
  const isInPhrase = /^[\u4e00-\u9fff]/.test(after) && struck.length <= LONGEST_WORD;
  const isRemark = CANCELLED.test(after) || FINISHED.exec(after)?.index === 0 || ABOUT_IT.test(after.slice(0, 3));
  return isInPhrase && !isRemark && !names().ANY_VERB.test(struck);
}

/**
 * It is undefined for a line whose work is not struck out.
 * @param {Line} line
 * @param {(lead: string) => boolean} isLabel
 * @returns {Strike | undefined}
 */
function strikeOf({ text, struck = "", struckAt = 0, cells, task = "" }, isLabel) {
  const work = struck.trim();
  if (!work) return undefined;
  const letters = [...text];
  const [lead, after] = [letters.slice(0, struckAt).join("").trim(), letters.slice(struckAt).join("").trim()];
  const opens = !LETTER.test(lead) || isLabel(lead.toLowerCase());
  const remark = (opens ? after : text).toLowerCase();
  if (opens && !LETTER.test(after) && !FINISHED.test(after) && !CANCELLED.test(after))
    return { fate: "bare", text: work };
  const isSetApart = opens || /[:：|)）\]】]$/.test(lead);
  // In a table, a cell that keeps some words has only been corrected.
  if (!isSetApart || (cells && after && !after.startsWith("|")) || isOldValue(work, after)) return undefined;
  if (isOldWord(work, letters.slice(struckAt).join(""))) return undefined;
  const rest = unsigned(after);
  if (opens && INSTEAD.test(after) && isOtherWork(after)) return { fate: "replaced", text: rest };
  if (opens && FINISHED.test(remark) && !IN_PART.test(remark)) return { fate: "done", text: work };
  if (opens && onlyCancels(remark)) return { fate: "dropped", text: work };
  const said = opens ? remark : `${lead.slice(-12)} ${after}`.toLowerCase();
  // Against a tick, "no longer" or 取消 among other words tells of the work that was done.
  if (/x/i.test(task) ? said.split(BEFORE_REASON).some(onlyCancels) : CANCELLED.test(said)) {
    const goesOn = rest
      .split(/[，,；;。]\s*/)
      .some((clause) => !CANCELLED.test(clause.toLowerCase()) && isTask(clause));
    return { fate: goesOn ? "remarked" : "cancelled", text: work };
  }
  if (!opens) return undefined;
  return !cells && isTask(rest) ? { fate: "replaced", text: rest } : { fate: "remarked", text: work };
}

module.exports = { strikeOf };
