import { expect, test } from "vitest";
import { parseCommand } from "./command";
import { naming, searchSkills } from "./search";

const skill = (id, en, zh, about = "") => ({ id, name: { en, zh }, description: { en: about, zh: about } });
const skills = [
  skill("polish", "Polish", "润色", "Mend grammar and wording"),
  skill("meeting-summary", "Summarise a meeting", "会议纪要", "Decisions and todos"),
  skill("todo-extractor", "Extract todos", "提取待办"),
];

test.each([
  ["", [], ["polish", "meeting-summary", "todo-extractor"]],
  ["", ["todo-extractor", "gone"], ["todo-extractor", "polish", "meeting-summary"]],
  ["Copilot: Run Skill", [], ["polish", "meeting-summary", "todo-extractor"]],
  ["> copilot：run skill", [], ["polish", "meeting-summary", "todo-extractor"]],
  ["todo", ["meeting-summary"], ["todo-extractor", "meeting-summary"]],
  ["/tdext", [], ["todo-extractor"]],
  ["、待办", [], ["todo-extractor"]],
  ["grammar", [], ["polish"]],
  ["zzz", [], []],
])("searching %j with recent %j", (query, recent, found) => {
  expect(searchSkills(skills, query, recent).map(({ id }) => id)).toEqual(found);
});

test.each([
  ["/todo", { name: "todo", args: "" }],
  ["\u200b、待办\u3000--due 明天 ", { name: "待办", args: "--due 明天" }],
  ["／todo\u00a0a/b", { name: "todo", args: "a/b" }],
  ["/usr/bin is a folder", undefined],
  ["see /todo", undefined],
  ["/ todo", undefined],
])("the line %j", (line, command) => {
  expect(parseCommand(line)).toEqual(command);
});

test("only the whole or the start of a command, name or trigger names a skill", () => {
  const polish = { ...skills[0], triggers: ["fix the grammar"] };
  const named = (words) => naming(polish, words) > 0;
  expect(["polish", "ＰＯＬ", "润", "Fix the"].filter(named)).toHaveLength(4);
  expect(["psh", "grammar", "polish it well", "润色得正式些"].filter(named)).toEqual([]);
  expect(searchSkills([skill("a", "Notes too", "甲"), skill("b", "Notes", "乙")], "notes", ["a"])[0].id).toBe("b");
});
