// Holds a model's todos against the notes. Marks are facts. What the prose seems to say counts only once the answer
// has shown itself faulty, so that a right answer stays as it is.

/** @import { Passage } from "./todoProse" */
const { Index, share } = require("./todoLikeness");

/**
 * @typedef {{action: string, owner?: string, deadline?: string, urgency?: string, status?: string, source?: number}} Item
 * @typedef {{text?: string, answer: {todos: Item[]} | null, faults: string[]}} Checked
 * @typedef {{item: Item, origin?: Passage}} Entry
 */

/** @param {string | undefined} value */
const folded = (value) => (value ?? "").toLowerCase().replace(/[\s@]/g, "");
/** @param {string | undefined} text @param {string | undefined} names */
const holdsAll = (text, names = "") =>
  names.split(/[、，,/&和与及跟]|\band\b/).every((name) => folded(text).includes(folded(name)));
/** @param {string | undefined} one @param {string | undefined} other */
const agree = (one, other) => holdsAll(one, other) || holdsAll(other, one);
/** @param {Passage | undefined} passage */
const isMarked = (passage) => passage?.mark === "open" || passage?.mark === "listed";
/** @param {Passage | undefined} passage */
const isClosed = (passage) => passage?.mark === "done" || passage?.mark === "cancelled";
/** @param {Passage} passage */
const isOpen = (passage) =>
  (passage.cue === "plain" || passage.cue === "faint" || isMarked(passage)) && !passage.now.isOver;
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
  constructor() {
    /** @type {Entry[]} */
    this.entries = [];
    /** @type {Map<Passage | undefined, Entry>} */
    this.byOrigin = new Map();
    /** @type {Index<Entry>} */
    this.byWords = new Index();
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
    const isRepeat = /同上|同议题|见上|\b(?:see|as) above/i.test(task.text);
    /** @param {Entry} other */
    const isSame = ({ item, origin }) =>
      (isRepeat || !isMarked(origin) || !isMarked(task)) &&
      (agree(item.owner, owner) || share(action, item.action) >= 0.8) &&
      Math.max(share(item.action, action), share(action, item.action)) >= (isRepeat ? 0.3 : 0.7);
    return this.byOrigin.get(task) ?? this.byWords.near(action).find(isSame);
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
 * @param {string} prose all that is not marked, folded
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
    const stands = given ? isOwn || prose.includes(folded(given)) : origin.piece !== origin.text;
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
    item && !isMarked(task) && share(item.action, task.piece) >= 0.8 && share(read.action, item.action) >= 0.6;
  const [owner, deadline] = [
    read.owner || (isMarked(task) ? "" : ifSaid(item?.owner)),
    read.deadline || (isMarked(task) ? "" : item?.deadline) || "",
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

/** @param {string} en @param {string} zh @param {Entry[]} entries */
function noticeOf(en, zh, entries) {
  const names =
    entries
      .slice(0, 5)
      .map(({ item }) => `“${item.action.slice(0, 30)}”`)
      .join(" ") + (entries.length > 5 ? " …" : "");
  return entries.length > 0
    ? [{ en: `${en} (${entries.length}): ${names}`, zh: `${zh}（${entries.length} 项）：${names}` }]
    : [];
}

/** @param {{reading: Passage[], first: Checked, pieces: Checked[], openRows: {task?: string}[] | null}} input */
module.exports = ({ reading, first, pieces, openRows }) => {
  const given = locate(first.answer?.todos ?? [], reading);
  const prose = folded(
    reading
      .filter((passage) => passage.mark === "" || passage.mark === "past")
      .map((passage) => passage.piece)
      .join("|"),
  );
  const closed = given.entries.filter(({ item, origin }) => {
    // A deadline from elsewhere shows that the work was taken up again.
    const isRevived = item.deadline && !origin?.text.includes(item.deadline) && prose.includes(folded(item.deadline));
    return !closes(item) && isClosed(origin) && !isRevived && share(item.action, origin?.todo.action ?? "") >= 0.6;
  });
  const corrected = given.entries.filter((entry) => applyLabels(entry, prose));
  const open = reading.filter(isOpen);
  // A model that read the prose may know that it calls off a marked task.
  const lastCancelling = reading.map((passage) => passage.cancels === true).lastIndexOf(true);
  const doubted =
    given.entries.length > 0
      ? reading.filter(
          (task, at) =>
            isMarked(task) && isOpen(task) && (at < lastCancelling || task.now.isDoubted) && !given.find(task),
        )
      : [];
  const excused = new Set(doubted);
  const marks = open.filter(isMarked);
  const missed = marks.filter((task) => !given.find(task) && !excused.has(task));
  const plain = open.filter((task) => task.cue === "plain");
  const taken = new Set(
    given.entries.map(({ item }) => item.owner && `${folded(item.owner)} ${folded(item.deadline)}`),
  );
  const passedOver = plain.filter(
    (task) => !given.find(task) && !taken.has(`${folded(itemOf(task).owner)} ${folded(itemOf(task).deadline)}`),
  );
  const fromProse = given.entries.filter(({ origin }) => !isMarked(origin));
  const probes = passedOver.length >= Math.max(fromProse.length, 1) ? passedOver.slice(0, 2) : [];

  /** The model's item for a task that it was asked about alone. @param {Passage} task */
  const secondLook = (task) =>
    pieces
      .find(({ text }) => text === task.piece)
      ?.answer?.todos.find(
        ({ action }) =>
          share(action, task.piece) >= 0.6 &&
          !given.byWords.near(action).some(({ item }) => share(action, item.action) >= 0.5),
      );
  const slips =
    first.faults.filter((code) => /not-in-input|ungrounded|repeated/.test(code)).length +
    closed.length +
    corrected.length;
  const isFaulty =
    first.faults.some((code) => code.startsWith("run.unusable")) ||
    (slips > 0 && 2 * slips >= given.entries.length) ||
    (missed.length > 1 && 2 * missed.filter((task) => task.mark === "open").length > marks.length) ||
    probes.some(secondLook);

  const kept = new TodoList();
  /** @type {Entry[]} */
  const dropped = [];
  for (const entry of given.entries.filter((each) => !closed.includes(each))) {
    const { item, origin } = entry;
    if (!isFaulty || closes(item) || !origin) kept.add(entry);
    else if (!isOpen(origin) && !(origin.mark === "" && origin.cue === "" && item.owner && item.deadline))
      dropped.push(entry);
    else if (!kept.byOrigin.has(origin)) kept.add(mended(origin, item));
  }
  // A model that lists most of the marks has read them, and may know why a line in their section is no todo.
  const hasRead = !isFaulty && 2 * missed.length < marks.length;
  /** @type {Entry[]} */
  const added = [];
  for (const task of [...marks, ...open.filter((each) => isFaulty && each.cue === "plain")]) {
    if ((hasRead && task.mark !== "open") || (!isFaulty && excused.has(task)) || kept.find(task)) continue;
    added.push(mended(task, secondLook(task)));
    kept.add(/** @type {Entry} */ (added[added.length - 1]));
  }
  for (const origin of reading.filter(isClosed)) {
    const { task } =
      openRows?.find(
        ({ task = "" }) => Math.min(share(task, origin.todo.action), share(origin.todo.action, task)) >= 0.8,
      ) ?? {};
    if (task && !kept.entries.some(({ item }) => item.action === task))
      kept.add({ item: { action: task, owner: "", deadline: "", status: origin.mark, source: origin.line }, origin });
  }
  const unlisted = reading.filter((task) => isMarked(task) && !kept.find(task)).map((task) => mended(task));
  if (added.length > 0) kept.entries.sort((a, b) => (a.origin?.line ?? Infinity) - (b.origin?.line ?? Infinity));

  return {
    answer: { todos: kept.entries.map(({ item }) => item) },
    ask: isFaulty || pieces.length > 0 ? [] : probes.map((task) => task.piece),
    notices: [
      ...noticeOf("Added from the notes, since the model passed over them", "模型略过的待办已按原文补上", added),
      ...noticeOf(
        "Left out, since the notes mark them as finished or cancelled",
        "原文标为已完成或已取消，已略去",
        closed,
      ),
      ...noticeOf(
        "Left out, since the notes do not give them as open work",
        "原文没有把它们列为待做的事，已略去",
        dropped,
      ),
      ...noticeOf(
        "Marked as todos, but not listed. The notes may call them off",
        "以下带待办标记的条目未列出，原文可能已取消它们",
        unlisted,
      ),
      ...noticeOf("Given the owner or deadline that the notes label", "已改用原文标明的负责人或期限", corrected),
    ],
  };
};
