import { Fragment, type VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Engine } from "../engine/client";
import { problem } from "../engine/problems";
import type { skill } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import { isComposing, isPlainKey } from "../keys";
import { ASK, isPaletteCommand, searchWords } from "../library/command";
import { isBroken, type Library } from "../library/library";
import type { Choice, Option } from "../library/options";
import type { SettingsStore } from "../storage/settings";
import { Button, CloseButton } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { focusOnMount, useChanges } from "../ui/hooks";
import { Icon } from "../ui/icons";
import { ExamplesHeading, firstExample } from "./examples";
import { needsValue, ParamForm } from "./param-form";
import { SkillDetails } from "./skill-details";
import { SkillRow } from "./skill-row";

/** Rows are drawn this many at a time, as the list is scrolled. */
const PAGE = 30;
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

interface PickerProps {
  engine: Engine;
  library: Library;
  settings: SettingsStore;
  /** A string is a free-form request. */
  onClose(choice?: Choice | string): void;
  onHighlight(skill?: skill.Summary): void;
  /** Brings back the last card. */
  reopen?(): void;
}

export function Picker({ engine, library, settings, onClose, onHighlight, reopen }: PickerProps): VNode {
  useChanges(library);
  useChanges(settings);
  const [query, setQuery] = useState("");
  // By key, so that a refresh cannot slip another skill under the highlight.
  const [highlighted, setHighlighted] = useState<string>();
  const [filling, setFilling] = useState<Choice>();
  const { recent } = settings.value;
  const options = useMemo(() => library.optionsFor(library, query, recent), [library.offered, query, recent]);
  const index = Math.max(
    0,
    options.findIndex((option: Option) => keyOf(option) === highlighted),
  );
  const option = options[index];
  const current = typeof option === "object" ? option : undefined;
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => focusOnMount(field.current), [filling]);
  useEffect(() => onHighlight(current?.skill), [current?.skill]);

  if (filling) {
    return (
      <>
        <header class="copilot-modal__title">
          <h2>{localText(filling.skill.name)}</h2>
          <CloseButton onClick={() => onClose()} />
        </header>
        <ParamForm
          engine={engine}
          skill={filling.skill}
          onRun={(values) => onClose({ ...filling, values })}
          onCancel={() => setFilling(undefined)}
        >
          {filling.args && <p class="copilot-ask__request copilot-prose">{filling.args}</p>}
        </ParamForm>
      </>
    );
  }

  const search = (text: string): void => {
    setQuery(text);
    setHighlighted(undefined);
  };
  const choose = (choice: Option): void => {
    if (typeof choice === "string") onClose(choice);
    else if (isBroken(choice.skill)) setHighlighted(keyOf(choice));
    else if (!choice.args && choice.skill.params?.some(needsValue)) setFilling(choice);
    else onClose(choice);
  };
  const isTold = Boolean(current?.args && current.skill.instructed);
  const fill = hasForm(current) ? () => setFilling(current) : undefined;
  const edit = (): void => current && onClose({ skill: current.skill, edit: true });
  const route = async (): Promise<void> => {
    if (!library.loaded) await library.refreshing;
    const last = library.optionsFor(library, query, recent).at(-1);
    if (typeof last === "string") onClose(last);
  };
  const enter = async (): Promise<void> => {
    if (isPaletteCommand(query)) return search("");
    // The file may have been added or mended a moment ago, and then the words name it.
    const unsure = library.refreshing && (!current || isTold || isBroken(current.skill));
    if (unsure) await library.refreshing;
    // The user has closed the picker meanwhile, or typed on.
    if (field.current?.value !== query) return;
    const choice = unsure && !highlighted ? library.optionsFor(library, query, recent)[0] : option;
    if (choice) choose(choice);
  };
  const keydown = (event: KeyboardEvent): void => {
    const move = isComposing(event) ? undefined : MOVES[event.key];
    const next = move && options[moved(index, move, options.length)];
    if (next) setHighlighted(keyOf(next));
    else if (isPlainKey(event, "Enter")) void (event.repeat || enter());
    else if (event.key === "Enter" && event.shiftKey && !isComposing(event)) void route();
    else if (isPlainKey(event, "Tab") && fill) fill();
    else if (isPlainKey(event, "F2")) edit();
    else return;
    event.preventDefault();
  };

  return (
    <div class="copilot-picker">
      <header class="copilot-picker__search">
        <Icon name="search" />
        <input
          ref={field}
          role="combobox"
          aria-expanded="true"
          aria-controls="copilot-skills"
          aria-activedescendant={option && `copilot-skill-${index}`}
          aria-label={t("Search skills", "搜索技能")}
          placeholder={t("Search skills, or say what you want done", "搜索技能，或直接说出想做的事")}
          autocomplete="off"
          spellcheck={false}
          value={query}
          onInput={(event) => search(event.currentTarget.value)}
          onKeyDown={keydown}
        />
        <CloseButton onClick={() => onClose()} />
      </header>
      <Diagnostics list={settings.problem ? [problem(settings.problem), ...library.notices] : library.notices} />
      {option ? (
        <div class="copilot-picker__panes">
          <Rows
            key={query}
            options={options}
            example={searchWords(query) ? undefined : firstExample(library.offered, recent)}
            index={index}
            onPoint={setHighlighted}
            onChoose={choose}
            onFill={setFilling}
          />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <article class="copilot-picker__details" key={keyOf(option)} tabIndex={0}>
            {current && <SkillDetails skill={isTold ? { ...current.skill, params: [] } : current.skill} />}
          </article>
        </div>
      ) : (
        <NoMatch loading={!library.loaded} />
      )}
      <footer class="copilot-actions">
        <span class="copilot-muted copilot-keys">
          <kbd>↑</kbd> <kbd>↓</kbd> {t("choose", "选择")} <kbd>Esc</kbd> {t("close", "关闭")}
        </span>
        {reopen && !query && (
          <Button
            onClick={() => {
              onClose();
              reopen();
            }}
          >
            {t("Last conversation", "上次对话")}
          </Button>
        )}
        {current && (
          <Button look={isBroken(current.skill) ? "outline" : "cancel"} onClick={edit} hotkey="F2">
            {isBroken(current.skill) ? t("Fix in Studio", "在工作室中修复") : t("Edit", "编辑")}
          </Button>
        )}
        {fill && (
          <Button onClick={fill} hotkey="Tab">
            {t("Parameters", "填写参数")}
          </Button>
        )}
        {option && (
          <Button look="primary" disabled={current && isBroken(current.skill)} onClick={enter} hotkey="Enter">
            {t("Run", "运行")}
          </Button>
        )}
      </footer>
    </div>
  );
}

/** The words of an instruction are all that it takes. */
function hasForm(option: Option | undefined): option is Choice {
  if (typeof option !== "object") return false;
  const { skill, args } = option;
  return Boolean(skill.params?.length) && !isBroken(skill) && !(args && skill.instructed);
}

/** A skill may have two rows: its own, and that of the words. */
function keyOf(option: Option): string {
  return typeof option === "string" ? "/" : option.skill.id + (option.args ? "/" : "");
}

/** Arrows wrap around; page keys stop at the ends. */
function moved(index: number, by: number, count: number): number {
  return Math.abs(by) === 1 ? (index + by + count) % count : Math.max(0, Math.min(index + by, count - 1));
}

interface RowsProps {
  options: Option[];
  /** The skill that the heading of the examples goes above. */
  example: skill.Summary | undefined;
  index: number;
  onPoint(key: string): void;
  onChoose(option: Option): void;
  onFill(choice: Choice): void;
}

function Rows({ options, example, index, onPoint, onChoose, onFill }: RowsProps): VNode {
  const list = useRef<HTMLDivElement>(null);
  const [scrolledTo, setScrolledTo] = useState(0);
  useLayoutEffect(
    () => list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" }),
    [index],
  );
  const drawn = options.slice(0, Math.max(index, scrolledTo) + PAGE);
  const scroll = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    if (currentTarget.scrollHeight - currentTarget.scrollTop < 2 * currentTarget.clientHeight)
      setScrolledTo(drawn.length);
  };
  return (
    <div
      ref={list}
      id="copilot-skills"
      class="copilot-picker__rows"
      role="listbox"
      aria-label={t("Skills", "技能")}
      onScroll={scroll}
    >
      {drawn.map((option: Option, row: number) => (
        <Fragment key={keyOf(option)}>
          {typeof option === "object" && option.skill === example && <ExamplesHeading />}
          {/* biome-ignore lint/a11y: the keyboard stays in the search field, which points here by aria-activedescendant */}
          <div
            id={`copilot-skill-${row}`}
            class="copilot-row"
            role="option"
            aria-selected={row === index}
            data-skill={typeof option === "string" ? ASK : option.skill.id}
            onMouseMove={(event) => (event.movementX || event.movementY) && onPoint(keyOf(option))}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => onChoose(option)}
          >
            <OptionRow option={option} />
            {hasForm(option) && <FillButton onClick={() => onFill(option)} />}
          </div>
        </Fragment>
      ))}
    </div>
  );
}

/**
 * A tap on a row runs it, and a mouse on its way to the footer points at other rows.
 * It is no real button, since an option may hold none. The keyboard has Tab.
 */
function FillButton({ onClick }: { onClick(): void }): VNode {
  const click = (event: MouseEvent): void => {
    event.stopPropagation();
    onClick();
  };
  return (
    <span class="copilot-row__fill" aria-hidden="true" onClick={click}>
      {t("Parameters…", "参数…")}
    </span>
  );
}

function OptionRow({ option }: { option: Option }): VNode {
  if (typeof option === "object") {
    return <SkillRow skill={option.skill} title={option.skill.instructed ? option.args : undefined} />;
  }
  return (
    <>
      <span class="copilot-row__name">{t("Let the model choose a skill", "让模型选择技能")}</span>
      <kbd>⇧Enter</kbd>
      <span class="copilot-row__about copilot-muted">
        <code>/{ASK}</code> {option}
      </span>
    </>
  );
}

function NoMatch({ loading }: { loading: boolean }): VNode {
  return (
    <div class="copilot-picker__empty copilot-muted" id="copilot-skills">
      {loading ? t("Reading your skills...", "正在读取技能...") : t("No skill matches.", "没有匹配的技能。")}
      {!loading && (
        <small>
          {t("Your own skills go in data/plugins/copilot/agents/", "自己的技能请放在 data/plugins/copilot/agents/")}
        </small>
      )}
    </div>
  );
}
