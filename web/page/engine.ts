import { Engine, type RequestOptions } from "../engine/client";
import type { Routes } from "../engine/routes";
import type { api, run } from "../engine/wire.gen";
import type { Connection } from "./connection";

/** The page's engine. Until a model is connected, it plays a run from the bundled recordings. */
export class PageEngine extends Engine {
  constructor(
    private readonly connection: Connection,
    environment: () => api.Environment,
  ) {
    super("./", environment);
  }

  override stream<Route extends keyof Routes>(
    route: Route,
    request: Routes[Route][0],
    options?: RequestOptions,
  ): AsyncGenerator<Routes[Route][1]> {
    // The Studio's drafts have no recorded answers.
    if (route !== "run" || !this.connection.recorded || options?.environment?.files)
      return super.stream(route, request, options);
    const replay = { request: request as run.Request, recording: this.connection.samples };
    return super.stream("replay", replay, options) as AsyncGenerator<Routes[Route][1]>;
  }
}
