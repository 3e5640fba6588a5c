// A run is handed all the text around its spot, and uses a part. Only that part may be stored.
import type { database, run, tool } from "../engine/wire.gen";
import { differs } from "../runs/rows";
import type { FinishedRun } from "../runs/run";
import { initialState, reduce } from "../runs/state";
import { mapTexts } from "./map-texts";
import { SentTexts } from "./sent-texts";

const NO_CONNECTION = ["chat.not-running", "chat.unreachable"];
/** What the engine puts before each line, or after a code fence, for a skill that asks for sources. */
const SOURCE_NUMBER = /\[§+\d+\] | \[§+\d+\]$/gm;

type Part = "selection" | "block" | "above" | "document";

interface Sent extends Pick<FinishedRun, "request" | "events"> {
  /** Those of the result. */
  rows?: database.Proposal;
  turn?: SentTurn;
}

/** What a thread needs of a run beside its answer, to be shown again and to go on. */
export interface SentTurn extends Partial<Pick<run.Result, "reply" | "revises" | "dialogue" | "sources" | "private">> {
  attached?: run.Attachment[];
  steps?: run.Kept["steps"];
  given?: Pick<run.Request, "scope" | "insert">;
  /** The input's texts without what was read of files, pictures and embeds. That needs consent, so a follow-up reads it anew. */
  written?: Pick<run.Input, Part>;
}

/** The run without the text that reached no model, web service or answer. What the engine read from the note itself is added. */
export function onlySent({ request, events: all }: Pick<FinishedRun, "request" | "events">): Sent {
  const happened = neverConnected(all) ? all.filter((event: run.Event) => !event.request) : all;
  const passedOn = [...happened.flatMap(textsPassedOn), ...readByRulesAlone(happened)];
  const sent = new SentTexts([...new Set(passedOn)]);
  const events = happened.map((event: run.Event) =>
    event.tool ? { ...event, tool: cutOnce(event.tool, sent) } : event,
  );
  const { skill, location, args, argv, asked, literal, values } = request;
  // Each turn's tool results are in its own record.
  const refinements = request.refinements?.map(({ reply, instruction }: run.Refinement) => ({ reply, instruction }));
  const { blockId, docId } = request.input;
  if (passedOn.length === 0) return { request: { skill, location, input: { blockId, docId } }, events };

  const reads = events.flatMap(({ start }: run.Event) => start?.read ?? []);
  const known = (part: "block" | "document" | "title" | "path"): string | undefined =>
    reads.find((read: run.Read) => read[part])?.[part] ?? request.input[part];
  const attrs = reads
    .flatMap((read: run.Read) => Object.entries(read.attrs ?? {}))
    .filter(([, value]) => sent.whole(value));
  const input: run.Input = {
    blockId,
    docId,
    selection: sent.whole(request.input.selection),
    block: sent.whole(known("block")),
    above: sent.whole(request.input.above),
    document: sent.whole(known("document")),
    title: sent.whole(known("title")),
    path: sent.whole(known("path")),
    attrs: attrs.length > 0 ? Object.fromEntries(attrs) : undefined,
  };

  const written: SentTurn["written"] = {};
  const noteWritten = (part: Part, name: "text" | "block" | "document"): void => {
    const read = reads.find((one: run.Read) => one[name]);
    const own = read?.written?.[name];
    if (own && input[part]) written[part] = input[part] === read[name] ? own : sent.part(own);
  };
  const { scope, read } = events.find(({ start, step }: run.Event) => start && !step)?.start ?? {};
  if (scope && scope !== "none" && scope !== "auto") {
    // To whoever repeats the run, a section is a selection, and so are many notes.
    const part = scope === "section" || scope === "notes" ? "selection" : scope;
    const text = part === "document" ? known("document") : (read?.text ?? request.input[part]);
    // Parts of a long text may end within a word. A run that ended well has been through all of them.
    const inParts = events.some(({ progress }: run.Event) => progress);
    if (!events.some(({ result }: run.Event) => result)) input[part] = sent.whole(text);
    else input[part] = text && !inParts ? sent.part(text) : text;
    noteWritten(part, "text");
  }
  noteWritten("block", "block");
  noteWritten("document", "document");
  // The day stands in for the heading or title that it came from.
  const dated = read?.date ? { ...values, date: read.date } : values;
  const proposal = events.at(-1)?.result?.rows;
  const rows = proposal && sentRows(proposal, sent);
  const stored = { skill, location, args, argv, asked, literal, values: dated, refinements, input };
  return { request: stored, events, rows, turn: { ...sentTurn(request, events, sent), written } };
}

function sentTurn({ scope, insert }: run.Request, events: run.Event[], sent: SentTexts): SentTurn {
  const { result, attached, start } = events.reduce(reduce, initialState);
  const { reply, revises, dialogue, kept } = result ?? {};
  const sources = result?.sources?.map((source: run.Source) => ({ ...source, excerpt: sent.part(source.excerpt) }));
  // A step's rows hold what its database held.
  const steps = Object.entries(kept?.steps ?? {}).map(
    ([id, { status, acted, private: drawnOn, rows: _, ...texts }]) => [
      id,
      { ...mapTexts(texts, sent.part), status, acted, private: drawnOn },
    ],
  );
  // A selection of all of the note is stored as the document, and a section as a selection.
  const given = {
    scope: start?.scope === "document" ? start.scope : scope === "section" ? "selection" : scope,
    insert,
  };
  const results = kept?.steps && Object.fromEntries(steps);
  return { reply, revises, dialogue, sources, attached, given, steps: results, private: result?.private };
}

/** A proposal also holds what the database held, which no model saw. Of that, only the columns' names stay. */
function sentRows(
  { database, new: created, columns, rows = [] }: database.Proposal,
  sent: SentTexts,
): database.Proposal {
  const sentCell = (cell: database.Cell = {}, kind: database.Kind): database.Cell => {
    const { was = "", now = "", skip } = cell;
    if (!differs(cell)) return kind === "title" ? { was: sent.part(was), now: sent.part(was) } : {};
    const held = kind === "links" || kind === "multi-select" ? was.split("\n") : [];
    const gained = now.split("\n").filter((line: string) => !held.includes(line));
    return { was: was && "…", now: gained.join("\n"), skip };
  };
  return {
    database: { id: database.id, name: database.name, block: database.block },
    new: created,
    columns: columns.map(({ options: _, ...column }: database.Column) => column),
    rows: rows.map(({ id, status, skip, cells, source }: database.ProposedRow) => ({
      id,
      status,
      skip,
      cells: Object.fromEntries(columns.map(({ id, kind }: database.Column) => [id, sentCell(cells[id], kind)])),
      source: source && { block: source.block, text: source.text && sent.part(source.text) },
    })),
  };
}

function textsPassedOn({ request, reply, tool, result }: run.Event): string[] {
  if (request) return request.messages.flatMap(({ content }) => [content, content.replace(SOURCE_NUMBER, "")]);
  if (reply) return [reply.content, ...(reply.toolCalls ?? []).map((call) => call.arguments)];
  if (tool?.name === "httpRequest") return [tool.arguments];
  return result ? [result.markdown] : [];
}

/** With no model, the skill's rules read the input in its place. */
function readByRulesAlone(events: run.Event[]): string[] {
  if (!events.at(-1)?.result?.withoutModel) return [];
  const { scope, read } = events.find(({ start, step }: run.Event) => start && !step)?.start ?? {};
  return [(scope === "document" ? read?.document : read?.text) ?? ""];
}

/** A run at work is copied each second, mostly with nothing more sent than the last time. */
const lastCuts = new WeakMap<tool.Trace, { size: number; cut: tool.Trace }>();

function cutOnce(call: tool.Trace, sent: SentTexts): tool.Trace {
  const last = lastCuts.get(call);
  const cut = last?.size === sent.texts.length ? last.cut : sentOf(call, sent);
  lastCuts.set(call, { size: sent.texts.length, cut });
  return cut;
}

/** A workflow's tool may read much more than its templates pass on. The shape stays, so that a test can replay it. */
function sentOf(call: tool.Trace, sent: SentTexts): tool.Trace {
  const cut = (text: string): string => {
    try {
      return sent.whole(text) ?? JSON.stringify(mapTexts(JSON.parse(text), sent.part));
    } catch {
      return sent.part(text);
    }
  };
  return { ...call, arguments: cut(call.arguments), result: cut(call.result), data: mapTexts(call.data, sent.part) };
}

function neverConnected(events: run.Event[]): boolean {
  const refused = events.at(-1)?.failure?.diagnostics.some(({ code }) => NO_CONNECTION.includes(code)) ?? false;
  const answered = ({ reply, text, reasoning, notice }: run.Event): unknown =>
    reply || text || reasoning || notice?.code === "chat.retrying";
  return refused && !events.some(answered);
}
