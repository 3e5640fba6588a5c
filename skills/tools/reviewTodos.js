// Holds a model's todos against the notes. Marks are facts. What the prose seems to say counts only once the answer
// has shown itself faulty, so that a right answer stays as it is.

/** @import { Passage } from "./todoPassages" */
const { Index, differInFigures, share } = require("./likeness");
const { noticeOf } = require("./notices");
const { AND, VERB, areNames } = require("./todoNames");
const { isMarked, isTask, termsBesideVerbs } = require("./todoPassages");
const { PAST_DAY } = require("./todoWords");

/**
 * @typedef {{action: string, owner?: string, deadline?: string, urgency?: string, status?: string, source?: number}} Item
 * @typedef {{text?: string, answer: {todos: Item[]} | null, faults: string[]}} Checked
 * @typedef {{item: Item, origin?: Passage}} Entry
 */

const REPEATS = /同上|同议题|见上|\b(?:see|as) above/i;
const SLIP = /not-in-input|ungrounded|repeated/;
/** A right answer has one of these now and then, so they count half. */
const HALF_SLIP = /elsewhere|wrong-source/;
/** A right answer copies such words as a deadline, though they say no time. */
const UNDATED = /\b(?:tb[acd]|n\/a)\b|待定|未定|另定|待确[认定]|另行通知/i;
const ENDS_FINISHED =
  /(?<!部分|基本|一半)(?:已经?(?:完成|做完)了?|(?:完成|做完)了)$|\b(?:is|are|been) (?:done|finished|completed?)$/;
const OVERDUE = /[该应要没未定]|计划|截止|期|\b(?:due|by|supposed|meant|should|promised|said|going|not|still)\b|n['’]t/;
const MOST_PROBES = 2;

/** @param {string | undefined} value */
const folded = (value) => (value ?? "").toLowerCase().replace(/[\s@]/g, "");
/** @param {string | undefined} text @param {string | undefined} names */
const holdsAll = (text, names = "") => names.split(AND).every((name) => folded(text).includes(folded(name)));
/** @param {string | undefined} one @param {string | undefined} other */
const agree = (one, other) => holdsAll(one, other) || holdsAll(other, one);
/** @param {Passage | undefined} passage */
const isClosed = (passage) => passage?.mark === "done" || passage?.mark === "cancelled";
/** @param {Passage} passage */
const isOpen = (passage) => isTask(passage) && !passage.now.isOver;
/** @param {Item} item */
const closes = (item) => item.status === "done" || item.status === "cancelled";
/** @param {Passage} passage @returns {Item} */
const itemOf = ({ todo, now, line }) => ({
  ...todo,
  owner: now.owner ?? todo.owner,
  deadline: now.deadline ?? todo.deadline,
  source: line,
});

/** A list of todos that knows which tasks it has. */
class TodoList {
  /** @param {Entry[]} entries */
  constructor(entries = []) {
    /** @type {Entry[]} */
    this.entries = [];
    /** @type {Map<Passage | undefined, Entry>} */
    this.byOrigin = new Map();
    /** @type {Index<Entry>} */
    this.byWords = new Index();
    for (const entry of entries) this.add(entry);
  }
  /** @param {Entry} entry */
  add(entry) {
    this.entries.push(entry);
    this.byOrigin.set(entry.origin, entry);
    this.byWords.add(entry.item.action, entry);
  }
  /** The entry for a task, which the notes may state twice. Two marks are two tasks unless one says otherwise. @param {Passage} task */
  find(task) {
    const { action, owner } = itemOf(task);
    const isRepeat = REPEATS.test(task.text);
    /** @param {Entry} other */
    const isSame = ({ item, origin }) =>
      (isRepeat || !isMarked(origin) || !isMarked(task)) &&
      !differInFigures(action, item.action) &&
      (agree(item.owner, owner) || share(action, item.action) >= 0.8) &&
      Math.max(share(item.action, action), share(action, item.action)) >= (isRepeat ? 0.3 : 0.7);
    return this.byOrigin.get(task) ?? this.byWords.near(action).find(isSame);
  }
}

/** All that is not marked. */
class Prose {
  /** @param {Passage[]} reading */
  constructor(reading) {
    this.text = "";
    /** @type {Map<Passage, number>} */
    this.places = new Map();
    for (const passage of reading) {
      this.places.set(passage, this.text.length);
      if (passage.mark === "" || passage.mark === "past") this.text += `${folded(passage.piece)}|`;
    }
  }
  /** @param {string} value @param {Passage} passage */
  saysAfter(value, passage) {
    return this.text.includes(folded(value), this.places.get(passage));
  }
}

/** Ties each item to the passage on its line that says most of it, or to the task that this speaks of. @param {Item[]} items @param {Passage[]} passages */
function locate(items, passages) {
  /** @type {Map<number | undefined, Passage[]>} */
  const onLine = new Map();
  for (const passage of passages) onLine.get(passage.line)?.push(passage) ?? onLine.set(passage.line, [passage]);
  const list = new TodoList();
  for (const item of items) {
    /** @param {Passage} passage */
    const likeness = (passage) =>
      share(item.action, `${passage.text} ${passage.todo.action}`) +
      (isClosed(passage) ? 0 : 0.05) +
      (passage.cue === "plain" ? 0.1 : 0);
    const [best] = (onLine.get(item.source) ?? [])
      .map((passage) => ({ passage, fit: likeness(passage) }))
      .sort((a, b) => b.fit - a.fit);
    list.add({ item, origin: passages[best?.passage.of ?? -1] ?? best?.passage });
  }
  return list;
}

/**
 * Gives an item the values that are labelled, unless other words may have changed them.
 * @param {Entry} entry
 * @param {Prose} prose
 * @returns {boolean} whether a value went against a label
 */
function applyLabels({ item, origin }, prose) {
  if (!origin || closes(item)) return false;
  let isCorrected = false;
  for (const role of /** @type {const} */ (["owner", "deadline"])) {
    const [given, fact] = [item[role] ?? "", origin.todo[role]];
    const at = origin.text.lastIndexOf(given);
    // A deadline may be the label's day in other words, and an owner may follow their department.
    const isOwn =
      role === "deadline"
        ? at < 0 || origin.todo.action.includes(given)
        : at > origin.text.lastIndexOf(fact) && at < origin.text.lastIndexOf(fact) + fact.length + 8;
    const stands = given ? isOwn || prose.saysAfter(given, origin) : origin.piece !== origin.text;
    if (!origin.labelled[role] || !fact || stands) continue;
    isCorrected ||= !agree(given, fact);
    if (!given || !agree(given, fact)) item[role] = fact;
  }
  if (origin.todo.urgency) item.urgency ||= origin.todo.urgency;
  return isCorrected;
}

/** A task as the notes give it, with what a faulty model's item adds to that. @param {Passage} task @param {Item} [item] @returns {Entry} */
function mended(task, item) {
  const read = itemOf(task);
  /** @param {string | undefined} value */
  const ifSaid = (value) => (value && folded(task.piece).includes(folded(value)) ? value : "");
  const isWorded =
    item && !isMarked(task) && share(item.action, task.piece) >= 0.8 && share(read.action, item.action) >= 0.75;
  const [owner, deadline] = [
    read.owner || (isMarked(task) ? "" : ifSaid(item?.owner)),
    read.deadline || (isMarked(task) ? "" : ifSaid(item?.deadline)),
  ];
  return {
    item: {
      ...read,
      action: isWorded ? item.action : read.action,
      owner,
      deadline,
      urgency: read.urgency || ifSaid(item?.urgency),
    },
    origin: task,
  };
}

/** Whether an item lists work that the notes mark as over. @param {Entry} entry @param {Prose} prose */
function goesAgainstClosing({ item, origin }, prose) {
  if (!origin || !isClosed(origin) || closes(item)) return false;
  // A deadline from elsewhere shows that the work was taken up again.
  const isRevived = item.deadline && !origin.text.includes(item.deadline) && prose.saysAfter(item.deadline, origin);
  return !isRevived && share(item.action, origin.todo.action) >= 0.6 && !differInFigures(item.action, origin.text);
}

/** The items that only turn a line labelled as a risk into work. @param {Entry[]} entries @param {Passage[]} reading */
function madeOfRisks(entries, reading) {
  const lines = new Set(reading.filter(({ text }) => /^(?:风险点?|[Rr]isks?)$/.test(text)).map(({ line }) => line));
  for (const passage of reading.filter(isOpen)) lines.delete(passage.line);
  return entries.filter(
    ({ item }) => lines.has(item.source ?? 0) && !item.deadline && !areNames(item.owner ?? "", true),
  );
}

/** Whether an item's deadline is only the day on which its sentence says that something happened. @param {Entry} entry */
const isHistory = ({ item: { deadline = "" }, origin }) =>
  origin?.cue === "none" && PAST_DAY.test(deadline) && origin.text.includes(deadline) && !OVERDUE.test(origin.text);

/** Counts the items whose task is only their deadline, or the same words again for a passage that gives no work. @param {Entry[]} entries */
const senseless = (entries) =>
  entries.filter(({ item, origin }, at) => {
    const isEcho = item.action === entries[at - 1]?.item.action && origin !== undefined && !isOpen(origin);
    return (
      isEcho ||
      /^(?:none|n\/a|无|暂无)$/i.test(item.action) ||
      holdsAll(item.deadline, item.action) ||
      holdsAll(item.owner, item.action)
    );
  }).length;

/** The marked tasks that prose may call off, which a model that read the prose may know. @param {Passage[]} reading */
function doubtedIn(reading) {
  const lastCancelling = reading.map((passage) => passage.cancels === true).lastIndexOf(true);
  return reading.filter((task, at) => isMarked(task) && (at < lastCancelling || task.now.isDoubted));
}

/** The marked tasks that later words speak of, whatever they say. @param {Passage[]} reading */
function discussedIn(reading) {
  /** @type {Map<string, number>} */
  const lastSaid = new Map();
  for (const [at, { mark, text }] of reading.entries())
    if (mark === "" || mark === "past") for (const term of termsBesideVerbs(text)) lastSaid.set(term, at);
  return reading.filter(
    (task, at) =>
      isMarked(task) && [...termsBesideVerbs(task.todo.action)].some((term) => (lastSaid.get(term) ?? 0) > at),
  );
}

/** The lists of bare boxes, such as a poll or things to pack, of which the model took none. @param {Passage[]} reading @param {TodoList} given */
function checklistsIn(reading, given) {
  /** @type {Passage[][]} */
  const lists = [[]];
  for (const passage of reading) {
    if (isMarked(passage) || isClosed(passage)) lists[lists.length - 1]?.push(passage);
    else lists.push([]);
  }
  /** @param {Passage} task */
  const isBare = (task) => !task.todo.owner && !task.todo.deadline && !VERB.test(task.todo.action) && !given.find(task);
  return lists.filter((list) => list.length > 1 && list.every(isBare)).flat();
}

/** A few plain tasks to ask about again, if the model passed over as many as it found in prose. @param {Passage[]} plain @param {TodoList} given */
function probesFor(plain, given) {
  /** @param {Item} item */
  const valuesOf = ({ owner, deadline }) => `${folded(owner)} ${folded(deadline)}`;
  const taken = new Set(given.entries.filter(({ item }) => item.owner).map(({ item }) => valuesOf(item)));
  const passedOver = plain.filter((task) => !given.find(task) && !taken.has(valuesOf(itemOf(task))));
  const fromProse = given.entries.filter(({ origin }) => origin?.cue === "plain");
  return passedOver.length >= fromProse.length ? passedOver.slice(0, MOST_PROBES) : [];
}

/** The model's new item for a task that it was asked about alone. @param {Passage} task @param {Checked[]} pieces @param {TodoList} given */
function secondLook(task, pieces, given) {
  /** @param {Item} item */
  const isNew = ({ action }) => !given.byWords.near(action).some(({ item }) => share(action, item.action) >= 0.5);
  const items = pieces.find(({ text }) => text === task.piece)?.answer?.todos;
  return items?.find((item) => share(item.action, task.piece) >= 0.6 && isNew(item));
}

/** What is kept of a faulty answer, and what is no work. @param {Entry[]} entries @param {string[]} tracked the titles of the open rows */
function sift(entries, tracked) {
  const titles = new Set(tracked.map(folded));
  const kept = new TodoList();
  /** @type {Entry[]} */
  const dropped = [];
  for (const entry of entries) {
    const { item, origin } = entry;
    // News of a tracked task need not read as a todo, and finds its row only under that title.
    if (!origin || closes(item) || titles.has(folded(item.action))) kept.add(entry);
    else if (!isOpen(origin)) dropped.push(entry);
    else if (!kept.byOrigin.has(origin)) kept.add(mended(origin, item));
  }
  return { kept, dropped };
}

/** Closes each tracked task that the notes mark as over. @param {TodoList} kept @param {Passage[]} reading @param {string[]} tracked */
function closeRows(kept, reading, tracked) {
  /** @type {Index<string>} */
  const rows = new Index();
  for (const title of tracked) rows.add(title, title);
  const exact = new Map(tracked.map((title) => [folded(title), title]));
  const listed = new Set(kept.entries.map(({ item }) => item.action));
  // A small model names the row that such a sentence is about, and leaves out its status.
  for (const { item, origin } of kept.entries) {
    if (exact.has(folded(item.action)) && !item.deadline && ENDS_FINISHED.test(origin?.text ?? ""))
      item.status = "done";
  }
  for (const origin of reading.filter(isClosed)) {
    const { action } = origin.todo;
    /** @param {string} title */
    const isSame = (title) =>
      Math.min(share(title, action), share(action, title)) >= 0.8 && !differInFigures(title, action);
    const title = exact.get(folded(action)) ?? rows.near(action).find(isSame);
    if (!title || listed.has(title)) continue;
    listed.add(title);
    kept.add({ item: { action: title, owner: "", deadline: "", status: origin.mark, source: origin.line }, origin });
  }
}

/** Corrects the answer by the marks, and tells whether it is faulty and which tasks it must have. @param {Passage[]} reading @param {Checked} first @param {Checked[]} pieces */
function judge(reading, first, pieces) {
  const given = locate(first.answer?.todos ?? [], reading);
  const prose = new Prose(reading);
  const closed = new Set(given.entries.filter((entry) => goesAgainstClosing(entry, prose)));
  const corrected = given.entries.filter((entry) => applyLabels(entry, prose));

  const open = reading.filter(isOpen);
  const [marks, plain] = [open.filter(isMarked), open.filter(({ cue }) => cue === "plain")];
  const lacking = new Set(marks.filter((task) => !given.find(task)));
  // A model that has listed other marks has seen these too.
  const skipped = lacking.size < marks.length ? checklistsIn(reading, given) : [];
  const doubted = new Set(given.entries.length > 0 ? [...doubtedIn(reading), ...skipped] : []);
  const discussed = new Set(given.entries.length > 0 ? discussedIn(reading) : []);
  const missed = [...lacking].filter((task) => !doubted.has(task));
  const probes = probesFor(plain, given);

  /** @param {RegExp} kind */
  const count = (kind) => first.faults.filter((code) => kind.test(code)).length;
  const timeless = reading.some(({ text }) => UNDATED.test(text)) ? 0 : count(/no-time/);
  // The rules miss some work, so items that they do not know weigh too little to decide alone.
  const unknown = given.entries.filter(({ origin }) => !origin || !isOpen(origin)).length;
  const slips =
    unknown / 4 +
    count(SLIP) +
    (count(HALF_SLIP) + timeless) / 2 +
    2 * closed.size +
    corrected.length +
    senseless(given.entries);
  const isFaulty =
    first.answer === null ||
    first.faults.some((code) => code.startsWith("run.unusable")) ||
    (slips >= 1 && 2 * slips >= given.entries.length) ||
    (missed.length > 1 && 2 * missed.filter(({ mark }) => mark === "open").length > marks.length) ||
    probes.some((task) => secondLook(task, pieces, given));
  // A model that lists most of the marks has read them, and may know why a line in their section is no todo.
  const hasRead = 2 * missed.length < marks.length;
  /** @param {Passage} task */
  const isExcused = (task) =>
    (hasRead && task.mark !== "open") || (lacking.has(task) && (doubted.has(task) || discussed.has(task)));
  const required = isFaulty ? [...marks, ...plain] : marks.filter((task) => !isExcused(task));
  return { given, closed, corrected, probes, isFaulty, required };
}

/** @param {Iterable<Entry>} entries */
const actionsOf = (entries) => [...entries].map(({ item }) => item.action);

/** @param {{reading: Passage[], first: Checked, pieces: Checked[], openRows: {task?: string}[] | null}} input */
module.exports = ({ reading, first, pieces, openRows }) => {
  const tracked = (openRows ?? []).map(({ task }) => task ?? "").filter(Boolean);
  const { given, closed, corrected, probes, isFaulty, required } = judge(reading, first, pieces);
  const noWork = new Set([...madeOfRisks(given.entries, reading), ...given.entries.filter(isHistory)]);
  const standing = given.entries.filter((entry) => !closed.has(entry) && !noWork.has(entry));
  const { kept, dropped } = isFaulty ? sift(standing, tracked) : { kept: new TodoList(standing), dropped: [] };
  /** @type {Entry[]} */
  const added = [];
  for (const task of required) {
    if (kept.find(task)) continue;
    const entry = mended(task, secondLook(task, pieces, given));
    added.push(entry);
    kept.add(entry);
  }
  closeRows(kept, reading, tracked);
  const unlisted = reading.filter((task) => isMarked(task) && !kept.find(task)).map(({ todo }) => todo.action);
  if (added.length > 0) kept.entries.sort((a, b) => (a.origin?.line ?? Infinity) - (b.origin?.line ?? Infinity));

  return {
    answer: { todos: kept.entries.map(({ item }) => item) },
    ask: isFaulty || pieces.length > 0 ? [] : probes.map((task) => task.piece),
    notices: [
      noticeOf(
        "Added from the notes, since the model passed over them",
        "模型略过的待办已按原文补上",
        actionsOf(added),
      ),
      noticeOf(
        "Left out, since the notes mark them as finished or cancelled",
        "原文标为已完成或已取消，已略去",
        actionsOf(closed),
      ),
      noticeOf(
        "Left out, since the notes do not give them as open work",
        "原文没有把它们列为待做的事，已略去",
        actionsOf([...noWork, ...dropped]),
      ),
      noticeOf(
        "Marked as todos, but not listed. The notes may call them off",
        "以下带待办标记的条目未列出，原文可能已取消它们",
        unlisted,
      ),
      noticeOf(
        "Given the owner or deadline that the notes label",
        "已改用原文标明的负责人或期限",
        actionsOf(corrected),
      ),
    ].flat(),
  };
};
