import { t } from "../../web/i18n";

const REASONS = {
  deleted: [
    "The block where this run started was deleted, so nothing was inserted.",
    "运行起始处的块已被删除，因此没有插入任何内容。",
  ],
  edited: [
    "The text was edited after this run started, so it was not overwritten.",
    "原文在运行开始后被修改过，因此没有覆盖。",
  ],
  readOnly: ["The note is read-only, so it was not changed.", "笔记处于只读状态，因此没有改动。"],
  empty: ["The answer is empty, so the note was not changed.", "结果为空，因此没有改动笔记。"],
  unsafe: [
    "The answer holds markup that could run or load something, so the note was not changed.",
    "结果中含有可能执行代码或加载外部内容的标记，因此没有改动笔记。",
  ],
  unsaved: [
    "SiYuan has not confirmed that the note was saved. Check it before you insert again.",
    "思源尚未确认笔记已保存。再次插入前请先检查笔记。",
  ],
} as const;

export function refusal(reason: keyof typeof REASONS): Error {
  const [en, zh] = REASONS[reason];
  return new Error(t(`${en} You can copy the answer from here.`, `${zh}可以从这里复制结果。`));
}
