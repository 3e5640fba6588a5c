// Follows prose and talk from clause to clause: the work that they seem to give out, and what becomes of each task.

/** @import { Clause } from "./todoClauses" */
/** @import { Passage } from "./todoPassages" */
/** @import { Statement, Todo } from "./todoWords" */
const { POINTS, clausesOf, hasEndingRemark } = require("./todoClauses");
const { Index, commonTerms, termsOf } = require("./likeness");
const { ANY_VERB, VERB, isName, people } = require("./todoNames");
const { isTask, termsBesideVerbs } = require("./todoPassages");

/**
 * @typedef {{passage: Passage, at: number, terms: Set<string>, turn: number, sentence: number, asker?: string}} Subject
 */

/** Whom a later "she" may mean. */
const SUBJECT =
  /(?:(?:Dr|Mrs?|Ms|Prof)\.? )?[A-Z][a-z]+(?=(?:['’]s)? ?(?:\w+ed|said|says|has|had|is|was|name|说|提到)(?![a-z])|$)|^[\u4e00-\u9fff]{2,3}(?=说|表示|提到|的)|^[小老阿][\u4e00-\u9fff]/g;
const ACCEPTS =
  /^(?:嗯*好|行|可以|没问题|收到|嗯+$|1$|我我|(?:ok|okay|sure|yes|yeah|yep|will do|on it|can do|me)\b|👌|👍)/i;

const CLAIMS = /给我吧|\bgive me\b/;
const OFFERS = /一下|吧$/;
const QUESTION = /[吗?？]$/;
const NOT_YET = /[吗?？没]$|还没/;
const SEVERAL = /[都均和与、]|\b(?:all|both|and)\b/;
const ALL_ABOVE = /^(?:以上|上述|上面).{0,4}(?:都|全|均)|\ball (?:of )?the above\b/i;
const IN_CHARGE = /由.{2,10}(?:牵头|负责)$/;
const NUMBERED =
  /(?:第|\b(?:item|action) #?)(\d\d?|[一二三四五六七八九十])(?:[项条]|\b(?![^ -~]))|\b([A-Z]{1,4}-\d+)\b/;
const RAISES_WORK = /[?？呢]$|谁|没|\b(?:who|not|needs?)\b|n['’]t/;
const ENGLISH_SENTENCE = /^[A-Z][a-z]+(?: [A-Za-z]+){3}/;
const LONGEST_PIECE = 400;

/** @param {Subject} task */
const holderOf = ({ passage }) => passage.now.owner ?? passage.todo.owner;
/** @param {Subject} task */
const dueOf = ({ passage }) => passage.now.deadline ?? passage.todo.deadline;
/** Whether a task still waits for someone to take it. @param {Subject} task */
const isVacant = (task) => task.passage.cue === "faint" || task.passage.now.isOver === true || !holderOf(task);
/** @param {Todo} todo */
const statedValues = ({ owner, deadline }) => ({ ...(owner && { owner }), ...(deadline && { deadline }) });

const LEADS_TO_MOOD =
  /(?:的?[这那]?[个件项条块]?事|[这那][个件项条块]|我们?|[他她就都也先还是的\s]|暂时|今天|\b(?:is|are|was|were|has|have|been|now|also|task|one|thing)\b)+$/;

/** "The gate key was sent" is of a key, and does not finish "paint the gate". @param {string} subject @param {Passage} task */
function isOfOtherThing(subject, { text }) {
  const words = subject.slice(-40).replace(LEADS_TO_MOOD, "");
  const head = /[A-Za-z]+$|[\u4e00-\u9fff]{2}$/.exec(words)?.[0] ?? "";
  const isOfTask = termsOf(head).size === 0 || commonTerms(termsOf(head), termsOf(text)) > 0;
  return !isOfTask && !isName(head) && !ANY_VERB.test(head) && commonTerms(termsOf(words), termsOf(text)) > 0;
}

/** Such as 发通知, which has no word but verbs. @param {string} body */
const isVerbAsObject = (body) => /^[^ -~]{3,4}$/.test(body) && VERB.test(body) && ANY_VERB.test(body.slice(1));

/** In talk, "sending it tomorrow" is said of oneself. @param {Clause} clause */
const impliesSpeaker = ({ person, deadline, text, body }) =>
  !person && deadline !== "" && (/^\w+ing /.test(text) || (text.startsWith(deadline) && VERB.test(body)));

/** How plainly a clause gives work to the person in it. @param {Clause} clause @param {Statement} statement */
function cueOfAssignment({ isFirm, deadline, person, text }, { inTable }) {
  const isPlain = inTable ? isFirm && deadline : isFirm || deadline || (person === "I" && OFFERS.test(text));
  return isPlain ? "plain" : "faint";
}

/** How plainly a clause with nobody in it asks for work, if it does. @param {Clause} clause @param {Statement} statement */
function cueOfOrder({ isDue, isNeed, body, deadline, text }, { item, mark, text: whole }) {
  const isOrder = isDue || isNeed || (VERB.test(body) && (item || deadline !== ""));
  if (!isOrder || mark !== "" || QUESTION.test(text)) return "";
  return isDue || (item && text === whole && VERB.test(text) && ENGLISH_SENTENCE.test(text)) ? "plain" : "faint";
}

class Follower {
  constructor() {
    /** @type {Passage[]} */
    this.passages = [];
    /** @type {Index<Subject>} */
    this.tasks = new Index();
    /** The last task spoken of. @type {Subject | undefined} */
    this.task = undefined;
    /** The last words that could name one. @type {Subject | undefined} */
    this.topic = undefined;
    /** The last marked tasks that stood together. @type {Subject[]} */
    this.lastList = [];
    /** @type {Map<string | undefined, Subject>} */
    this.byId = new Map();
    this.turn = 0;
    this.sentence = 0;
    /** Who "she" is, and who "you" is until someone answers. */
    this.named = "";
    this.listener = "";
    /** Who was put in charge of work that the sentence has yet to name. */
    this.inCharge = "";
    /** The task that the sentence has touched on. @type {Subject | undefined} */
    this.spokenOf = undefined;
  }

  /** @param {Statement} statement @param {string} text @param {Todo} todo @returns {Subject} */
  add({ line, mark, labelled, speaker, item }, text, todo) {
    /** @type {Passage} */
    const passage = {
      line,
      text,
      mark,
      cue: "",
      todo,
      labelled,
      now: {},
      piece: speaker && !item ? `${speaker}: ${text}` : text,
    };
    return { passage, at: this.passages.push(passage) - 1, terms: new Set(), turn: this.turn, sentence: this.sentence };
  }

  /** @param {Subject} subject */
  open(subject) {
    subject.terms = termsBesideVerbs(subject.passage.todo.action);
    this.tasks.add(subject.passage.todo.action, subject);
    this.task = this.topic = subject;
  }

  /** @param {Subject} subject */
  openListed(subject) {
    const { line, text } = subject.passage;
    if (this.lastList[this.lastList.length - 1]?.passage.line !== line - 1) this.lastList = [];
    this.lastList.push(subject);
    this.byId.set(NUMBERED.exec(text)?.[2], subject);
    this.open(subject);
  }

  /** The earlier task that some words name. @param {string} words @param {number} least the share of the shorter one's terms */
  namedBy(words, least) {
    const terms = termsBesideVerbs(words);
    const [best] = this.tasks
      .near(words)
      .map((task) => ({ task, weight: commonTerms(terms, task.terms) }))
      .sort((a, b) => b.weight - a.weight || b.task.at - a.task.at);
    const isNamed = best && best.weight >= Math.max(least * Math.min(best.task.terms.size, terms.size, 6), 1);
    return isNamed ? best.task : undefined;
  }

  /** The marked task that words such as 第3项 or "P-14" name. @param {string} text */
  numberedBy(text) {
    const [, place = "", id] = NUMBERED.exec(text) ?? [];
    if (id) return this.byId.get(id);
    return place ? this.lastList[(Number(place) || "一二三四五六七八九十".indexOf(place) + 1) - 1] : undefined;
  }

  /** @param {Subject} task @param {Subject} news @param {Passage["now"]} now */
  amend(task, news, now) {
    const { passage } = task;
    Object.assign(passage.now, now);
    if (passage.cue === "faint" && (now.owner || now.deadline)) passage.cue = "plain";
    passage.piece += passage.piece.length < LONGEST_PIECE ? `\n${news.passage.piece}` : "";
    [news.passage.of, task.turn, task.sentence] = [task.at, this.turn, this.sentence];
    this.task = this.topic = task;
  }

  /** The words just before a clause, if it needs them to name its task. @param {Passage} passage @param {Clause} clause */
  topicFor(passage, { body, isThin, isShort }) {
    const { topic } = this;
    if (!topic || isTask(topic.passage) || topic.passage.line < passage.line - 2) return undefined;
    const follows =
      topic.sentence === this.sentence ||
      (body.length < 12 && this.turn - topic.turn < 2 && topic.passage.line !== passage.line);
    return isThin || (isShort && follows) ? topic : undefined;
  }

  /** Makes a task of a clause. @param {Subject} task @param {Clause} clause @param {Passage["cue"]} cue */
  give(task, clause, cue) {
    const { passage } = task;
    const { body, isThin, isFormer } = clause;
    const topic = this.topicFor(passage, clause);
    if (topic) {
      const { action, deadline } = topic.passage.todo;
      passage.todo.action =
        !body || (isThin && POINTS.test(body)) ? action : `${action}${/[^ -~]/.test(action) ? "，" : ", "}${body}`;
      [passage.piece, topic.passage.of] = [`${topic.passage.piece}\n${passage.piece}`, task.at];
      passage.todo.deadline ||= deadline;
    } else if (isThin && !(clause.deadline && isVerbAsObject(body))) return;
    [passage.cue, passage.now.isOver] = [cue, isFormer];
    this.open(task);
  }

  /** @param {Statement} statement */
  readForm(statement) {
    const subject = this.add(statement, statement.text, statement.todo);
    subject.passage.cue = "plain";
    this.openListed(subject);
  }

  /** @param {Statement} statement */
  readMarked(statement) {
    const subject = this.add(statement, statement.text, statement.todo);
    const earlier = this.namedBy(statement.todo.action, 0.8);
    if (isTask(subject.passage)) {
      // A list at the end repeats what was said before it.
      if (earlier?.passage.cue === "plain") {
        if (!statement.todo.deadline) subject.passage.now.deadline = dueOf(earlier);
        [earlier.passage.cue, earlier.passage.of] = ["", subject.at];
      }
      subject.passage.now.isDoubted = hasEndingRemark(statement.text);
      this.openListed(subject);
    } else if (earlier?.passage.cue && statement.mark !== "aside") this.amend(earlier, subject, { isOver: true });
    else this.task = this.topic = undefined;
  }

  /** @param {Clause} clause @param {Statement} statement */
  ownerOf(clause, { speaker, item, holder = "" }) {
    const { person, agent, text } = clause;
    if (person === "named") return agent;
    if (person === "I" || CLAIMS.test(text) || impliesSpeaker(clause)) return speaker || holder;
    if (person === "other") return holder || this.named || speaker;
    if (!person && holder && (clause.isNeed || clause.isDue || VERB.test(clause.body))) return this.inCharge || holder;
    return person ? "" : this.inCharge || (item && VERB.test(text) && !QUESTION.test(text) ? speaker : "");
  }

  /** The last task, unless several turns have passed since. @param {string} speaker */
  recentTask(speaker) {
    return this.task && this.turn - this.task.turn <= (speaker ? 3 : 2) ? this.task : undefined;
  }

  /** The last task, unless anything else was spoken of since. @param {string} speaker */
  currentTask(speaker) {
    return this.task === this.topic ? this.recentTask(speaker) : undefined;
  }

  /** "Nobody took it" shows that the words before it are work. */
  readUnclaimed() {
    const { topic } = this;
    if (!topic || topic.sentence < this.sentence - 1 || topic.passage.cue === "none" || topic.passage.mark) return;
    topic.passage.cue = "plain";
    this.open(topic);
  }

  /** A clause that says that work is finished or dropped. @param {Subject} news @param {Clause} clause @param {Subject | undefined} current */
  readEnding(news, { mood, body, text, subject, isShort }, current) {
    const isDropped = mood === "dropped";
    const named = isShort && current && POINTS.test(text) ? undefined : this.namedBy(body, isDropped ? 0.15 : 0.4);
    const alike = this.namedBy(body, 0);
    if (alike) alike.passage.now.isDoubted = true;
    news.passage.cancels = isDropped && (!named || SEVERAL.test(text));
    if (isDropped && ALL_ABOVE.test(text) && this.lastList.length > 0) {
      for (const task of this.lastList.splice(0)) this.amend(task, news, { isOver: true });
      this.task = this.topic = undefined;
      return true;
    }
    /** Work that is finished in the sentence that gives out a task is other work. @param {Subject} task */
    const mayEnd = (task) => isDropped || task.sentence !== this.sentence;
    const task =
      this.numberedBy(text) ??
      named ??
      (current && (isShort || POINTS.test(text)) && mayEnd(current) ? current : undefined);
    if (!task) return false;
    // A long marked task shares a word or two with much that is finished.
    const isGlancing =
      !isDropped && task.passage.mark !== "" && 4 * commonTerms(task.terms, termsOf(body)) < task.terms.size;
    const goesOn =
      isGlancing || NOT_YET.test(text) || (task.passage.mark === "open" && isOfOtherThing(subject, task.passage));
    this.amend(task, news, mayEnd(task) && !goesOn ? { isOver: true } : {});
    return true;
  }

  /** A clause that says that work is over, or is no work. @param {Subject} news @param {Clause} clause @param {string} speaker */
  readMood(news, clause, speaker) {
    const { mood, body, isThin } = clause;
    news.passage.cue = "none";
    if (mood === "unclaimed") return this.readUnclaimed();
    if (mood === "refused") {
      const task = this.namedBy(body, 0.4);
      return task && this.amend(task, news, {});
    }
    if (mood !== "idle" && this.readEnding(news, clause, this.currentTask(speaker))) return;
    if (!isThin && this.topic?.sentence !== this.sentence) this.topic = mood === "finished" ? undefined : news;
  }

  /** Amends the task that a clause names, and reports whether there is one. @param {Subject} news @param {Clause} clause */
  amendNamed(news, { body, person, isThin, isShort, isChange }) {
    const task = this.namedBy(body, isChange ? 0.15 : isShort ? 0.3 : 0.5);
    if (!task) return false;
    const { todo } = news.passage;
    const mayChange = isChange || isThin || person === "I";
    // Only words that say so change what is marked.
    if (task.passage.mark && !mayChange) this.amend(task, news, {});
    else if (mayChange || !holderOf(task) || !todo.owner || holderOf(task) === todo.owner)
      this.amend(task, news, { ...statedValues(todo), ...(todo.owner && { isOver: false }) });
    else return false;
    return true;
  }

  /** The task meant by a clause too short to name one, such as "I'll take it". @param {Clause} clause @param {string} owner @param {string} speaker */
  impliedBy({ text, person, isThin, isShort, isChange }, owner, speaker) {
    const current = this.currentTask(speaker);
    const isBare = isThin || (isShort && (POINTS.test(text) || (isChange && !owner)));
    if ((isChange && isBare) || (isThin && person === "I")) {
      const isNewWork = this.topic?.sentence === this.sentence || RAISES_WORK.test(this.topic?.passage.text ?? "");
      return current ?? (isNewWork ? undefined : this.recentTask(speaker));
    }
    if (!current) return undefined;
    if (isVacant(current)) return isBare || (isShort && person) ? current : undefined;
    return isBare && (isThin || !owner || owner === holderOf(current)) ? current : undefined;
  }

  /** Gives a clause's owner or deadline to the task that it implies, and reports whether it did. @param {Subject} news @param {Clause} clause @param {string} speaker */
  amendImplied(news, clause, speaker) {
    const { todo } = news.passage;
    const task = todo.owner || todo.deadline ? this.impliedBy(clause, todo.owner, speaker) : undefined;
    if (!task) return false;
    const isOver = task.passage.now.isOver && !todo.owner && !clause.isChange;
    this.amend(task, news, { ...statedValues(todo), isOver });
    return true;
  }

  /** Adds a clause that goes on about the current task or accepts it, and reports whether it did. @param {Subject} news @param {Clause} clause @param {string} speaker */
  amendCurrent(news, { deadline, text }, speaker) {
    const task = this.currentTask(speaker);
    if (!task) return false;
    const goesOn = task.sentence === this.sentence;
    if (goesOn && deadline && !dueOf(task)) this.amend(task, news, { deadline });
    else if (task.asker && speaker && speaker !== task.asker && ACCEPTS.test(text))
      this.amend(task, news, { owner: task.passage.now.owner ?? speaker });
    else if (goesOn) this.amend(task, news, {});
    else return false;
    return true;
  }

  /** @param {Subject} news @param {Clause} clause @param {Statement} statement */
  readAssignment(news, clause, statement) {
    if (clause.person === "you") [news.asker, news.passage.todo.owner] = [statement.speaker, this.listener];
    if (clause.person === "named" && clause.isFirm) people.add(clause.agent);
    this.give(news, clause, cueOfAssignment(clause, statement));
  }

  /** @param {Clause} clause @param {Statement} statement */
  readClause(clause, statement) {
    const { body, deadline, person, text } = clause;
    const { speaker } = statement;
    this.named = person === "named" ? clause.agent : (text.match(SUBJECT)?.find(isName) ?? this.named);
    const owner = this.ownerOf(clause, statement);
    this.inCharge = "";
    const news = this.add(statement, text, { action: body, owner, deadline, urgency: "" });
    // A name or a date alone in a cell says nothing of the cells around it.
    if (statement.inTable && clause.isThin && text === statement.text) return;
    const { spokenOf } = this;
    const numbered = this.numberedBy(text);
    this.spokenOf = numbered ?? this.namedBy(body, 0) ?? spokenOf;
    if (
      this.spokenOf &&
      this.spokenOf === (numbered ?? spokenOf) &&
      clause.isChange &&
      !clause.mood &&
      (owner || deadline)
    )
      return this.amend(this.spokenOf, news, { ...statedValues(news.passage.todo), isOver: false });
    if (IN_CHARGE.test(text) && clause.isThin && this.topic?.sentence !== this.sentence) {
      this.inCharge = owner;
      return;
    }
    if (clause.mood) return this.readMood(news, clause, speaker);
    if (this.amendNamed(news, clause) || this.amendImplied(news, clause, speaker)) return;
    if (person || owner) return this.readAssignment(news, clause, statement);
    if (this.amendCurrent(news, clause, speaker) || clause.isThin) return;
    const cue = cueOfOrder(clause, statement);
    if (cue) this.give(news, clause, cue);
    else if (this.topic?.sentence !== this.sentence || !clause.isShort) this.topic = news;
  }
}

/** Such as "Paint the gate — Sam, Friday". @param {Statement} statement */
const isFilledForm = ({ isForm, mark, inTable, speaker, item, todo, dates }) =>
  isForm &&
  mark === "" &&
  !inTable &&
  (item || speaker === "" || speaker === todo.owner) &&
  clausesOf(todo.action, dates).every(({ mood, isChange, person }) => !mood && !isChange && !person);

/** Each marked statement is one passage, and any other has one for each clause. @param {Statement[]} statements */
function followProse(statements) {
  const follower = new Follower();
  for (const [at, statement] of statements.entries()) {
    follower.sentence++;
    follower.inCharge = "";
    const previous = statements[at - 1]?.speaker ?? "";
    if (previous !== statement.speaker) follower.listener = previous;
    if (statement.line !== statements[at - 1]?.line || !statement.speaker) follower.turn++;
    if (statement.item && statement.line !== statements[at - 1]?.line) follower.topic = undefined;
    if ((statement.holder || "") !== (statements[at - 1]?.holder || "")) follower.task = follower.topic = undefined;
    follower.spokenOf = undefined;
    if (statement.mark !== "" && statement.mark !== "past") follower.readMarked(statement);
    else if (isFilledForm(statement)) follower.readForm(statement);
    else for (const clause of clausesOf(statement.text, statement.dates)) follower.readClause(clause, statement);
  }
  return follower.passages;
}

module.exports = { followProse };
