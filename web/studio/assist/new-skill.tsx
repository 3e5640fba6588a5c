import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { problem } from "../../engine/problems";
import type { skill } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { useTask } from "../../models/task";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { Labelled, Mismatch } from "../cases/detail";
import { toBytes } from "../files/bytes";
import { Field, Footer, hotkey, isHotkey, Progress, Trouble } from "../parts";
import { NameForm } from "../parts/name-form";
import type { Studio, Wish } from "../state/studio";
import { type Draft, draftSkill, skillText } from "./draft";

export async function newSkill(studio: Studio): Promise<void> {
  const location = await studio.dialog<skill.Location>({
    kind: "medium",
    title: t("New skill", "新建技能"),
    content: (close) => <NewSkill studio={studio} close={close} />,
  });
  if (!location) return;
  const sample = studio.wish.input.trim();
  studio.wish = { description: "", input: "", output: "" };
  await studio.attempt(async () => {
    const { trial } = await studio.open({ location });
    if (sample) trial.set({ sample });
  });
}

function NewSkill({ studio, close }: { studio: Studio; close(location?: skill.Location): void }): VNode {
  const { userSkills } = studio;
  const [draft, setDraft] = useState<Draft | "blank">();
  if (!draft) return <WishForm studio={studio} onDraft={setDraft} />;
  const create = async (id: string): Promise<void> => {
    const { description } = studio.wish;
    const starter = t("Summarise the text below in one sentence.", "用一句话概括下面的文字。");
    const text = draft === "blank" ? skillText(id, description || starter, description || starter) : draft.text;
    const files = new Map([[`${id}.md`, toBytes(text)]]);
    if (draft !== "blank" && draft.tests) files.set(`${id}.tests.yaml`, toBytes(draft.tests));
    close(await userSkills.add(id, files));
  };
  return (
    <NameForm
      label={t("Command, which you type after / in a note", "命令（在笔记中输入 / 加命令即可运行）")}
      initial={userSkills.freeCommand(draft === "blank" ? "" : draft.command)}
      action={t("Create", "创建")}
      refusal={(id: string) => userSkills.refusal(id)}
      make={create}
      back={t("Back", "返回")}
      onBack={() => setDraft(undefined)}
    >
      {draft !== "blank" && <Evidence draft={draft} wanted={studio.wish.output} />}
    </NameForm>
  );
}

function WishForm({ studio, onDraft }: { studio: Studio; onDraft(draft: Draft | "blank"): void }): VNode {
  const [wish, setWish] = useState(studio.wish);
  const [step, setStep] = useState("");
  const task = useTask();
  const [description, input, output] = [wish.description, wish.input, wish.output].map(
    (text: string) => text.trim() !== "",
  );
  const ready = output ? input : description;
  const start = (): void =>
    task.start(async (signal: AbortSignal) => onDraft(await draftSkill(studio.app, wish, signal, setStep)));
  const area = (key: keyof Wish, label: string, placeholder: string, rows: number): VNode => (
    <Field label={label}>
      <textarea
        class="b3-text-field"
        rows={rows}
        placeholder={placeholder}
        readOnly={task.busy}
        value={wish[key]}
        onInput={({ currentTarget }) => {
          studio.wish = { ...wish, [key]: currentTarget.value };
          setWish(studio.wish);
        }}
        onKeyDown={(event) => isHotkey(event, "Enter") && ready && start()}
      />
    </Field>
  );
  return (
    <>
      <div class="copilot-modal__body copilot-studio__stack">
        {area(
          "description",
          t("What should it do?", "它要做什么？"),
          t("List the decisions in my meeting notes, one on each line", "列出会议记录中的决定，每条一行"),
          3,
        )}
        <p class="copilot-muted">
          {t(
            "You can show an example as well, or instead. It becomes the skill's first test.",
            "也可以再给一个例子，或只给例子。它会成为技能的第一个测试。",
          )}
        </p>
        <div class="copilot-studio__pair">
          {area(
            "input",
            t("Example input", "示例输入"),
            t("We talked for an hour and chose plan B.", "讨论了一个小时，最后选了方案 B。"),
            4,
          )}
          {area("output", t("Wanted output", "期望的输出"), t("- Go with plan B", "- 采用方案 B"), 4)}
        </div>
        {task.busy && <Progress>{step}</Progress>}
        <Trouble app={studio.app} list={task.problems} retry={start} />
      </div>
      <Footer>
        <Button onClick={() => onDraft("blank")}>{t("Write it myself", "自己编写")}</Button>
        {task.busy ? (
          <Button look="outline" onClick={task.stop}>
            {t("Stop", "停止")}
          </Button>
        ) : (
          <Button look="primary" hotkey={hotkey("↵")} disabled={!ready} onClick={start}>
            {t("Draft it", "让模型起草")}
          </Button>
        )}
      </Footer>
    </>
  );
}

function Evidence({ draft: { text, input, answer, matches }, wanted }: { draft: Draft; wanted: string }): VNode {
  const missed = t(
    "The draft runs, but does not give your example's output yet. You can create it and work on it: the example is its test.",
    "草稿可以运行，但还不能给出示例中的输出。可以先创建再修改，示例已作为它的测试。",
  );
  const verdict = matches
    ? t(
        "The draft has no problems, and its answer contains your wanted output.",
        "草稿检查无误，结果中包含你期望的输出。",
      )
    : t("The draft has no problems, and gave this answer.", "草稿检查无误，试运行结果如下。");
  return (
    <>
      {matches === false ? (
        <Diagnostics list={[problem(missed, "warning")]} />
      ) : (
        <p class="copilot-studio__success">{verdict}</p>
      )}
      <div class="copilot-studio__pair">
        <Labelled label={t("Tried on", "试运行的输入")} text={input} />
        {matches === false ? (
          <Mismatch expected={wanted} actual={answer} />
        ) : (
          <Labelled label={t("Answer", "结果")} text={answer} />
        )}
      </div>
      <Labelled label={t("The skill's file", "技能文件")} text={text} />
    </>
  );
}
