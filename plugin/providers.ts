import type { model } from "../web/engine/wire.gen";

/** SiYuan's own providers, and the secrets and variables that their headers may name. */
export function siyuanModels(): model.Settings {
  const { ai, secrets, variables } = window.siyuan.config as { ai?: unknown; secrets?: unknown; variables?: unknown };
  return { siyuanAI: ai, siyuanSecrets: secrets, siyuanVariables: variables };
}
