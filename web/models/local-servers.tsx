import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { problem } from "../engine/problems";
import type { model } from "../engine/wire.gen";
import { t } from "../i18n";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { Icon } from "../ui/icons";
import type { Connection } from "./changes";
import { noModels, Testing } from "./endpoint-form";
import { Problems } from "./proxy-offer";
import { LOCAL_SERVERS, modelsOf, type Services, test } from "./servers";
import { useTask } from "./task";

interface LocalServersProps extends Services {
  save(connection: Connection): Promise<void>;
}

/** Looks for Ollama and LM Studio, and offers the models of each. */
export function LocalServers(props: LocalServersProps): VNode {
  return (
    <ul class="copilot-models__list">
      {LOCAL_SERVERS.map((endpoint: model.Endpoint) => (
        <LocalServer key={endpoint.id} {...props} endpoint={endpoint} />
      ))}
    </ul>
  );
}

function LocalServer({ endpoint, save, ...services }: LocalServersProps & { endpoint: model.Endpoint }): VNode {
  const [models, setModels] = useState<model.Model[]>();
  const [looking, testing] = [useTask(), useTask()];
  const select = useRef<HTMLSelectElement>(null);
  const look = (): void =>
    looking.start(async (signal: AbortSignal) => {
      setModels(undefined);
      setModels(await modelsOf(services, endpoint, signal));
    });
  const use = (event?: SubmitEvent): void => {
    event?.preventDefault();
    const model = select.current?.value ?? "";
    testing.start(async (signal: AbortSignal) =>
      save({ endpoint, model, listed: await test(services, endpoint, model, signal) }),
    );
  };
  useEffect(look, []);

  const absent = looking.problems.some(({ code }) => code === "chat.not-running");
  const found = models !== undefined && models.length > 0;
  return (
    <li aria-label={endpoint.name}>
      <form class="copilot-models__row" onSubmit={use}>
        <Icon name={looking.busy ? "spinner" : found ? "check" : absent ? "dash" : "alert"} />
        <strong>{endpoint.name}</strong>
        {found ? (
          <>
            <select ref={select} class="b3-select copilot-models__wide" aria-label={t("Model", "模型")}>
              {[...models].sort(localFirst).map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
            <button type="submit" class="b3-button" ref={focusUnlessTyping}>
              {t("Use", "使用")}
            </button>
          </>
        ) : (
          <>
            <span class="copilot-muted copilot-models__wide">{absent && t("Not running", "未运行")}</span>
            <Button disabled={looking.busy} onClick={look}>
              {t("Look again", "重新查找")}
            </Button>
          </>
        )}
      </form>
      {testing.busy && <Testing />}
      {models?.length === 0 && <Diagnostics list={[problem(noModels(), "warning")]} />}
      {!absent && <Problems problems={looking.problems} settings={services.settings} onRouted={look} />}
      <Problems problems={testing.problems} settings={services.settings} onRouted={use} />
    </li>
  );
}

function localFirst(a: model.Model, b: model.Model): number {
  return Number(a.relayed ?? false) - Number(b.relayed ?? false);
}

/** Lets Enter take a server that was found, while the form below is untouched. */
function focusUnlessTyping(button: HTMLElement | null): void {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement && field.name === "url" && field.value === "") button?.focus();
}
