import { Engine, type RequestOptions } from "../engine/client";
import type { Routes } from "../engine/routes";
import type { run, skill } from "../engine/wire.gen";
import type { Connection } from "./connection";
import type { PageLibrary } from "./library";

/** The page's engine. Until a model is connected, it plays a run from the bundled recordings, unless its skill has rules. */
export class PageEngine extends Engine {
  constructor(
    private readonly connection: Connection,
    private readonly library: PageLibrary,
    private readonly find: (command: string) => skill.Summary | undefined,
  ) {
    super("./", () => ({ ...connection.environment(), files: library.texts }));
  }

  override stream<Route extends keyof Routes>(
    route: Route,
    request: Routes[Route][0],
    options?: RequestOptions,
  ): AsyncGenerator<Routes[Route][1]> {
    // Only a test reads a picture of the library, and they are large.
    if (route === "test") {
      const environment = { binaries: this.library.binaries, ...options?.environment };
      return super.stream(route, request, { ...options, environment });
    }
    // The Studio's drafts have no recorded answers.
    const plays = route === "run" && this.connection.recorded && !options?.environment?.files;
    const { skill: command } = request as run.Request;
    if (!plays || this.find(command)?.hasRules) return super.stream(route, request, options);
    const replay = { request: request as run.Request, recording: this.connection.recordingOf(command) };
    return super.stream("replay", replay, options) as AsyncGenerator<Routes[Route][1]>;
  }
}
