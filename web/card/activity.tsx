import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { tool } from "../engine/wire.gen";
import { t } from "../i18n";
import { isStop, type RunState, SEARCH_TOOL } from "../runs/state";
import { Diagnostics } from "../ui/diagnostics";
import { Icon, type IconName } from "../ui/icons";
import { latestRows } from "./json-rows";
import { sqlOf } from "./queries";
import { workingLabel } from "./working-label";

export function Steps({ steps, stopped }: Pick<RunState, "steps"> & { stopped?: boolean }): VNode | null {
  const looks: Record<RunState["steps"][string], [IconName, string]> = {
    waiting: ["circle", t("waiting", "等待中")],
    running: ["spinner", t("running", "运行中")],
    done: ["check", t("done", "已完成")],
    skipped: ["dash", t("skipped", "已跳过")],
    failed: ["alert", t("failed", "失败")],
  };
  if (stopped) looks.running = looks.failed = ["dash", t("stopped", "已停止")];
  const entries = Object.entries(steps);
  if (entries.length === 0) return null;
  return (
    <ul class="copilot-steps">
      {entries.map(([id, status]) => (
        <li key={id} class="copilot-tag" data-step={id} data-status={status}>
          <Icon name={looks[status][0]} />
          {id} · {looks[status][1]}
        </li>
      ))}
    </ul>
  );
}

export function Reasoning({ text }: { text: string }): VNode | null {
  const [open, setOpen] = useState(false);
  if (!text) return null;
  return (
    <details class="copilot-fold copilot-reasoning" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t(`Reasoning (${text.length} characters)`, `思考过程（${text.length} 字）`)}</summary>
      {open && <pre>{text}</pre>}
    </details>
  );
}

export function ToolCalls({ calls }: { calls: tool.Trace[] }): VNode {
  // What a skill's search found is shown as its sources.
  const listed = calls.filter(({ name }: tool.Trace) => name !== SEARCH_TOOL);
  return (
    <>
      {listed.map((call: tool.Trace, index: number) => (
        <ToolCall key={index} call={call} />
      ))}
    </>
  );
}

function ToolCall({ call }: { call: tool.Trace }): VNode {
  const { name, ok, logs = [], diagnostics = [] } = call;
  const stopped = diagnostics.some(isStop);
  // The result of a failed call is its diagnostics again, as the model is told them.
  const details = [call.arguments, ...logs, ...(ok || diagnostics.length === 0 ? [call.result] : [])];
  return (
    <div class="copilot-tool" data-tool={name} data-ok={`${ok}`}>
      <details class="copilot-fold">
        <summary>
          <Icon name={ok ? "check" : stopped ? "dash" : "alert"} /> <b>{name}</b>{" "}
          {!ok && (stopped ? t("stopped ", "已停止 ") : t("failed ", "失败 "))}
          <code>{(sqlOf(call) || call.arguments).slice(0, 200)}</code>
        </summary>
        <pre>{details.join("\n\n")}</pre>
      </details>
      {!stopped && <Diagnostics list={diagnostics} />}
    </div>
  );
}

/** How far a run has come through the parts of a long text, or the rows of a fill. */
export function Parts({ progress, filled }: Pick<RunState, "progress" | "filled">): VNode | null {
  if (!progress || progress.done >= progress.total) return null;
  const { done, total } = progress;
  const [unit, name] = filled
    ? [t("rows", "行"), t("Rows done", "已完成的行数")]
    : [t("parts", "段"), t("Parts done", "已完成的段数")];
  return (
    <div class="copilot-parts">
      <span class="copilot-muted">{t(`${done} of ${total} ${unit} done`, `已完成 ${done}/${total} ${unit}`)}</span>
      <progress value={done} max={total} aria-label={name} />
    </div>
  );
}

/** Shows that work goes on while there is no answer to read yet. */
export function Working({ state }: { state: RunState }): VNode {
  return (
    <div class="copilot-working">
      <span class="copilot-muted">{workingLabel(state)}</span>
      {latestRows(state.text).map((row: string, index: number) => (
        <div key={index} class="copilot-working__values">
          {row}
        </div>
      ))}
    </div>
  );
}
