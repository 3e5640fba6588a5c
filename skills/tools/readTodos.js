// Lists the todos that notes mark, in English or Chinese, and tells reviewTodos what else they say.

/** @import { Passage } from "./todoPassages" */
/** @import { Columns } from "./todoTables" */
/** @import { Line, Mark, Place, Statement } from "./todoWords" */
const { noticeOf } = require("./notices");
const { statementOf } = require("./todoFields");
const { readText } = require("./todoLines");
const { AND, VERB, areNames, isName, people } = require("./todoNames");
const { OPENER, ROLL_CALL, SPEAKS, findPeople, untagSpeakers } = require("./todoPeople");
const { followProse } = require("./todoProse");
const { NOWHERE, placesOf, titleOf } = require("./todoSections");
const { columnsOf, findTables, lacksTask, readRow } = require("./todoTables");
const { BULLET, LONGEST_STATEMENT, stateIn } = require("./todoWords");

const SPEAKS_IN_LIST = /^([^:：]{2,16})[:：]\s*/;
/** It reports its own work, where a person may as well give out work. */
const DEPARTMENT = /[部组科处室]$|^(?:食堂|后勤|财务|行政|前台)$/;
const LETTER = /[\w\u00c0-\u1fff\u3040-\ud7ff]/;
const WORD = /[A-Za-z]{2}|[\u00c0-\u1fff\u3040-\ud7ff]/;
const LONG_RUN_OF_SIGNS = /[ -/:-@[-`{-~\u00a0·\u2000-\u27bf\u3000-\u303f\uff01-\uff0f\uff1a-\uff20｜]{25,}/g;
const MOST_DATES = 60;
const MOST_LINKS = 20;

/** Long runs of spaces or signs say nothing, and would make patterns backtrack. @param {string} text */
const squeezed = (text) => text.replace(LONG_RUN_OF_SIGNS, (run) => run.slice(0, 6) + run.slice(-6));

/** @param {Line} line @returns {Line} */
function tidied(line) {
  const dates = (line.dates ?? [])
    .map((date) => (/[(（]/.test(date) ? date : date.replace(/[)）].*/, "")))
    .filter((date) => date.length > 1);
  return {
    ...line,
    text: squeezed(line.text),
    cells: line.cells?.map(squeezed),
    struck: line.struck && squeezed(line.struck),
    dates: dates.length > MOST_DATES ? [...new Set(dates)].slice(0, MOST_DATES) : dates,
  };
}

/** An item that is only a name in brackets goes on in the next line. @param {Line[]} lines */
function joinBracketedNames(lines) {
  for (const [at, line] of lines.entries()) {
    const next = lines[at + 1];
    if (
      !line.item ||
      !/^[(（[][^)）\]]{1,20}[)）\]]$/.test(line.text) ||
      next?.kind !== "text" ||
      next.item ||
      next.apart
    )
      continue;
    [line.text, line.dates, next.text] = [`${line.text} ${next.text}`, next.dates, ""];
  }
}

/** A line of values alone gives them to the task above it. @param {Statement} values @param {Statement | undefined} task */
function attach(values, task) {
  if (!task || !(values.labelled.owner || values.labelled.deadline)) return false;
  const { action } = values.todo;
  const state = stateIn(action.trim());
  // A person may follow their department.
  if (!state && values.todo.owner && values.text.includes(`${values.todo.owner} ${action}`) && areNames(action))
    values.todo.owner += ` ${action}`;
  else if (state ? values.item || action.length > 14 : LETTER.test(action)) return false;
  for (const role of /** @type {const} */ (["owner", "deadline"])) {
    if (values.labelled[role]) [task.todo[role], task.labelled[role]] = [values.todo[role], true];
  }
  if ((task.mark === "" || task.mark === "listed") && task.labelled.owner) {
    if (task.labelled.deadline) task.mark = "open";
    else if (task.item || task.verb) task.mark = "listed";
  }
  task.mark = state || stateIn(task.text) || task.mark;
  if (task.text.length < LONGEST_STATEMENT) task.text += ` ${values.text}`;
  return true;
}

/** A cell of any other table may hold lines with titles of their own. @param {string} cell @param {Line} row @param {Place} place */
function readCell(cell, row, place) {
  return cell.split("\n").flatMap((written) => {
    const title = /[:：]\s*$/.test(written) ? titleOf(written.trim(), { ...row, bold: false }, place) : undefined;
    place = title ?? place;
    return title ? [] : readText(written.trim(), { ...row, item: true }, place, "");
  });
}

/** The first cell of such a row may be the title of the others. @param {Line} row @param {Place} place */
function readCells(row, place) {
  const label = titleOf(`${row.cells?.[0]}:`, row, place) ?? NOWHERE;
  return (row.cells ?? []).flatMap((cell, column) => readCell(cell, row, column > 0 ? label : NOWHERE));
}

/** Who speaks in a line, and what they say. Among todos, a name without a time is an owner. @param {Line} line @param {Place} place */
function turnIn({ item, text }, place) {
  const [opening = "", timeBefore, speaker = "", timeAfter] = (!item && SPEAKS.exec(text)) || [];
  const isTurn = people.has(speaker) && (place.mark !== "listed" || (timeBefore ?? timeAfter) !== undefined);
  return isTurn ? { speaker, said: text.slice(opening.length) } : undefined;
}

/** A line of a round is said by the person that it opens with, unless it has marks. @param {string} text @param {Line} line @param {Place} place @param {string} speaker */
function readSaid(text, line, place, speaker) {
  const whole = readText(text, line, place, line.item ? place.owner : speaker);
  if (place.mark || line.task || whole.some(({ mark }) => mark)) return whole;
  const [opening = "", name = ""] = OPENER.exec(text) ?? (line.item ? SPEAKS_IN_LIST.exec(text) : null) ?? [];
  const own = isName(name) ? readText(text.slice(opening.length), line, place, name) : [];
  return own.length > 0 ? own : whole;
}

/** A todo may open as a roll call does, such as "Present the plan: Sam". @param {Line} line @param {Place} place */
const isRollCall = ({ text, task, item }, place) => !task && !(item && place.mark === "listed") && ROLL_CALL.test(text);

/** Turns lines into statements, in their order. */
class Reader {
  /** @param {Line[]} lines */
  constructor(lines) {
    this.lines = lines;
    /** @type {Statement[]} */
    this.statements = [];
    /** The one that a line of values would belong to. @type {Statement | undefined} */
    this.task = undefined;
    /** @type {Columns | undefined} */
    this.columns = undefined;
    this.width = 0;
    /** @type {string[]} */
    this.rowsWithNoTask = [];
    this.speaker = "";
  }

  /** @param {Statement[]} found */
  add(found) {
    for (const statement of found) {
      if (statement.text === "" || attach(statement, this.task)) continue;
      if (statement.mark || this.task?.line !== statement.line || !this.task.mark) this.task = statement;
      this.statements.push(statement);
    }
  }

  /** What is struck out later in a line is only an old value. @param {Line} line */
  isStruckOut({ struck, struckAt = 0, kind, cells, text }) {
    if (struck === undefined) return false;
    if (kind === "row" && this.columns && cells?.length === this.width) return !cells[this.columns.action ?? 0];
    return !WORD.test(text.slice(0, struckAt).replace(BULLET, ""));
  }

  /** @param {Line} head @param {number} at @param {Place} place */
  readHead({ cells = [] }, at, place) {
    const below = this.lines.slice(at + 1, at + 20);
    const end = below.findIndex(({ kind }) => kind !== "row");
    this.width = cells.length;
    this.columns = columnsOf(cells, end < 0 ? below : below.slice(0, end), place);
  }

  /** @param {Line} row @param {Place} place */
  readTableRow(row, place) {
    if (this.columns && lacksTask(row, this.columns)) this.rowsWithNoTask.push(row.text);
    this.add(this.columns ? readRow(row, this.columns, this.task) : readCells(row, place));
  }

  /** A name under a task is one of its owners. @param {Line} line @param {string} name */
  addOwner(line, name) {
    const { task } = this;
    if (!name || !task?.mark || task.line !== this.lines[line.parent]?.number) return false;
    task.todo.owner = [task.todo.owner, name].filter(Boolean).join("、");
    return true;
  }

  /** @param {Line} line @param {Place} place @param {Place} title @param {boolean} isTurn */
  readTitle(line, place, title, isTurn) {
    if (this.addOwner(line, title.owner)) return;
    this.task = undefined;
    // An item such as "Prepare the papers:" is a todo as well as the title of its parts.
    if (line.item && place.mark === "listed" && !title.mark && VERB.test(line.text.replace(BULLET, "")))
      this.statements.push(...readText(line.text, line, place, ""));
    else if (!isTurn)
      this.statements.push({ ...statementOf(line.text, line), mark: line.text.length < 30 ? "aside" : "" });
  }

  /** @param {number} at @param {Place} place @param {Place | undefined} title */
  readLine(at, place, title) {
    const line = /** @type {Line} */ (this.lines[at]);
    const isStruck = this.isStruckOut(line);
    if (isStruck)
      this.statements.push({ ...statementOf(line.struck ?? "", line, { isMarked: true }), mark: "cancelled" });
    const turn = turnIn(line, place);
    if (turn || line.kind === "heading") this.speaker = turn?.speaker ?? "";
    if (line.kind === "head") this.readHead(line, at, place);
    else if (line.kind === "row") {
      if (!isStruck) this.readTableRow(line, place);
    } else if (title) this.readTitle(line, place, title, turn !== undefined);
    else if (isRollCall(line, place)) {
      if (!turn) this.statements.push({ ...statementOf(line.text, line), mark: "aside" });
    } else if (line.kind !== "code") {
      const found = readSaid(turn?.said ?? line.text, line, place, this.speaker);
      for (const statement of found)
        statement.holder = turn ? (DEPARTMENT.exec(turn.speaker)?.input ?? "") : place.owner;
      // Beside a task that is struck out, other words are a remark unless they are a task too.
      if (isStruck && !found.some(({ verb }) => verb)) for (const remark of found) remark.mark = "past";
      this.add(found);
    }
  }
}

/** @param {Line[]} lines */
function readLines(lines) {
  const reader = new Reader(lines);
  for (const [at, { place, title }] of placesOf(lines).entries()) reader.readLine(at, place, title);
  return reader;
}

/** The lines that speak of one task, for each of them. @param {Passage[]} reading */
function linksOf(reading) {
  /** @type {Record<number, number[]>} */
  const links = {};
  for (const { line, of } of reading) {
    if (of === undefined) continue;
    const task = reading[of]?.line ?? 0;
    for (const end of [task, line]) links[end] = [...new Set([...(links[end] ?? []), task, line])].slice(-MOST_LINKS);
  }
  return links;
}

/** @param {Statement[]} statements @param {Mark[]} marks */
const having = (statements, ...marks) =>
  statements.filter(({ mark, todo }) => marks.includes(mark) && (todo.action.length > 1 || WORD.test(todo.action)));

/** @param {Statement[]} statements */
function hintsOf(statements) {
  const open = new Set(having(statements, "open", "listed").map(({ line }) => line));
  const closed = new Set(having(statements, "done", "cancelled").map(({ line }) => line));
  const speakers = new Set(statements.filter(({ item, speaker }) => speaker && !item).map(({ speaker }) => speaker));
  return { open: [...open], closed: [...closed].filter((line) => !open.has(line)), speakers: [...speakers] };
}

/** @param {{lines: Line[]}} input */
module.exports = (input) => {
  const lines = input.lines.map(tidied);
  untagSpeakers(lines);
  joinBracketedNames(lines);
  findTables(lines);
  for (const name of findPeople(lines)) people.add(name);
  const { statements, rowsWithNoTask } = readLines(lines);
  const open = having(statements, "open", "listed");
  for (const { todo } of open) for (const name of todo.owner.split(AND)) if (name.length > 1) people.add(name);
  const reading = followProse(statements);
  return {
    links: linksOf(reading),
    answer: { todos: open.map(({ todo, line }) => ({ ...todo, source: line })) },
    hints: hintsOf(statements),
    reading,
    notices: noticeOf("Not listed, since the row's task is empty", "以下各行的任务一栏为空，未列出", rowsWithNoTask),
  };
};
