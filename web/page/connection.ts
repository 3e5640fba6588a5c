import type { api, model } from "../engine/wire.gen";
import type { SettingsStore } from "../storage/settings";

/** Where the page's answers come from: the user's models, the one that the server was given, or else recordings. */
export class Connection {
  private given: model.Settings = {};
  /** Each bundled skill's recording of the sample note. */
  private samples = new Map<string, { takes: { model: string }[] }>();

  constructor(private readonly settings: SettingsStore) {}

  /** A copy of the page on another server has no model.json, and so no given model. */
  async load(): Promise<void> {
    const [given, samples] = await Promise.all([fetch("model.json"), fetch("samples.json"), this.settings.load()]);
    if (given.ok) this.given = await given.json();
    this.samples = new Map(Object.entries(await samples.json()));
  }

  /** The skill's own answers come first. Those of the others serve a workflow's steps. */
  recordingOf(skill: string): string {
    const own = this.samples.get(skill);
    const all = [...new Set([own, ...this.samples.values()])];
    return JSON.stringify({ ...all.at(-1), takes: all.flatMap((recording) => recording?.takes ?? []) });
  }

  /** The models that gave the recorded answers. */
  get sampleModels(): string[] {
    return [...new Set([...this.samples.values()].flatMap(({ takes }) => takes.map(({ model }) => model)))];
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
