import type { IProtyle } from "siyuan";
import { consume, isPlainKey } from "../../web/keys";
import { ASK, parseCommand } from "../../web/library/command";
import type { Run } from "../../web/runs/run";
import { activeProtyle, commandLine, preloadRun } from "../editor";
import type { Launcher } from "./launcher";

const SLASHES = ["/", "、", "／"];
const SAMPLE_LENGTH = 2000;

/** Enter on a line that reads `/skill arguments`, and the hint while it is typed. */
export class TypedCommands {
  /** By block id, so that Enter on a line whose run is under way does not start a second. */
  private readonly started = new Map<string, Run>();
  private onCommandLine = false;
  /** The caret's line names a skill. */
  private expects = false;
  /** Settles an Enter that is waiting for the library. */
  private release: (() => void) | undefined;

  constructor(
    private readonly launcher: Launcher,
    signal: AbortSignal,
  ) {
    const { app } = launcher;
    const capture = { capture: true, signal };
    window.addEventListener("keydown", (event: KeyboardEvent) => this.keydown(event), capture);
    window.addEventListener("pointerdown", () => this.release?.(), capture);
    window.addEventListener("input", (event: Event) => this.input(event as InputEvent), capture);
    window.addEventListener("scroll", () => this.onCommandLine && this.updateHint(), capture);
    document.addEventListener("selectionchange", () => this.updateHint(), { signal });
    app.library.subscribe(() => this.updateHint());
  }

  private input({ data, target }: InputEvent): void {
    const inNote = target instanceof Element && target.closest(".protyle-wysiwyg");
    if (!inNote) return;
    if (SLASHES.includes(data ?? "")) void this.launcher.app.library.refresh();
    this.dismissFailure(commandParagraph());
  }

  private keydown(event: KeyboardEvent): void {
    this.release?.();
    const paragraph = event.isTrusted && isPlainKey(event, "Enter") ? commandParagraph() : undefined;
    const protyle = paragraph && activeProtyle();
    if (!protyle || this.isRunning(paragraph) || choseFromMenu(protyle) || choosesReference(protyle)) return;
    // Enter may come before the event that tells of a pasted command.
    if (!this.onCommandLine) this.updateHint();
    const { refreshing } = this.launcher.app.library;
    // SiYuan closes its slash menu a moment after the first space, and its row would take the place of the whole line.
    const forMenu = openMenu(protyle) && !isPastName(paragraph);
    if (this.run(protyle)) consume(event);
    else if (refreshing && !forMenu) this.hold(event, protyle, refreshing);
  }

  private run(protyle: IProtyle): boolean {
    const line = commandLine(protyle);
    const typed = line && parseCommand(line.text);
    const skill = typed && this.launcher.app.library.find(typed.name);
    if (line && !skill && typed?.name === ASK && typed.args) {
      this.launcher.ask(typed.args, { protyle, command: line.block });
      return true;
    }
    if (!line || !skill) return false;
    const run = this.launcher.run(skill, { protyle, command: line.block }, { args: typed.args });
    const id = line.block.dataset.nodeId ?? "";
    this.dismissFailure(line.block);
    this.started.set(id, run);
    run.subscribe(() => run.phase === "closed" && this.started.get(id) === run && this.started.delete(id));
    return true;
  }

  /** Once its line is mended or run again, the card of a try that gave nothing makes way. */
  private dismissFailure(paragraph: HTMLElement | undefined): void {
    const earlier = this.started.get(paragraph?.dataset.nodeId ?? "");
    const ended = earlier && ["failed", "stopped", "empty"].includes(earlier.phase);
    if (ended && !earlier.markdown && !earlier.answered && earlier.journal.length === 0) earlier.close();
  }

  /** The skill's file may be a moment old. If it is no skill after all, or the user types on, SiYuan gets its Enter. */
  private hold(event: KeyboardEvent, protyle: IProtyle, refreshing: Promise<void>): void {
    consume(event);
    const release = (): void => {
      if (this.release !== release) return;
      this.release = undefined;
      if (!this.run(protyle)) event.target?.dispatchEvent(new KeyboardEvent("keydown", event));
    };
    this.release = release;
    void refreshing.then(release);
  }

  private isRunning(paragraph: HTMLElement): boolean {
    const phase = this.started.get(paragraph.dataset.nodeId ?? "")?.phase;
    return phase === "running" || phase === "placing";
  }

  private updateHint(): void {
    const { app } = this.launcher;
    const paragraph = commandParagraph();
    // A pasted command has no keystroke for its slash.
    if (paragraph && !this.onCommandLine && !app.library.refreshing) void app.library.refresh();
    this.onCommandLine = paragraph !== undefined;

    const isNew = paragraph && !this.started.has(paragraph.dataset.nodeId ?? "");
    const typed = isNew ? parseCommand(textOf(paragraph)) : undefined;
    const skill = typed && app.library.find(typed.name);
    // Until the first space, SiYuan's slash menu is in the hint's place.
    if (paragraph && skill && isPastName(paragraph)) app.showHint(skill, paragraph.getBoundingClientRect());
    else app.hideHint();

    // Typing in the picker moves the selection too, and what that expects must stand.
    if (skill || this.expects) app.expect(skill, () => ({ above: textAbove(paragraph) }), true);
    if (skill && !this.expects) preloadRun(app.host.engine);
    this.expects = skill !== undefined;
  }
}

/** Enough of what is above the command to tell its language. */
function textAbove(paragraph: Element | undefined): string {
  let text = "";
  let block = paragraph?.closest(".protyle-wysiwyg > *") ?? null;
  if (block === paragraph) block = block.previousElementSibling;
  for (; block && text.length < SAMPLE_LENGTH; block = block.previousElementSibling) {
    text = `${block.textContent}\n${text}`;
    if (block.matches('[data-type="NodeHeading"]')) break;
  }
  return text.slice(-SAMPLE_LENGTH);
}

/** The caret's paragraph if it looks like a command. It is asked on every keystroke, so it converts nothing. */
function commandParagraph(): HTMLElement | undefined {
  const selection = getSelection();
  const node = selection?.isCollapsed ? selection.anchorNode : undefined;
  const element = node instanceof HTMLElement ? node : node?.parentElement;
  const block = element?.isContentEditable
    ? element.closest<HTMLElement>(".protyle-wysiwyg [data-node-id]")
    : undefined;
  if (block?.dataset.type !== "NodeParagraph" || !document.activeElement?.closest(".protyle-wysiwyg")) return undefined;
  if (block.closest(".protyle-wysiwyg--select")) return undefined;
  return parseCommand(textOf(block)) && block;
}

function textOf(paragraph: HTMLElement): string {
  return paragraph.firstElementChild?.textContent ?? "";
}

function isPastName(paragraph: HTMLElement): boolean {
  return /\S\s/.test(textOf(paragraph));
}

function openMenu({ hint }: IProtyle): HTMLElement | undefined {
  return hint?.element.classList.contains("fn__none") ? undefined : hint?.element;
}

/** The user has moved down one of SiYuan's menus, so Enter means that row. */
function choseFromMenu(protyle: IProtyle): boolean {
  const menu = openMenu(protyle);
  return Boolean(menu?.classList.contains("hint--menu") && menu.querySelector(".b3-list-item ~ .b3-list-item--focus"));
}

/** SiYuan lists blocks for a `((` that is not closed yet, so Enter takes the first of them into the arguments. */
function choosesReference(protyle: IProtyle): boolean {
  const caret = getSelection();
  const before = caret?.anchorNode?.textContent?.slice(0, caret.anchorOffset) ?? "";
  return Boolean(openMenu(protyle)?.querySelector("[data-value]")) && /(\(\(|（（)[^()（）]*$/.test(before);
}
