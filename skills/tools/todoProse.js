// Follows prose and talk from clause to clause: the work that they seem to give out, and what becomes of each task.

/** @import { Clause } from "./todoClauses" */
/** @import { Mark, Statement, Todo } from "./todoWords" */
const { POINTS, clausesOf } = require("./todoClauses");
const { Index, commonTerms, termsOf } = require("./todoLikeness");
const { VERB, VERB_EN, VERB_ZH, isName, people } = require("./todoNames");

/**
 * @typedef {{line: number, text: string, mark: Mark, cue: "plain" | "faint" | "none" | "", todo: Todo, labelled: Statement["labelled"],
 *   now: {owner?: string, deadline?: string, isOver?: boolean, isDoubted?: boolean}, piece: string, of?: number, cancels?: boolean}} Passage
 *   `cue` is how it gives out work, and "none" if it plainly does not. `now` is what later words made of its task, and
 *   `piece` has those words. `of` is the index of the task that it speaks of, and `cancels` says that it calls off
 *   work without telling which.
 * @typedef {{passage: Passage, at: number, terms: Set<string>, turn: number, sentence: number, asker?: string}} Subject
 */

/** Whom a later "she" may mean. */
const SUBJECT =
  /(?:(?:Dr|Mrs?|Ms|Prof)\.? )?[A-Z][a-z]+(?=(?:['’]s)? ?(?:\w+ed|said|says|has|had|is|was|name|说|提到)(?![a-z])|$)|^[\u4e00-\u9fff]{2,3}(?=说|表示|提到|的)/g;
const ACCEPTS =
  /^(?:嗯*好|行|可以|没问题|收到|嗯+$|1$|我我|(?:ok|okay|sure|yes|yeah|yep|will do|on it|can do|me)\b|👌|👍)/i;

const VERBS = new RegExp(`${VERB_ZH.replace(/\|.(?=\||$)/g, "")}|\\b(?:${VERB_EN})\\b`, "gi");
/** Two tasks that share only a verb are not the same. @param {string} words */
const withoutVerbs = (words) => words.replace(VERBS, " ");

/** @param {Passage} passage */
const isTask = ({ mark, cue }) => cue === "plain" || cue === "faint" || mark === "open" || mark === "listed";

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
    this.turn = 0;
    this.sentence = 0;
    /** Who "she" is, and who "you" is until someone answers. */
    this.named = "";
    this.listener = "";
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
    subject.terms = termsOf(withoutVerbs(subject.passage.todo.action));
    this.tasks.add(subject.passage.todo.action, subject);
    this.task = this.topic = subject;
  }

  /** The earlier task that some words name. @param {string} words @param {number} least the share of the shorter one's terms */
  namedBy(words, least) {
    const terms = termsOf(withoutVerbs(words));
    /** @param {Subject} other */
    const weight = (other) => commonTerms(other.terms, terms);
    const best = this.tasks.near(words).sort((a, b) => weight(b) - weight(a) || b.at - a.at)[0];
    return best && weight(best) >= Math.max(least * Math.min(best.terms.size, terms.size, 6), 1) ? best : undefined;
  }

  /** @param {Subject} task @param {Subject} news @param {Passage["now"]} now */
  amend(task, news, now) {
    const { passage } = task;
    Object.assign(passage.now, now);
    if (passage.cue === "faint" && (now.owner || now.deadline)) passage.cue = "plain";
    passage.piece += passage.piece.length < 400 ? `\n${news.passage.piece}` : "";
    [news.passage.of, task.turn, task.sentence] = [task.at, this.turn, this.sentence];
    this.task = this.topic = task;
  }

  /** Makes a task of a clause, under the name that the words before it gave. @param {Subject} task @param {Clause} clause @param {Passage["cue"]} cue */
  give(task, { body, isThin, isShort, isFormer }, cue) {
    const { passage } = task;
    const { topic } = this;
    if (
      topic &&
      !isTask(topic.passage) &&
      (isThin || (isShort && (topic.sentence === this.sentence || (body.length < 12 && this.turn - topic.turn < 2)))) &&
      topic.passage.line >= passage.line - 2
    ) {
      const { action, deadline } = topic.passage.todo;
      passage.todo.action =
        !body || (isThin && POINTS.test(body)) ? action : `${action}${/[^ -~]/.test(action) ? "，" : ", "}${body}`;
      [passage.piece, topic.passage.of] = [`${topic.passage.piece}\n${passage.piece}`, task.at];
      passage.todo.deadline ||= deadline;
    } else if (isThin) return;
    [passage.cue, passage.now.isOver] = [cue, isFormer];
    this.open(task);
  }

  /** @param {Statement} statement */
  readMarked(statement) {
    const subject = this.add(statement, statement.text, statement.todo);
    const earlier = this.namedBy(statement.todo.action, 0.8);
    if (isTask(subject.passage)) {
      // A list at the end repeats what was said before it.
      if (earlier?.passage.cue === "plain") {
        const { passage } = earlier;
        if (!statement.todo.deadline) subject.passage.now.deadline = passage.now.deadline ?? passage.todo.deadline;
        [passage.cue, passage.of] = ["", subject.at];
      }
      this.open(subject);
    } else if (earlier?.passage.cue && statement.mark !== "aside") this.amend(earlier, subject, { isOver: true });
    else this.task = this.topic = undefined;
  }

  /** @param {Clause} clause @param {string} speaker */
  ownerOf({ person, agent, text, deadline, body }, speaker) {
    if (person === "named") return agent;
    if (
      person === "I" ||
      /给我吧|\bgive me\b/.test(text) ||
      (!person && speaker && deadline && (/^\w+ing /.test(text) || (text.startsWith(deadline) && VERB.test(body))))
    )
      return speaker;
    return person === "other" ? this.named || speaker : "";
  }

  /** A clause that says that work is over, or is no work. @param {Subject} news @param {Clause} clause @param {Subject | undefined} near */
  readMood(news, { mood, body, text, isThin, isShort }, near) {
    const { topic } = this;
    news.passage.cue = "none";
    if (mood === "unclaimed") {
      if (topic && topic.sentence >= this.sentence - 1 && topic.passage.cue !== "none" && !topic.passage.mark) {
        topic.passage.cue = "plain";
        this.open(topic);
      }
      return;
    }
    const named = this.namedBy(body, mood === "dropped" ? 0.15 : 0.4);
    const isOver = mood === "dropped" || mood === "finished";
    const alike = isOver && this.namedBy(body, 0);
    if (alike) alike.passage.now.isDoubted = true;
    news.passage.cancels = mood === "dropped" && (!named || /[都均和与、]|\b(?:all|both|and)\b/.test(text));
    const task =
      named ??
      (isOver && (isShort || POINTS.test(text)) && (mood === "dropped" || near?.sentence !== this.sentence)
        ? near
        : undefined);
    if (task && mood !== "idle")
      this.amend(
        task,
        news,
        isOver && !/[吗?？没]$|还没/.test(text) && (mood === "dropped" || task.sentence !== this.sentence)
          ? { isOver: true }
          : {},
      );
    else if (mood !== "refused" && !isThin && topic?.sentence !== this.sentence)
      this.topic = mood === "finished" ? undefined : news;
  }

  /** @param {Clause} clause @param {Statement} statement */
  readClause(clause, statement) {
    const { body, deadline, person, isThin, isShort, isChange, text } = clause;
    const { speaker } = statement;
    this.named = person === "named" ? clause.agent : (text.match(SUBJECT)?.find(isName) ?? this.named);
    const owner = this.ownerOf(clause, speaker);
    const news = this.add(statement, text, { action: body, owner, deadline, urgency: "" });
    const last = this.task && this.turn - this.task.turn <= (speaker ? 3 : 2) ? this.task : undefined;
    const near = last === this.topic ? last : undefined;
    const goesOn = near?.sentence === this.sentence;
    const values = { ...(owner && { owner }), ...(deadline && { deadline }) };
    if (clause.mood) return this.readMood(news, clause, near);

    const same = this.namedBy(body, isChange ? 0.15 : isShort ? 0.3 : 0.5);
    // Only words that say so change what is marked.
    if (same?.passage.mark && !isChange && person !== "I" && !isThin) return this.amend(same, news, {});
    const held = same?.passage.now.owner ?? same?.passage.todo.owner;
    if (same && (isChange || isThin || !held || !owner || held === owner || person === "I"))
      return this.amend(same, news, { ...values, ...(owner && { isOver: false }) });
    const isBare = isThin || (isShort && (POINTS.test(text) || (isChange && !owner)));
    const isOpen =
      near &&
      (near.passage.cue === "faint" || near.passage.now.isOver || !(near.passage.now.owner ?? near.passage.todo.owner));
    const isRaised =
      this.topic?.sentence === this.sentence ||
      /[?？呢]$|谁|没|\b(?:who|not|needs?)\b/.test(this.topic?.passage.text ?? "");
    const task =
      (isChange && isBare) || (isThin && person === "I")
        ? (near ?? (isRaised ? undefined : last))
        : isBare || (isShort && person && isOpen)
          ? near
          : undefined;
    const isAnother =
      task === near &&
      !isChange &&
      !isOpen &&
      !isThin &&
      owner !== "" &&
      owner !== (near?.passage.now.owner ?? near?.passage.todo.owner);
    if (task && (owner || deadline) && !isAnother)
      return this.amend(task, news, { ...values, isOver: task.passage.now.isOver && !owner && !isChange });
    if (person || owner) {
      if (person === "you") [news.asker, news.passage.todo.owner] = [speaker, this.listener];
      if (person === "named" && clause.isFirm) people.add(owner);
      return this.give(
        news,
        clause,
        (
          statement.inTable
            ? clause.isFirm && deadline
            : clause.isFirm || deadline || (person === "I" && /一下|吧$/.test(text))
        )
          ? "plain"
          : "faint",
      );
    }
    if (near && deadline && goesOn && !(near.passage.now.deadline ?? near.passage.todo.deadline))
      return this.amend(near, news, { deadline });
    if (near?.asker && speaker && speaker !== near.asker && ACCEPTS.test(text))
      return this.amend(near, news, { owner: near.passage.now.owner ?? speaker });
    if (goesOn) return this.amend(near, news, {});
    if (isThin) return;
    const isListedOrder =
      statement.item && text === statement.text && VERB.test(text) && /^[A-Z][a-z]+(?: [A-Za-z]+){3}/.test(text);
    const isOrder = clause.isDue || clause.isNeed || (VERB.test(body) && (statement.item || deadline !== ""));
    if (isOrder && statement.mark === "" && !/[吗?？]$/.test(text))
      this.give(news, clause, clause.isDue || isListedOrder ? "plain" : "faint");
    else if (this.topic?.sentence !== this.sentence || !isShort) this.topic = news;
  }
}

/** Each marked statement is one passage, and any other has one for each clause. @param {Statement[]} statements */
function followProse(statements) {
  const follower = new Follower();
  for (const [at, statement] of statements.entries()) {
    follower.sentence++;
    const previous = statements[at - 1]?.speaker ?? "";
    if (previous !== statement.speaker) follower.listener = previous;
    if (statement.line !== statements[at - 1]?.line || !statement.speaker) follower.turn++;
    if (statement.item && statement.line !== statements[at - 1]?.line) follower.topic = undefined;
    if (statement.mark !== "" && statement.mark !== "past") follower.readMarked(statement);
    else for (const clause of clausesOf(statement.text, statement.dates)) follower.readClause(clause, statement);
  }
  return follower.passages;
}

module.exports = { followProse };
