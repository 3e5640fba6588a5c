import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../i18n";
import { isPlainKey } from "../../keys";
import { useTask } from "../../models/task";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { Field, Footer, Progress } from "../parts";
import { askDialog } from "../parts/ask";
import type { Subscription } from "./records";
import { review } from "./review";
import type { Subscriptions } from "./state";
import type { Look } from "./upstream";

type Known = Pick<Subscription, "name" | "address">;

/** Subscribes, or moves a subscription to another address, branch or tag. */
export async function askAddress(subscriptions: Subscriptions, known?: Known): Promise<void> {
  const look = await subscriptions.studio.dialog<Look>({
    kind: "medium",
    title: known ? t("Address and token", "地址与令牌") : t("Add a subscription", "添加订阅"),
    content: (close) => <AddressForm subscriptions={subscriptions} known={known} close={close} />,
  });
  if (look) await review(subscriptions, look);
}

interface FormProps {
  subscriptions: Subscriptions;
  known?: Known;
  close(look?: Look): void;
}

function AddressForm({ subscriptions, known, close }: FormProps): VNode {
  const [address, setAddress] = useState(known?.address ?? "");
  const [token, setToken] = useState("");
  const [forget, setForget] = useState(false);
  const task = useTask();
  const fetchIt = (): void =>
    task.start(async (signal: AbortSignal) => {
      const look = await subscriptions.upstream.lookAt(address, forget ? "" : token || undefined, signal, known?.name);
      if (!signal.aborted) close(look);
    });
  const keydown = (event: KeyboardEvent): void => void (isPlainKey(event, "Enter") && fetchIt());
  return (
    <>
      <div class="copilot-modal__body copilot-studio__stack">
        <Field label={t("Address of a repository or a zip", "仓库或 zip 的地址")}>
          <input
            class="b3-text-field"
            placeholder="https://gitee.com/team/skills"
            spellcheck={false}
            value={address}
            onInput={({ currentTarget }) => setAddress(currentTarget.value)}
            onKeyDown={keydown}
          />
        </Field>
        <Field label={t("Token, for a private repository", "令牌（私有仓库才需要）")}>
          <input
            class="b3-text-field"
            type="password"
            autocomplete="new-password"
            placeholder={known && t("Leave empty for no change", "留空则不变")}
            disabled={forget}
            value={token}
            onInput={({ currentTarget }) => setToken(currentTarget.value)}
            onKeyDown={keydown}
          />
        </Field>
        {known && (
          <p>
            <label>
              <input
                type="checkbox"
                checked={forget}
                onChange={({ currentTarget }) => setForget(currentTarget.checked)}
              />{" "}
              {t("Use no token", "不使用令牌")}
            </label>
          </p>
        )}
        <p class="copilot-muted">
          {t(
            "The page of a branch, tag or folder works too. The token needs only to read, and goes only to that host.",
            "也可以填分支、标签或文件夹页面的地址。令牌只需读取权限，且只会发给该站点。",
          )}
        </p>
        {task.busy && <Progress>{t("Downloading...", "正在下载...")}</Progress>}
        <Diagnostics list={task.problems} />
      </div>
      <Footer>
        <Button onClick={() => close()}>{t("Cancel", "取消")}</Button>
        <Button look="primary" disabled={task.busy || !address.trim()} onClick={fetchIt}>
          {t("Next", "下一步")}
        </Button>
      </Footer>
    </>
  );
}

export async function askToUnsubscribe(subscriptions: Subscriptions, name: string): Promise<void> {
  const { studio, installer, upstream } = subscriptions;
  const question = askDialog<"keep" | "remove">(
    t(`Unsubscribe from ${name}`, `取消订阅 ${name}`),
    t(
      "Its skills can stay as your own, or go to Recently deleted. Skills that you added to its folder stay either way.",
      "它的技能可以留作你自己的，也可以移入“最近删除”。你自己加进该文件夹的技能都会保留。",
    ),
    [
      ["remove", t("Remove the skills", "移除技能")],
      ["keep", t("Keep the skills", "保留技能")],
    ],
    t("Cancel", "返回"),
  );
  const answer = await studio.dialog(question);
  if (!answer) return;
  await studio.attempt(async () => {
    const nothing = answer === "remove" ? await upstream.nothingFor(name) : undefined;
    await installer.unsubscribe(name, nothing).finally(() => subscriptions.refresh());
    studio.set({ notice: { text: t(`Unsubscribed from ${name}.`, `已取消订阅 ${name}。`) } });
  });
}
