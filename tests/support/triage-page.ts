import type { Locator, Page } from "playwright-core";
import { expectText, getButton, waitForRoom } from "./page.ts";

export const MALWARE_ALERT = "WB-2026-0601-0001";
export const THEFT_ALERT = "WB-2026-0601-0002";
export const BENIGN_ALERT = "WB-2026-0601-0003";
export const PHISHING_ALERT = "WB-2026-0601-0004";

export async function startTriage(page: Page, url: string, alertId: string): Promise<void> {
  await page.goto(`${url}/triage`);
  await getButton(page, `Triage ${alertId}`).click();
  await waitForRoom(page);
}

export const waitForFinished = (page: Page) => expectText(page.getByRole("status"), "Finished");
export const getVerdict = (page: Page, name: string) =>
  page.getByRole("region", { name: "Verdict" }).getByRole("heading", { name, exact: true });
export const getAction = (page: Page, name: string | RegExp) =>
  page.getByRole("listitem", { name, exact: true });

export async function openTab(page: Page, name: string): Promise<Locator> {
  await page.getByRole("tab", { name }).click();
  return page.getByRole("tabpanel", { name });
}

/** Waits until a live region contains `text`. */
export const expectAnnouncement = (page: Page, text: string | RegExp) =>
  page.getByRole("status").filter({ hasText: text }).first().waitFor();
