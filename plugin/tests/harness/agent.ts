import type { Page } from "@playwright/test";
import type { Exchange, Reply } from "../../../web/tests/model";

/** SiYuan's own agent, in its dock. */
export function agentOf(page: Page) {
  const composer = page.locator('.agent-chat__composer-host .protyle-wysiwyg [contenteditable="true"]').first();
  return {
    approve: page.locator(".agent-chat__confirm-approve"),
    messages: page.locator(".agent-chat__messages"),
    async send(text: string) {
      if (!(await composer.isVisible())) await page.locator('.dock__item[data-type="agentChat"]').click();
      await composer.click();
      await page.keyboard.insertText(text);
      await page.locator(".agent-chat__send").click();
    },
  };
}

export const fromAgent = ({ body }: Exchange) => body.tools?.some((tool) => tool.function.name === "frontend") ?? false;

export const toolResults = ({ body }: Exchange): string[] =>
  body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);

export const calling = (name: string, args: object): Reply => ({ toolCalls: [{ name, arguments: args }] });
