// The parts of SiYuan that placement leans on and that its plugin API does not promise. Any of them may be missing.
import type { IProtyle } from "siyuan";

type Typing = { flushPendingInput?(): void } | undefined;

export function socketOf(editor: IProtyle): WebSocket | undefined {
  return editor.ws?.ws;
}

interface TitleArea {
  ial: Record<string, string | undefined>;
  render(ial: TitleArea["ial"], id: string): void;
}

/** What draws a note's tags, above its title. */
export function titleAreaOf(editor: IProtyle): TitleArea | undefined {
  const area = editor.background as Partial<TitleArea> | undefined;
  return area?.ial && area.render ? (area as TitleArea) : undefined;
}

export function windowSocket(): WebSocket | undefined {
  return window.siyuan.ws?.ws;
}

/** Has SiYuan act at once, as if the kernel had sent this message. */
export function deliver(socket: WebSocket | undefined, cmd: string, data: unknown): void {
  socket?.dispatchEvent(new MessageEvent("message", { data: JSON.stringify({ cmd, code: 0, msg: "", data }) }));
}

export function isReconnecting(socket: WebSocket | undefined): boolean {
  return socket !== undefined && socket.readyState !== WebSocket.OPEN;
}

/** It shows the note as it is now, for editing: not an old version, and not the export preview. */
export function isLive(editor: IProtyle): boolean {
  const previewing = editor.preview?.element?.matches(":not(.fn__none)");
  return !previewing && !editor.options.action?.includes("cb-get-history") && !isReconnecting(socketOf(editor));
}

/** It is about to draw a copy of the note that it may have fetched already, over anything written now. */
export function isReloading({ element }: IProtyle): boolean {
  return element.dataset.loading !== "finished";
}

export function flushTyping(editor: IProtyle | undefined): void {
  (editor?.wysiwyg as Typing)?.flushPendingInput?.();
}

/** True when a change that joins the editor's queue is sure to come after all that was typed. */
export function takesChanges(editor: IProtyle): boolean {
  return (
    Boolean((editor.wysiwyg as Typing)?.flushPendingInput && editor.getInstance?.().transaction) && !isReloading(editor)
  );
}
