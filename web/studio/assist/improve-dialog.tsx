import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { problem } from "../../engine/problems";
import { t } from "../../i18n";
import { useTask } from "../../models/task";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { passing } from "../cases/verdict";
import { isDirty } from "../files/documents";
import { Footer, Progress, Scroller, Trouble } from "../parts";
import { LineDiff } from "../parts/line-diff";
import type { OpenSkill } from "../state/open-skill";
import type { Studio } from "../state/studio";
import type { Column } from "../state/test-results";
import { improve, type Revision } from "./improve";

export async function improveSkill(studio: Studio, openSkill: OpenSkill, baseline: Column): Promise<void> {
  const revision = await studio.dialog<Revision>({
    kind: "medium",
    title: t(`Improve /${openSkill.skill.id}`, `改进 /${openSkill.skill.id}`),
    content: (close) => <Improve openSkill={openSkill} baseline={baseline} close={close} />,
  });
  if (!revision) return;
  await studio.attempt(async () => {
    const { main, results, recovery } = openSkill;
    if (isDirty(main) || main.text !== baseline.text) await recovery.keepVersion(main.path, main.text);
    openSkill.edit(main, revision.column.text);
    results.add(revision.column);
    await studio.save(openSkill, [main]);
  });
}

function Improve({
  openSkill,
  baseline,
  close,
}: {
  openSkill: OpenSkill;
  baseline: Column;
  close(revision?: Revision): void;
}): VNode {
  const [step, setStep] = useState("");
  const [rejections, setRejections] = useState<string[]>([]);
  const [revision, setRevision] = useState<Revision | "none">();
  const task = useTask();
  const start = (): void => {
    setRejections([]);
    setRevision(undefined);
    const report = { step: setStep, rejected: (why: string) => setRejections((earlier) => [...earlier, why]) };
    task.start(async (signal: AbortSignal) =>
      setRevision((await improve(openSkill, baseline, signal, report)) ?? "none"),
    );
  };
  useEffect(start, []);
  const offered = revision === "none" ? undefined : revision;
  const none = t(
    "No revision was better, so the skill is unchanged. A stronger model may do better.",
    "没有得到更好的修改稿，技能保持不变。换用更强的模型可能更有效。",
  );
  return (
    <>
      <Scroller kind="copilot-modal__body copilot-studio__stack" label={t("Revision", "修改稿")}>
        {!offered && (
          <p>
            {t(
              "A revision is offered only if more cases pass with it, and none stops passing.",
              "只有通过的用例增多、且原本通过的都仍然通过，才会提供修改稿。",
            )}
          </p>
        )}
        {offered && <Offer baseline={baseline} revision={offered} />}
        {rejections.map((why: string) => (
          <small key={why}>{why}</small>
        ))}
        {task.busy && <Progress>{step}</Progress>}
        <Diagnostics list={revision === "none" ? [problem(none, "warning")] : []} />
        <Trouble app={openSkill.app} list={task.problems} retry={start} />
      </Scroller>
      <Footer>
        <Button onClick={() => close()}>{offered ? t("Discard", "放弃") : t("Cancel", "取消")}</Button>
        {!task.busy && (
          <Button look={offered ? "primary" : "outline"} onClick={() => (offered ? close(offered) : start())}>
            {offered ? t("Apply and save", "采用并保存") : t("Try again", "再试一次")}
          </Button>
        )}
      </Footer>
    </>
  );
}

function Offer({ baseline, revision: { column, reason, gained } }: { baseline: Column; revision: Revision }): VNode {
  const [before, after, count] = [
    passing(baseline.outcomes).length,
    passing(column.outcomes).length,
    column.outcomes.length,
  ];
  return (
    <>
      <p class="copilot-studio__success">
        {t(
          `${after} of ${count} cases pass, up from ${before}. Now passing: ${gained.join(", ")}`,
          `${count} 个用例中通过 ${after} 个，原为 ${before} 个。新通过：${gained.join("、")}`,
        )}
      </p>
      <p>{reason}</p>
      <LineDiff before={baseline.text} after={column.text} />
    </>
  );
}
