import type { IProtyle } from "siyuan";
import type { Origin } from "../../web/host";
import { pause } from "../../web/pause";
import { blockIn, childrenOf } from "../editor/blocks";
import type { Gesture } from "../editor/spot";
import { closeMainMenu } from "../siyuan/main-menu";

const OPEN_TRIES = 100;
const FADE_TRIES = 20;
const OPEN_PAUSE_MS = 50;

/** What this bundle needs of SiYuan's editors. */
export interface Editors {
  activeProtyle(): IProtyle | undefined;
  capture(protyle: IProtyle, gesture?: Gesture): Origin | undefined;
  commandText(block: HTMLElement): string;
}

/** Clears the way to the note and to the card's field. */
export async function uncover(): Promise<void> {
  // On a phone, the Studio and the menu that leads to it fill the screen.
  document.querySelector<HTMLDialogElement>(".copilot-modal--full")?.close();
  closeMainMenu();
  // The command panel puts the caret back in the note once it has faded.
  for (let tries = 0; tries < FADE_TRIES && document.querySelector(".b3-dialog"); tries++) await pause(OPEN_PAUSE_MS);
}

/** Shows a block. Given a note, it resolves to the last block that the editor has of it. */
export async function open(id: string, { activeProtyle }: Editors): Promise<[IProtyle, HTMLElement] | undefined> {
  window.openFileByURL(`siyuan://blocks/${id}`);
  for (let tries = 0; tries < OPEN_TRIES; tries++) {
    await pause(OPEN_PAUSE_MS);
    const protyle = activeProtyle();
    const block = protyle && find(protyle, id);
    if (!protyle || !block?.offsetParent) continue;
    // SiYuan puts the caret there a moment later, which would take the keyboard from the card.
    await pause(4 * OPEN_PAUSE_MS);
    return [protyle, find(protyle, id) ?? block];
  }
  return undefined;
}

function find(protyle: IProtyle, id: string): HTMLElement | undefined {
  const { block, wysiwyg } = protyle;
  return block.rootID === id ? wysiwyg && childrenOf(wysiwyg.element).at(-1) : blockIn(protyle, id);
}
