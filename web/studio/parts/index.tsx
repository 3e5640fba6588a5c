// Small things that several of the Studio's views draw.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { App } from "../../app";
import { problemsOf } from "../../engine/problems";
import type { diag, skill } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { isComposing } from "../../keys";
import { sourceLabel } from "../../picker/skill-details";
import { lacksModel, withoutModelAdvice } from "../../runs/no-model";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { Icon } from "../../ui/icons";

const MAC = /Mac|iPhone|iPad/.test(navigator.platform);

export const hotkey = (key: string): string => (MAC ? `⌘${key}` : `Ctrl+${key}`);

export function isHotkey(event: KeyboardEvent, key: string): boolean {
  const modified = (MAC ? event.metaKey : event.ctrlKey) && !event.shiftKey && !event.altKey;
  return modified && event.key.toLowerCase() === key.toLowerCase() && !isComposing(event);
}

interface TabsProps<Value> {
  label: string;
  value: Value;
  options: [Value, ComponentChildren][];
  /** Styled as `copilot-tabs--LOOK`. */
  look: "line" | "pill";
  onChange(value: Value): void;
}

export function Tabs<Value>({ label, value, options, look, onChange }: TabsProps<Value>): VNode {
  const keydown = (event: KeyboardEvent, index: number): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const tabs = (event.currentTarget as HTMLElement).parentElement?.children;
    const next = tabs?.[(index + step + options.length) % options.length] as HTMLElement;
    next.focus();
    next.click();
  };
  return (
    <div class={`copilot-tabs copilot-tabs--${look}`} role="tablist" aria-label={label}>
      {options.map(([option, wording], index: number) => (
        <button
          key={index}
          type="button"
          role="tab"
          aria-selected={option === value}
          tabIndex={option === value ? 0 : -1}
          onClick={() => onChange(option)}
          onKeyDown={(event) => keydown(event, index)}
        >
          {wording}
        </button>
      ))}
    </div>
  );
}

/** A region that the keyboard can scroll. */
export function Scroller({
  label,
  kind,
  children,
}: {
  label: string;
  kind: string;
  children: ComponentChildren;
}): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class={`copilot-studio__scroll ${kind}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label class="copilot-studio__field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Footer({ children }: { children: ComponentChildren }): VNode {
  return <footer class="copilot-actions copilot-studio__footer">{children}</footer>;
}

export function Progress({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="copilot-studio__progress" role="status">
      <Icon name="spinner" />
      <span>{children}</span>
    </p>
  );
}

export type TagLook = "plain" | "info" | "success" | "warning" | "error";

export function Tag({ look, children }: { look: TagLook; children: ComponentChildren }): VNode {
  return <span class={`copilot-tag copilot-tag--${look}`}>{children}</span>;
}

export function Origin({ skill }: { skill: skill.Summary }): VNode {
  return (
    <>
      <Tag look={skill.source === "user" ? "info" : "plain"}>{sourceLabel(skill.source)}</Tag>
      {skill.version && <Tag look="plain">v{skill.version}</Tag>}
    </>
  );
}

/** Problems, with the way out when the cause is that there is no model. */
export function Trouble({ app, list = [], retry }: { app: App; list?: diag.Diagnostic[]; retry(): void }): VNode {
  return (
    <>
      <Diagnostics list={withoutModelAdvice(list)} />
      {lacksModel(list) && (
        <p>
          <Button look="outline" onClick={async () => (await app.dialogs.firstRun()) && retry()}>
            {t("Connect a model", "连接模型")}
          </Button>
        </p>
      )}
    </>
  );
}

/** Grows each time the user comes back to the window, having perhaps changed something in another. */
export function useReturns(): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const add = (): void => setCount((last: number) => last + 1);
    window.addEventListener("focus", add);
    return () => window.removeEventListener("focus", add);
  }, []);
  return count;
}

export interface Loaded<Value> {
  value?: Value;
  problems?: diag.Diagnostic[];
}

/** Loads anew, after a pause, when the inputs change. The last result stays until the next has come. */
export function useLoaded<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
  pauseMs = 0,
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  const first = useRef(true);
  useEffect(() => {
    const stopper = new AbortController();
    const start = async (): Promise<void> => {
      const result = await load(stopper.signal).then(
        (value: Value) => ({ value }),
        (error: unknown) => ({ problems: problemsOf(error) }),
      );
      if (!stopper.signal.aborted) setLoaded(result);
    };
    const timer = setTimeout(start, first.current ? 0 : pauseMs);
    first.current = false;
    return () => {
      clearTimeout(timer);
      stopper.abort();
    };
  }, inputs);
  return loaded;
}
