import type { Engine, RequestOptions } from "../engine/client";
import type { model } from "../engine/wire.gen";
import type { SettingsStore } from "../storage/settings";
import { type Connection, putEndpoint } from "./changes";

export interface Services {
  engine: Engine;
  settings: SettingsStore;
}

/** 127.0.0.1, since both listen only there, and `localhost` may mean ::1. */
export const LOCAL_SERVERS: model.Endpoint[] = [
  { id: "ollama", name: "Ollama", baseURL: "http://127.0.0.1:11434/v1" },
  { id: "lm-studio", name: "LM Studio", baseURL: "http://127.0.0.1:1234/v1" },
];

/** Lets the engine see an endpoint that is not saved yet. */
function withDraft(settings: SettingsStore, draft: model.Endpoint, signal?: AbortSignal): RequestOptions {
  const { proxied, localOnly } = settings.value.models;
  return { signal, environment: { models: { endpoints: [draft], proxied, localOnly } } };
}

/** Whether a key that was saved for one endpoint is one for the other. The engine reads addresses as people type them. */
export async function sameHost(engine: Engine, a: string, b: string, signal: AbortSignal): Promise<boolean> {
  const endpoints = [a, b].map((baseURL: string) => ({ id: "", baseURL }));
  const overview = await engine.call("models/overview", {}, { signal, environment: { models: { endpoints } } });
  return overview.endpoints[0]?.origin === overview.endpoints[1]?.origin;
}

export function modelsOf(
  { engine, settings }: Services,
  draft: model.Endpoint,
  signal?: AbortSignal,
): Promise<model.Model[]> {
  return engine.call("models/list", { endpoint: draft.id, model: "" }, withDraft(settings, draft, signal));
}

/** Resolves, with the server's models, once the model has given a real completion. */
export function test(
  { engine, settings }: Services,
  draft: model.Endpoint,
  model: string,
  signal: AbortSignal,
): Promise<model.Model[]> {
  return engine.call("models/test", { endpoint: draft.id, model }, withDraft(settings, draft, signal));
}

export function saveAsDefault(settings: SettingsStore, connection: Connection): Promise<void> {
  return settings.update(({ models }) => {
    putEndpoint(models, connection);
    models.default = { endpoint: connection.endpoint.id, model: connection.model };
  });
}

/** Makes the first model of Ollama or LM Studio the default, with no dialog. Resolves to whether there was one. */
export async function findModel(engine: Engine, settings: SettingsStore): Promise<boolean> {
  for (const endpoint of LOCAL_SERVERS) {
    const listed = await modelsOf({ engine, settings }, endpoint).catch((): model.Model[] => []);
    // Nobody is asked here, so a model that Ollama relays to its own service is passed over.
    const model = listed.find(({ relayed }) => !relayed)?.name;
    if (!model) continue;
    await saveAsDefault(settings, { endpoint, model, listed });
    return true;
  }
  return false;
}
