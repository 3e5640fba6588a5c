import type { VNode } from "preact";
import type { KeepProps } from "../card/keep";
import type { Engine } from "../engine/client";
import type { diag, skill } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import type { Library } from "../library/library";
import type { Choice } from "../library/options";
import { Ask, type AskAnswer } from "../picker/ask";
import type { Values } from "../picker/check-values";
import { ParamForm } from "../picker/param-form";
import { Picker } from "../picker/picker";
import type { SettingsViewProps } from "../settings";
import type { SettingsStore } from "../storage/settings";
import { Diagnostics } from "../ui/diagnostics";
import { Lazy } from "../ui/lazy";
import { type ModalOptions, openModal } from "../ui/modal";

/** The app's modal dialogs. Each resolves to undefined when the user backs out. */
export class Dialogs {
  constructor(
    private readonly root: HTMLElement,
    private readonly engine: Engine,
    private readonly store: SettingsStore,
    private readonly lifetime: AbortSignal,
  ) {}

  get isOpen(): boolean {
    return this.root.querySelector("dialog") !== null;
  }

  open<Answer>(options: ModalOptions<Answer>): Promise<Answer | undefined> {
    return openModal(this.root, options, this.lifetime);
  }

  /** Resolves to a string for a free-form request. A skill that is to run has been given to `start` by then. */
  picker(
    library: Library,
    start: (choice: Choice) => void,
    expect: (skill?: skill.Summary) => void,
    reopen?: () => void,
  ): Promise<Choice | string | undefined> {
    let started = false;
    // Closing a modal restyles SiYuan's whole window. The engine can work meanwhile.
    const startFirst = (close: (answer?: Choice | string) => void) => (answer?: Choice | string) => {
      if (started) return;
      if (typeof answer !== "object" || answer.edit) return close(answer);
      started = true;
      start(answer);
      setTimeout(close, 0, answer);
    };
    return this.open<Choice | string>({
      kind: "picker",
      title: t("Run a skill", "运行技能"),
      bare: true,
      content: (close) => (
        <Picker
          engine={this.engine}
          library={library}
          settings={this.store}
          onClose={startFirst(close)}
          onHighlight={expect}
          reopen={reopen}
        />
      ),
    });
  }

  ask(text: string, library: Library): Promise<AskAnswer | undefined> {
    return this.open<AskAnswer>({
      kind: "ask",
      title: t("A skill for your request", "为你的请求选择技能"),
      content: (close) => (
        <Ask text={text} engine={this.engine} library={library} settings={this.store} onClose={close} />
      ),
    });
  }

  /** `problems` are what came of `values`. */
  parameters(
    skill: skill.Summary,
    names?: string[],
    values?: Values,
    problems?: diag.Diagnostic[],
  ): Promise<Values | undefined> {
    return this.open<Values>({
      kind: "form",
      title: localText(skill.name),
      content: (close) => (
        <ParamForm
          engine={this.engine}
          skill={skill}
          names={names}
          values={values}
          onRun={close}
          onCancel={() => close()}
        >
          <Diagnostics list={problems} />
        </ParamForm>
      ),
    });
  }

  /** Resolves to the new skill, if the user wants it in the Studio. */
  keep(props: Omit<KeepProps, "onClose">): Promise<skill.Location | undefined> {
    return this.open<skill.Location>({
      kind: "form",
      title: t("Save as a skill", "存为技能"),
      content: (onClose) => <Lazy base={this.engine.base} name="keep" props={{ ...props, onClose }} />,
    });
  }

  firstRun(why?: string): Promise<true | undefined> {
    return this.open<true>({
      kind: "first-run",
      title: t("Connect a model", "连接模型"),
      content: (close) => (
        <>
          {why && <p class="copilot-why copilot-diagnostic copilot-diagnostic--warning">{why}</p>}
          {this.settingsView(() => close(true))}
        </>
      ),
    });
  }

  async settings(): Promise<void> {
    void this.store.load();
    await this.open({
      kind: "settings",
      title: t("Copilot Skills settings", "Copilot 技能设置"),
      content: () => this.settingsView(),
    });
  }

  private settingsView(onConnected?: () => void): VNode {
    const props: SettingsViewProps = { engine: this.engine, settings: this.store, onConnected };
    return <Lazy base={this.engine.base} name="settings" props={props} />;
  }
}
