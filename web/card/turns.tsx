import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { workspace } from "../engine/wire.gen";
import type { Host } from "../host";
import { t } from "../i18n";
import { ProxyOffer } from "../models";
import { awaitedTool } from "../runs/awaited";
import { lacksModel, withoutModelAdvice } from "../runs/no-model";
import type { Offer } from "../runs/offers";
import type { Run } from "../runs/run";
import { failuresOf } from "../runs/status";
import type { Turn } from "../runs/turn";
import type { SettingsStore } from "../storage/settings";
import { Answer } from "../ui/answer";
import { Attached } from "../ui/attached";
import { Button, ignoreSecondClick } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { Review } from "../ui/review";
import { Sources } from "../ui/sources";
import { CopyButton, offerLabel, Writes } from "./actions";
import { Reasoning, Steps, ToolCalls, Working } from "./activity";
import { Queries } from "./queries";
import { AlsoSaved, Saved } from "./saved";

interface TurnsProps {
  run: Run;
  host: Host;
  settings: SettingsStore;
  connect(run: Run): void;
}

/** The card's body. It follows an answer that streams, and then shows it from its start. */
export function Turns(props: TurnsProps): VNode {
  const { turns, subject, phase } = props.run;
  const body = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const running = phase === "running";
  useLayoutEffect(() => {
    if (running && following.current) body.current?.scrollTo(0, body.current.scrollHeight);
  });
  useLayoutEffect(() => {
    following.current = true;
    const shown = body.current?.children[turns.indexOf(subject)] as HTMLElement;
    const show = (): void => body.current?.scrollTo(0, shown.offsetTop - 4);
    if (running) return;
    show();
    // Long answers above it are drawn a moment later.
    const timer = setTimeout(show, 50);
    return () => clearTimeout(timer);
  }, [running, subject]);
  const scroll = ({ currentTarget: box }: { currentTarget: HTMLElement }): void => {
    following.current = box.scrollHeight - box.scrollTop - box.clientHeight < 40;
  };
  return (
    <div ref={body} class="copilot-preview__body" onScroll={scroll}>
      {turns.map((turn: Turn, index: number) => (
        <TurnView key={index} turn={turn} {...props} />
      ))}
    </div>
  );
}

function TurnView({ run, turn, host, settings, connect }: TurnsProps & { turn: Turn }): VNode {
  const { phase, state, markdown } = turn;
  const isSubject = turn === run.subject;
  const asked = turn.asked ?? (run.isConversation && run.request.args);
  // A lone answer is read in the note.
  const shown = phase !== "inserted" || run.isConversation;
  const problems = [...(isSubject ? run.problems : []), ...failuresOf(turn), ...state.notices];
  const describe = (entry: workspace.JournalEntry): VNode | undefined => {
    const placement = run.saved.get(entry);
    return placement && <Saved key={entry} placement={placement} host={host} />;
  };
  return (
    <div class="copilot-turn">
      {asked ? <p class="copilot-asked">{asked}</p> : null}
      <Diagnostics list={withoutModelAdvice(problems)} />
      {lacksModel(problems) && turn === run.newest && !turn.stored && (
        <p>
          <Button look="outline" disabled={run.isBusy} onClick={() => connect(run)}>
            {t("Connect a model and run again", "连接模型并重新运行")}
          </Button>
        </p>
      )}
      {isSubject && (
        <ProxyOffer problems={state.failure?.diagnostics} settings={settings} onRouted={() => run.retry()} />
      )}
      <Attached list={state.attached} />
      <Steps steps={state.steps} stopped={phase === "stopped"} />
      <ToolCalls calls={state.tools} />
      <Queries uses={state.uses} />
      {isSubject && <Writes run={run} describe={describe} />}
      {shown && <Reasoning text={state.reasoning} />}
      {shown && isSubject && <Content run={run} host={host} />}
      {!isSubject && markdown ? <Answer markdown={markdown} streaming={false} host={host} /> : null}
      <Sources list={state.result?.sources ?? []} />
      {isSubject && phase === "review" && !run.isEcho && run.offer && <AlsoSaved {...run.offer} />}
      {!isSubject && <TurnActions run={run} turn={turn} />}
    </div>
  );
}

function TurnActions({ run, turn }: { run: Run; turn: Turn }): VNode {
  const inserted = turn.phase === "inserted";
  // The answer that is in the note cannot replace itself.
  const offers = run.offersFor(turn).filter(({ review }: Offer) => review?.length !== 0);
  return (
    <div class="copilot-actions" onClickCapture={ignoreSecondClick}>
      {inserted && <span class="copilot-muted">{t("Inserted", "已插入")}</span>}
      {turn.markdown && <CopyButton text={turn.markdown} />}
      {offers.map((offer: Offer) => (
        <Button key={!offer.review} disabled={run.isBusy} onClick={() => run.take(turn, offer)}>
          {offerLabel(offer, turn)}
        </Button>
      ))}
    </div>
  );
}

function Content({ run, host }: { run: Run; host: Host }): VNode | null {
  const { phase, state, offer, markdown } = run;
  if (offer?.rows && !offer.review?.length && (offer.review || !markdown.trim())) return null;
  if (phase === "review" && offer?.review)
    return <Review differences={offer.review} base={host.engine.base} host={host} />;
  // Drawing the whole answer now would only hold up its insertion.
  if (markdown && (phase !== "placing" || run.isConversation))
    return <Answer markdown={markdown} streaming={false} host={host} />;
  if ((phase !== "running" && phase !== "placing") || run.questions.current) return null;
  // What a model says before it calls a tool is no part of its answer.
  if (state.text.trim() && !state.start?.json && !awaitedTool(state.awaited))
    return <Answer markdown={state.text} streaming host={host} />;
  return <Working state={state} />;
}
