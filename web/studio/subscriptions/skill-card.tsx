import type { ComponentChildren, VNode } from "preact";
import type { App } from "../../app";
import { problem } from "../../engine/problems";
import type { skill, skilltest } from "../../engine/wire.gen";
import { localText, t } from "../../i18n";
import { isBroken } from "../../library/library";
import { Diagnostics } from "../../ui/diagnostics";
import { Mismatch } from "../cases/detail";
import { passing, worst } from "../cases/verdict";
import { isWithin } from "../files/paths";
import { sameCommand } from "../files/replacement";
import { Rights } from "../library/overview";
import { Progress, Tag } from "../parts";
import { isOlder, losesGrants, type Right, rightsOf } from "./differences";
import { type Plan, pathsOf } from "./offer";
import { hasPassed, type Replayed } from "./replays";
import type { Surveyed } from "./survey";
import type { Look } from "./upstream";

interface CardProps {
  app: App;
  look: Look;
  plan: Plan;
  /** The skill as upstream has it, and as it will be with the user's edits. */
  one: Surveyed;
  merged?: Surveyed;
  changed: Set<string>;
  isNew: boolean;
  /** Absent when nothing that it runs on changes. */
  replayed?: Replayed | "waiting";
  onTake(on: boolean): void;
  children: ComponentChildren;
}

export function SkillCard({
  app,
  look,
  plan,
  one,
  merged,
  changed,
  isNew,
  replayed,
  onTake,
  children,
}: CardProps): VNode {
  const { skill } = one;
  const held = look.offer.held.get(skill.file);
  const taken = plan.chosen.includes(one);
  const neededBy = plan.neededBy.get(skill.file);
  const after = (taken && merged) || one;
  const isChanged = held && taken && [...pathsOf([one, held.mine])].some((path: string) => changed.has(path));
  const was = held?.taken.version;
  const isQuiet = held && !isChanged && !replayed;
  const lapses = isChanged && merged && losesGrants(app.settings.value.grants, skill.id, held.mine, merged);
  const notes = [
    held && !taken && problem(t("It goes to Recently deleted.", "它将移入“最近删除”。"), "warning"),
    lapses &&
      problem(
        t("What you always allowed it lapses, and it will ask again.", "你给它的“始终允许”将失效，它会重新询问。"),
        "info",
      ),
    ...(isQuiet ? [] : clashesOf(app, look.name, after.skill).map((text: string) => problem(text, "warning"))),
    ...(isQuiet ? [] : (after.skill.diagnostics ?? [])),
  ];
  return (
    <article class="copilot-offer__skill" data-skill={skill.id}>
      <label>
        <input
          type="checkbox"
          checked={taken}
          disabled={Boolean(neededBy)}
          onChange={({ currentTarget }) => onTake(currentTarget.checked)}
        />
        <b>{localText(skill.name)}</b>
        <code>/{skill.id}</code>
        <small>
          {[was !== skill.version && was, skill.version]
            .flatMap((version) => (version ? `v${version}` : []))
            .join(" → ")}
        </small>
        {isNew && <Tag look="info">{t("New", "新技能")}</Tag>}
        {taken && isOlder(skill.version, was) ? (
          <Tag look="error">{t("Downgrade", "降级")}</Tag>
        ) : (
          isChanged && <Tag look="warning">{t("Changed", "有改动")}</Tag>
        )}
        {skill.shadowed && <small>{skill.file}</small>}
        {neededBy && <small>{t(`/${neededBy} needs it`, `/${neededBy} 需要它`)}</small>}
      </label>
      {!isQuiet && <p class="copilot-muted">{localText(skill.description)}</p>}
      {!isQuiet && <RightsChange after={after} before={held && taken ? held.mine : undefined} changed={changed} />}
      {replayed && <Tests tested={one.tested} replayed={replayed} />}
      <Diagnostics list={notes.filter((note) => typeof note === "object")} />
      {children}
    </article>
  );
}

export function RemovedSkill({
  one: { skill },
  kept,
  onKeep,
}: {
  one: Surveyed;
  kept: boolean;
  onKeep(on: boolean): void;
}): VNode {
  return (
    <article class="copilot-offer__skill" data-skill={skill.id}>
      <label>
        <input type="checkbox" checked={kept} onChange={({ currentTarget }) => onKeep(currentTarget.checked)} />
        <b>{localText(skill.name)}</b>
        <code>/{skill.id}</code>
        <Tag look="error">{t("Removed upstream", "已从仓库移除")}</Tag>
      </label>
      <p class="copilot-muted">
        {kept
          ? t("It stays as a skill of your own.", "它将留作你自己的技能。")
          : t(
              "It goes to Recently deleted. Tick it to keep it as your own.",
              "它将移入“最近删除”。勾选则留作你自己的技能。",
            )}
      </p>
    </article>
  );
}

/** Which skill would answer to each command that this one shares with a skill outside the subscription. */
export function clashesOf({ library }: App, name: string, { id, aliases = [], file }: skill.Summary): string[] {
  const path = `${name}/${file}`;
  const others = library.all.filter((other) => !(other.source === "user" && isWithin(name, other.file)));
  return [id, ...aliases].flatMap((command: string) => {
    const isIt = (word: string): boolean => sameCommand(word, command);
    const other = others.find((one) => isIt(one.id)) ?? others.find((one) => one.aliases?.some(isIt));
    if (!other) return [];
    // As in the engine: a command beats an alias, the user's skill any other, and then the shallower file wins.
    const deeper = path.split("/").length - other.file.split("/").length;
    const loses =
      isIt(id) !== isIt(other.id)
        ? isIt(other.id)
        : other.source === "user" && (deeper > 0 || (deeper === 0 && other.file < path));
    const what =
      other.source === "user"
        ? t(`your ${other.file}`, `你的 ${other.file}`)
        : t("the one that you have now", "现有的技能");
    return loses
      ? t(`/${command} is taken, and goes on running ${what}.`, `/${command} 已被占用，仍会运行${what}。`)
      : t(`/${command} will run this skill instead of ${what}.`, `/${command} 将运行此技能，而不是${what}。`);
  });
}

export function RightsChange({
  after,
  before,
  changed,
}: {
  after: Surveyed;
  before?: Surveyed;
  changed: Set<string>;
}): VNode {
  const kinds = rightsOf(after, before, changed);
  if (kinds.length === 0 || isBroken(after.skill)) return <Rights skill={after.skill} />;
  const words = { added: t("new", "新增"), removed: t("removed", "去掉"), changed: t("changed", "已改") };
  return (
    <dl class="copilot-rights">
      {kinds.map(([kind, rights]) => (
        <div key={kind}>
          <dt>{kind}</dt>
          <dd>
            {rights.map(({ name, change }: Right) => (
              <code key={name} data-change={change}>
                {name}
                {change && <small> {words[change]}</small>}
              </code>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Tests({ tested, replayed }: { tested?: boolean; replayed: Replayed | "waiting" }): VNode {
  const none = t("It has no tests.", "它没有测试。");
  if (!tested) return <small>{none}</small>;
  if (replayed === "waiting") return <Progress>{t("Replaying its tests...", "正在回放测试...")}</Progress>;
  const { outcomes, unrecorded, problems } = replayed;
  const names = [...new Set(outcomes.map((outcome: skilltest.Outcome) => outcome.case))];
  const failures = names.flatMap((name) => worst(outcomes, name) ?? []).filter(({ status }) => status !== "passed");
  const count = `${passing(outcomes).length} / ${names.length}`;
  if (problems.length > 0)
    return <Diagnostics list={[problem(t("Its tests cannot run.", "它的测试无法运行。")), ...problems]} />;
  const skipped =
    unrecorded > 0 && t(`Not run, for want of a recording: ${unrecorded}`, `${unrecorded} 个用例没有录制，未运行`);
  if (names.length === 0) return <small>{skipped || none}</small>;
  return (
    <div class="copilot-offer__tests">
      <Tag look={hasPassed(replayed) ? "success" : "error"}>
        {t(`Recorded tests: ${count} pass`, `录制的测试：${count} 通过`)}
      </Tag>
      {skipped && <small> {skipped}</small>}
      {failures.map(({ case: name, status, checks, diagnostics }: skilltest.Outcome) => (
        <details key={name}>
          <summary>
            {name} <small>{status === "broken" ? t("cannot be replayed", "无法回放") : t("failed", "未通过")}</small>
          </summary>
          <Diagnostics list={diagnostics} />
          {checks?.map(
            (check, at) => !check.passed && <Mismatch key={at} expected={check.expected} actual={check.actual} />,
          )}
        </details>
      ))}
    </div>
  );
}
