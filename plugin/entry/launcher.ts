import type { IProtyle } from "siyuan";
import type { App, Arguments } from "../../web/app";
import type { skill } from "../../web/engine/wire.gen";
import type { Origin } from "../../web/host";
import { t } from "../../web/i18n";
import type { Run } from "../../web/runs/run";
import { activeProtyle, captureOrigin, closeCellEditor } from "../editor";
import { closeMainMenu } from "../siyuan/main-menu";

/** Where in SiYuan the user asked for a skill. With no editor named, it is the active one. */
export type Spot = { protyle?: IProtyle } & Parameters<typeof captureOrigin>[2];

/** What every way in comes to: capture the spot, then pick or run. */
export class Launcher {
  constructor(
    readonly app: App,
    private readonly root: HTMLElement,
  ) {}

  pick(spot: Spot = {}): void {
    if (!this.app.dialogs.isOpen) void this.app.pick(this.capture(spot));
  }

  run(skill: skill.Summary, spot: Spot = {}, given?: Arguments): Run {
    return this.app.run(skill, this.capture(spot), given);
  }

  ask(text: string, spot: Spot): void {
    void this.app.ask(text, this.capture(spot));
  }

  /** Lifts our layer over SiYuan's floating editors. What SiYuan opens later goes over it in turn. */
  raise(): void {
    this.root.style.zIndex = `${++window.siyuan.zIndex}`;
  }

  private capture({ protyle = activeProtyle(), ...options }: Spot): Origin {
    this.raise();
    closeCellEditor();
    const origin = (protyle && captureOrigin(this.app.host.engine, protyle, options)) ?? NO_NOTE;
    protyle?.hint?.element.classList.add("fn__none");
    protyle?.toolbar?.element.classList.add("fn__none");
    closeMainMenu();
    return origin;
  }
}

/** A skill that needs no input can run with no note open; its answer is there to read and copy. */
export const NO_NOTE: Origin = {
  input: {},
  rect: () => undefined,
  place: () =>
    Promise.reject(
      new Error(t("No note was open, so copy the answer from here.", "运行时没有打开的笔记，请从这里复制结果。")),
    ),
  hasKeyboard: () => false,
  focus: () => {},
};
