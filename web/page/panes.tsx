import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { App, Arguments } from "../app";
import { problem } from "../engine/problems";
import type { skill } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import { isPlainKey } from "../keys";
import { parseCommand } from "../library/command";
import { ExamplesHeading, firstExample } from "../picker/examples";
import { adviceOf } from "../picker/skill-details";
import { SkillRow } from "../picker/skill-row";
import { Answer } from "../ui/answer";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { useChanges } from "../ui/hooks";
import type { Result, ScratchNote } from "./scratch-note";

/** The sample note is written for this one. */
const FIRST_SKILL = "todo-extractor";

type RunSkill = (skill: skill.Summary, given?: Arguments) => void;

interface PanesProps {
  app: App;
  scratch: ScratchNote;
  recorded: boolean;
  pick(): void;
}

/** Skills, the note and the results, side by side. */
export function Panes({ app, scratch, recorded, pick }: PanesProps): VNode {
  useChanges(scratch);
  useChanges(app.library);
  const notePane = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => notePane.current?.append(scratch.note), [scratch]);
  const first = app.library.find(FIRST_SKILL);
  const example = firstExample(app.library.offered, [FIRST_SKILL]);
  const run: RunSkill = (skill, given) => {
    scratch.anchor?.scrollIntoView({ block: "nearest" });
    app.run(skill, scratch.capture(), given);
  };
  return (
    <main class="page__panes">
      <section class="page__skills">
        <header>
          <h2>{t("Skills", "技能")}</h2>
          <Button onClick={pick} hotkey="Ctrl+Shift+P">
            {t("Search", "搜索")}
          </Button>
        </header>
        <Diagnostics list={app.library.notices} />
        <div class="page__scroll">
          {!app.library.loaded && <p class="page__empty">{t("Starting the engine...", "正在启动引擎...")}</p>}
          {app.library.search(app.library.offered, "", [FIRST_SKILL]).map((skill: skill.Summary) => (
            <Fragment key={skill.id}>
              {skill === example && <ExamplesHeading />}
              <button
                type="button"
                class="copilot-row"
                data-skill={skill.id}
                title={`${localText(skill.description)}\n${adviceOf(skill)}`.trim()}
                onClick={() => run(skill)}
              >
                <SkillRow skill={skill} />
              </button>
            </Fragment>
          ))}
        </div>
      </section>
      <section>
        <header>
          <h2>{scratch.edited ? t("Your note", "你的笔记") : t("Sample note", "示例笔记")}</h2>
          {scratch.edited && (
            <Button onClick={() => scratch.restoreSample()}>{t("Restore the sample", "恢复示例")}</Button>
          )}
          {first && (
            <Button look={recorded ? "primary" : "outline"} onClick={() => run(first)}>
              {localText(first.name)}
            </Button>
          )}
        </header>
        <Diagnostics list={scratch.trouble ? [problem(scratch.trouble, "warning")] : []} />
        <div ref={notePane} class="page__note" />
        <CommandField app={app} run={run} />
      </section>
      <Results app={app} scratch={scratch} />
    </main>
  );
}

function CommandField({ app, run }: { app: App; run: RunSkill }): VNode {
  const [unknown, setUnknown] = useState("");
  const read = (field: HTMLInputElement) => {
    const typed = parseCommand(field.value) ?? parseCommand(`/${field.value.trim()}`);
    return { typed, skill: typed && app.library.find(typed.name) };
  };
  const hint = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const { skill } = read(currentTarget);
    setUnknown("");
    if (skill) app.showHint(skill, currentTarget.getBoundingClientRect());
    else app.hideHint();
  };
  const keydown = (event: KeyboardEvent): void => {
    if (!isPlainKey(event, "Enter") || event.repeat) return;
    const { typed, skill } = read(event.target as HTMLInputElement);
    if (skill) run(skill, { args: typed?.args });
    else setUnknown(typed?.name ?? "");
  };
  return (
    <div class="page__command">
      <Diagnostics
        list={unknown ? [problem(t(`There is no skill /${unknown}.`, `没有名为 /${unknown} 的技能。`))] : []}
      />
      <input
        class="b3-text-field"
        aria-label={t("Command", "命令")}
        placeholder="/todo-extractor --priority high --tasks"
        autocomplete="off"
        spellcheck={false}
        onInput={hint}
        onBlur={() => app.hideHint()}
        onKeyDown={keydown}
      />
    </div>
  );
}

function Results({ app, scratch }: { app: App; scratch: ScratchNote }): VNode {
  const anchor = (element: HTMLElement | null): void => {
    scratch.anchor = element;
  };
  return (
    <section class="page__results">
      <header ref={anchor}>
        <h2>{t("Results", "结果")}</h2>
      </header>
      <div class="page__scroll">
        {scratch.results.length === 0 && (
          <p class="page__empty">
            {t(
              "Click a skill to run it on the note, or on the text that you select. In SiYuan the result becomes blocks at your cursor.",
              "点击一个技能，处理整篇笔记或你选中的文字。在思源中，结果会作为内容块插入到光标处。",
            )}
          </p>
        )}
        {scratch.results.map((result: Result) => (
          <article key={result} class="page__result">
            <h3>
              {result.title}
              {result.caveat && <span class="copilot-tag copilot-tag--warning">{result.caveat}</span>}
            </h3>
            <Answer markdown={result.markdown} streaming={false} host={app.host} />
          </article>
        ))}
      </div>
    </section>
  );
}
