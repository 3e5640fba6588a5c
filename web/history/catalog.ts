// The figures hold no text, so what names a run and what a search reads come from its trace, and go when that does.
import type { run } from "../engine/wire.gen";
import type { Files } from "../host";
import { Observable } from "../observable";
import { eachOf } from "../storage/each";
import type { HistoryHost } from "./recorder";
import type { RunSummary } from "./summary";
import type { Trace } from "./trace";
import { listTraces, readTraceFile } from "./traces";

const LABEL_LENGTH = 80;
const EXCERPT_LEAD = 12;
/** The list is drawn again after so many traces. */
const TRACES_AT_A_TIME = 25;

interface Digest {
  /** The ID of the note where the run began. */
  note?: string;
  /** Stands in for the note's title. */
  label: string;
  text: string;
}

/** What the user and the model said in each run, for as long as History is shown. */
export class Catalog extends Observable {
  /** Why the last reading was cut short, in words for the user. */
  problem: string | undefined;
  /** By run. */
  private files = new Map<string, string>();
  /** By `keyOf`. A trace that cannot be read has an empty one, and says why when it is opened. */
  private readonly digests = new Map<string, Digest>();
  /** By note. Empty for one that SiYuan does not have. */
  private readonly titles = new Map<string, string>();

  constructor(
    private readonly storage: Files,
    private readonly findTitles: HistoryHost["titles"],
  ) {
    super();
  }

  /** Reads the traces of these runs that it does not have yet. It never rejects: see `problem`. */
  async read(runs: RunSummary[], signal: AbortSignal): Promise<void> {
    try {
      const files = await listTraces(this.storage);
      if (signal.aborted) return;
      this.files = files;
      const kept = runs.filter(({ id }: RunSummary) => files.has(id));
      for (let at = 0; at < kept.length && !signal.aborted; at += TRACES_AT_A_TIME) {
        const some = kept.slice(at, at + TRACES_AT_A_TIME);
        const known = this.digests.size + this.titles.size;
        await eachOf(some, (run: RunSummary) => this.readDigest(run));
        await this.readTitles(some.flatMap((run: RunSummary) => this.digestOf(run)?.note ?? []));
        if (this.digests.size + this.titles.size > known) this.changed();
      }
      this.problem = undefined;
    } catch (error) {
      this.problem = (error as Error).message;
    }
    this.changed();
  }

  /** Notes may have been renamed while History was out of sight. */
  async refreshTitles(): Promise<void> {
    const ids = [...this.titles.keys()];
    const fresh = await this.findTitles?.(ids).catch(() => undefined);
    if (!fresh) return;
    for (const id of ids) this.titles.set(id, fresh.get(id) ?? "");
    this.changed();
  }

  /** The run's note with the title that it has now, if it is still there. */
  linkOf(run: RunSummary): { id: string; title: string } | undefined {
    const id = this.digestOf(run)?.note ?? "";
    const title = this.titles.get(id);
    return title ? { id, title } : undefined;
  }

  /** The note's title, or for a run that has no note, a batch's source or the start of the input. */
  nameOf(run: RunSummary): string {
    const digest = this.digestOf(run);
    const awaitsTitle = digest?.note && this.findTitles && !this.titles.has(digest.note);
    return this.linkOf(run)?.title ?? (digest && !awaitsTitle ? digest.label : "");
  }

  textOf(run: RunSummary): string {
    return this.digestOf(run)?.text ?? "";
  }

  private digestOf(run: RunSummary): Digest | undefined {
    return this.digests.get(this.keyOf(run));
  }

  /** A batch that goes on may get a newer trace under the same name. */
  private keyOf({ id, batch }: RunSummary): string {
    return `${this.files.get(id)} ${batch?.asOf}`;
  }

  private async readDigest(run: RunSummary): Promise<void> {
    const [key, file] = [this.keyOf(run), this.files.get(run.id)];
    if (!file || this.digests.has(key)) return;
    const read = readTraceFile(this.storage, file).then((trace?: Trace) => trace && digest(trace));
    this.digests.set(key, (await read.catch(() => undefined)) ?? { label: "", text: "" });
  }

  private async readTitles(notes: string[]): Promise<void> {
    const ids = [...new Set(notes)].filter((id: string) => !this.titles.has(id));
    // A search must not end for want of titles. The labels stand in until `refreshTitles` has them.
    const found = ids.length > 0 ? await this.findTitles?.(ids).catch(() => undefined) : undefined;
    for (const id of ids) this.titles.set(id, found?.get(id) ?? "");
  }
}

function digest({ request, events, result, unfinished, batch }: Trace): Digest {
  const { docId, title, selection, block, above, document } = request.input;
  const problems = events.flatMap(({ failure }: run.Event) => failure?.diagnostics ?? []);
  const texts = [
    request.args,
    ...Object.values(request.values ?? {}),
    request.refinements?.at(-1)?.instruction,
    result?.markdown,
    unfinished,
    ...(result?.tags ?? []),
    ...(result?.rows?.rows ?? []).flatMap(({ cells }) => Object.values(cells).map(({ now }) => now)),
    title,
    selection,
    block,
    above,
    document,
    batch?.source,
    batch?.collect,
    ...(batch?.notes ?? []).map(({ path }) => path),
    ...problems.flatMap(({ message, messageZh }) => [message, messageZh]),
  ];
  const label = batch?.source || title || selection || block || above || document || request.args || "";
  return {
    note: docId,
    label: oneLine(label).slice(0, LABEL_LENGTH),
    text: oneLine(texts.filter(Boolean).join(" · ")),
  };
}

/** Full-width letters and digits become plain, so that either kind finds both. */
function oneLine(text: string): string {
  const narrow = (wide: string): string => wide.normalize("NFKC");
  return text
    .replace(/[０-９Ａ-Ｚａ-ｚ]+/g, narrow)
    .replace(/\s+/g, " ")
    .trim();
}

/** The words of a search, each to be found as it is typed, in any letter case. */
export function wordsOf(query: string): RegExp[] {
  const words = oneLine(query).split(" ").filter(Boolean);
  return words.map((word: string) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
}

/** Text before, the match itself, and text after. */
export type Excerpt = [string, string, string];

/** Undefined unless each word is in the names or the texts. The excerpt shows a word that the names do not have. */
export function match(words: RegExp[], names: string[], texts: string[]): { excerpt?: Excerpt } | undefined {
  const named = oneLine(names.join(" "));
  let excerpt: Excerpt | undefined;
  for (const word of words.filter((one: RegExp) => !one.test(named))) {
    const found = word.exec(texts.find((text: string) => word.test(text)) ?? "");
    if (!found) return undefined;
    const { input, index, 0: hit } = found;
    const lead = index > EXCERPT_LEAD ? `…${input.slice(index - EXCERPT_LEAD, index)}` : input.slice(0, index);
    excerpt ??= [lead, hit, input.slice(index + hit.length, index + hit.length + LABEL_LENGTH)];
  }
  return { excerpt };
}
