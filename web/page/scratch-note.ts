import { markdownTable } from "../card/rows/values";
import type { Origin, Placement } from "../host";
import { t } from "../i18n";
import { Observable } from "../observable";
import { isIdle } from "../runs/rows";
import type { RunState } from "../runs/state";
import { markedSample, recordedSample } from "./samples";

/** Local storage is written at once, so the last key before a reload is kept too. */
const NOTE_KEY = "copilot-note-v1";

export interface Result {
  title: string;
  markdown: string;
  /** Says that no model of the user's gave it. */
  caveat: string | undefined;
}

function caveatOf(state: RunState | undefined): string | undefined {
  if (state?.result?.withoutModel) return t("Marked items only: prose not read", "仅带标记的条目，未读取正文");
  const { endpoint, model } = state?.start ?? {};
  return endpoint === "recording" ? t(`Recorded answer of ${model}`, `${model} 录制的回答`) : undefined;
}

/** The page has no database and no tags, so they join the answer. */
function asText({ markdown, rows, tags = [] }: Placement): string {
  const table = rows && !isIdle(rows) ? markdownTable(rows) : "";
  return [markdown, table, tags.map((tag: string) => `#${tag}#`).join(" ")].filter((part) => part.trim()).join("\n\n");
}

/** The page's note and the results beside it. Only `replace` changes the note, so each skill can be tried on the same text. */
export class ScratchNote extends Observable {
  readonly note = document.createElement("textarea");
  /** The latest first. */
  results: Result[] = [];
  /** The element under which a run's card goes. */
  anchor: HTMLElement | null = null;
  /** Why the note would not outlast a reload. */
  trouble: string | undefined;
  private attrs: Record<string, string> = {};

  /** @param stateAt What the run on a spot has come to. */
  constructor(
    private sample: string,
    private readonly stateAt: (origin: Origin) => RunState | undefined,
  ) {
    super();
    this.note.value = sessionStorage.getItem(NOTE_KEY) ?? localStorage.getItem(NOTE_KEY) ?? this.sample;
    this.note.ariaLabel = t("Note", "笔记");
    this.note.spellcheck = false;
    this.note.addEventListener("input", () => this.keep());
  }

  get edited(): boolean {
    return ![markedSample(), recordedSample()].includes(this.note.value);
  }

  restoreSample(): void {
    this.type(0, this.note.value.length, this.sample);
  }

  /** Shows another sample, unless the user has typed or selected anything in this one. True if the note changed. */
  swapSample(sample: string): boolean {
    const { value, selectionStart, selectionEnd } = this.note;
    if (this.edited || value === sample || selectionStart < selectionEnd) return false;
    this.note.value = this.sample = sample;
    return true;
  }

  /** The selected text, or else the whole note, is the input. */
  capture(): Origin {
    const { value, selectionStart, selectionEnd } = this.note;
    const [start, end] = selectionStart < selectionEnd ? [selectionStart, selectionEnd] : [0, value.length];
    const selection = value.slice(start, end);
    const focused = document.activeElement;
    let held = selection;
    let result: Result | undefined;
    let selected = selectionStart < selectionEnd;
    const deselect = (): boolean => {
      const stands = selected && this.note.selectionStart === start && this.note.selectionEnd === end;
      selected = false;
      if (stands) this.note.setSelectionRange(end, end);
      return stands && document.activeElement === this.note;
    };
    const place = async (placement: Placement): Promise<undefined> => {
      const { mode, title, remember } = placement;
      const markdown = asText(placement);
      if (!markdown) return;
      if (mode === "replace") {
        if (this.note.value !== value.slice(0, start) + held + value.slice(end)) {
          throw new Error(t("The note was edited meanwhile, so nothing was replaced.", "笔记已被修改，因此没有替换。"));
        }
        this.type(start, start + held.length, markdown.trim());
        held = markdown.trim();
      } else {
        const others = this.results.filter((other: Result) => placement.adds || other !== result);
        result = { title, markdown, caveat: caveatOf(this.stateAt(origin)) };
        this.results = [result, ...others];
      }
      this.attrs = { ...this.attrs, ...remember };
      this.changed();
    };
    const origin: Origin = {
      input: { selection, document: value, attrs: this.attrs },
      rect: () => this.anchor?.getBoundingClientRect(),
      selected: true,
      replaced: selection,
      place,
      deselect,
      focus: () => focused instanceof HTMLElement && focused.focus({ preventScroll: true }),
    };
    return origin;
  }

  /** A tab gets its own note back, whatever another has typed since; a new tab gets the latest. */
  private keep(): void {
    this.trouble = undefined;
    try {
      for (const storage of [sessionStorage, localStorage]) {
        if (this.edited) storage.setItem(NOTE_KEY, this.note.value);
        else storage.removeItem(NOTE_KEY);
      }
    } catch {
      this.trouble = t("The note is too long for the browser to keep.", "笔记太长，浏览器无法保存。");
    }
    this.changed();
  }

  /** Unlike setting the value, this is a step that Ctrl+Z takes back. */
  private type(start: number, end: number, text: string): void {
    this.note.focus();
    this.note.setSelectionRange(start, end);
    document.execCommand("insertText", false, text);
  }
}
