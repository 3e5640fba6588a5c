import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { run, workspace } from "../engine/wire.gen";
import type { Host } from "../host";
import { localText, t } from "../i18n";
import { isPlainKey, isTyping } from "../keys";
import type { StudioOpener } from "../library/studio-opener";
import { QuestionPanel } from "../runs/question-panel";
import type { Run } from "../runs/run";
import { hasWarnings, type RunState } from "../runs/state";
import { modelLabel, phaseLabel } from "../runs/status";
import type { Phase } from "../runs/turn";
import type { SettingsStore } from "../storage/settings";
import { CloseButton } from "../ui/button";
import { Icon, type IconName } from "../ui/icons";
import { Lazy } from "../ui/lazy";
import { Actions } from "./actions";
import { Parts } from "./activity";
import { useBorrowedFocus } from "./borrowed-focus";
import { FollowUp } from "./follow-up";
import { queriesOf } from "./queries";
import { Scopes, scopeLabel } from "./scopes";
import { Turns } from "./turns";

/** How long "Inserted" stays, for those who want to follow up. */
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
  /** Has the user connect a model, and then runs again. */
  connect(run: Run): void;
  /** Opens the form again, and then runs again. */
  refill(run: Run): void;
  studio: StudioOpener;
}

/** One run's card. It has the keyboard only when the user gives it. */
export function Card(props: CardProps): VNode {
  const { run, host, settings, attended, superseded, openSettings, connect, refill, studio } = props;
  const card = useRef<HTMLElement>(null);
  const { focused, giveBack } = useBorrowedFocus(card, run);
  const [hovered, setHovered] = useState(false);
  const { phase, state } = run;
  const question = run.questions.current;
  const meta = state.start && startLabel(state.start, state);
  const fleeting =
    phase === "inserted" && !hovered && !focused && !worthReading(run) && (superseded || !run.isConversation);
  useEffect(() => {
    const timer = fleeting ? setTimeout(() => run.close(), superseded ? 0 : LINGER_MS) : undefined;
    return () => clearTimeout(timer);
  }, [fleeting, superseded, run]);

  const keydown = (event: KeyboardEvent): void => {
    event.stopPropagation();
    const target = event.target as HTMLElement;
    // The table's open fields keep their keys to themselves.
    const inTable = target.matches("td :is(input, select, .copilot-rows__control), th input");
    const field = target instanceof HTMLTextAreaElement && target.matches(".copilot-follow-up *") ? target : undefined;
    // With nothing typed in it, the follow-up field has the card's own keys.
    const onCard = target === card.current || field?.value.trim() === "";
    if (isTyping(event) && ![" ", "Enter"].includes(event.key) && !field && !target.matches("input, select")) {
      // The card has no use for text, so it goes on in the note.
      giveBack();
      run.origin.deselect?.();
      return;
    }
    if (isPlainKey(event, "Escape") && (inTable || target.matches("input") || (field && !onCard)))
      card.current?.focus();
    else if (isPlainKey(event, "Escape")) phase === "running" ? run.stop() : run.dismiss();
    else if (isPlainKey(event, "F6")) giveBack();
    // A held Enter would go on to press whichever button comes next.
    else if (event.key === "Enter" && event.repeat) event.preventDefault();
    else if (isPlainKey(event, "Enter") && field && !onCard) void run.followUp(field.value.trim());
    else if (isPlainKey(event, "Enter") && (inTable || onCard) && run.awaitsReview) void run.accept();
    else if (isPlainKey(event, "Enter") && onCard) card.current?.querySelector("textarea")?.focus();
    else if (isPlainKey(event, "ArrowDown") && onCard && (run.offer?.rows || question)) {
      card.current?.querySelector<HTMLElement>("tbody :is(input, button), .copilot-question__options > *")?.focus();
    } else return;
    event.preventDefault();
  };

  return (
    <section
      ref={card}
      class="copilot-preview"
      data-phase={phase}
      data-rows={run.offer?.rows !== undefined}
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
        <span class="copilot-preview__meta copilot-muted" title={meta}>
          {meta}
        </span>
        <CloseButton onClick={() => (phase === "running" && run.journal.length > 0 ? run.stop() : run.dismiss())} />
      </header>
      {/* The next Enter accepts the new answer. */}
      {run.turns.length === 1 && <Scopes run={run} onSwitch={() => focused && card.current?.focus()} />}
      {phase === "running" && <Parts {...state} />}
      <Turns run={run} host={host} settings={settings} connect={connect} />
      {run.offer?.rows && (
        <Lazy key={state.result ?? state.start} base={host.engine.base} name="rows" props={{ run }} />
      )}
      {question && (
        <QuestionPanel
          key={question}
          question={question}
          mayFocus={(attended || focused) && !run.draft}
          base={host.engine.base}
        />
      )}
      {run.answered && <FollowUp run={run} mayFocus={attended || focused} />}
      <Actions run={run} hasKeys={attended || focused} openSettings={openSettings} refill={refill} studio={studio} />
    </section>
  );
}

function worthReading(run: Run): boolean {
  // Cards and tags show in the note. Rows and the tools' writes may be anywhere.
  const unseen = run.journal.some(
    (entry: workspace.JournalEntry) => !run.saved.has(entry) || run.saved.get(entry)?.rows,
  );
  const queried = queriesOf(run.state).length > 0;
  return hasWarnings(run.state) || unseen || queried || run.problems.length > 0 || run.draft.trim() !== "";
}

function startLabel(start: run.Start, { filled, result }: RunState): string {
  const reader = result?.withoutModel ? t("no model", "未使用模型") : modelLabel(start);
  return [filled ? t("Each row", "逐行") : scopeLabel(start.scope), reader].filter(Boolean).join(" · ");
}
