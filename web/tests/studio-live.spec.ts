// Drafting and improving on the real model that LIVE_BASE_URL and LIVE_MODEL name. It prints what the model wrote.
import { expect, test } from "./page";
import { caseOf, studioOf } from "./studio";
import { skillFile } from "./ui";

const live = { url: process.env.LIVE_BASE_URL, name: process.env.LIVE_MODEL };
const WAIT = { timeout: 400_000 };

test.skip(!live.url, "LIVE_BASE_URL is not set");
test.describe.configure({ timeout: 600_000 });

for (const [language, wish, subject] of [
  ["en", ["", "Contact Sam at sam@example.com about the offer.", "sam@example.com"], /<!-- prompt -->.*mail/is],
  ["zh", ["找出文中的电话号码", "有问题请打 13800138000 找小王。", "13800138000"], /<!-- prompt -->.*电话/s],
] as const) {
  test(`a real model drafts a skill about the job, in ${language}`, async ({ open, page }) => {
    const studio = studioOf(page);
    await open({ model: "given", live, language });
    await page.locator('a[href="#studio"]').click();
    await studio.button(/^(New skill|新建技能)$/).click();
    for (const [index, text] of wish.entries()) await studio.dialog.locator("textarea").nth(index).fill(text);
    await page.keyboard.press("Control+Enter");
    await expect(studio.dialog.locator("pre, .copilot-diagnostic").first()).toBeVisible(WAIT);
    console.log(await studio.dialog.innerText());
    // Whether the model can then follow its own instructions is printed, and is not asked of it.
    await expect(studio.dialog.locator("pre").last()).toContainText(subject);
  });
}

test("a real model improves a vague prompt", async ({ open, page }) => {
  const studio = studioOf(page);
  await open({ model: "given", live });
  await page.locator('a[href="#studio"]').click();
  await studio.import({
    "mood.md": skillFile(
      "name: Mood\ntemperature: 0\nmax_tokens: 200",
      "What is the sentiment of this review?\n\n{{ selection }}",
    ),
    "mood.tests.yaml":
      caseOf("praise", "I love this phone.", "(?i)^positive\\.?$", "regex") +
      caseOf("blame", "It broke on the first day. Awful.", "(?i)^negative\\.?$", "regex"),
  });
  await studio.edit("mood");
  await studio.tab(/^Tests/).click();
  await studio.button("Run tests").click();
  await expect(studio.button("Improve")).toBeVisible(WAIT);
  await studio.button("Improve").click();
  await expect(studio.button(/^(Apply and save|Try again)$/)).toBeVisible(WAIT);
  console.log(await studio.dialog.innerText());
  await expect(studio.button("Apply and save")).toBeVisible();
});
