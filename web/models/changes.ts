import type { model } from "../engine/wire.gen";
import type { SettingsStore } from "../storage/settings";

export interface Connection {
  endpoint: model.Endpoint;
  model: string;
  listed: model.Model[];
}

/** Saves a change made in a form. A failure shows as `settings.problem`. */
export function change(settings: SettingsStore, edit: (models: model.Settings) => void): void {
  settings.update(({ models }) => edit(models)).catch(() => {});
}

export function putEndpoint(models: model.Settings, { endpoint, model, listed }: Connection): void {
  const endpoints = models.endpoints ?? [];
  const saved = { ...endpoint, models: [...new Set([model, ...(endpoint.models ?? [])])] };
  const index = endpoints.findIndex(({ id }) => id === endpoint.id);
  models.endpoints = index < 0 ? [...endpoints, saved] : endpoints.map((old, at) => (at === index ? saved : old));
  setListed(models, endpoint.id, listed);
}

/** The model that an endpoint's form shows: the one that is in use. */
export function mainModel({ default: chosen }: model.Settings, endpoint: model.Endpoint): string | undefined {
  return chosen?.endpoint === endpoint.id && chosen.model ? chosen.model : endpoint.models?.[0];
}

/** The default follows a change of the model. So do aliases, unless the server still has the old one. */
export function editEndpoint(models: model.Settings, connection: Connection): void {
  const { endpoint, model, listed } = connection;
  const stored = models.endpoints?.find(({ id }) => id === endpoint.id);
  const old = stored && mainModel(models, stored);
  const now = { endpoint: endpoint.id, model };
  if (models.default?.endpoint === endpoint.id) models.default = now;
  const stays = listed.some(({ name }) => name === old || name === `${old}:latest`);
  for (const [name, ref] of Object.entries(models.aliases ?? {})) {
    if (!stays && ref.endpoint === endpoint.id && ref.model === old) setAlias(models, name, now);
  }
  putEndpoint(models, connection);
}

export function setListed(models: model.Settings, id: string, listed: model.Model[]): void {
  models.listed = { ...models.listed, [id]: listed };
}

/** Aliases stay, marked as missing, so that the user can point them elsewhere. */
export function removeEndpoint(models: model.Settings, id: string): void {
  models.endpoints = models.endpoints?.filter((endpoint: model.Endpoint) => endpoint.id !== id);
  if (models.default?.endpoint === id) delete models.default;
  delete models.listed?.[id];
  delete models.contextTokens?.[id];
  delete models.fields?.[id];
}

export function setProxied(models: model.Settings, origin: string, proxied: boolean): void {
  const others = (models.proxied ?? []).filter((other: string) => other !== origin);
  models.proxied = proxied ? [...others, origin] : others;
}

export function setContextTokens(models: model.Settings, { endpoint, model }: model.Ref, tokens?: number): void {
  const { [model]: _, ...others } = models.contextTokens?.[endpoint] ?? {};
  models.contextTokens = { ...models.contextTokens, [endpoint]: tokens ? { ...others, [model]: tokens } : others };
}

export function setFields(models: model.Settings, { endpoint, model }: model.Ref, fields: model.Fields): void {
  const { [model]: _, ...others } = models.fields?.[endpoint] ?? {};
  const any = Object.keys(fields).length > 0;
  models.fields = { ...models.fields, [endpoint]: any ? { ...others, [model]: fields } : others };
}

export function setAlias(models: model.Settings, name: string, ref?: model.Ref): void {
  const { [name]: _, ...others } = models.aliases ?? {};
  models.aliases = ref ? { ...models.aliases, [name]: ref } : others;
}
