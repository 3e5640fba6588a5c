import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { problem } from "../engine/problems";
import type { skill } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import { isComposing, isPlainKey } from "../keys";
import { ASK, isPaletteCommand, parseCommand } from "../library/command";
import { isBroken, type Library } from "../library/library";
import type { SettingsStore } from "../storage/settings";
import { Button, CloseButton } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { focusOnMount, useChanges } from "../ui/hooks";
import { Icon } from "../ui/icons";
import { needsValue, ParamForm } from "./param-form";
import { SkillDetails } from "./skill-details";
import { SkillRow } from "./skill-row";

/** Rows are drawn this many at a time, as the list is scrolled. */
const PAGE = 30;
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

export interface Choice {
  skill: skill.Summary;
  args?: string;
  values?: Record<string, string>;
  /** To open it in the Studio, not to run it. */
  edit?: boolean;
}

interface PickerProps {
  library: Library;
  settings: SettingsStore;
  /** A string is a free-form request. */
  onClose(choice?: Choice | string): void;
}

export function Picker({ library, settings, onClose }: PickerProps): VNode {
  useChanges(library);
  useChanges(settings);
  const [query, setQuery] = useState("");
  // By id, so that a refresh cannot slip another skill under the highlight.
  const [highlighted, setHighlighted] = useState<string>();
  const [filling, setFilling] = useState<skill.Summary>();
  const { recent } = settings.value;
  const choices = useMemo(() => choicesFor(library, query, recent), [library.offered, query, recent]);
  const index = Math.max(
    0,
    choices.findIndex(({ skill }) => skill.id === highlighted),
  );
  const current = choices[index];

  if (filling) {
    return (
      <>
        <header class="copilot-modal__title">
          <h2>{localText(filling.name)}</h2>
          <CloseButton onClick={() => onClose()} />
        </header>
        <ParamForm
          params={filling.params ?? []}
          onRun={(values) => onClose({ skill: filling, values })}
          onCancel={() => setFilling(undefined)}
        />
      </>
    );
  }

  const search = (text: string): void => {
    setQuery(text);
    setHighlighted(undefined);
  };
  const choose = (choice: Choice): void => {
    if (isBroken(choice.skill)) setHighlighted(choice.skill.id);
    else if (!choice.args && choice.skill.params?.some(needsValue)) setFilling(choice.skill);
    else onClose(choice);
  };
  const fill = current?.skill.params?.length && !isBroken(current.skill) ? () => setFilling(current.skill) : undefined;
  const edit = (): void => current && onClose({ skill: current.skill, edit: true });
  const request = requestIn(query);
  const enter = async (): Promise<void> => {
    if (isPaletteCommand(query)) return search("");
    // The file may have been added or mended a moment ago.
    const unsure = library.refreshing && (!current || isBroken(current.skill));
    if (unsure) await library.refreshing;
    const choice = unsure && !highlighted ? choicesFor(library, query, recent)[0] : current;
    if (choice) choose(choice);
    else if (request) onClose(request);
  };
  const keydown = (event: KeyboardEvent): void => {
    const move = isComposing(event) ? undefined : MOVES[event.key];
    if (move) setHighlighted(choices[moved(index, move, choices.length)]?.skill.id);
    else if (isPlainKey(event, "Enter")) void (event.repeat || enter());
    else if (event.key === "Enter" && event.shiftKey && request && !isComposing(event)) onClose(request);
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
          ref={focusOnMount}
          role="combobox"
          aria-expanded="true"
          aria-controls="copilot-skills"
          aria-activedescendant={current && `copilot-skill-${index}`}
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
      {current ? (
        <div class="copilot-picker__panes">
          <Rows key={query} choices={choices} index={index} onPoint={setHighlighted} onChoose={choose} />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <article class="copilot-picker__details" key={current.skill.id} tabIndex={0}>
            <SkillDetails skill={current.skill} />
          </article>
        </div>
      ) : (
        <NoMatch loading={!library.loaded} />
      )}
      <footer class="copilot-actions">
        <span class="copilot-muted copilot-keys">
          <kbd>↑</kbd> <kbd>↓</kbd> {t("choose", "选择")} <kbd>Esc</kbd> {t("close", "关闭")}
        </span>
        {request && (
          <Button
            look={current ? "cancel" : "primary"}
            onClick={() => onClose(request)}
            hotkey={current ? "⇧Enter" : "Enter"}
          >
            {t("Let the model choose", "让模型选择")}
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
        {current && (
          <Button look="primary" disabled={isBroken(current.skill)} onClick={enter} hotkey="Enter">
            {t("Run", "运行")}
          </Button>
        )}
      </footer>
    </div>
  );
}

/** A command with arguments, as it would be typed in a note, is one choice; anything else is a search. */
function choicesFor(library: Library, query: string, recent: string[]): Choice[] {
  const typed = parseCommand(query) ?? (/^\S+\s+(--|——)/.test(query) ? parseCommand(`/${query}`) : undefined);
  const skill = typed?.args ? library.find(typed.name) : undefined;
  if (skill) return [{ skill, args: typed?.args }];
  if (typed?.name === ASK && typed.args) return [];
  return library.search(library.offered, query, recent).map((skill: skill.Summary) => ({ skill }));
}

/** Anything but a skill's command may be a free-form request. */
function requestIn(query: string): string {
  const typed = parseCommand(query);
  if (typed) return typed.name === ASK ? typed.args : "";
  return isPaletteCommand(query) ? "" : query.trim();
}

/** Arrows wrap around; page keys stop at the ends. */
function moved(index: number, by: number, count: number): number {
  return Math.abs(by) === 1 ? (index + by + count) % count : Math.max(0, Math.min(index + by, count - 1));
}

interface RowsProps {
  choices: Choice[];
  index: number;
  onPoint(id: string): void;
  onChoose(choice: Choice): void;
}

function Rows({ choices, index, onPoint, onChoose }: RowsProps): VNode {
  const list = useRef<HTMLDivElement>(null);
  const [scrolledTo, setScrolledTo] = useState(0);
  useLayoutEffect(() => list.current?.children[index]?.scrollIntoView({ block: "nearest" }), [index]);
  const drawn = choices.slice(0, Math.max(index, scrolledTo) + PAGE);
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
      {drawn.map((choice: Choice, row: number) => (
        // biome-ignore lint/a11y: the keyboard stays in the search field, which points here by aria-activedescendant
        <div
          key={choice.skill.id}
          id={`copilot-skill-${row}`}
          class="copilot-row"
          role="option"
          aria-selected={row === index}
          data-skill={choice.skill.id}
          onMouseMove={(event) => (event.movementX || event.movementY) && onPoint(choice.skill.id)}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onChoose(choice)}
        >
          <SkillRow skill={choice.skill} />
        </div>
      ))}
    </div>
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
