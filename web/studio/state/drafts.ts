import type { Engine, RequestOptions } from "../../engine/client";

/** Texts by path, which stand in for the files of the user's folder. */
export type Drafts = Record<string, string>;

export type DraftEngine = Pick<Engine, "call" | "stream">;

/** The engine as it would be with the drafts saved. */
export function withDrafts(engine: Engine, files: Drafts = {}): DraftEngine {
  const over = (options?: RequestOptions): RequestOptions => ({
    ...options,
    environment: { files },
  });
  return {
    call: (route, request, options) => engine.call(route, request, over(options)),
    stream: (route, request, options) => engine.stream(route, request, over(options)),
  };
}
