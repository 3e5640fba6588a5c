import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { model } from "../engine/wire.gen";
import { t } from "../i18n";
import type { Connection } from "./changes";
import { SkippedProvider } from "./endpoint";
import { EndpointForm } from "./endpoint-form";
import { LocalServers } from "./local-servers";
import { type Services, saveAsDefault } from "./servers";
import { useTask } from "./task";

/** Connects the first model, and makes it the default. */
export function FirstRun({ onDone, ...services }: Services & { onDone(): void }): VNode {
  const save = async (connection: Connection): Promise<void> => {
    await saveAsDefault(services.settings, connection);
    onDone();
  };
  const [skipped, setSkipped] = useState<model.EndpointView[]>([]);
  const loading = useTask();
  useEffect(() => {
    loading.start(async (signal: AbortSignal) => {
      const { endpoints } = await services.engine.call("models/overview", {}, { signal });
      setSkipped(endpoints.filter((view: model.EndpointView) => view.skipped));
    });
  }, []);
  return (
    <div class="copilot-models">
      {skipped.length > 0 && (
        <ul class="copilot-models__list">
          {skipped.map((view: model.EndpointView) => (
            <SkippedProvider key={view.id} view={view} />
          ))}
        </ul>
      )}
      <Connect {...services} save={save} />
    </div>
  );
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
