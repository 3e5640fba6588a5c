/** Follows the caret in a note. It remembers it while a card has the keyboard, so that no card moves under the pointer. */
export class TypedLine {
  private caret: Range | undefined;

  forget(): void {
    this.caret = undefined;
  }

  /** The caret's line, as wide as its block. */
  rect(cards: HTMLElement): DOMRect | undefined {
    const focused = document.activeElement;
    if (!cards.contains(focused)) {
      const { focusNode, focusOffset } = getSelection() as Selection;
      const inNote = focusNode && focused instanceof HTMLElement && focused.isContentEditable;
      this.caret = inNote ? new Range() : undefined;
      if (inNote) this.caret?.setStart(focusNode, focusOffset);
    }
    const node = this.caret?.startContainer;
    const block = (node instanceof Element ? node : node?.parentElement)?.closest("[contenteditable]");
    if (!this.caret || !block) return undefined;
    const box = block.getBoundingClientRect();
    // A caret with no text beside it has no box of its own.
    const line = this.caret.getClientRects()[0] ?? box;
    return new DOMRect(box.x, line.y, box.width, Math.min(line.height, TALLEST));
  }
}

const TALLEST = 64;
