import type { Engine } from "../engine/client";
import type { database, note, run, skill, workspace } from "../engine/wire.gen";

/** What the shared UI needs from the place it runs in: SiYuan or the standalone page. */
export interface Host {
  engine: Engine;
  /** The user's `agents/` and `tools/` folders. */
  library: Files;
  /** Settings, history and the backup of the library. It outlives an uninstall. */
  storage: Files;
  /** Draws Markdown that may be unfiltered and unfinished. Nothing in it runs or loads. */
  draw(markdown: string): Node;
  /** Shows a short line in the status bar. */
  status(text: string): void;
}

export interface FileEntry {
  name: string;
  isDir: boolean;
  /** Whole seconds since 1970. */
  updated: number;
}

/** A folder. Paths are relative to it and use forward slashes. */
export interface Files {
  /** A folder that does not exist is empty. */
  list(dir: string): Promise<FileEntry[]>;
  /** Resolves to undefined when the file does not exist; rejects when it cannot be read. */
  read(path: string): Promise<Uint8Array | undefined>;
  write(path: string, content: Uint8Array | string): Promise<void>;
  /** A write that goes on after the window has closed. False if the content is too large for it. */
  writeLast?(path: string, content: string): boolean;
  remove(path: string): Promise<void>;
}

/** The spot where a run began, captured before any dialog takes the focus. */
export interface Origin {
  input: run.Input;
  /** Something was selected, which a key would erase. */
  selected?: boolean;
  /** `input` is whole only once this has resolved. */
  ready?: Promise<unknown>;
  /** Where on screen the card belongs; undefined once the spot is out of sight. */
  rect(): DOMRect | undefined;
  /** For a host with plain text, the Markdown that `replace` would overwrite. */
  replaced?: string;
  /** Brings `input` up to date with the note. False if an earlier answer still stands there, for the next to replace. */
  reread?(): Promise<boolean>;
  /** Writes as one undo step. Rejects with a user-ready message, having changed nothing, when it cannot. */
  place(placement: Placement): Promise<workspace.JournalEntry | undefined>;
  /** False once the user has undone or deleted the latest answer that was placed. */
  stands?(): Promise<boolean>;
  /** The id of the block that a further answer would go below, once one was placed. */
  end?: string;
  /** False while the keyboard is somewhere else than in this note. */
  hasKeyboard?(): boolean;
  /** Gives the keyboard back to the note. */
  focus(): void;
  /** Puts the caret after the run's input, if that is still selected and a key would erase it. True if it was. */
  deselect?(): boolean;
}

export interface Placement {
  /** Filtered by the engine. */
  markdown: string;
  mode: Exclude<skill.InsertMode, "preview">;
  /** The answer as edits of the input's blocks, which then stand in for `markdown` and `mode`. */
  rewrite?: note.Rewrite;
  /** Earlier answers stay, and new blocks go below them. Without it, the answer takes the place of the latest. */
  adds?: boolean;
  /** The skill that the new blocks are marked as the output of. */
  skill?: string;
  /** The title for a child document. */
  title: string;
  /** Attributes of the note that are set with the answer, and undone with it. */
  remember?: Record<string, string>;
  /** Saved with the answer, and undone with it. With `rows` or `tags`, `markdown` may be empty. */
  rows?: database.Proposal;
  cards?: boolean;
  tags?: string[];
}
