import type { App } from "../../app";
import type { skill, skilltest } from "../../engine/wire.gen";
import type { Doc, Documents } from "../files/documents";
import type { DraftEngine, Drafts } from "./drafts";

/** A skill with its unsaved edits, as trials and tests run it. */
export interface EditedSkill {
  readonly app: App;
  readonly skill: skill.Summary;
  readonly subject: Required<skilltest.Subject>;
  readonly readOnly: boolean;
  readonly docs: Documents;
  readonly main: Doc;
  engine(more?: Drafts): DraftEngine;
  /** Reads a file that the engine calls by this name. */
  bytesOf(file: string): Promise<Uint8Array | undefined>;
  reload(): Promise<void>;
}
