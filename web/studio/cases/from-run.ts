// "Save this run as a test", for a trial and for a run in History.
import type { model, run, skilltest, tool } from "../../engine/wire.gen";
import { formatTime } from "../../format";
import type { RunSummary } from "../../history/summary";
import type { Trace } from "../../history/trace";
import { t } from "../../i18n";
import type { FinishedRun } from "../../runs/run";
import { askDialog } from "../parts/ask";
import type { Studio } from "../state/studio";

export function saveTrialAsTest(studio: Studio, { request, events, startedAt }: FinishedRun): Promise<void> {
  return save(studio, {
    request,
    ...expected(events.at(-1)?.result),
    calls: callsIn(events),
    pictures: picturesIn(events),
    now: localTime(+startedAt),
  });
}

export function saveTraceAsTest(studio: Studio, { request, events, result }: Trace, { at }: RunSummary): Promise<void> {
  const pictures = picturesIn(events);
  return save(studio, { request, ...expected(result), calls: callsIn(events), pictures, now: localTime(at) });
}

function expected(result: Trace["result"]): NonNullable<Trace["result"]> {
  const { markdown = "", data, rows, cards, tags } = result ?? {};
  return { markdown, data, rows, cards, tags };
}

async function save(studio: Studio, draft: skilltest.Draft): Promise<void> {
  const { skill: id, location } = draft.request;
  await studio.app.library.refresh();
  const namesakes = studio.app.library.all.filter((other) => other.id === id);
  const skill = namesakes.find(({ source, file }) => source === "user" && file === location?.file) ?? namesakes[0];
  if (!skill) throw new Error(t(`/${id} is no longer in the library.`, `技能库中已没有 /${id}。`));
  const own = skill.source === "user";
  if (!own && !(await agreesToCopy(studio, id))) return;
  const openSkill = own ? await studio.load(skill) : await studio.customise(skill);
  await studio.addCase(openSkill, draft);
}

function agreesToCopy(studio: Studio, id: string): Promise<boolean | undefined> {
  const text = t(
    `/${id} cannot be changed. The test goes into a copy of your own, which then runs in its place.`,
    `/${id} 不可修改。测试会保存到你自己的副本中，之后将由副本代替它运行。`,
  );
  const title = t("Save this run as a test", "将本次运行存为测试");
  return studio.dialog(askDialog(title, text, [[true, t("Customise and save", "定制并保存")]]));
}

function callsIn(events: run.Event[]): tool.Trace[] {
  const opened = new Set<string | undefined>();
  return events.flatMap(({ step, request, tool }: run.Event) => {
    if (!request || opened.has(step)) return tool ?? [];
    opened.add(step);
    return earlierCalls(request.messages);
  });
}

/** A request that got no reply may have had its pictures refused. */
function picturesIn(events: run.Event[]): string[] {
  const asked = new Map<string | undefined, run.ModelRequest>();
  return events.flatMap(({ step, request, reply }: run.Event) => {
    if (request) asked.set(step, request);
    const messages = (reply && asked.get(step)?.messages) ?? [];
    return messages.flatMap(({ images = [] }) => images.map(({ name = "" }: model.FlatImage) => name));
  });
}

/** A refinement begins with the calls of the turns before it, which a test has to make anew. */
function earlierCalls(messages: model.FlatMessage[]): tool.Trace[] {
  return messages
    .flatMap(({ toolCalls = [] }) => toolCalls)
    .map(({ id, name, arguments: given }: model.ToolCall) => {
      const result = messages.find(({ toolCallId }) => toolCallId === id)?.content ?? "";
      return { name, arguments: given, result, ok: true, millis: 0, outside: true };
    });
}

/** RFC 3339 in the user's zone, where "tomorrow" was read. */
function localTime(time: number): string {
  const minutes = -new Date(time).getTimezoneOffset();
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${formatTime(time).replace(" ", "T")}${minutes < 0 ? "-" : "+"}${offset}`;
}
