import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { run } from "../engine/wire.gen";
import { formatCount, formatMillis } from "../format";
import { localText, t } from "../i18n";
import { fieldsText } from "../models/typed";
import { stepLabel } from "../runs/steps";
import { Diagnostics } from "../ui/diagnostics";
import type { Trace } from "./trace";

/** A text with its label. One with no text is not shown. */
type Part = [label: string, text: string | undefined];

/** What happened in a run, in order. */
export function Timeline({ trace: { request, events, omitted } }: { trace: Trace }): VNode {
  return (
    <div class="copilot-timeline">
      <h3 class="copilot-history__heading">{t("Trace", "运行过程")}</h3>
      <ol>
        <Entry at={0}>
          <Fold title={t("Input", "输入")} parts={inputParts(request)} />
        </Entry>
        {events.map((event: run.Event, index: number) => {
          const content = contentOf(event);
          return (
            content && (
              <Entry key={index} at={event.at} step={event.step}>
                {content}
              </Entry>
            )
          );
        })}
      </ol>
      {omitted > 0 && (
        <p class="copilot-muted">
          {t(`${omitted} events from the middle of the run were not kept.`, `运行中段的 ${omitted} 个事件未保存。`)}
        </p>
      )}
    </div>
  );
}

function inputParts({ args, values, refinements = [], input }: run.Request): Part[] {
  return [
    [t("Arguments", "参数"), args],
    ...Object.entries(values ?? {}).map(([name, value]): Part => [`--${name}`, value]),
    [t("Selection", "选中内容"), input.selection],
    [t("Block", "所在块"), input.block],
    [t("Text above", "上文"), input.above],
    [t("Title", "标题"), input.title],
    [t("Whole note", "整篇笔记"), input.document],
    ...refinements.map(({ instruction }): Part => [t("Follow-up", "追问"), instruction]),
  ];
}

function contentOf({
  request,
  reasoning,
  reply,
  tool,
  state,
  notice,
  wrote,
  failure,
  step,
}: run.Event): ComponentChildren {
  if (request) {
    const tokens = formatCount(request.estimatedTokens);
    const parts = request.messages.map(({ role, content }): Part => [role, content]);
    const pictures = request.messages.flatMap(({ images = [] }) => images.map(({ name }) => name));
    parts.push([t("Pictures", "图片"), pictures.join(", ")]);
    parts.push([t("Tools offered", "可用工具"), request.tools?.map(({ name }) => name).join(", ")]);
    const { temperature, topP, maxTokens, fields } = request;
    parts.push([
      t("Request fields", "请求字段"),
      fieldsText({ temperature, top_p: topP, max_tokens: maxTokens, ...fields }),
    ]);
    return <Fold title={t("Request", "请求")} note={t(`about ${tokens} tokens`, `约 ${tokens} token`)} parts={parts} />;
  }
  if (reasoning) return <Fold title={t("Reasoning", "思考过程")} parts={[["", reasoning]]} />;
  if (reply) {
    const calls = (reply.toolCalls ?? []).map((call): Part => [call.name, call.arguments]);
    const count = reply.usage.completionTokens;
    const note = count > 0 ? `${formatCount(count)} token${t("s", "")}` : undefined;
    return <Fold title={t("Reply", "回复")} note={note} parts={[["", reply.content], ...calls]} />;
  }
  if (tool) {
    const parts: Part[] = [
      [t("Arguments", "参数"), tool.arguments],
      [t("Script log", "脚本日志"), tool.logs?.join("\n")],
      [t("Result", "结果"), tool.result],
    ];
    const note = `${formatMillis(tool.millis)}${tool.ok ? "" : t(" · failed", " · 失败")}`;
    return (
      <>
        <Fold title={t(`Tool ${tool.name}`, `工具 ${tool.name}`)} note={note} parts={parts} />
        <Diagnostics list={tool.diagnostics} />
      </>
    );
  }
  if (state) {
    const status = { running: "开始", done: "完成", skipped: "已跳过", failed: "失败" }[state.status];
    return t(`Step ${state.id}: ${state.status}`, `步骤 ${state.id}：${status}`);
  }
  if (wrote) return localText(wrote.summary);
  // The run's own failure stands above the trace.
  if (failure) return step ? <Diagnostics list={failure.diagnostics} /> : t("Failed", "失败");
  return notice && <Diagnostics list={[notice]} />;
}

function Entry({ at, step, children }: { at: number; step?: string; children: ComponentChildren }): VNode {
  return (
    <li>
      <small class="copilot-timeline__time">{formatMillis(at)}</small>
      {step && <span class="copilot-tag">{stepLabel(step)}</span>}
      <div>{children}</div>
    </li>
  );
}

function Fold({ title, note, parts }: { title: string; note?: string; parts: Part[] }): VNode {
  const [open, setOpen] = useState(false);
  const shown = parts.filter(([, text]) => text);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {title} <small>{note}</small>
      </summary>
      {open && shown.length === 0 && <small>{t("Empty", "无内容")}</small>}
      {open &&
        shown.map(([label, text], index: number) => (
          <div key={index} class="copilot-timeline__part">
            <small>{label}</small>
            <pre>{text}</pre>
          </div>
        ))}
    </details>
  );
}
