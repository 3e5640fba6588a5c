import { App, type Arguments } from "../app";
import type { skill } from "../engine/wire.gen";
import type { Origin } from "../host";
import type { Run } from "../runs/run";

/** The app, with a say in what each run reads, however it was started. */
export class PageApp extends App {
  /** Another spot to run the skill on, if that suits it better. */
  spotFor: ((skill: skill.Summary) => Origin | undefined) | undefined;

  override run(skill: skill.Summary, origin: Origin, given?: Arguments): Run {
    return super.run(skill, this.spotFor?.(skill) ?? origin, given);
  }
}
