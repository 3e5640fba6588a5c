import { t } from "../i18n";
import { awaitedTool } from "../runs/awaited";
import type { RunState } from "../runs/state";

/** What a run is busy with. The model is named only while a request to it is open. */
export function workingLabel(state: RunState): string {
  const { text, nestedChars, reasoning, rechecks, start, awaited, steps, progress } = state;
  // Parts and rows are asked about side by side, and most rows' requests are not reported.
  const asking = Object.values(awaited).includes("model") || (progress && progress.done < progress.total);
  const tool = awaitedTool(awaited);
  const step = Object.keys(steps).find((id: string) => steps[id] === "running");
  if (tool) return t(`Running ${tool}...`, `正在运行 ${tool}...`);
  if (step && !asking) return t(`Running the step ${step}...`, `正在运行步骤 ${step}...`);
  if (rechecks > 0) return t(`Taking a second look at passage ${rechecks}...`, `正在复查第 ${rechecks} 处内容...`);
  if (start?.skill.hasRules && !start.model) return t("Reading the marked items...", "正在读取带标记的条目...");
  const received = text.length + nestedChars;
  if (received > 0) return t(`${received} characters received`, `已收到 ${received} 字`);
  if (!asking) return t("Preparing...", "正在准备...");
  return reasoning ? t("Thinking...", "思考中...") : t("Waiting for the model...", "等待模型响应...");
}
