import type { api, model } from "../engine/wire.gen";
import type { SettingsStore } from "../storage/settings";

/** Where the page's answers come from: the user's models, the one that the server was given, or else recordings. */
export class Connection {
  private given: model.Settings = {};
  samples = "";
  /** The model that gave the recorded answers. */
  sampleModel = "";

  constructor(private readonly settings: SettingsStore) {}

  /** A copy of the page on another server has no model.json, and so no given model. */
  async load(): Promise<void> {
    const [given, samples] = await Promise.all([fetch("model.json"), fetch("samples.json"), this.settings.load()]);
    if (given.ok) this.given = await given.json();
    this.samples = await samples.text();
    this.sampleModel = JSON.parse(this.samples).takes[0].model;
  }

  get models(): model.Settings {
    const own = this.settings.value.models;
    const endpoints = [...(this.given.endpoints ?? []), ...(own.endpoints ?? [])];
    return { ...own, endpoints, default: own.default ?? this.given.default };
  }

  get recorded(): boolean {
    return this.models.endpoints?.length === 0;
  }

  environment(): api.Environment {
    return { models: this.models, grants: this.settings.value.grants };
  }
}
