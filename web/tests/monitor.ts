// History and Health as the page's tests and SiYuan's tests both see them.
import { expect, type Page } from "@playwright/test";
import { studioOf } from "./studio";

export async function showView(page: Page, name: "History" | "Health") {
  const studio = studioOf(page);
  await studio.tab(name).click();
  return studio.root.locator(".copilot-monitor");
}

export async function expectAccessible(page: Page, themed?: string) {
  expect(await studioOf(page).faults(themed)).toEqual([]);
}
