// Finds who a clause says is to act. The clause's deadline stands in it as DUE.

const { VERB, VERB_ZH, areNames, isName, mayBeName, people } = require("./todoNames");

/** @typedef {{agent: string, before: string, after: string, isFirm: boolean}} Agent `isFirm` if the words plainly give them work. */

const DUE = "¤";
const TAKES_ON = "负责|牵头|答应|认领|接手|承担|执笔|主动|包了|会(?![议上后])|将|需(?!求)|来(?![不电源])|去(?!年)|把";
const ACTS = new RegExp(
  `^(?:这边|那边|自己|同志|们|[你您]|(?:说|表示)好?[他她]?(?:自己)?|[也还就]是?|可以|一起|顺[便手]|接着|直接|\\s)*(?:(${TAKES_ON})|[要得再先帮给跟找在接盯讲]|继续|尽快|${VERB_ZH}|${DUE}|$)`,
);
const CALLS =
  /(?:[让由叫归]|(?:^|[^申邀聘提])请|麻烦|安排|(?:^|会议)要求|责成|[转交那]给|(?:改|换|调整)[成为]|(?:^|那)换|建议|那就|说好|还是)\s*@?$/;
const OBJECT = /(?:[给跟和与向找问催发替帮带陪]|告诉|通知|联系)$/;
const PRONOUN = /^(?:我们?|咱们|[你您他她])$/;
const CALL_WORDS =
  /(?:仍|还是)?(?:[让由叫归请换]|麻烦|安排|会议要求|要求|责成|[转交那]给|(?:改|换|调整)[成为由]|建议|那就|说好|还是)\s*@?$/;
/** These also stand before a thing. */
const WEAK_CALL = /(?:还是|建议|那就)$/;
const STATES_OF_SELF = /^[们的方]|^.{0,2}[有是想]|^知道/;
const NO_AGENT = /^[成由仍整就我]|[我你老]$|^(?:老师|师傅|经理)$/;
/** Inside a clause, the start of such a name is more likely the end of another word. */
const LONG_FORM = /^(?:.{3,}[部组科局]|[^小老大阿][^师阿][叔姨姐哥])$/;
const TITLED = /(?:老师|师傅|经理|医生|[总工姐哥叔姨])$|^[小老阿]/;

/**
 * @typedef {{word: string, before: string, after: string, act: RegExpExecArray | null, opens: boolean, isCalled: boolean,
 *   isAsked: boolean, isFirm: boolean}} Candidate A word that may be the agent. `act` has the words of acting after it.
 */

/** Surnames that, inside a clause, more often belong to another word, as in 支付模块 and 流程文档. */
const ENDS_A_WORD = /^[付傅程方文任常易高金白段章施余于万严温盛卫席纪毕]/;

/** @param {Candidate} candidate */
function rankOfName({ word, after, act, opens, isCalled }) {
  const isDated = after.trim().startsWith(DUE) && !ENDS_A_WORD.test(word);
  if (act && (opens || isCalled || isDated || TITLED.test(word) || /负责|牵头/.test(act[0]))) return 5;
  return isCalled ? 2 : 0;
}

/** A word that does not look like a name is one where only a name could stand. @param {Candidate} candidate */
function standsAsName({ word, before, after, act, opens, isCalled, isAsked }) {
  if (!act || word.length > 3 || /[是就也还不没别]|定$/.test(word)) return false;
  const goesToDo = word.length === 2 && /^[来去]/.test(after) && VERB.test(after.slice(1).replace(/^重/, ""));
  const takesOn =
    isAsked || /负责|牵头|答应/.test(act[0]) || goesToDo || after.trim() === DUE || after.startsWith(`${DUE}把`);
  return ((isCalled && !WEAK_CALL.test(before)) || (opens && takesOn)) && areNames(word, true);
}

/** How likely a word is the agent: a known person, then a name, a word in a name's place and a pronoun. @param {Candidate} candidate */
function rankOf(candidate) {
  const { word, before, after, act, opens, isCalled, isFirm } = candidate;
  if (PRONOUN.test(word)) {
    if (STATES_OF_SELF.test(after)) return 0;
    return act ? 3 : Number(before === "");
  }
  if (word.length < 2 || NO_AGENT.test(word) || (!opens && !isCalled && LONG_FORM.test(word))) return 0;
  if (people.has(word)) return act || isFirm ? 6 + word.length / 10 : 0;
  if (areNames(word)) return rankOfName(candidate);
  return standsAsName(candidate) ? 4 : 0;
}

/** @param {string} text @param {number} start @returns {(Agent & {rank: number}) | undefined} */
function chineseAgentAt(text, start) {
  const [before, rest] = [text.slice(0, start), text.slice(start)];
  const isCalled = CALLS.test(before.slice(-4));
  const opens = start === 0 || /[的\s→]$/.test(before);
  if (OBJECT.test(before.slice(-2)) && !isCalled) return undefined;
  const latin = /^@?[A-Za-z]+[部组]?/.exec(rest)?.[0].length;
  /** @type {ReturnType<typeof chineseAgentAt>} */
  let best;
  for (const length of latin ? [latin] : [1, 2, 3, 4, 5, 6, 7, 8]) {
    const [word, after] = [rest.slice(0, length).replace("@", ""), rest.slice(length)];
    if (length > rest.length || /[\s¤]/.test(word)) break;
    const act = ACTS.exec(after);
    const isAsked = /^\s*[你您]|^说[他她]/.test(after);
    const isFirm = isCalled || isAsked || rest[0] === "@" || act?.[1] !== undefined;
    const rank = rankOf({ word, before, after, act, opens, isCalled, isAsked, isFirm });
    if (rank > (best?.rank ?? 0))
      best = { agent: word, before: isCalled ? before.replace(CALL_WORDS, "") : before, after, isFirm, rank };
  }
  return best;
}

/** @param {string} text */
function chineseAgent(text) {
  /** @type {ReturnType<typeof chineseAgentAt>} */
  let best;
  for (const { index } of text.slice(0, 40).matchAll(/@?[A-Za-z]+|@?[\u4e00-\u9fff]/g)) {
    const found = chineseAgentAt(text, index);
    if (found && found.rank > (best?.rank ?? 0) + (best ? 1 : 0)) best = found;
    if (best && best.rank > 3) break;
  }
  return best;
}

const PROMISES =
  ",? (?:can|could|would|will) you|,? (?:please|pls)|(?: on \\w+ side)?(?:(?: ha[sd])?(?: \\w+ly)? (?:says|said|mentioned|swears)(?: \\w+){0,2}? s?he)?(?: also| still| then| already| ha[sd](?: \\w+ly)?)*" +
  "(?:['’](?:ll|d)| will| would(?= [a-z]+ (?:the|an?) )|(?:['’][sm]| is| am| are) (?:going to|gonna)| (?:needs?|has|have|is|was (?:asked|directed|told|instructed)|agreed|volunteered|offered|promised|undertook|plans) to| must| owns| takes| volunteered)";
const MAY_ACT = `(?: should\\b| can\\b(?!['’])| to(?= [a-z])|(?: is| are| you['’]re|['’][sm])? (?=[a-z]{2,}ing |on it)| (?=[a-z]+s )|(?= ?${DUE}))`;
const ENGLISH_AGENT = new RegExp(
  `(?:^|\\s)(@)?((?:(?:Dr|Mrs?|Ms|Prof)\\.? )?[A-Za-z][a-zà-ÿ]*(?: (?:and |& )?[A-Z][a-z]+(?: [A-Z][a-z]+)?)?)\\b(?: \\([^)]{1,20}\\))?(?:(${PROMISES})\\b|${MAY_ACT})`,
  "g",
);
const OPENS =
  /^(?:(?:can|could|would) you|(ill|let me)|will|(?:agreed|volunteered|offered|promised) to)\b(?: also| please)*/i;
const GIVES =
  /\s*(?:(?:go(?:es)?|falls?|went|(?:re)?assigned|handed(?: over)?|given) to|(?:rests|remains|stays|sits) with|(?:is|are) (?:now )?(?=\w+['’]s(?:$| \())|->|→)\s*@?((?:(?:Dr|Mrs?|Ms) )?[A-Za-z]+)/;
const IS_STATE =
  /^\s*(?:be|been|have been|had|not|never|is|was|has|says?|see|thinks?|knows?|likes?|stays?|wants?|looks?|seems?|leaving|going (?:on|well|to be)|getting on|\w*thing)\b/i;

/** As in "Treasurer Ann Lee", or "that Ann". */
const OFFICE = /^(?:[A-Z][a-z]+ (?=[A-Z][a-z]+ [A-Z][a-z]+ [a-z])|(?:and )?that (?=[A-Z]))/;

/** @param {string} text @returns {Agent | undefined} */
function englishAgent(text) {
  const opens = OPENS.exec(text);
  if (opens)
    return {
      agent: opens[1] ? "I" : /you/i.test(opens[0]) ? "you" : "he",
      before: "",
      after: text.slice(opens[0].length),
      isFirm: true,
    };
  for (const found of text.matchAll(ENGLISH_AGENT)) {
    const [whole, mention, agent = "", promise] = found;
    const after = text.slice(found.index + whole.length);
    const isOrder =
      found.index === 0 && whole.endsWith(" to") && (VERB.test(after.trim()) || /^ re[a-z]+ the /.test(after));
    const isFirm = promise !== undefined || isOrder || /^\s*I can$/i.test(whole);
    const isPerson =
      /^(?:i|s?he|they)$/i.test(agent) ||
      mention ||
      areNames(agent) ||
      people.has(agent) ||
      (found.index === 0 && (isOrder || /gonna|you$/.test(whole)) && mayBeName(agent));
    if (isPerson && !IS_STATE.test(after) && (isFirm || !whole.endsWith(" to")))
      return { agent, before: text.slice(0, found.index), after, isFirm };
  }
  const given = GIVES.exec(text);
  if (!given?.[1] || !(isName(given[1]) || (/[>→]/.test(given[0]) && mayBeName(given[1])))) return undefined;
  return {
    agent: given[1],
    before: text.slice(0, given.index),
    after: text.slice(given.index + given[0].length),
    isFirm: true,
  };
}

/** @param {string} text */
const agentIn = (text) =>
  (/[\u4e00-\u9fff]/.test(text) ? chineseAgent(text) : undefined) ?? englishAgent(text.replace(OFFICE, ""));

module.exports = { DUE, agentIn };
