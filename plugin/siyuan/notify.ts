import { showMessage } from "siyuan";
import { escapeHTML } from "./html";

const SHOWN_MS = 12_000;

/** Shows plain text in SiYuan's message area, which would take it for HTML. */
export function notify(text: string): void {
  showMessage(escapeHTML(text), SHOWN_MS);
}
