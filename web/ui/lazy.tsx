// Views that most sessions never open are bundles of their own, each with its own copy of Preact and of i18n.
import { type ComponentType, h, render, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { assetURL } from "../engine/assets";
import { loadBundle } from "../engine/bundles";
import { problemsOf } from "../engine/problems";
import type { diag } from "../engine/wire.gen";
import { currentLanguage, type Language, setLanguage, t } from "../i18n";
import { Diagnostics } from "./diagnostics";

/** A lazy bundle's default export. It returns the function that takes the view away. */
export type Mount<Props> = (element: HTMLElement, language: Language, props: Props) => () => void;

export function mountable<Props extends object>(View: ComponentType<Props>): Mount<Props> {
  return (element: HTMLElement, language: Language, props: Props) => {
    setLanguage(language);
    render(h(View, props), element);
    return () => render(null, element);
  };
}

interface LazyProps<Props> {
  /** The address of the build's folder, and the bundle's name in web/build/bundle.ts. */
  base: string;
  name: string;
  /** Read once. */
  props: Props;
}

/** Draws the view of NAME.js, styled by NAME.css. */
export function Lazy<Props>({ base, name, props }: LazyProps<Props>): VNode {
  const slot = useRef<HTMLDivElement>(null);
  const [problems, setProblems] = useState<diag.Diagnostic[]>();
  useLayoutEffect(() => {
    const element = slot.current as HTMLElement;
    const mounted = load<Props>(base, name, element).then((mount: Mount<Props>) =>
      element.isConnected ? mount(element, currentLanguage(), props) : undefined,
    );
    const settled = mounted.catch((error: unknown) => setProblems(problemsOf(error)));
    return () => void settled.then((unmount) => unmount?.());
  }, [base, name]);
  return (
    <div class="copilot-lazy">
      <Diagnostics list={problems} />
      <div ref={slot} class="copilot-lazy" />
    </div>
  );
}

async function load<Props>(base: string, name: string, beside: HTMLElement): Promise<Mount<Props>> {
  const styled = new Promise((onload, onerror) => {
    const href = assetURL(base, `${name}.css`);
    beside.after(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
  });
  try {
    const [bundle] = await Promise.all([loadBundle<{ default: Mount<Props> }>(base, name), styled]);
    return bundle.default;
  } catch {
    throw new Error(
      t(`${name}.js or its styles did not load. Reload the window.`, `${name}.js 或其样式加载失败，请重新加载窗口。`),
    );
  }
}
