// A bundle of its own, for a card that is reopened or an answer that History adds. It can import only types from "siyuan".
import type { run, workspace } from "../../web/engine/wire.gen";
import type { ThreadSpot } from "../../web/history/recorder";
import type { Origin, Placement } from "../../web/host";
import { t } from "../../web/i18n";
import { kernel } from "../siyuan/kernel";
import { type Editors, open, uncover } from "./show";

export { continueLast } from "../../web/history/continue";
export { setLanguage } from "../../web/i18n";
export { addToNote } from "./append";

/** Shows the place where a thread's answers go. It is `gone` when none of its blocks is left. */
export async function returnTo(spot: ThreadSpot, editors: Editors): Promise<{ origin: Origin; gone: boolean }> {
  const { input, earlier } = spot;
  await uncover();
  const own = earlier instanceof Reopened ? earlier.own : earlier;
  const id = await lastExisting(own ? blocksOf(own) : [input.blockId, ...spot.ends]);
  const shown = id && !own?.rect() ? await open(id, editors) : undefined;
  if (earlier) return { origin: new Reopened(input, own, editors), gone: !id };

  const [protyle, block] = shown ?? [];
  const isCommand = block && isStill(editors.commandText(block), spot.command);
  const captured = protyle && editors.capture(protyle, isCommand ? { command: block } : { at: block });
  // The engine asks the kernel about both.
  const [blockId, docId] = await Promise.all([lastExisting([id, input.blockId]), lastExisting([input.docId])]);
  return { origin: new Reopened({ ...input, blockId, docId }, captured, editors), gone: !captured };
}

/** A thread's own spot for as long as that exists, and then the cursor. Nothing is ever overwritten at the cursor. */
class Reopened implements Origin {
  constructor(
    readonly input: run.Input,
    public own: Origin | undefined,
    private readonly editors: Editors,
  ) {}

  get end(): string | undefined {
    return this.own?.end;
  }

  rect(): DOMRect | undefined {
    return this.own?.rect();
  }

  async reread(): Promise<boolean> {
    return this.own?.input === this.input && Boolean(await this.own.reread?.());
  }

  async stands(): Promise<boolean> {
    return Boolean(await this.own?.stands?.());
  }

  async place(placement: Placement): Promise<workspace.JournalEntry | undefined> {
    const overwrites = placement.rewrite || !placement.adds;
    if (this.own && (overwrites || (await lastExisting(blocksOf(this.own))))) return this.own.place(placement);
    const protyle = this.editors.activeProtyle();
    const here = protyle && this.editors.capture(protyle);
    if (!here)
      throw new Error(
        t("Open a note, and put the cursor where the answer should go.", "请先打开一篇笔记，把光标放到要插入的位置。"),
      );
    const entry = await here.place(placement);
    this.own = here;
    return entry;
  }

  focus(): void {
    this.own?.focus();
  }
}

function blocksOf({ input, end }: Origin): (string | undefined)[] {
  return [input.blockId, end];
}

async function lastExisting(candidates: (string | undefined)[]): Promise<string | undefined> {
  const ids = candidates.flatMap((id?: string) => id || []).reverse();
  const exists = ids.length > 0 ? await kernel<Record<string, boolean>>("block/checkBlocksExist", { ids }) : {};
  return ids.find((id: string) => exists[id]);
}

/** True if the line is the command that began the thread, and nothing more. */
function isStill(line: string, command: ThreadSpot["command"]): boolean {
  const [, name = "", args = ""] = /^[/、／](\S+)\s*(.*)$/s.exec(line.trim()) ?? [];
  return args === command?.args.trim() && command.names.includes(name);
}
