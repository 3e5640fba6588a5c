// The settings switch off a command, but the user switches off a skill. So the switch has to come and go with that.
import type { skill } from "../../engine/wire.gen";
import type { Settings, SettingsStore } from "../../storage/settings";
import { sameCommand } from "../files/replacement";

/** By command, whether it is off. */
export type Positions = Map<string, boolean>;

export class Switches {
  constructor(private readonly settings: SettingsStore) {}

  /** Undefined for an overridden skill, whose command and switch are another's. */
  isOff({ id, shadowed }: skill.Summary): boolean | undefined {
    return shadowed ? undefined : this.settings.value.disabled.includes(id);
  }

  async set(positions: Positions): Promise<void> {
    if (positions.size === 0) return;
    await this.settings.update((stored: Settings) => {
      const others = stored.disabled.filter((id: string) => !positions.has(id));
      stored.disabled = [...others, ...[...positions.keys()].filter((id: string) => positions.get(id))];
    });
  }

  /**
   * After a change of the library: a skill that has left takes its switch along, unless a newcomer has its place.
   * @param brought Those of the skills that came with one.
   */
  follow(before: skill.Summary[], after: skill.Summary[], brought: Positions = new Map()): Promise<void> {
    const positions: Positions = new Map();
    for (const was of before.filter((one: skill.Summary) => this.isOff(one))) {
      const now = after.find(({ id, shadowed }: skill.Summary) => !shadowed && sameCommand(id, was.id));
      const isUncovered = (one: skill.Summary): boolean =>
        Boolean(one.shadowed) && one.source === now?.source && one.file === now.file;
      if (!now || before.some(isUncovered)) positions.set(was.id, false);
    }
    const isMoved = ([id, off]: [string, boolean]): boolean => off !== this.settings.value.disabled.includes(id);
    return this.set(new Map([...new Map([...positions, ...brought])].filter(isMoved)));
  }
}
