import type { diag } from "./wire.gen";

/** One line of the engine's response. */
export interface Frame {
  data?: unknown;
  error?: diag.Diagnostic[];
}

export type ToWorker =
  | { type: "start"; module: WebAssembly.Module }
  | { type: "request"; route: string; body: string }
  | { type: "answer"; id: number; json: string }
  | { type: "refusal"; id: number; reason: string }
  | { type: "stop" };

export type FromWorker =
  /** The worker holds the Web Lock of that name for as long as it lives. */
  | { type: "alive"; lock: string }
  | { type: "ready" }
  | { type: "frames"; frames: Frame[] }
  | { type: "question"; id: number; method: string; json: string }
  /** After Stop: whether the engine still waits for an answer, which it does only to finish a write. */
  | { type: "waiting"; waiting: boolean }
  /** A worker that is reusable waits for another request. */
  | { type: "end"; reusable?: boolean }
  | { type: "crash"; reason: string };
