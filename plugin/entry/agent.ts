import type { Plugin } from "siyuan";
import type { App } from "../../web/app";
import type { diag, skill } from "../../web/engine/wire.gen";
import { t } from "../../web/i18n";
import { parseCommand } from "../../web/library/command";
import { isBroken } from "../../web/library/library";
import type { Run } from "../../web/runs/run";
import { type Launcher, NO_NOTE } from "./launcher";

const LISTED_SKILLS = 30;

type Outcome = { result: string } | { error: string };

interface Capability {
  name: string;
  title: string;
  description: string;
  inputSchema: {
    type: "object";
    properties: Record<string, { type: "string"; description: string }>;
    required?: string[];
  };
  /** SiYuan asks the user before a call that does more than read. */
  effects: Partial<Record<"localRead" | "localWrite" | "dataEgress" | "externalCost", boolean>>;
  handler(args: Record<string, unknown>): Promise<Outcome>;
}

interface AgentHost {
  /** From SiYuan 3.8. */
  addAgentCapability?(capability: Capability): unknown;
  /** SiYuan 3.7, whose one tool for all plugins has only the arguments `id` and `query`. */
  addAgentAction?(action: Pick<Capability, "name" | "description" | "handler">): unknown;
}

/** Lets SiYuan's own agent call skills. */
export function addAgentActions(plugin: Plugin & AgentHost, launcher: Launcher): void {
  for (const capability of capabilities(launcher)) {
    if (plugin.addAgentCapability) plugin.addAgentCapability(capability);
    else plugin.addAgentAction?.({ ...capability, description: withArguments(capability) });
  }
}

function withArguments({ description, inputSchema }: Capability): string {
  const described = Object.entries(inputSchema.properties).map(([name, about]) => `${name}: ${about.description}`);
  return [description, ...described].join(" ");
}

function capabilities(launcher: Launcher): Capability[] {
  const text = (description: string) => ({ type: "string" as const, description });
  return [
    {
      name: "list_skills",
      title: t("List Copilot skills", "列出 Copilot 技能"),
      description: "List the user's Copilot skills and their flags.",
      inputSchema: { type: "object", properties: { query: text("Optional search words.") } },
      effects: { localRead: true },
      handler: ({ query }) => listSkills(launcher.app, `${query ?? ""}`),
    },
    {
      name: "run_skill",
      title: t("Run a Copilot skill", "运行 Copilot 技能"),
      description: "Run a Copilot skill and get its Markdown; it is not inserted.",
      inputSchema: {
        type: "object",
        properties: {
          query: text("`/skill --flag value`, then any text to work on from the second line."),
          id: text("The ID of a block or document to work on instead."),
        },
        required: ["query"],
      },
      // A skill's model may be remote and paid for, and its tools may write.
      effects: { localRead: true, localWrite: true, dataEgress: true, externalCost: true },
      handler: ({ query, id }) => runSkill(launcher, `${query ?? ""}`, `${id ?? ""}`),
    },
  ];
}

async function listSkills({ library }: App, query: string): Promise<Outcome> {
  await library.refresh();
  const usable = library.offered.filter((one: skill.Summary) => one.general && !isBroken(one));
  const found = library.search(usable, query, []);
  const lines = (found.length > 0 ? found : usable).map(({ id, description, params = [] }: skill.Summary) => {
    const flags = params.map(({ name, type, options }) => ` --${name} <${options?.join("|") ?? type}>`);
    return `/${id}${flags.join("")}: ${description.en}`;
  });
  const more = lines.length > LISTED_SKILLS ? [`${lines.length - LISTED_SKILLS} more; search to see them.`] : [];
  return { result: [...lines.slice(0, LISTED_SKILLS), ...more].join("\n") };
}

/** The run has a card like any other, so its tools ask the user there, and Stop and undo work. */
async function runSkill(launcher: Launcher, query: string, blockId: string): Promise<Outcome> {
  const { app } = launcher;
  const [line = "", ...text] = query.trim().split("\n");
  const typed = parseCommand(line) ?? parseCommand(`/${line}`);
  await app.library.refresh();
  const found = typed && app.library.find(typed.name);
  if (!found) return { error: `There is no skill named "${typed?.name ?? ""}". Call list_skills.` };
  const selection = text.join("\n").trim();
  const input = blockId ? { blockId, stored: true } : { selection, document: selection };
  launcher.raise();
  const run = app.run(found, { ...NO_NOTE, input }, { args: typed.args, literal: true, insert: "preview" });
  const outcome = await new Promise<Outcome>((resolve) => {
    const unsubscribe = run.subscribe(() => {
      if (run.phase === "running" || run.phase === "paused") return;
      unsubscribe();
      resolve(outcomeOf(run));
    });
  });
  if (run.journal.length === 0) run.close();
  return outcome;
}

function outcomeOf({ state: { result, failure, notices, tools } }: Run): Outcome {
  const explain = (list: diag.Diagnostic[]): string[] => list.map(({ message }) => message);
  if (!result) return { error: failure ? explain(failure.diagnostics).join("\n") : "The user stopped the skill." };
  const warnings = [...notices, ...tools.flatMap((call) => call.diagnostics ?? [])];
  const notes = explain(warnings.filter(({ severity }) => severity !== "info")).map((line) => `Warning: ${line}`);
  return { result: [result.markdown || "The skill found nothing.", ...notes].join("\n\n") };
}
