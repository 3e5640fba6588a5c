// Reads a table of todos by its columns.

/** @import { Line, Mark, Place, Statement } from "./todoWords" */
const { statementOf } = require("./todoFields");
const { isName, unmentioned } = require("./todoNames");
const { BULLET, DUE_WORD, NOBODY, OWNER_WORD, anyCase, stateIn } = require("./todoWords");

/** @type {["status" | "owner" | "deadline" | "urgency" | "remark" | "action", RegExp][]} */
const COLUMNS = [
  ["status", /状态|进[度展]|是否完成|完成情况|^完成$|结果|目前|status|state|progress|^done\??$/i],
  [
    "owner",
    anyCase(`${OWNER_WORD}|负责|^人员?$|姓名|成员|(?<!task |action |item )\\b(?:lead|person|name|assigned)\\b`),
  ],
  [
    "deadline",
    anyCase(
      `^(?!.*(?:开始|提出|创建|上线|start|creat|raised))(?:.*(?:${DUE_WORD}|时间|日期|节点|何时|\\bdate\\b)|by$)`,
    ),
  ],
  ["urgency", /优先级|紧急|priority|^prio$/i],
  ["remark", /备注|说明|notes?$|comments?|remarks?/i],
  [
    "action",
    /任务|事项|待办|^工作|行动|措施|对策|要做|做什么|干啥|下一步|计划|遗留|action|task|to[- ]?do|^(?:what|job)$|next|deliverable|follow/i,
  ],
];
/** @typedef {Partial<Record<(typeof COLUMNS)[number][0], number>>} Columns */

/** A column that only tells something about the task. */
const NO_ROLE = /编号|序号|类[型别]|来源|\b(?:id|type|source)\b|#/i;
const NAMES_TASKS = /^(?:任务|待办)|^(?:task|to[- ]?do|action)/i;
const VAGUE_OWNER = /^name$/i;
/** Many a status that opens with 已, such as 已阻塞 or 已安排, leaves the work open. */
const DONE_STATUS = anyCase(
  /^(?:完成|是|yes|y|x|\[x\]|granted|approved|signed|paid|sent|booked|已(?:确认|通过|批准|发[布送出货放]|交付|验收|落实|整改|归档|合并|到[货账位]|签.?|采购|购买|预订|安装|更[新换]|支付|付款|回复))$/,
);
const DITTO = /^(?:同上|〃|same|ditto|")$/i;

/** What a column holds, by its title or else by its cells. @param {string} title @param {string[]} cells */
function roleOf(title, cells) {
  if (NO_ROLE.test(title)) return undefined;
  const named = COLUMNS.find(([, words]) => words.test(title))?.[0];
  if (named) return named;
  if (cells.some((cell) => stateIn(cell.split(",")[0] ?? ""))) return "status";
  return 2 * cells.filter(isName).length > cells.length && cells.every((cell) => isName(cell) || NOBODY.test(cell))
    ? "owner"
    : undefined;
}

/** Whether a later column fits a role better, as 措施 does beside 事项, or 责任人 beside 责任部门. @param {keyof Columns} role @param {string} title @param {string} earlier */
const fitsBetter = (role, title, earlier) =>
  role === "action" ? !NAMES_TASKS.test(earlier) : /人$/.test(title) || VAGUE_OWNER.test(earlier);

/** Tells which column holds what, or nothing if the table is not one of todos. @param {string[]} head @param {Line[]} rows @param {Place} place */
function columnsOf(head, rows, place) {
  /** @type {Columns} */
  const columns = {};
  /** @param {number} at */
  const cells = (at) => rows.map((row) => row.cells?.[at] ?? "");
  for (const [at, title] of head.entries()) {
    const role = roleOf(title, cells(at));
    if (!role) continue;
    const earlier = head[columns[role] ?? -1];
    if (earlier === undefined || fitsBetter(role, title, earlier)) columns[role] = at;
  }
  const free = [...head.keys()].filter((at) => !Object.values(columns).includes(at));
  const has = (/** @type {(keyof Columns)[]} */ ...roles) => roles.filter((role) => columns[role] !== undefined).length;
  const isSchedule = has("deadline") > 0 && cells(columns.deadline ?? 0).every((cell) => /^\d\d?[:：]\d\d/.test(cell));
  const isTodos = has("action")
    ? has("owner", "deadline", "status") > 0
    : has("owner", "deadline") === 2 && !/议题|议程|topic|agenda/i.test(head.join());
  if (isSchedule || (place.mark !== "listed" && !isTodos)) return undefined;
  columns.action ??= free.sort((a, b) => cells(b).join("").length - cells(a).join("").length)[0];
  return columns.action === undefined ? undefined : columns;
}

/** A cell's last value, as in "Ann → Sam", without its asides. @param {string} cell @param {string} above */
function valueIn(cell, above) {
  const value = unmentioned(cell.split(/→|->|=>|改[为到成由]/).pop() ?? "")
    .replace(/\s*[(（][^(（)）]*[)）]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  if (DITTO.test(value)) return above;
  return NOBODY.test(value) ? "" : value;
}

/** Whether a row has an owner, a deadline or a remark, and no task. @param {Line} row @param {Columns} columns */
function lacksTask({ cells = [] }, columns) {
  /** @param {keyof Columns} role */
  const isFilled = (role) => !NOBODY.test(cells[columns[role] ?? -1] ?? "");
  return !cells[columns.action ?? -1] && (isFilled("owner") || isFilled("deadline") || isFilled("remark"));
}

/** @param {Line} row @param {Columns} columns @param {Statement | undefined} above @returns {Statement[]} */
function readRow(row, columns, above) {
  /** @param {keyof Columns} role */
  const cell = (role) => row.cells?.[columns[role] ?? -1] ?? "";
  const status = (cell("status").split(/[,，]| - /)[0] ?? "").replace(DONE_STATUS, "done");
  // Beside a status, a remark such as "quote: done" is of a part of the work.
  const remark = status && /[:：]/.test(cell("remark")) ? "" : cell("remark");
  /** @type {Mark} */
  const mark = stateIn(status) || stateIn(remark) || stateIn(cell("deadline")) || stateIn(cell("action")) || "open";
  const actions = cell("action")
    .split(/\n(?=\d|[①-⑳•-])/)
    .map((action) => action.replace(BULLET, "").replace(/\s+/g, " "));
  const found = actions
    .filter((action) => !NOBODY.test(action))
    .map((action) => {
      const statement = {
        ...statementOf(action, row, { isMarked: true }),
        text: row.text,
        dates: row.dates ?? [],
        item: true,
        mark,
      };
      for (const role of /** @type {const} */ (["owner", "deadline", "urgency"])) {
        if (columns[role] === undefined) continue;
        statement.todo[role] = valueIn(cell(role), above?.todo[role] ?? "");
        if (role !== "urgency") statement.labelled[role] = true;
      }
      if (statement.labelled.owner) statement.todo.action = action;
      return statement;
    });
  const remarks = [cell("status"), cell("remark")].filter((text) => text.length > 4 && mark === "open");
  return [...found, ...remarks.map((text) => ({ ...statementOf(text, row), mark: /** @type {Mark} */ ("") }))];
}

/** Makes rows of a table that was pasted with tabs or bars. @param {Line[]} lines */
function findTables(lines) {
  let width = 0;
  for (const line of lines.filter(({ kind, text }) => kind === "text" && !/^[+|\s:=-]+$/.test(text))) {
    const cells = line.text
      .replace(/^\||\|$/g, "")
      .split(/[\t|｜]/)
      .map((cell) => cell.trim());
    const isHead =
      cells.length > 2 &&
      cells.every((cell) => cell.length < 12 && !/[:：\d]/.test(cell)) &&
      cells.filter((cell) => COLUMNS.some(([, words]) => words.test(cell))).length > 1;
    width = isHead ? cells.length : cells.length > Math.max(width - 3, 1) ? width : 0;
    if (width > 0) Object.assign(line, { kind: isHead ? "head" : "row", cells, item: false });
  }
}

module.exports = { columnsOf, findTables, lacksTask, readRow };
