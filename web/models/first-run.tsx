import type { ComponentChildren, VNode } from "preact";
import { t } from "../i18n";
import { EndpointForm } from "./endpoint-form";
import { LocalServers } from "./local-servers";
import { type Connection, type Services, saveAsDefault } from "./servers";

/** Connects the first model, and makes it the default. */
export function FirstRun({ onDone, ...services }: Services & { onDone(): void }): VNode {
  const save = async (connection: Connection): Promise<void> => {
    await saveAsDefault(services.settings, connection);
    onDone();
  };
  return <Connect {...services} save={save} />;
}

interface ConnectProps extends Services {
  save(connection: Connection): Promise<void>;
  /** Further buttons. */
  children?: ComponentChildren;
}

export function Connect({ children, ...props }: ConnectProps): VNode {
  return (
    <div class="copilot-models">
      <section>
        <h3>{t("On this computer", "本机")}</h3>
        <LocalServers {...props} />
      </section>
      <section>
        <h3>{t("Or any OpenAI-compatible server", "或任意 OpenAI 兼容服务")}</h3>
        <EndpointForm {...props}>{children}</EndpointForm>
      </section>
    </div>
  );
}
