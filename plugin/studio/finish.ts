// A bundle of its own, loaded only when a change of the Studio's was cut short.
import type { Host } from "../../web/host";
import { Journal } from "../../web/studio/files/journal";

export { setLanguage } from "../../web/i18n";

export function finish(host: Host, device: string): Promise<boolean> {
  return new Journal(host, device).finish();
}
