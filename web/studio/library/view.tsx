import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { skill } from "../../engine/wire.gen";
import { formatCount, formatRate } from "../../format";
import { isAlarming } from "../../health/alerts";
import { bySkill, type Tally } from "../../health/figures";
import { useRuns } from "../../history/use-runs";
import { localText, t } from "../../i18n";
import { isComposing, isPlainKey } from "../../keys";
import { isBroken } from "../../library/library";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { focusOnMount, useChanges } from "../../ui/hooks";
import { Icon } from "../../ui/icons";
import { newSkill } from "../assist/new-skill";
import { Origin, Progress, Tag, useLoaded, useReturns } from "../parts";
import { isMenuKey } from "../parts/menu-request";
import { keyOf, type Studio } from "../state/studio";
import { showDeleted } from "./deleted";
import { Overview } from "./overview";
import { useRowMenu } from "./row-menu";

const ROWS_AT_A_TIME = 100;
const HEALTH_DAYS = 7;
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

export function LibraryView({ studio }: { studio: Studio }): VNode {
  const { library, settings } = studio.app;
  useChanges(library);
  useChanges(settings);
  const [query, setQuery] = useState("");
  const [count, setCount] = useState(ROWS_AT_A_TIME);
  const list = useRef<HTMLDivElement>(null);
  const { runs } = useRuns(studio.host.monitor.history, HEALTH_DAYS);
  const health = useMemo(() => bySkill(runs), [runs]);
  const skills = useMemo(() => library.search(library.all, query, []), [library.all, query]);
  const index = Math.max(0, skills.map(keyOf).indexOf(studio.chosen));
  const chosen = skills[index];
  const drawn = skills.slice(0, Math.max(count, index + 1));
  useLayoutEffect(() => list.current?.children[index]?.scrollIntoView({ block: "nearest" }), [index, query]);
  const returns = useReturns();
  const edited = useLoaded(() => studio.userSkills.recovery.editsFiles(), [library.all, returns]);
  const menu = useRowMenu(studio, list, drawn, index);

  const healthOf = ({ id, shadowed }: skill.Summary): Tally | undefined => (shadowed ? undefined : health.get(id));
  const open = (skill: skill.Summary): void => studio.edit(skill);
  const keydown = (event: KeyboardEvent): void => {
    const move = isComposing(event) ? undefined : MOVES[event.key];
    const next = move && skills[Math.max(0, Math.min(index + move, skills.length - 1))];
    if (next) studio.set({ chosen: keyOf(next) });
    else if (chosen && isPlainKey(event, "Enter")) open(chosen);
    else if (isMenuKey(event)) menu.openByKey();
    else return;
    event.preventDefault();
  };
  const pointer = chosen && `copilot-library-${index}`;
  return (
    <div class="copilot-library">
      <div class="copilot-library__side">
        <div class="copilot-library__search">
          <Icon name="search" />
          <input
            ref={focusUnlessBusy}
            class="b3-text-field"
            role="combobox"
            aria-expanded="true"
            aria-controls="copilot-library"
            aria-activedescendant={pointer}
            aria-label={t("Search the library", "搜索技能库")}
            placeholder={t("Search the library", "搜索技能库")}
            autocomplete="off"
            spellcheck={false}
            value={query}
            onInput={({ currentTarget }) => {
              setQuery(currentTarget.value);
              studio.set({ chosen: "" });
            }}
            onKeyDown={keydown}
          />
        </div>
        <div class="copilot-studio__scroll copilot-library__rows">
          <Diagnostics list={[...library.notices, ...(edited.problems ?? [])]} />
          {!library.loaded && <Progress>{t("Reading your skills...", "正在读取技能...")}</Progress>}
          {library.loaded && !query && library.all[0]?.source !== "user" && <Welcome studio={studio} />}
          <div
            ref={list}
            id="copilot-library"
            role="listbox"
            tabIndex={0}
            aria-label={t("Skills", "技能")}
            aria-activedescendant={pointer}
            onKeyDown={keydown}
            onContextMenu={menu.onContextMenu}
          >
            {drawn.map((skill: skill.Summary, row: number) => (
              // biome-ignore lint/a11y: the keyboard stays on the list, which points here by aria-activedescendant
              <div
                key={keyOf(skill)}
                id={`copilot-library-${row}`}
                class="copilot-library__row"
                role="option"
                aria-selected={row === index}
                data-skill={skill.id}
                data-source={skill.source}
                onClick={() => studio.set({ chosen: keyOf(skill) })}
                onDblClick={() => open(skill)}
              >
                <span class="copilot-library__name">{localText(skill.name)}</span>
                <span>
                  <Origin skill={skill} />
                </span>
                <code>/{skill.id}</code>
                {studio.hasEdits(skill, edited.value) ? (
                  <Tag look="warning">{t("Unsaved", "未保存")}</Tag>
                ) : (
                  <State studio={studio} skill={skill} health={healthOf(skill)} />
                )}
              </div>
            ))}
          </div>
          {drawn.length < skills.length && (
            <Button onClick={() => setCount(drawn.length + ROWS_AT_A_TIME)}>{t("Show more", "显示更多")}</Button>
          )}
        </div>
        <div class="copilot-library__foot">
          <span class="copilot-muted">
            {t(`${skills.length} of ${library.all.length}`, `${skills.length} / ${library.all.length} 个`)}
          </span>
          <Button onClick={() => showDeleted(studio)}>{t("Recently deleted", "最近删除")}</Button>
        </div>
      </div>
      {chosen && <Overview key={keyOf(chosen)} studio={studio} skill={chosen} health={healthOf(chosen)} />}
      {!chosen && library.loaded && <p class="copilot-studio__empty">{t("No skill matches.", "没有匹配的技能。")}</p>}
    </div>
  );
}

/** A sync can reload the plugin while the user types in a note beside us. On a phone, the keyboard would cover the list. */
function focusUnlessBusy(field: HTMLElement | null): void {
  const note = document.activeElement?.closest<HTMLElement>("[contenteditable]");
  if (!note?.offsetParent && !matchMedia("(pointer: coarse)").matches) focusOnMount(field);
}

function Welcome({ studio }: { studio: Studio }): VNode {
  return (
    <div class="copilot-library__welcome">
      <b>{t("Make a skill of your own", "做一个自己的技能")}</b>
      <p>
        {t(
          "Say what you want done, and the model drafts it. Or customise one below.",
          "说出想做的事，由模型来起草；也可以定制下面的技能。",
        )}
      </p>
      <Button look="primary" onClick={() => newSkill(studio)}>
        {t("Get started", "开始")}
      </Button>
    </div>
  );
}

/** The one thing most worth knowing about a saved skill. */
function State({ studio, skill, health }: { studio: Studio; skill: skill.Summary; health?: Tally }): VNode {
  if (skill.shadowed) return <Tag look="plain">{t("Overridden", "已被替代")}</Tag>;
  if (isBroken(skill)) return <Tag look="error">{t("Broken", "有错误")}</Tag>;
  if (studio.userSkills.switches.isOff(skill)) return <Tag look="plain">{t("Off", "已停用")}</Tag>;
  if (!health) return <span />;
  const [calls, rate] = [formatCount(health.calls), formatRate(health)];
  if (health.failures === 0)
    return <small>{t(`${calls} ${health.calls === 1 ? "run" : "runs"}`, `运行 ${calls} 次`)}</small>;
  const look = isAlarming(health, studio.app.settings.value.monitor) ? "error" : "plain";
  return <Tag look={look}>{t(`${rate} failed`, `失败 ${rate}`)}</Tag>;
}
