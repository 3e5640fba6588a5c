// The lazy bundle behind the settings and first-run dialogs.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Engine } from "../engine/client";
import { FirstRun, ModelSettings } from "../models";
import type { SettingsStore } from "../storage/settings";
import { mountable } from "../ui/lazy";
import { focusFirstField } from "../ui/modal";
import { Grants } from "./grants";

export interface SettingsViewProps {
  engine: Engine;
  settings: SettingsStore;
  /** When given, the view is the first-run panel. */
  onConnected?(): void;
}

function SettingsView({ onConnected, ...services }: SettingsViewProps): VNode {
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => focusFirstField(body.current), []);
  return (
    <div ref={body} class="copilot-modal__body">
      {onConnected ? <FirstRun {...services} onDone={onConnected} /> : <ModelSettings {...services} />}
      {!onConnected && <Grants engine={services.engine} settings={services.settings} />}
    </div>
  );
}

export default mountable(SettingsView);
