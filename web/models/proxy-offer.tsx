import type { VNode } from "preact";
import type { diag } from "../engine/wire.gen";
import { t } from "../i18n";
import type { SettingsStore } from "../storage/settings";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { setProxied } from "./changes";
import { useTask } from "./task";

interface ProxyOfferProps {
  problems?: diag.Diagnostic[];
  settings: SettingsStore;
  /** The call is worth making again. */
  onRouted(): void;
}

export function proxyCost(): string {
  return t(
    "Through SiYuan, answers arrive late and the key travels in a URL, which a reverse proxy in front of SiYuan may log.",
    "通过思源转发时，回答会延迟出现，且密钥会放在网址中，思源前面的反向代理可能会把它记入日志。",
  );
}

/** Offers the kernel's proxy when CORS blocked a call in SiYuan. Draws nothing otherwise. */
export function ProxyOffer({ problems, settings, onRouted }: ProxyOfferProps): VNode | null {
  const saving = useTask();
  const origin = problems?.find(({ code }) => code === "chat.cors")?.file;
  if (!origin) return null;
  const route = async (): Promise<void> => {
    await settings.update(({ models }) => setProxied(models, origin, true));
    onRouted();
  };
  return (
    <>
      <div class="copilot-proxy-offer">
        <span class="copilot-muted">{proxyCost()}</span>
        <Button look="outline" disabled={saving.busy} onClick={() => saving.start(route)}>
          {t("Call through SiYuan", "通过思源转发")}
        </Button>
      </div>
      <Diagnostics list={saving.problems} />
    </>
  );
}

/** Problems, with the offer where it applies. */
export function Problems(props: ProxyOfferProps): VNode {
  return (
    <>
      <Diagnostics list={props.problems} />
      <ProxyOffer {...props} />
    </>
  );
}
