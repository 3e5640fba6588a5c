// Lists the todos that notes mark, in English or Chinese, and tells reviewTodos what else they say.

/** @import { Columns } from "./todoTables" */
/** @import { Line, Mark, Place, Statement } from "./todoWords" */
const { statementOf } = require("./todoFields");
const { readText } = require("./todoLines");
const { AND, OPENER, ROLL_CALL, SPEAKS, findPeople, isName, people } = require("./todoNames");
const { followProse } = require("./todoProse");
const { placesOf, titleOf } = require("./todoSections");
const { columnsOf, findTables, readRow } = require("./todoTables");
const { BULLET, stateIn } = require("./todoWords");

const SPEAKS_IN_LIST = /^([^:：]{2,16})[:：]\s*/;

/** A line of values alone gives them to the task above it. @param {Statement} values @param {Statement | undefined} task */
function attach(values, task) {
  const state = stateIn(values.todo.action.trim());
  const hasWords = state ? values.item || values.todo.action.length > 14 : /[\w\u4e00-\u9fff]/.test(values.todo.action);
  if (!task || hasWords || !(values.labelled.owner || values.labelled.deadline)) return false;
  for (const role of /** @type {const} */ (["owner", "deadline"])) {
    if (values.labelled[role]) [task.todo[role], task.labelled[role]] = [values.todo[role], true];
  }
  if ((task.mark === "" || task.mark === "listed") && task.labelled.owner)
    task.mark = task.labelled.deadline ? "open" : task.item || task.verb ? "listed" : task.mark;
  [task.mark, task.text] = [state || stateIn(task.text) || task.mark, `${task.text} ${values.text}`];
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

/** @param {Line[]} lines */
function readLines(lines) {
  /** @type {Statement[]} */
  const statements = [];
  /** @type {Columns | undefined} */
  let columns;
  /** @type {Statement | undefined} */
  let task;
  let speaker = "";
  let width = 0;
  /** @param {Statement[]} found */
  const add = (found) => {
    for (const statement of found.filter(({ text }) => text !== "")) {
      if (attach(statement, task)) continue;
      if (statement.mark || task?.line !== statement.line || !task.mark) task = statement;
      statements.push(statement);
    }
  };
  for (const [at, { place, title }] of placesOf(lines).entries()) {
    const line = /** @type {Line} */ (lines[at]);
    // What is struck out later in a line is only an old value.
    const isStruck =
      line.struck !== undefined &&
      (line.kind === "row" && columns && line.cells?.length === width
        ? !line.cells[columns.action ?? 0]
        : !/[A-Za-z]{2}|[\u4e00-\u9fff]/.test(line.text.slice(0, line.struckAt ?? 0).replace(BULLET, "")));
    if (isStruck) statements.push({ ...statementOf(line.struck ?? "", line, { isMarked: true }), mark: "cancelled" });
    const speaks = line.item ? null : SPEAKS.exec(line.text);
    const isTurn =
      speaks !== null &&
      people.has(speaks[2] ?? "") &&
      (place.mark !== "listed" || (speaks[1] ?? speaks[3]) !== undefined);
    if (isTurn || line.kind === "heading") speaker = (isTurn && speaks[2]) || "";
    if (line.kind === "head") {
      const rows = lines.slice(at + 1, at + 20);
      width = line.cells?.length ?? 0;
      columns = columnsOf(
        line.cells ?? [],
        rows.slice(
          0,
          [...rows, line].findIndex((row) => row.kind !== "row"),
        ),
        place,
      );
    } else if (line.kind === "row" && !isStruck) {
      const label = titleOf(`${line.cells?.[0]}:`, line, place);
      const found = columns
        ? readRow(line, columns, task)
        : (line.cells ?? []).flatMap((cell, column) =>
            readCell(cell, line, (column > 0 && label) || { mark: "", owner: "" }),
          );
      add(found);
    } else if (title?.owner && task && task.line === lines[line.parent]?.number && task.mark) {
      task.todo.owner = [task.todo.owner, title.owner].filter(Boolean).join("、");
    } else if (title || ROLL_CALL.test(line.text)) {
      if (title) task = undefined;
      if (!isTurn)
        statements.push({ ...statementOf(line.text, line), mark: line.text.length < 30 || !title ? "aside" : "" });
    } else if (line.kind === "text" || line.kind === "heading") {
      const text = isTurn ? line.text.slice(speaks[0].length) : line.text;
      const [opening = "", name = ""] =
        (place.mark === "" && !line.task && (OPENER.exec(text) ?? (line.item ? SPEAKS_IN_LIST.exec(text) : null))) ||
        [];
      const own = isName(name) ? readText(text.slice(opening.length), line, place, name) : [];
      const whole = readText(text, line, place, line.item ? place.owner : speaker);
      const found = own.length > 0 && !whole.some(({ mark }) => mark) ? own : whole;
      // Beside a task that is struck out, other words are a remark unless they are a task too.
      add(
        isStruck && !found.some(({ verb }) => verb)
          ? found.map((remark) => ({ ...remark, mark: /** @type {Mark} */ ("past") }))
          : found,
      );
    }
  }
  return statements;
}

/** @param {{lines: Line[]}} input */
module.exports = ({ lines }) => {
  for (const line of lines)
    line.dates = line.dates
      ?.map((date) => (/[(（]/.test(date) ? date : date.replace(/[)）].*/, "")))
      .filter((date) => date.length > 1);
  findTables(lines);
  for (const name of findPeople(lines)) people.add(name);
  const statements = readLines(lines);
  /** @param {Mark[]} marks */
  const having = (...marks) =>
    statements.filter((statement) => marks.includes(statement.mark) && statement.todo.action.length > 1);
  /** @param {Statement[]} some */
  const numbers = (some) => [...new Set(some.map((statement) => statement.line))];
  const open = having("open", "listed");
  const openLines = new Set(numbers(open));
  for (const { todo } of open) for (const name of todo.owner.split(AND)) if (name.length > 1) people.add(name);
  const reading = followProse(statements);
  /** @type {Record<number, number[]>} */
  const links = {};
  for (const { line, of } of reading.filter((passage) => passage.of !== undefined)) {
    const task = reading[of ?? 0]?.line ?? 0;
    for (const end of [task, line]) links[end] = [...new Set([...(links[end] ?? []), task, line])].slice(-20);
  }
  return {
    links,
    answer: { todos: open.map(({ todo, line }) => ({ ...todo, source: line })) },
    hints: {
      open: [...openLines],
      closed: numbers(having("done", "cancelled")).filter((line) => !openLines.has(line)),
      speakers: [
        ...new Set(statements.filter((statement) => !statement.item).map((statement) => statement.speaker)),
      ].filter(Boolean),
    },
    reading,
  };
};
