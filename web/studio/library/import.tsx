import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { problem } from "../../engine/problems";
import type { skill } from "../../engine/wire.gen";
import { localText, t } from "../../i18n";
import { useTask } from "../../models/task";
import { LineInput } from "../../runs/question-panel";
import { forEngine } from "../../storage/text";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import type { Archive } from "../files/archive";
import { download, readChosen } from "../files/transfer";
import { Footer, Progress } from "../parts";
import { keyOf, type Studio } from "../state/studio";
import { Rights } from "./overview";

interface Offer {
  archive: Archive;
  skills: skill.Summary[];
}

export async function importSkills(studio: Studio): Promise<void> {
  const offer = await studio.dialog<Offer>({
    kind: "medium",
    title: t("Import skills", "导入技能"),
    content: (close) => <Import studio={studio} close={close} />,
  });
  if (offer) await studio.attempt(() => install(studio, offer));
}

async function install(studio: Studio, { archive, skills }: Offer): Promise<void> {
  const done = await studio.userSkills.import(archive, skills);
  const chosen = keyOf({ source: "user", file: `${done.folder.slice("agents/".length)}/${skills[0]?.file}` });
  studio.set({ section: "skills", openSkill: undefined, chosen });
  studio.report(t(`Imported into ${done.folder}.`, `已导入到 ${done.folder}。`), done);
}

function Import({ studio, close }: { studio: Studio; close(offer?: Offer): void }): VNode {
  const [offer, setOffer] = useState<Offer>();
  const chooser = useRef<HTMLInputElement>(null);
  const task = useTask();
  const read = (get: (signal: AbortSignal) => Promise<Archive>): void =>
    task.start(async (signal: AbortSignal) => {
      const [archive] = await Promise.all([get(signal), studio.app.library.refresh()]);
      const skills = await studio.userSkills.preview(archive);
      if (!signal.aborted) setOffer({ archive, skills });
    });
  const readFile = (file: File | undefined): void => file && read(() => readChosen(file));
  const drag = (event: DragEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") readFile(event.dataTransfer?.files[0]);
  };
  if (offer)
    return <Review studio={studio} offer={offer} onBack={() => setOffer(undefined)} onAgree={() => close(offer)} />;
  return (
    <div class="copilot-modal__body copilot-studio__stack">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: its button does the same */}
      <div class="copilot-import__drop" onDragOver={drag} onDrop={drag}>
        <p>{t("Drop a .zip or a skill's .md file here", "把 .zip 或技能的 .md 文件拖到这里")}</p>
        <Button look="outline" onClick={() => chooser.current?.click()}>
          {t("Choose a file", "选择文件")}
        </Button>
      </div>
      <LineInput
        label={t("Or its address: https://...", "或填写地址：https://...")}
        action={t("Fetch", "获取")}
        focus
        onEnter={(address: string) => read((signal) => download(address, signal, studio.host.relay))}
      />
      <input
        ref={chooser}
        type="file"
        accept=".zip,.md"
        hidden
        onChange={({ currentTarget }) => {
          readFile(currentTarget.files?.[0]);
          currentTarget.value = "";
        }}
      />
      {task.busy && <Progress>{t("Reading...", "正在读取...")}</Progress>}
      <Diagnostics list={task.problems} />
      <p class="copilot-muted">
        {t("You will see what it asks for before anything is saved.", "保存之前，会先列出它要求的权限。")}
      </p>
    </div>
  );
}

function Review({
  studio,
  offer: { archive, skills },
  onBack,
  onAgree,
}: {
  studio: Studio;
  offer: Offer;
  onBack(): void;
  onAgree(): void;
}): VNode {
  return (
    <>
      <div class="copilot-modal__body copilot-studio__stack">
        {skills.map((skill: skill.Summary) => (
          <article key={skill.file} class="copilot-import__skill copilot-studio__stack">
            <h3>
              {localText(skill.name)} <code>/{skill.id}</code> {skill.version && <small>v{skill.version}</small>}
            </h3>
            <p>{localText(skill.description)}</p>
            <Rights skill={skill} />
            <Diagnostics
              list={[
                ...studio.userSkills.namesakes(skill).map((other) => problem(clashWith(other), "warning")),
                ...(skill.diagnostics ?? []),
              ]}
            />
          </article>
        ))}
        <p class="copilot-muted">
          {t(
            "A skill can read notes with its tools. It asks you before it changes a note or reaches a host. Its files:",
            "技能可以用其工具读取笔记；修改笔记或访问主机之前会先询问你。包含的文件：",
          )}
        </p>
        <div>
          {[...archive.tree].map(([path, bytes]) => (
            <FileFold key={path} path={path} bytes={bytes} />
          ))}
        </div>
      </div>
      <Footer>
        <Button onClick={onBack}>{t("Back", "返回")}</Button>
        <Button look="primary" onClick={onAgree}>
          {studio.userSkills.replacedBy(skills).length > 0
            ? t("Replace and import", "替换并导入")
            : t("Import", "导入")}
        </Button>
      </Footer>
    </>
  );
}

function clashWith({ id, source, file }: skill.Summary): string {
  return source === "user"
    ? t(`It replaces your ${file}, which goes to Recently deleted.`, `将替换你的 ${file}，原技能会移入“最近删除”。`)
    : t(`It will run instead of the /${id} that you have now.`, `导入后，/${id} 将运行它，而不是现有的技能。`);
}

function FileFold({ path, bytes }: { path: string; bytes: Uint8Array }): VNode {
  const [text, setText] = useState<string>();
  return (
    <details class="copilot-import__file" onToggle={() => setText(forEngine(bytes))}>
      <summary>
        <code>{path}</code> <small>{Math.ceil(bytes.length / 1024)} KB</small>
      </summary>
      <pre class="copilot-studio__text">{text?.includes("\0") ? t("Not a text file.", "不是文本文件。") : text}</pre>
    </details>
  );
}
