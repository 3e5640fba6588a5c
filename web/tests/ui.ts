// The shared UI as the page's tests and SiYuan's tests both see it.
import { expect, type Page } from "@playwright/test";

export function uiOf(page: Page) {
  const picker = page.locator(".copilot-modal--picker");
  const card = page.locator(".copilot-preview").last();
  return {
    picker,
    search: picker.getByRole("combobox", { name: /Search skills|搜索技能/ }),
    rows: picker.locator(".copilot-row"),
    /** The latest run's card. */
    card,
    cards: page.locator(".copilot-preview"),
    button: (name: string) => card.getByRole("button", { name, exact: true }),
    /** A row of the card's table, by its title. */
    proposed: (text: string) =>
      card.locator("tbody").filter({ has: page.locator('[data-kind="title"]', { hasText: text }) }),
    counts: card.locator(".copilot-rows__counts > *"),
    expectPhase: (phase: string) => expect(card).toHaveAttribute("data-phase", phase),

    /** Runs a skill from the picker, by keyboard. */
    async pick(id: string, args = "") {
      await page.keyboard.press("Control+Shift+P");
      await this.search.fill(args ? `/${id} ${args}` : id);
      await expect(this.rows.first()).toHaveAttribute("data-skill", id);
      await page.keyboard.press("Enter");
    },

    async closeCards() {
      const close = this.cards.locator(".copilot-close");
      await expect(async () => {
        await close.evaluateAll((buttons: HTMLElement[]) => {
          for (const button of buttons) button.click();
        });
        expect(await close.count()).toBe(0);
      }).toPass();
    },
  };
}

/** A skill file with the given lines of frontmatter. */
export function skillFile(frontmatter: string, prompt = "Work on: {{ selection }}") {
  return `---\ndescription: A skill for a test\n${frontmatter}\n---\n\n<!-- prompt -->\n${prompt}\n<!-- endprompt -->\n`;
}
