import type { VNode } from "preact";
import type { skill } from "../../engine/wire.gen";
import { formatTime } from "../../health/format";
import { t } from "../../i18n";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import type { Deleted, Kept } from "../files/keepsakes";
import { NameForm } from "../name-form";
import { useLoaded } from "../parts";
import type { Studio } from "../studio";

export async function duplicate(studio: Studio, original: skill.Summary): Promise<void> {
  const { shelf } = studio;
  const location = await studio.dialog<skill.Location>({
    kind: "small",
    title: t(`Duplicate /${original.id}`, `创建 /${original.id} 的副本`),
    content: (close) => (
      <NameForm
        label={t("Command", "命令")}
        initial={shelf.freeCommand(original.id)}
        action={t("Duplicate", "创建副本")}
        refusal={(id: string) => shelf.refusal(id)}
        make={async (id: string) => close(await shelf.copy(original, id))}
        onBack={() => close()}
      />
    ),
  });
  if (location) await studio.attempt(() => studio.open({ location }));
}

export async function showDeleted(studio: Studio): Promise<void> {
  const chosen = await studio.dialog<Kept<Deleted>>({
    kind: "small",
    title: t("Recently deleted", "最近删除"),
    content: (close) => <DeletedList studio={studio} onChoose={close} />,
  });
  if (!chosen) return;
  await studio.attempt(async () => {
    await studio.shelf.restore(chosen);
    studio.set({ notice: { text: t(`/${chosen.id} is back.`, `已恢复 /${chosen.id}。`) } });
  });
}

function DeletedList({ studio, onChoose }: { studio: Studio; onChoose(deleted: Kept<Deleted>): void }): VNode {
  const { value, problems } = useLoaded(() => studio.shelf.keepsakes.deleted(), []);
  return (
    <div class="copilot-modal__body copilot-studio__stack">
      <p class="copilot-muted">
        {t(
          "The last 20 skills that you deleted or replaced here can be restored.",
          "最近在这里删除或替换的 20 个技能可以恢复。",
        )}
      </p>
      <Diagnostics list={problems} />
      {value?.length === 0 && <p class="copilot-studio__empty">{t("Nothing was deleted.", "没有删除过技能。")}</p>}
      {value?.map((deleted: Kept<Deleted>) => (
        <div key={deleted.file} class="copilot-library__deleted">
          <code>/{deleted.id}</code>
          <small>{formatTime(deleted.at).slice(0, 16)}</small>
          <Button look="outline" onClick={() => onChoose(deleted)}>
            {t("Restore", "恢复")}
          </Button>
        </div>
      ))}
    </div>
  );
}
