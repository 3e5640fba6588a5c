import type { HistoryHost } from "../history/recorder";
import { encodeTrace } from "../history/trace";
import type { Host, Origin } from "../host";
import { t } from "../i18n";
import { type Post, sendToWebhook } from "./webhook";

export const WEBHOOK_TIMEOUT_MS = 10_000;

/** What Health needs from the place it runs in. */
export interface HealthHost extends HistoryHost {
  post: Post;
  /** In the plugin, a bundle of its own. */
  webhook(): Promise<{ sendToWebhook: typeof sendToWebhook }>;
  /** Absent where there are no notes. */
  notes?: Notes;
}

export interface NoteName {
  id: string;
  title: string;
}

/** Each rejects with a message for the user. */
export interface Notes {
  search(words: string): Promise<NoteName[]>;
  /** Brings the daily table in a note up to date. */
  updateTable(id: string): Promise<void>;
}

export function pageHealthHost(host: Pick<Host, "status">, capture: () => Origin): HealthHost {
  return {
    // The note may be another by now, so a thread from History replaces nothing in it.
    returnTo: async ({ earlier, input }) => ({ origin: earlier ?? { ...capture(), input, replaced: undefined } }),
    notify: (text: string) => host.status(text),
    tracer: async () => ({ encodeTrace }),
    webhook: async () => ({ sendToWebhook }),
    async post(address: string, json: object) {
      const deadline = new AbortController();
      setTimeout(() => deadline.abort(), WEBHOOK_TIMEOUT_MS);
      try {
        // With no JSON content type the browser sends no preflight, which webhooks do not answer.
        const response = await fetch(address, { method: "POST", body: JSON.stringify(json), signal: deadline.signal });
        return { status: response.status, body: await response.text() };
      } catch {
        throw new Error(
          t("no answer that a web page may read (network or CORS)", "网页未能读到应答（网络或 CORS 问题）"),
        );
      }
    },
  };
}
