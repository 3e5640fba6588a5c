// Holds a model's todos against what readTodos found. Marks are facts. What the prose seems to say counts only
// once the answer has shown a fault, so that a right answer stays as it is.

/**
 * @typedef {import("./readTodos").Statement} Statement
 * @typedef {{action: string, owner?: string, deadline?: string, urgency?: string, status?: string, source?: number}} Item
 * @typedef {{text?: string, answer: {todos: Item[]} | null, faults: string[]}} Checked
 * @typedef {{over?: Statement, owner?: string, deadline?: string, said: Statement[]}} Fate what later statements say of a task
 * @typedef {Statement & {at: number, terms: Set<string>, cue: "plain" | "faint" | "", fate: Fate, amends?: Told}} Told
 * @typedef {{item: Item, told?: Told}} Entry
 */

// Likeness

const SMALL_WORDS =
  /^(?:a|an|and|are|at|be|by|can|do|for|from|i|in|is|it|ll|of|on|or|our|s|so|t|that|the|this|to|up|was|we|will|with|you|一下|一个|这个|那个|我们|你们|已经|完成|负责|需要|可以|问题|工作|之前|.?[的了吧吗呢啊].?)$/;

/** The stems of a text's words, and its pairs of Chinese characters. @param {string} text */
function termsOf(text) {
  const words = text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const pairs = (text.match(/[\u4e00-\u9fff]{2,}/g) ?? []).flatMap((run) => [...run.slice(1)].map((next, at) => run[at] + next));
  return new Set([...words, ...pairs].filter((term) => !SMALL_WORDS.test(term)).map((term) => term.replace(/(\w{3})(?:ing|ed|es|s|e)$/, "$1")));
}

/** @param {Set<string>} some @param {Set<string>} others */
const common = (some, others) => [...some].filter((term) => others.has(term));

/** How much of a task's wording a text has. Chinese is often said in another order. @param {string} action @param {string} text */
function share(action, text) {
  const terms = termsOf(action);
  const characters = action.match(/[\u4e00-\u9fff]/g) ?? [];
  const reordered = characters.filter((character) => text.includes(character)).length / Math.max(characters.length, 3);
  return Math.max(common(terms, termsOf(text)).length / Math.max(terms.size, 1), 0.8 * reordered);
}

/**
 * Finds the values that have a term in common with a text. Its bounds keep the time linear in a long note.
 * @template T
 */
class Index {
  constructor() {
    /** @type {Map<string, T[]>} */
    this.holders = new Map();
  }
  /** @param {string} text @param {T} value */
  add(text, value) {
    for (const term of termsOf(text)) this.holders.set(term, [...(this.holders.get(term) ?? []).slice(-9), value]);
  }
  /** @param {string} text */
  near(text) {
    return [...new Set([...termsOf(text)].flatMap((term) => this.holders.get(term) ?? []))];
  }
}

/** @param {string | undefined} value */
const folded = (value) => (value ?? "").toLowerCase().replace(/[\s@]/g, "");
/** @param {string | undefined} one @param {string | undefined} other */
const agree = (one, other) => folded(one).includes(folded(other)) || folded(other).includes(folded(one));

// What prose says

const AHEAD =
  /负责|牵头|跟进|我来|我去|我会|我[再先把]|交给|[需还也都]要|需|务必|必须|[^显觉懂值难取获晓]得[^到很不分知了]|请[^假问教]|麻烦|记得|别忘|安排|计划|将[^近军]|要[^是么不求]|\b(?:will|needs?|should|must|ha(?:s|ve) to|going to|gonna|agreed to|volunteered|offered to|promised|please|pls|let me|let['’]s|owns|(?:can|could|would) you|i can|remember to|forget to|make sure)\b|['’]ll\b/i;
const UNOWNED = /(?:需要|得|要|找个?)有?人|谁来|\b(?:some(?:one|body) (?:\w+ )?(?:needs|should|has|must)|we (?:\w+ )?(?:need|have) to)\b/i;
const FINISHED =
  /已经?(?!知|有)[^，。]{0,8}(?:完成|完毕|好|完|了|结束|上线|发布|提交|解决|到位|通过|办结|闭环)|(?:搞定|[做弄写改修发交订办买签换][完好过]?|完成|解决|结束|上线|通过)了|\b(?:already|(?:is|are|was|were|been|['’]s|all) (?:now )?(?:done|finished|completed?|fixed|sorted|sent|merged|booked|paid|resolved)|finished|completed|shipped|went out)\b/i;
const PAST = /昨天|昨晚|前天|上周|上个?月|\b(?:yesterday|last (?:week|night|month|\w+day)|was|were|did|had|sent|fixed)\b/i;
const DROPPED =
  /(?:取消|作废|砍掉|划掉|放弃)(?:了|掉|吧|$|[，。,])|不[用必]再?|不需要|无需|不再|[就先暂]不|不[做搞办弄买改写发去要]了|算了|别[^，。忘人的]{1,6}了|搁置|\b(?:cancell?ed|called off|dropp(?:ed|ing)|drop (?:it|that|the)|scra(?:p|pped|tch)|no need|no longer|not needed|never ?mind|forget (?:it|that|about|the)|don['’]t (?:bother|need)|won['’]t|not (?:doing|going)|skip|shelved|on hold)\b/i;
const MOVED = /改[到为成在]|[推延挪调移放拖提][迟期后前整]?[到至]|顺延|来不及|宽限|\b(?:mov(?:e|ed|es|ing)|push(?:ed)?|postponed?|slip(?:s|ped)?|extended|rescheduled|make (?:it|that)|instead|now due|new (?:date|deadline))\b/i;
const HANDED = /改由|[转交移]给|移交|换成?|改成|接手|接过|来接|我来|我接|替|\b(?:tak(?:e|es|ing)|took) (?:\w+ )?over|\b(?:hand(?:ed|s|ing)?|reassign(?:ed)?|goes to|instead|(?:take|do|cover|pick up|own) (?:it|that))\b/i;
const IDLE =
  /下次(?:会议|例会|开会|周会)(?:时间|定|[:：在是])|以后再|再说|也许|或许|要不要|可以考虑|有人提|没定|如果|可能|风险|担心|希望|觉得|散会|\b(?:next (?:meeting|sync|call)(?: is|:| on| will)|maybe|might|some ?day|idea|if|risk|worried|i think|would be|(?:be|am|is) (?:out|off|away))\b/i;
const ACCEPTS = /^(?:好|行|可以|没问题|收到|嗯|ok|sure|yes|yeah|yep|will do|on it|can do|me\b|i can|我来|我去)/i;
const REFERS = /^.{0,6}(?:这个|那个|这事|这块|它)|\b(?:it|that|this)\b/i;

/** Whether a statement gives someone work: plainly, faintly or not. @param {Statement} statement */
function cueOf({ text, todo, verb, item, mark }) {
  const isAhead = AHEAD.test(text);
  const isOver = FINISHED.test(text) || DROPPED.test(text) || (PAST.test(text) && !isAhead);
  if (termsOf(todo.action).size < 2 || mark === "aside" || (isOver && !(todo.deadline && isAhead)) || (mark === "past" && !isAhead)) return "";
  if (!isOver && !IDLE.test(text) && ((todo.owner && (todo.deadline || (isAhead && verb))) || UNOWNED.test(text))) return "plain";
  return isAhead || todo.deadline || (verb && item) ? "faint" : "";
}

/** The person that a statement hands work to. @param {Told} told @param {string} from */
function takerIn({ text, names, speaker, todo }, from) {
  const named = /(?:改由|[转交移]给|换成?|\bto)\s*@?(.*)/.exec(text)?.[1] ?? "";
  const first = /我[来接替]|\b(?:I|me)\b/.test(text) && speaker !== from ? speaker : "";
  return names.find((name) => named.startsWith(name)) ?? (first || names.filter((name) => name !== from).pop() || (todo.owner === from ? "" : todo.owner));
}

/** Reads each statement as a task, or as news of an earlier one. @param {Statement[]} statements */
function follow(statements) {
  /** @type {Told[]} */
  const all = statements.map((statement, at) => ({ ...statement, at, terms: termsOf(statement.todo.action), cue: cueOf(statement), fate: { said: [] } }));
  /** @type {Index<Told>} */
  const tasks = new Index();
  /** @type {Told | undefined} */
  let last;
  for (const told of all) {
    const { text, todo } = told;
    const [isOver, isMoved, isHanded] = [FINISHED.test(text) || DROPPED.test(text), MOVED.test(text), HANDED.test(text)];
    const isMarked = told.mark === "open" || told.mark === "listed";
    const isNext = last !== undefined && (told.at - last.at <= 2 || told.line === last.line);
    const isBare = termsOf(todo.action.replace(MOVED, "").replace(HANDED, "").replace(DROPPED, "")).size < 3;
    let task;
    if (!isMarked && (isOver || isMoved || isHanded || told.mark === "done" || told.mark === "cancelled")) {
      const words = termsOf([...told.names, ...told.dates].reduce((rest, word) => rest.replace(word, " "), text));
      /** @param {Told} other */
      const weight = (other) => common(other.terms, words).length + (other.todo.owner && text.includes(other.todo.owner) ? 0.5 : 0);
      const likest = tasks.near(text).sort((a, b) => weight(b) - weight(a) || b.at - a.at)[0];
      const enough = likest && (told.mark === "" ? Math.min(likest.terms.size / 4, 1.5) : 0.7 * likest.terms.size);
      task = likest && weight(likest) >= Math.max(enough ?? 0, 1) ? likest : isNext && told.mark === "" && (isBare || REFERS.test(text)) ? last : undefined;
    } else if (!isMarked && isNext && told.mark === "" && (isBare || (REFERS.test(text) && ACCEPTS.test(text)))) {
      task = last;
    }
    if (task) {
      const { fate } = task;
      const owner = fate.owner ?? task.todo.owner;
      const taker = isHanded || (!owner && (ACCEPTS.test(text) || todo.owner)) ? takerIn(told, owner) || (owner ? "" : told.speaker) : "";
      const day = isMoved ? told.dates[told.dates.length - 1] : todo.deadline;
      if (taker) fate.owner = taker;
      if (day && (isMoved || taker || !task.todo.deadline || ACCEPTS.test(text))) fate.deadline = day;
      if (isOver && !taker && !day && !/[吗?？]|还没|没有|\bnot (?:yet|done)/.test(text)) fate.over = told;
      fate.said.push(told);
      [told.amends, last] = [task, task];
    } else if (isMarked || told.cue) {
      tasks.add(todo.action, told);
      last = told;
    }
  }
  return all;
}

// The answer

/** @param {Told | undefined} told */
const isMarked = (told) => told?.mark === "open" || told?.mark === "listed";
/** @param {Told | undefined} told */
const isClosed = (told) => told?.mark === "done" || told?.mark === "cancelled";
/** @param {Item} item */
const closes = (item) => item.status === "done" || item.status === "cancelled";

/** @param {Told} told @returns {Item} */
const itemOf = ({ todo, fate, line }) => ({ ...todo, owner: fate.owner ?? todo.owner, deadline: fate.deadline ?? todo.deadline, source: line });

/** The statement that an item comes from. @param {Item} item @param {Told[]} candidates */
function originOf(item, candidates) {
  /** @param {Told} told */
  const fit = (told) => share(item.action, told.text) + share(item.action, told.todo.action) / 10 + (isClosed(told) ? 0 : 0.05);
  return [...candidates].sort((a, b) => fit(b) - fit(a))[0];
}

/** A list of todos that knows which tasks it has. */
class List {
  constructor() {
    /** @type {Entry[]} */
    this.entries = [];
    /** @type {Map<Told | undefined, Entry>} */
    this.byOrigin = new Map();
    /** @type {Index<Entry>} */
    this.byWords = new Index();
  }
  /** @param {Entry} entry */
  add(entry) {
    this.entries.push(entry);
    this.byOrigin.set(entry.told, entry).set(entry.told?.amends ?? entry.told, entry);
    this.byWords.add(entry.item.action, entry);
  }
  /** The entry for a statement's task, which the notes may state twice. Two marks are two tasks unless one says otherwise. @param {Told} told */
  find(told) {
    const { action, owner } = itemOf(told);
    const isRepeat = /同上|同议题|见上|\b(?:see|as) above/i.test(told.text);
    /** @param {Entry} other */
    const isSame = ({ item, told: origin }) =>
      (isRepeat || !isMarked(origin) || !isMarked(told)) && (agree(item.owner, owner) || share(action, item.action) === 1) && Math.max(share(item.action, action), share(action, item.action)) >= (isRepeat ? 0.4 : 0.7);
    return this.byOrigin.get(told) ?? this.byWords.near(action).find(isSame);
  }
}

/**
 * Gives an item the values that are labelled, unless a later statement may have changed them.
 * @param {Entry} entry
 * @param {(value: string, told: Told) => boolean} isSaidLater
 * @returns {boolean} whether a value went against a label
 */
function applyLabels({ item, told }, isSaidLater) {
  if (!told || closes(item)) return false;
  let corrected = false;
  for (const role of /** @type {const} */ (["owner", "deadline"])) {
    const [given, fact] = [item[role] ?? "", itemOf(told)[role] ?? ""];
    const isOwn = role === "deadline" && told.text.includes(given) && told.dates.some((date) => date !== fact && agree(date, given));
    if (!told.labelled[role] || !fact || (given && (isOwn || isSaidLater(given, told) || (role === "deadline" && (agree(given, fact) || !told.text.includes(given)))))) continue;
    if (!given && told.fate.said.length > 0 && !told.fate[role]) continue;
    corrected ||= !agree(given, fact);
    if (given.length < fact.length || !agree(given, fact)) item[role] = fact;
  }
  item.urgency ||= told.todo.urgency;
  return corrected;
}

/** An item of a faulty answer, as the notes' own wording has it. @param {Entry} entry @returns {Entry} */
function mended({ item, told }) {
  const task = told?.amends ?? told;
  if (!task || closes(item)) return { item, told };
  const read = itemOf(task);
  /** @param {string | undefined} value */
  const ifSaid = (value) => ([task, ...task.fate.said].some(({ text }) => folded(text).includes(folded(value))) ? value : "");
  const isWorded = share(item.action, task.todo.action) >= 0.8 && share(task.todo.action, item.action) >= 0.6;
  const action = isWorded || !(task.cue || isMarked(task)) ? item.action : read.action;
  return { item: { ...item, action, owner: read.owner || ifSaid(item.owner), deadline: read.deadline || ifSaid(item.deadline), source: task.line }, told: task };
}

/** A statement with what is later said of it, for the model to read alone. @param {Told} told */
const pieceOf = (told) => [told, ...told.fate.said].map(({ speaker, text, item }) => (speaker && !item ? `${speaker}: ${text}` : text)).join("\n");

/** @param {string} en @param {string} zh @param {Entry[]} entries */
function noticeOf(en, zh, entries) {
  const names = entries.slice(0, 5).map(({ item }) => `“${item.action.slice(0, 30)}”`).join(" ") + (entries.length > 5 ? " …" : "");
  return entries.length > 0 ? [{ en: `${en} (${entries.length}): ${names}`, zh: `${zh}（${entries.length} 项）：${names}` }] : [];
}

/** @param {{reading: Statement[], first: Checked, pieces: Checked[], openRows: {task?: string}[] | null}} input */
module.exports = ({ reading, first, pieces, openRows }) => {
  const all = follow(reading);
  /** @type {Map<number | undefined, Told[]>} */
  const onLine = new Map();
  for (const told of all) onLine.get(told.line)?.push(told) ?? onLine.set(told.line, [told]);
  const changes = all.filter((told) => !isMarked(told) && (told.amends || MOVED.test(told.text) || HANDED.test(told.text)));
  /** @param {string} value @param {Told} task */
  const isSaidLater = (value, task) => changes.some((told) => told.at > task.at && folded(told.speaker + told.text).includes(folded(value)));

  const given = new List();
  for (const item of first.answer?.todos ?? []) given.add({ item, told: originOf(item, onLine.get(item.source) ?? []) });
  const closed = given.entries.filter(({ item, told }) => !closes(item) && isClosed(told) && share(item.action, told?.todo.action ?? "") >= 0.6);
  const corrected = given.entries.filter((entry) => applyLabels(entry, isSaidLater));
  const marks = all.filter((told) => isMarked(told) && !told.fate.over);
  const missed = marks.filter((told) => !given.find(told));

  /** The model's item for a statement that it was asked about. @param {Told} told */
  const secondLook = (told) => pieces.find((piece) => piece.text === pieceOf(told))?.answer?.todos.find((item) => !closes(item) && share(item.action, told.text) >= 0.6);
  const passedOver = all.filter((told) => told.cue && !told.amends && !told.fate.over && !isMarked(told) && !isClosed(told) && !given.find(told));
  const plain = passedOver.filter((told) => told.cue === "plain");
  const isFaulty =
    first.answer === null ||
    first.faults.some((code) => /not-in-input|ungrounded|elsewhere|repeated/.test(code)) ||
    closed.length + corrected.length > 0 ||
    2 * missed.filter((told) => told.mark === "open").length > marks.length ||
    plain.slice(0, 3).some(secondLook);

  const kept = new List();
  /** @type {Entry[]} */
  const [dropped, added] = [[], []];
  for (const entry of given.entries.filter((each) => !closed.includes(each))) {
    const { item, told } = isFaulty ? mended(entry) : entry;
    const isWork = !isFaulty || closes(item) || !told || (!told.fate.over && (told.cue !== "" || isMarked(told)));
    if (!isWork) dropped.push(entry);
    else if (!isFaulty || !told || !kept.byOrigin.has(told)) kept.add({ item, told });
  }
  /** @param {Told} told */
  const add = (told) => {
    if (kept.find(told)) return;
    const entry = { item: itemOf(told), told };
    kept.add(entry);
    added.push(entry);
  };
  // A model that lists most of the marks has read them, and may know why a line in their section is no todo.
  const hasRead = !isFaulty && 2 * missed.length < marks.length;
  for (const told of marks) if (told.mark === "open" || !hasRead) add(told);
  if (isFaulty) for (const told of passedOver) if (told.cue === "plain" || (secondLook(told) && told.cue)) add(told);
  for (const told of all.filter(isClosed)) {
    const row = openRows?.find(({ task = "" }) => Math.min(share(task, told.todo.action), share(told.todo.action, task)) >= 0.8);
    if (row?.task && !kept.entries.some(({ item }) => item.action === row.task)) kept.add({ item: { action: row.task, owner: "", deadline: "", status: told.mark, source: told.line }, told });
  }

  const wanted = (isFaulty ? passedOver.filter((told) => told.cue === "faint" && !kept.find(told)) : plain.slice(0, 3)).map(pieceOf);
  const inOrder = added.length > 0 ? kept.entries.sort((a, b) => (a.told?.at ?? all.length) - (b.told?.at ?? all.length)) : kept.entries;
  return {
    answer: { todos: inOrder.map(({ item }) => item) },
    ask: [...new Set(wanted)].filter((text) => all.length > 1 && !pieces.some((piece) => piece.text === text)),
    notices: [
      ...noticeOf("Added from the notes, since the model passed over them", "模型略过的待办已按原文补上", added),
      ...noticeOf("Left out, since the notes mark them as finished or cancelled", "原文标为已完成或已取消，已略去", closed),
      ...noticeOf("Left out, since the notes do not give them as open work", "原文没有把它们列为待做的事，已略去", dropped),
      ...noticeOf("Given the owner or deadline that the notes label", "已改用原文标明的负责人或期限", corrected),
    ],
  };
};
