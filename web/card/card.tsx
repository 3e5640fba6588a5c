import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { run } from "../engine/wire.gen";
import type { Host } from "../host";
import { localText, t } from "../i18n";
import { isPlainKey, isTyping } from "../keys";
import type { StudioOpener } from "../library/studio-opener";
import { ProxyOffer } from "../models";
import { QuestionPanel } from "../runs/question-panel";
import type { Offer, Phase, Run } from "../runs/run";
import { hasWarnings } from "../runs/state";
import { phaseLabel } from "../runs/status";
import type { SettingsStore } from "../storage/settings";
import { Answer } from "../ui/answer";
import { CloseButton } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { Icon, type IconName } from "../ui/icons";
import { Review } from "../ui/review";
import { Actions, Writes } from "./actions";
import { Parts, Reasoning, Steps, ToolCalls, Working } from "./activity";
import { useBorrowedFocus } from "./borrowed-focus";
import { Scopes, scopeLabel } from "./scopes";

/** How long "Inserted" stays, for those who want to refine. */
const LINGER_MS = 8000;

const PHASE_ICONS: Partial<Record<Phase, IconName>> = {
  review: "check",
  inserted: "check",
  done: "check",
  refused: "alert",
  failed: "alert",
  empty: "dash",
  stopped: "dash",
};

interface CardProps {
  run: Run;
  host: Host;
  settings: SettingsStore;
  attended: boolean;
  /** A later run's answer is in the note too. */
  superseded: boolean;
  openSettings(): void;
  studio: StudioOpener;
}

/** One run's card. It has the keyboard only when the user gives it. */
export function Card({ run, host, settings, attended, superseded, openSettings, studio }: CardProps): VNode {
  const card = useRef<HTMLElement>(null);
  const { focused, giveBack } = useBorrowedFocus(card, run);
  const [hovered, setHovered] = useState(false);
  const { phase, state } = run;
  const question = run.questions.current;
  const fleeting = phase === "inserted" && !hovered && !focused && !worthReading(run);
  useEffect(() => {
    const timer = fleeting ? setTimeout(() => run.close(), superseded ? 0 : LINGER_MS) : undefined;
    return () => clearTimeout(timer);
  }, [fleeting, superseded, run]);

  const keydown = (event: KeyboardEvent): void => {
    event.stopPropagation();
    if (isTyping(event) && ![" ", "Enter"].includes(event.key) && !(event.target instanceof HTMLInputElement)) {
      // The card has no use for text, so it goes on in the note.
      giveBack();
      run.origin.deselect?.();
      return;
    }
    if (isPlainKey(event, "Escape") && event.target instanceof HTMLInputElement) card.current?.focus();
    else if (isPlainKey(event, "Escape")) phase === "running" ? run.stop() : run.close();
    else if (isPlainKey(event, "F6")) giveBack();
    else if (isPlainKey(event, "Enter") && event.target === card.current && phase === "review") void run.accept();
    // A held Enter would go on to press whichever button comes next.
    else if (!(event.key === "Enter" && event.repeat)) return;
    event.preventDefault();
  };

  return (
    <section
      ref={card}
      class="copilot-preview"
      data-phase={phase}
      data-skill={run.skill.id}
      aria-label={localText(run.skill.name)}
      tabIndex={-1}
      hidden={phase === "paused"}
      onKeyDown={keydown}
      onMouseMove={() => setHovered(true)}
      onMouseLeave={() => setHovered(false)}
    >
      <header class="copilot-preview__title">
        <Icon name={question ? "alert" : (PHASE_ICONS[phase] ?? "spinner")} />
        <b>{localText(run.skill.name)}</b>
        <span role="status">{phaseLabel(run)}</span>
        <span class="copilot-preview__meta copilot-muted">{state.start && startLabel(state.start)}</span>
        <CloseButton onClick={() => (phase === "running" && run.journal.length > 0 ? run.stop() : run.close())} />
      </header>
      {/* The next Enter accepts the new answer. */}
      <Scopes run={run} onSwitch={() => focused && card.current?.focus()} />
      {phase === "running" && <Parts progress={state.progress} />}
      <Body run={run} host={host} settings={settings} />
      {question && <QuestionPanel key={question} question={question} mayFocus={attended || focused} />}
      <Actions run={run} hasKeys={attended || focused} openSettings={openSettings} studio={studio} />
    </section>
  );
}

function worthReading(run: Run): boolean {
  return hasWarnings(run.state) || run.journal.length > 0 || run.problems.length > 0;
}

function startLabel({ scope, model }: run.Start): string {
  return [scopeLabel(scope), model].filter(Boolean).join(" · ");
}

function Body({ run, host, settings }: Pick<CardProps, "run" | "host" | "settings">): VNode {
  const { phase, state } = run;
  const body = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const running = phase === "running";
  useLayoutEffect(() => {
    if (running && following.current) body.current?.scrollTo(0, body.current.scrollHeight);
  });
  useLayoutEffect(() => {
    following.current = true;
    if (!running) body.current?.scrollTo(0, 0);
  }, [running]);
  const scroll = ({
    currentTarget: { scrollHeight, scrollTop, clientHeight },
  }: {
    currentTarget: HTMLElement;
  }): void => {
    following.current = scrollHeight - scrollTop - clientHeight < 40;
  };
  return (
    <div ref={body} class="copilot-preview__body" onScroll={scroll}>
      <Diagnostics list={[...run.problems, ...(state.failure?.diagnostics ?? []), ...state.notices]} />
      <ProxyOffer problems={state.failure?.diagnostics} settings={settings} onRouted={() => run.retry()} />
      <Steps steps={state.steps} />
      <ToolCalls calls={state.tools} />
      <Writes run={run} />
      {phase !== "inserted" && <Reasoning text={state.reasoning} />}
      {phase !== "inserted" && <Content run={run} host={host} />}
      {phase === "review" && !run.isEcho && <Remembered values={run.offer?.remember} />}
    </div>
  );
}

function Content({ run, host }: { run: Run; host: Host }): VNode | null {
  const { phase, state, offer, markdown } = run;
  if (phase === "review" && offer?.review) return <Review differences={offer.review} />;
  // Drawing the whole answer now would only hold up its insertion.
  if (markdown && phase !== "placing") return <Answer markdown={markdown} streaming={false} host={host} />;
  if ((phase !== "running" && phase !== "placing") || run.questions.current) return null;
  if (state.text.trim() && !state.start?.json) return <Answer markdown={state.text} streaming host={host} />;
  return <Working state={state} />;
}

function Remembered({ values = {} }: { values: Offer["remember"] }): VNode {
  return (
    <>
      {Object.entries(values).map(([name, value]) => (
        <p key={name} class="copilot-muted copilot-prose">
          {t(`Also sets the note's attribute ${name} to: ${value}`, `同时把笔记属性 ${name} 设为：${value}`)}
        </p>
      ))}
    </>
  );
}
