import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatTime } from "../../format";
import { t } from "../../i18n";
import { useTask } from "../../models/task";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import type { Deleted, Import, Kept } from "../files/recovery";
import { useLoaded } from "../parts";
import type { Studio } from "../state/studio";

type Entry = Kept<Deleted> | Kept<Import>;

export async function showDeleted(studio: Studio): Promise<void> {
  await studio.attempt(() => studio.userSkills.recovery.rescueOrphans(studio.app.host.library));
  const chosen = await studio.dialog<Entry>({
    kind: "medium",
    title: t("Recently deleted", "最近删除"),
    content: (close) => <DeletedList studio={studio} onChoose={close} />,
  });
  if (chosen) await studio.attempt(() => ("id" in chosen ? restore(studio, chosen) : studio.takeBack(chosen)));
}

async function restore(studio: Studio, deleted: Kept<Deleted>): Promise<void> {
  const move = await studio.userSkills.restore(deleted);
  const swapped = t(" The one that it replaces is in Recently deleted.", "被它替换的技能已移入“最近删除”。");
  studio.report(t(`/${deleted.id} is back.`, `已恢复 /${deleted.id}。`) + (move.went.length > 0 ? swapped : ""), move);
}

function DeletedList({ studio, onChoose }: { studio: Studio; onChoose(entry: Entry): void }): VNode {
  const { recovery } = studio.userSkills;
  const [discards, setDiscards] = useState(0);
  const [doomed, setDoomed] = useState<string>();
  const task = useTask();
  const deleted = useLoaded(() => recovery.deleted(), [discards]);
  const imports = useLoaded(() => recovery.imports(), [discards]);
  const entries: Entry[] = [...(imports.value ?? []), ...(deleted.value ?? [])].sort(latestFirst);
  const discard = (entry: Entry): void =>
    task.start(async () => {
      await recovery.discard(entry);
      setDiscards(discards + 1);
    });
  const actions = (entry: Entry): VNode =>
    entry.file === doomed ? (
      <>
        <Button onClick={() => setDoomed(undefined)}>{t("Cancel", "取消")}</Button>
        <Button look="primary" onClick={() => discard(entry)}>
          {"id" in entry ? t("Delete for good", "彻底删除") : t("Remove from this list", "从列表中移除")}
        </Button>
      </>
    ) : (
      <>
        <Button onClick={() => setDoomed(entry.file)}>{t("Discard", "清除")}</Button>
        <Button look="outline" onClick={() => onChoose(entry)}>
          {"id" in entry ? t("Restore", "恢复") : t("Undo import", "撤销导入")}
        </Button>
      </>
    );
  return (
    <div class="copilot-modal__body copilot-studio__stack">
      <p class="copilot-muted">
        {t(
          "Each skill that you deleted or replaced here stays until you discard it.",
          "在这里删除或替换的技能都会保留，直到你将其清除。",
        )}
      </p>
      <Diagnostics list={[deleted, imports, task].flatMap(({ problems }) => problems ?? [])} />
      {deleted.value && imports.value && entries.length === 0 && (
        <p class="copilot-studio__empty">{t("Nothing was deleted.", "没有删除过技能。")}</p>
      )}
      {entries.map((entry: Entry) => (
        <div key={entry.file} class={"id" in entry ? "copilot-library__deleted" : "copilot-library__import"}>
          {"id" in entry ? <code>/{entry.id}</code> : <b>{describe(entry)}</b>}
          <small>{formatTime(entry.at).slice(0, 16)}</small>
          <span class="copilot-actions">{actions(entry)}</span>
        </div>
      ))}
    </div>
  );
}

/** The skills that one import replaced have one time, and go by command. */
function latestFirst(a: Entry, b: Entry): number {
  const command = (entry: Entry): string => ("id" in entry ? entry.id : "");
  return b.at - a.at || command(a).localeCompare(command(b), undefined, { numeric: true });
}

function describe({ folder, went: { length } }: Import): string {
  const replaced = length > 0 ? t(`, which replaced ${length}`, `，替换了 ${length} 个技能`) : "";
  return t(`Import into ${folder}`, `导入到 ${folder}`) + replaced;
}
