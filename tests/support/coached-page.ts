// Drives the coached console. Titles and names are those of `stolen-session` on seed 0.
import type { Locator, Page } from "playwright-core";
import { getButton } from "./page.ts";
import type { Room } from "./room.ts";

export const STOLEN_SESSION = { scenario: "stolen-session", name: "on-call" };

export const getRegion = (scope: Page | Locator, name: string) =>
  scope.getByRole("region", { name, exact: true });
export const clickTab = (page: Page, name: string) => page.getByRole("tab", { name }).click();
export const getEvidenceItem = (page: Page, title: string) =>
  page.locator(".evidence-item", { hasText: title });

/** Opens a room that was created through the API, with its creator's tokens. */
export async function openAsCreator(page: Page, { id, site, creator }: Room): Promise<void> {
  const seat = { id, token: creator.person.token, agentToken: creator.agent.token, usedAt: Date.now() };
  await page.addInitScript((seat) => {
    const key = `countersign.room.${seat.id}`;
    if (location.origin !== "null" && !localStorage.getItem(key))
      localStorage.setItem(key, JSON.stringify(seat));
  }, seat);
  await page.goto(`${site.url}/r/${id}`);
}

export async function openConsole(page: Page, room: Room): Promise<void> {
  await room.creator.person.callTool("set_scene", { scene: "console" });
  await openAsCreator(page, room);
  await getRegion(page, "Coach").waitFor();
}

export async function openEvidence(page: Page, title: string): Promise<void> {
  await getEvidenceItem(page, title).click();
  await getRegion(page, "Open evidence").locator(".receipt:not(.failed)", { hasText: title }).waitFor();
}

export async function submitDecision(page: Page, option: string): Promise<void> {
  await clickTab(page, "Decisions");
  await page.getByLabel(option).check();
  await getButton(page, "Decide").click();
  await page.getByText(`Decided ${option}`).waitFor();
}

/** Returns the action's list item, where its result appears. */
export async function performAction(page: Page, title: string, target?: string): Promise<Locator> {
  await clickTab(page, "Actions");
  const action = page.getByRole("listitem", { name: title });
  await getButton(action, title).click();
  if (target) await action.getByLabel("Target").selectOption(target);
  await getButton(action, "Run the action").click();
  await action.locator(".action-confirmation").waitFor({ state: "detached" });
  return action;
}

export async function expectEnding(page: Page, ending: string): Promise<number> {
  await page
    .getByRole("article", { name: "Debrief" })
    .getByRole("heading", { name: ending, exact: true })
    .waitFor();
  return Number(await page.locator(".outcome-score strong").innerText());
}

/** Records what the page passes to speech synthesis, since a headless browser has no voices. */
export async function recordSpeech(page: Page): Promise<() => Promise<string[]>> {
  const utterances: string[] = [];
  await page.exposeFunction("recordUtterance", (line: string) => utterances.push(line));
  await page.addInitScript("speechSynthesis.speak = ({ lang, text }) => recordUtterance(lang + ': ' + text)");
  // Effects run after the next paint.
  return () =>
    page
      .evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))")
      .then(() => utterances);
}
