import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import type { Run } from "../runs/run";
import { Button } from "../ui/button";
import { focusOnMount } from "../ui/hooks";

/** The field for the next turn. Its keys are the card's to handle. */
export function FollowUp({ run, mayFocus }: { run: Run; mayFocus: boolean }): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const { draft, awaitsReply } = run;
  const words = draft.trim();
  useLayoutEffect(() => {
    if (mayFocus && (awaitsReply || run.reopened)) focusOnMount(field.current);
  }, [awaitsReply]);
  useLayoutEffect(() => {
    const { style } = field.current as HTMLElement;
    style.height = "";
    if (draft) style.height = `${field.current?.scrollHeight}px`;
  }, [draft]);
  const press = (): void => {
    field.current?.focus();
    if (words) void run.followUp(words);
  };
  const label = awaitsReply
    ? t("Your reply", "你的回复")
    : t("Ask more, or say what to change", "继续提问，或说说怎么改");
  return (
    <div class="copilot-line copilot-follow-up">
      <textarea
        ref={field}
        class="b3-text-field"
        rows={1}
        enterkeyhint="send"
        aria-label={label}
        placeholder={label}
        value={draft}
        onInput={({ currentTarget }) => run.type(currentTarget.value)}
      />
      <Button look={words ? "primary" : "cancel"} disabled={run.isBusy} onClick={press}>
        {words || awaitsReply ? t("Send", "发送") : t("Refine", "追问")}
      </Button>
    </div>
  );
}
