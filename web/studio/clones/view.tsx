// What a pull has changed in a clone, drawn with the parts of a subscription's update.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { App } from "../../app";
import { problem } from "../../engine/problems";
import { localText, t } from "../../i18n";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { outcomesOf } from "../cases/verdict";
import { toBytes } from "../files/bytes";
import { Footer, Scroller, Tag, type TagLook, useLoaded } from "../parts";
import type { Studio } from "../state/studio";
import { losesGrants } from "../subscriptions/differences";
import { ChangedFile } from "../subscriptions/file-views";
import { type Replayed, resultOf } from "../subscriptions/replays";
import { RightsChange, Tests } from "../subscriptions/skill-card";
import { downgradeOf, headline, isDowngrade, type Pull, pullsOf, type SkillChange, settle } from "./changes";
import { PULLED_EVENT } from "./records";

const MOST_UNFOLDED = 12;

/** A line for each clone with changes that the user has not seen. */
export function Pulls({ studio }: { studio: Studio }): VNode {
  const [turn, setTurn] = useState(0);
  const again = (): void => setTurn((last: number) => last + 1);
  const { value: pulls = [], problems } = useLoaded(() => pullsOf(studio.app.host), [turn]);
  useEffect(() => {
    const stopper = new AbortController();
    for (const event of ["focus", PULLED_EVENT]) window.addEventListener(event, again, { signal: stopper.signal });
    return () => stopper.abort();
  }, []);
  const review = async (pull: Pull): Promise<void> => {
    const seen = await studio.dialog<boolean>({
      kind: "large",
      title: t(`What changed in ${pull.clone}`, `${pull.clone} 的改动`),
      content: (close) => <Review app={studio.app} pull={pull} close={close} />,
    });
    if (seen) await studio.attempt(() => settle(studio.app.host, pull).finally(again));
  };
  return (
    <div class="copilot-pulls">
      <Diagnostics list={problems ?? []} />
      {pulls.map((pull: Pull) => (
        <p key={pull.clone}>
          <span>{headline(pull)}</span>
          <Button look="outline" onClick={() => review(pull)}>
            {t("Review", "查看")}
          </Button>
        </p>
      ))}
    </div>
  );
}

function Review({ app, pull, close }: { app: App; pull: Pull; close(seen?: boolean): void }): VNode {
  const { skills, files } = pull;
  const [replays, setReplays] = useState<Record<string, Replayed>>({});
  useEffect(() => {
    const stopper = new AbortController();
    const replayAll = async (): Promise<void> => {
      for (const { after } of skills) {
        if (!after?.tested || stopper.signal.aborted) continue;
        const { id, source, file } = after.skill;
        const events = app.host.engine.stream(
          "test",
          { skill: id, location: { source, file } },
          { signal: stopper.signal },
        );
        const result = await resultOf(outcomesOf(events));
        setReplays((earlier) => ({ ...earlier, [file]: result }));
      }
    };
    void replayAll();
    return () => stopper.abort();
  }, []);
  const changed = new Set(files.map(({ path }) => path));
  const bytesOf = (text?: string): Uint8Array | undefined => (text === undefined ? undefined : toBytes(text));
  return (
    <>
      <Scroller kind="copilot-modal__body copilot-studio__stack copilot-offer" label={t("What changed", "改动的内容")}>
        <p class="copilot-muted">
          {t(
            "These changes came from outside the Studio, as from a git pull, and are already in use.",
            "这些改动来自工作室之外（如 git pull），已经生效。",
          )}
        </p>
        <Diagnostics list={skills.filter(isDowngrade).map((one) => problem(downgradeOf(one), "warning"))} />
        <h3>{t("Skills", "技能")}</h3>
        {skills.map((change: SkillChange, index: number) => (
          <Card
            key={index}
            app={app}
            change={change}
            changed={changed}
            replayed={replays[change.after?.skill.file ?? ""]}
          />
        ))}
        <h3>{t("Files", "文件")}</h3>
        <div>
          {files.map(({ path, before, after }) => (
            <ChangedFile
              key={path}
              change={{ path, before: bytesOf(before), after: bytesOf(after), edited: false }}
              unfolded={files.length <= MOST_UNFOLDED}
            />
          ))}
        </div>
      </Scroller>
      <Footer>
        <Button onClick={() => close()}>{t("Later", "稍后")}</Button>
        <Button look="primary" onClick={() => close(true)}>
          {t("Mark as seen", "标为已看")}
        </Button>
      </Footer>
    </>
  );
}

interface CardProps {
  app: App;
  change: SkillChange;
  changed: Set<string>;
  replayed: Replayed | undefined;
}

function Card({ app, change, changed, replayed }: CardProps): VNode {
  const { id, before, after } = change;
  const versions = new Set([before, after].flatMap((one) => (one?.skill.version ? `v${one.skill.version}` : [])));
  const [look, what]: [TagLook, string] = !after
    ? ["error", t("Removed", "已移除")]
    : !before
      ? ["info", t("New", "新技能")]
      : isDowngrade(change)
        ? ["error", t("Downgrade", "降级")]
        : ["warning", t("Changed", "有改动")];
  const lapsed = before && after && losesGrants(app.settings.value.grants, id, before, after);
  const lapse = t(
    "What you always allowed it has lapsed, and it will ask again.",
    "你给它的“始终允许”已失效，它会重新询问。",
  );
  const { name } = (after ?? before)?.skill ?? {};
  return (
    <article class="copilot-offer__skill copilot-pulls__skill" data-skill={id}>
      <header>
        <b>{name && localText(name)}</b>
        <code>/{id}</code>
        <small>{[...versions].join(" → ")}</small>
        <Tag look={look}>{what}</Tag>
      </header>
      {after && (
        <>
          <RightsChange after={after} before={before} changed={changed} />
          <Tests tested={after.tested} replayed={replayed ?? "waiting"} />
          <Diagnostics list={[...(lapsed ? [problem(lapse, "info")] : []), ...(after.skill.diagnostics ?? [])]} />
        </>
      )}
    </article>
  );
}
